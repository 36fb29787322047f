"""The instructor's own table of overrides, extensions and comments, and the final score."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from grader.core.course import Course, Scale
from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.numbers import format_number
from grader.teacher.classroom.scoring.late import Extension
from grader.teacher.classroom.students import Student
from grader.teacher.platforms.common.dates import parse_time
from grader.teacher.platforms.common.spreadsheet import (
    Cell,
    Table,
    bad_cell,
    parse_number,
    read_table,
    to_csv,
)

_COLUMNS = ("id", "name", "override", "automatic", "extension", "comment")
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
    """Its numbers are on the course's scale."""

    override: float | None = None  # the whole mark
    extension: Extension = False
    comment: str = ""
    automatic: float | None = None  # the automatic part alone
    marks: tuple[tuple[str, float], ...] = ()  # those that people have given so far
    text: str = field(default="", compare=False)  # of either override, as it was typed
    doubts: tuple[str, ...] = field(default=(), compare=False)  # about cells that were inherited


def blank_table(roster: Sequence[Student], columns: Sequence[str], *, semicolons: bool) -> bytes:
    header = ["id", "name", *columns]
    cells = (dict(id=s.id, name=s.name) | {"#group": s.group} for s in roster)
    rows = [[own.get(title, "") for title in header] for own in cells]
    return to_csv([header, *rows], semicolons=semicolons)


def columns_of(course: Course) -> list[str]:
    """Those of adjustments.csv, after the id and the name."""
    return [*course.marks, *["automatic"] * bool(course.marks), "override", "extension", "comment"]


@dataclass(frozen=True)
class AdjustmentsReader:
    scale: Scale
    gradebook_scales: Collection[float] = ()
    # By id, kind and text, what an earlier release accepted, and so is remarked on but not refused.
    inherited: Collection[tuple[str, str, str]] = ()
    remarks: list[str] = field(default_factory=list)

    def read(self, path: Path, content: bytes, roster: Sequence[Student]) -> dict[str, Adjustment]:
        """What the table says, by id. A student with no row, or an empty one, is not in it."""
        table = read_table(path, "id|name", f"the columns {self._titles}", content)
        columns = self._columns(table)
        id, name = columns["id"], columns["name"]
        directory = _Directory(roster)
        adjustments: dict[str, Adjustment] = {}
        places: dict[str, str] = {}
        for row in table.rows:
            adjustment = self._adjustment({title: row.cell(i) for title, i in columns.items()})
            if adjustment == Adjustment():
                continue
            student = directory.find(row.cell(id), row.text(name))
            if adjustments.setdefault(student.id, adjustment) != adjustment:
                raise bad_cell(row.cell(id), "id", f"it is also adjusted in {places[student.id]}")
            places[student.id] = row.place
        return adjustments

    @property
    def _titles(self) -> str:
        return ", ".join(["id", "name", *columns_of(self.scale.course)])

    def _columns(self, table: Table) -> dict[str, int | None]:
        """Whatever is typed into any other column would be passed over, so it is refused."""
        columns = {title: table.column(f"{title}s?") for title in _COLUMNS}
        for mark in self.scale.course.marks:
            columns[mark] = table.column(re.escape(" ".join(mark.replace("_", " ").split())))
        for index, title in enumerate(table.header):
            row = next((row for row in table.rows if row.text(index)), None)
            if not row or index in columns.values() or title.startswith("#"):
                continue
            column = f'the column "{title}"' if title else "a column without a title"
            text = (
                f"{row.place} has text in {column}, which changes no grade. The columns are "
                f"{self._titles}, each once. Start a title with # to keep a column for notes."
            )
            if ("", "column", title) not in self.inherited:
                raise InputError(text)
            self.remarks.append(text)
        return columns

    def _adjustment(self, cells: dict[str, Cell]) -> Adjustment:
        id, override, extension = cells["id"].text, cells["override"], cells["extension"]
        doubts = []
        is_inherited, points = (id, "override", override.text) in self.inherited, None
        if not (is_inherited and self.scale.out_of != self.scale.total):
            with suppress(*[InputError] * is_inherited):
                points = self._override(override)
        if is_inherited and points is None:
            number = float(override.text.replace(",", "."))
            points = number * self.scale.out_of / self.scale.total
            taken = f"{format_number(number)} of {self.scale.total}"
            text = _('the override "{text}" counts as {taken}; if so, write that')
            doubts.append(text.format(text=override.text, taken=taken))
        try:
            more = _extension(extension)
        except InputError as refusal:
            try:
                more = parse_time(extension.text, strict=False)
            except ValueError:
                raise refusal from None
            if (id, "extension", extension.text) not in self.inherited:
                raise
            text = _('the extension "{text}" counts as {taken}; if so, write that')
            doubts.append(text.format(text=extension.text, taken=more))
        automatic = _part(cells["automatic"], "automatic part", self.scale.automatic)
        given = (
            (name, _part(cells[name], f"mark for {name}", most))
            for name, most in self.scale.course.marks.items()
        )
        marks = tuple((name, mark) for name, mark in given if mark is not None)
        typed = override.text if points is not None else cells["automatic"].text
        comment = cells["comment"].text
        return Adjustment(points, more, comment, automatic, marks, typed, tuple(doubts))

    def _override(self, cell: Cell) -> float | None:
        out_of = self.scale.out_of
        points = _points(cell, "override", out_of)
        share = _SHARE.fullmatch(cell.text)
        whole = (share["whole"] or "").replace(",", ".") if share else ""
        if self.scale.course.marks and whole == format_number(self.scale.automatic):
            cause = "that is the whole mark; put the checks' part in a column called automatic"
            raise bad_cell(cell, "override", cause)
        if points is None or share:
            return points
        if self.scale.course.out_of:
            others = [float(self.scale.total)] * (points > out_of != self.scale.total)
        else:
            scales = (s for s in (*self.gradebook_scales, _MARK_SCALE) if s <= _LONGEST_MARK_SCALE)
            others = [scale for scale in scales if 0 < points <= scale <= out_of / 2]
        if others:
            choices = (f'"{cell.text} of {format_number(n)}"' for n in (others[0], out_of))
            raise bad_cell(cell, "override", f"say out of what: {' or '.join(choices)}")
        return points


def _points(cell: Cell, what: str, most: float) -> float | None:
    """A number, or a share of `most`."""
    if cell.text.casefold() in _NOTHING:
        return None
    if cell.text[0] in "+-−–":  # a spreadsheet drops the plus, so it cannot mean "add"
        raise bad_cell(cell, what, "write the final score itself, not a change to it")
    if share := _SHARE.fullmatch(cell.text):
        texts = (share["part"], share["whole"] or "100")
        part, whole = (parse_number(Cell(text, cell.place), what) for text in texts)
        if not whole or (part > whole and whole != most and share["whole"]):
            raise bad_cell(cell, what, "the first number is more than the second")
        return round(part / whole * most, 6)
    with suppress(InputError):
        return parse_number(cell, what)
    some = format_number(most * 0.85)
    raise bad_cell(cell, what, f'write it like {some}, "11 of 12" or 85%')


def _part(cell: Cell, what: str, most: float) -> float | None:
    if (points := _points(cell, what, most)) and points > most:
        raise bad_cell(cell, what, f"it is over the maximum of {format_number(most)}")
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
