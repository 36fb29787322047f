"""The instructor's own table of overrides, extensions and comments, and the final score."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from grader.core.errors import InputError
from grader.core.text import printable
from grader.teacher.classroom.dates import parse_time
from grader.teacher.classroom.scoring.late import Extension, Lateness, Policy, lateness
from grader.teacher.classroom.spreadsheet import Table, bad_cell, parse_number, read_table, to_csv
from grader.teacher.classroom.students import Cell, Student

COLUMNS = ("id", "name", "override", "extension", "comment")
MAX_EXTENSION = timedelta(days=366)

_DURATION = re.compile(
    r"\+?(?P<count>\d{1,6}([.,]\d+)?)\s*(d|days?|д|дн\w*|день|діб|(?P<hours>h|hours?|год\w*|ч\w*))?"
)
_YES = {"yes", "true", "так", "да"}
_NOTHING = {"", "-", "–", "—", "no", "false", "ні", "нет"}


@dataclass(frozen=True)
class Adjustment:
    override: float | None = None
    extension: Extension = False
    comment: str = ""


@dataclass(frozen=True)
class Grade:
    raw: float | None  # None is not a zero: there was nothing to grade
    final: float | None
    overridden: bool = False
    late: Lateness | None = None
    comment: str = ""

    @property
    def adjustment(self) -> float | None:
        return None if self.final is None else round(self.final - (self.raw or 0), 2)


def final_grade(
    raw: float | None, max_score: float, student: Student, adjustment: Adjustment, policy: Policy
) -> Grade:
    """An override is the last word; otherwise lateness costs points, down to 0."""
    if adjustment.override is not None:
        return Grade(raw, adjustment.override, overridden=True, comment=adjustment.comment)
    if raw is None:
        return Grade(None, None, comment=adjustment.comment)
    late = lateness(student, adjustment.extension, policy)
    cost = policy.penalty.points(late.by, max_score) if late and policy.penalty else 0
    return Grade(raw, round(max(raw - cost, 0), 2), late=late, comment=adjustment.comment)


def start_adjustments(path: Path, roster: Sequence[Student], *, semicolons: bool = False) -> None:
    """Write the empty table, unless there is one: from then on it is the instructor's."""
    rows = [COLUMNS, *((student.id, student.name, "", "", "") for student in roster)]
    with suppress(FileExistsError), path.open("xb") as file:
        file.write(to_csv(rows, semicolons=semicolons))


def read_adjustments(path: Path, roster: Sequence[Student]) -> dict[str, Adjustment]:
    """What the table says, by id. A student with no row, or an empty one, gets no adjustment."""
    table = read_table(path, "id", f"the columns {', '.join(COLUMNS)}")
    id, name, override, extension, comment = _columns(table)
    directory = _Directory(roster)
    adjustments = dict.fromkeys((student.id for student in roster), Adjustment())
    places: dict[str, str] = {}
    for row in table.rows:
        adjustment = Adjustment(
            _override(row.cell(override)), _extension(row.cell(extension)), row.text(comment)
        )
        if adjustment == Adjustment():
            continue
        student = directory.find(row.cell(id), row.text(name))
        if student.id in places and adjustments[student.id] != adjustment:
            raise bad_cell(row.cell(id), "id", f"it is also adjusted in {places[student.id]}")
        adjustments[student.id], places[student.id] = adjustment, row.place
    return adjustments


def _columns(table: Table) -> list[int | None]:
    """Columns may be dropped or added, but not both: that is how a misspelt title looks."""
    columns = [table.column(f"{title}s?") for title in COLUMNS]
    if any(title and i not in columns for i, title in enumerate(table.header)):
        for title in COLUMNS[2:]:
            table.required(f"{title}s?", title)
    for row in table.rows:
        if any(row.text(i) for i, title in enumerate(table.header) if not title):
            raise InputError(f"{row.place} has text in a column without a title.")
    return columns


def _override(cell: Cell) -> float | None:
    return None if cell.text.casefold() in _NOTHING else parse_number(cell, "override")


def _extension(cell: Cell) -> Extension:
    text = cell.text.casefold()
    if text in _YES | _NOTHING:
        return text in _YES
    if match := _DURATION.fullmatch(text):
        count = float(match["count"].replace(",", "."))
        if re.fullmatch(r"\d\d\.\d\d", text):
            raise bad_cell(cell, "extension", "add the year to a date, or d to a number of days")
        more = timedelta(hours=count) if match["hours"] else timedelta(days=count)
        if more > MAX_EXTENSION:
            raise bad_cell(cell, "extension", "as a number of days it is over a year")
        return more
    try:
        return parse_time(text)
    except ValueError as error:
        cause = f'it is not 3 (days), 12h or "yes", and as a date {error}'
        raise bad_cell(cell, "extension", cause) from error


class _Directory:
    """Finds a student by an id that a spreadsheet may have retyped, or by name if there is none."""

    def __init__(self, roster: Sequence[Student]) -> None:
        self._by_id: dict[str, list[Student]] = defaultdict(list)
        self._by_name: dict[str, list[Student]] = defaultdict(list)
        self._teams = {number: team for team in roster for number in team.members}
        for student in roster:
            self._by_id[_loosely(student.id)].append(student)
            self._by_name[_loosely(student.name)].append(student)

    def find(self, id: Cell, name: str) -> Student:
        matches = self._by_id[_loosely(id.text)] if id.text else self._by_name[_loosely(name)]
        matches = [student for student in matches if student.id == id.text] or matches
        who = " ".join(filter(None, (id.text, name)))
        if not matches and (team := self._teams.get(_loosely(id.text))):
            cause = f"it is a member of {team.name}, and a team is adjusted by its id, {team.id}"
            raise bad_cell(id, "id", cause)
        if len(matches) != 1:
            ids = ", ".join(student.id for student in matches)
            cause = f"could be any of {ids}" if matches else "matches nobody"
            advice = "Copy the id from grades.csv"
            if self._teams:
                advice += "; a team is adjusted by its id, not by a member's name"
            raise InputError(printable(f'{id.place}: "{who}" {cause}. {advice}.'))
        named = self._by_name[_loosely(name)]
        if named and matches[0] not in named:
            raise bad_cell(id, "id", f"it belongs to {matches[0].name}, not to {name}")
        return matches[0]


def _loosely(text: str) -> str:
    text = " ".join(text.casefold().split())
    number = re.fullmatch(r"'?0*(\d+)([.,]0+)?", text)
    return number[1] if number else text
