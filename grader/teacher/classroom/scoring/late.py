"""Deadlines, and what missing one costs."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from grader.core.errors import InputError
from grader.core.i18n import _
from grader.teacher.classroom.students import Attempt, Student
from grader.teacher.platforms.common.dates import parse_time
from grader.teacher.platforms.common.spreadsheet import bad_cell

# More time, a new deadline, or True for as long as it takes.
Extension = timedelta | datetime | bool

_PERIODS = {"day": timedelta(days=1), "hour": timedelta(hours=1)}
_PENALTY = re.compile(
    r"""(?P<amount>\d+(?:\.\d+)?) \s* (?P<percent>%)?
        (?: \s* (?:/|per) \s* (?P<period>day|hour)
            (?: [\s,]+ max [\s=]* (?P<most>\d+(?:\.\d+)?) (?(percent)%?) )? )?""",
    re.X,
)


@dataclass(frozen=True)
class Penalty:
    amount: float
    percent: bool = False  # of the automatic part; otherwise points on the course's scale
    period: timedelta | None = None  # charged for each one begun; otherwise once
    most: float = math.inf

    def points(self, late_by: timedelta | None, max_score: float) -> float:
        periods = math.ceil(late_by / self.period) if late_by and self.period else 1
        return min(self.amount * periods, self.most) * (max_score / 100 if self.percent else 1)


@dataclass(frozen=True)
class Policy:
    deadline: datetime | None = None
    penalty: Penalty | None = None


@dataclass(frozen=True)
class Lateness:
    by: timedelta | None  # Canvas does not say

    def __str__(self) -> str:
        """The same in every language, for grades.csv."""
        return "yes" if self.by is None else _duration(self.by, ("d", "h", "min"))

    @property
    def text(self) -> str:
        return _("late by {time}").format(time=_duration(self.by)) if self.by else _("late")


def extension_text(extension: Extension) -> str:
    if isinstance(extension, datetime):
        return f"{extension:%Y-%m-%d %H:%M}"
    return _duration(extension) if isinstance(extension, timedelta) else _("no deadline")


def _duration(time: timedelta, units: tuple[str, ...] = ()) -> str:
    hours, minutes = divmod(math.ceil(time / timedelta(minutes=1)), 60)
    parts = zip((*divmod(hours, 24), minutes), units or (_("d"), _("h"), _("min")), strict=True)
    return " ".join(f"{count} {unit}" for count, unit in parts if count)


def parse_policy(deadline: str, penalty: str) -> Policy:
    """Either may be empty."""
    return Policy(
        parse_deadline(deadline) if deadline else None, parse_penalty(penalty) if penalty else None
    )


def parse_deadline(text: str) -> datetime:
    example = '"2027-01-11 23:59 Europe/Kyiv"'
    try:
        deadline = parse_time(text)
    except ValueError as error:
        raise InputError(f'The deadline "{text}" cannot be used: {error}.') from error
    if deadline.tzinfo is None:
        raise InputError(f'The deadline "{text}" needs a time zone, as in {example}.')
    return deadline


def parse_penalty(text: str) -> Penalty:
    match = _PENALTY.fullmatch(text.strip().lower())
    if not match:
        raise InputError(
            f'The late penalty "{text}" cannot be used. Write points or a share of the maximum, '
            'once or for each day or hour begun: 20, 20%, 10/day, "5%/hour max 50%".'
        )
    most = float(match["most"] or math.inf)
    return Penalty(
        float(match["amount"]), bool(match["percent"]), _PERIODS.get(match["period"]), most
    )


def lateness(
    student: Student, attempt: Attempt, extension: Extension, policy: Policy
) -> Lateness | None:
    """None for work that is on time. An InputError if there is no telling."""
    if extension is True or policy == Policy():
        return None
    if student.lms == "canvas":
        return _marked_lateness(student, policy) if attempt.marked_late and not extension else None
    if policy.deadline is None:
        raise InputError(
            "A late penalty needs --deadline; only Canvas marks late work itself. "
            "To drop the penalty, pass --late-penalty none."
        )
    due = _due(policy.deadline, extension)
    # Two times in one zone would be subtracted by the clock, which is off when clocks change.
    late_by = _submitted(student, attempt, policy.deadline).astimezone(UTC) - due.astimezone(UTC)
    return Lateness(late_by) if late_by > timedelta() else None


def _marked_lateness(student: Student, policy: Policy) -> Lateness:
    if policy.penalty and policy.penalty.period:
        raise InputError(
            f"Canvas marks {student.label} as late but does not say by how much. "
            "Use a penalty that is charged once, such as 20%."
        )
    return Lateness(None)


def _due(deadline: datetime, extension: Extension) -> datetime:
    if isinstance(extension, datetime):
        return _in_zone_of(deadline, extension)
    return deadline + extension if isinstance(extension, timedelta) else deadline


def _submitted(student: Student, attempt: Attempt, deadline: datetime) -> datetime:
    """An earlier attempt with no date came before the next dated one, and before we had it."""
    if own := _date_of(attempt, deadline):
        return own
    later = student.attempts[student.attempts.index(attempt) + 1 :]
    if dates := [date for other in later if (date := _date_of(other, deadline))]:
        return min(filter(None, [*dates, attempt.received]))
    remedy = "Files' own dates prove nothing, so pass --deadline none"
    if student.lms == "moodle":
        remedy = "Give a grading worksheet that is as new as the download with --gradebook"
        if any(other.worksheet_date for other in student.attempts):
            remedy += " (if this one is, give both with --current)"
    raise InputError(
        f"The deadline cannot be applied: nothing says when {student.label} handed in. "
        f'{remedy}, or give this student an override or the extension "yes".'
    )


def _date_of(attempt: Attempt, deadline: datetime) -> datetime | None:
    if cell := attempt.worksheet_date:
        try:
            return _in_zone_of(deadline, parse_time(cell.text, strict=False))
        except ValueError as error:
            raise bad_cell(cell, "submission date", error) from error
    return attempt.submitted and _in_zone_of(deadline, attempt.submitted)


def _in_zone_of(deadline: datetime, time: datetime) -> datetime:
    return time.replace(tzinfo=time.tzinfo or deadline.tzinfo)
