"""The instructor's own table of overrides, extensions and comments, and the final score."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from grader.core.errors import InputError
from grader.teacher.classroom.scoring.late import Extension, Lateness, Policy, lateness
from grader.teacher.classroom.students import Attempt, Student
from grader.teacher.platforms.common.dates import parse_time
from grader.teacher.platforms.common.spreadsheet import (
    Cell,
    Row,
    Table,
    bad_cell,
    format_number,
    parse_number,
    read_table,
    to_csv,
)

COLUMNS = ("id", "name", "override", "extension", "comment")
MAX_EXTENSION = timedelta(days=366)

_MARK_SCALE = 12  # the longest of the usual scales of marks: 5, 10 and 12
_LONGEST_MARK_SCALE = 20
_SHARE = re.compile(r"(?P<part>[\d.,]+) *(%|(/|of|out of|з|із|из) *(?P<whole>[\d.,]+))", re.I)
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
    text: str = field(default="", compare=False)  # of the override, as it was typed
    doubts: tuple[str, ...] = field(default=(), compare=False)  # about cells that were inherited


@dataclass(frozen=True)
class Grade:
    raw: float | None  # None is not a zero: there was nothing to grade
    final: float | None
    overridden: bool = False
    late: Lateness | None = None
    comment: str = ""
    is_earlier_attempt: bool = False  # which counts because later work did worse

    @property
    def adjustment(self) -> float | None:
        return None if self.final is None else round(self.final - (self.raw or 0), 2)


def final_grade(
    raw: float | None,
    max_score: float,
    student: Student,
    attempt: Attempt | None,
    adjustment: Adjustment,
    policy: Policy,
) -> Grade:
    """An override is the last word; otherwise lateness costs points, down to 0."""
    if adjustment.override is not None:
        return Grade(raw, adjustment.override, overridden=True, comment=adjustment.comment)
    if raw is None or attempt is None:
        return Grade(None, None, comment=adjustment.comment)
    late = lateness(student, attempt, adjustment.extension, policy)
    cost = policy.penalty.points(late.by, max_score) if late and policy.penalty else 0
    return Grade(raw, round(max(raw - cost, 0), 2), late=late, comment=adjustment.comment)


def blank_adjustments(roster: Sequence[Student], *, semicolons: bool = False) -> bytes:
    rows = [COLUMNS, *((student.id, student.name, "", "", "") for student in roster)]
    return to_csv(rows, semicolons=semicolons)


@dataclass(frozen=True)
class AdjustmentsReader:
    max_score: int
    gradebook_scales: Collection[float] = ()
    # By id, kind and text, what an earlier release accepted, and so is remarked on but not refused.
    inherited: Collection[tuple[str, str, str]] = ()
    remarks: list[str] = field(default_factory=list)

    def read(self, path: Path, content: bytes, roster: Sequence[Student]) -> dict[str, Adjustment]:
        """What the table says, by id. A student with no row, or an empty one, is not in it."""
        table = read_table(path, "id", f"the columns {', '.join(COLUMNS)}", content)
        id, name, *columns = self._columns(table)
        directory = _Directory(roster)
        adjustments: dict[str, Adjustment] = {}
        places: dict[str, str] = {}
        for row in table.rows:
            adjustment = self._adjustment(row.text(id), row, *columns)
            if adjustment == Adjustment():
                continue
            student = directory.find(row.cell(id), row.text(name))
            if adjustments.setdefault(student.id, adjustment) != adjustment:
                raise bad_cell(row.cell(id), "id", f"it is also adjusted in {places[student.id]}")
            places[student.id] = row.place
        return adjustments

    def _columns(self, table: Table) -> list[int | None]:
        """Whatever is typed into any other column would be passed over, so it is refused."""
        columns = [table.column(f"{title}s?") for title in COLUMNS]
        for index, title in enumerate(table.header):
            row = next((row for row in table.rows if row.text(index)), None)
            if not row or index in columns or title.startswith("#"):
                continue
            column = f'the column "{title}"' if title else "a column without a title"
            text = (
                f"{row.place} has text in {column}, which changes no grade. The columns are "
                f"{', '.join(COLUMNS)}, each once. Start a title with # to keep a column for notes."
            )
            if ("", "column", title) not in self.inherited:
                raise InputError(text)
            self.remarks.append(text)
        return columns

    def _adjustment(self, id: str, row: Row, *columns: int | None) -> Adjustment:
        override, extension, comment = map(row.cell, columns)
        doubts = []
        try:
            points = self._override(override)
        except InputError:
            if (id, "override", override.text) not in self.inherited:
                raise
            points = float(override.text.replace(",", "."))
            taken = f"{format_number(points)} of {self.max_score}"
            doubts.append(f'the override "{override.text}" counts as {taken}; if so, write that')
        try:
            more = _extension(extension)
        except InputError as refusal:
            try:
                more = parse_time(extension.text, strict=False)
            except ValueError:
                raise refusal from None
            if (id, "extension", extension.text) not in self.inherited:
                raise
            doubts.append(f'the extension "{extension.text}" counts as {more}; if so, write that')
        return Adjustment(points, more, comment.text, override.text, tuple(doubts))

    def _override(self, cell: Cell) -> float | None:
        if cell.text.casefold() in _NOTHING:
            return None
        if cell.text[0] in "+-−–":  # a spreadsheet drops the plus, so it cannot mean "add"
            raise bad_cell(cell, "override", "write the final score itself, not a change to it")
        if share := _SHARE.fullmatch(cell.text):
            texts = (share["part"], share["whole"] or "100")
            part, whole = (parse_number(Cell(text, cell.place), "override") for text in texts)
            if not whole or (part > whole and whole != self.max_score and share["whole"]):
                raise bad_cell(cell, "override", "the first number is more than the second")
            return round(part / whole * self.max_score, 2)
        points = None
        with suppress(InputError):
            points = parse_number(cell, "override")
        if points is None:
            raise bad_cell(cell, "override", 'write it like 85, "11 of 12" or 85%')
        scales = [s for s in (*self.gradebook_scales, _MARK_SCALE) if s <= _LONGEST_MARK_SCALE]
        for scale in scales:
            if 0 < points <= scale <= self.max_score / 2:
                choices = (f'"{cell.text} of {format_number(n)}"' for n in (scale, self.max_score))
                raise bad_cell(cell, "override", f"say out of what: {' or '.join(choices)}")
        return points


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
            raise InputError(f'{id.place}: "{who}" {cause}. {advice}.')
        named = self._by_name[_loosely(name)]
        if named and matches[0] not in named:
            raise bad_cell(id, "id", f"it belongs to {matches[0].name}, not to {name}")
        return matches[0]


def _loosely(text: str) -> str:
    text = " ".join(text.casefold().split())
    number = re.fullmatch(r"'?0*(\d+)([.,]0+)?", text)
    return number[1] if number else text
