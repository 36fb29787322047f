"""Canvas's gradebook export."""

import re
from collections.abc import Sequence

from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.numbers import format_number
from grader.teacher.platforms.common.gradebook import Entry, Gradebook, Person, parse_maximum
from grader.teacher.platforms.common.spreadsheet import (
    Row,
    Table,
    as_text,
    bad_cell,
    verbatim_csv,
)

SIGNATURE = "student|last ?name"
_POINTS_POSSIBLE = "points possible"
_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<number>\d+)\)", re.S)
_LABEL = re.compile(
    r"\b(assignment|exercise|homework|hw|lab|task|week|дз|завдання|задание|лр|лаб\w*( р[оа]бота)?)"
    r"[\s#№.]*\d*\b|^\d+\b"
)
_ALIASES = ("sis user id", "sis login id")
_CLOSED = {"ex", "excused", "n/a"}
_TEST_STUDENT = {"Student, Test", "Test Student"}


class CanvasGradebook(Gradebook):
    lms = "canvas"

    def __init__(self, table: Table, titles: Sequence[str], column: str | None) -> None:
        self._id = table.required("id", "ID")
        self._section = table.required("section", "Section")
        self._assignment = _assignment_column(table, self._id, titles, column)
        self.title = table.header[self._assignment]
        self._names = [table.column(title) for title in (SIGNATURE, "first ?name")]
        self._aliases = [table.column(title) for title in _ALIASES]
        points = next((r for r in table.rows if self._name(r).lower() == _POINTS_POSSIBLE), None)
        if points is None:
            raise InputError(f'{table.path} has no "Points Possible" row. Export it again.')
        self._maximum = parse_maximum(points.cell(self._assignment))
        below = table.rows[table.rows.index(points) + 1 :]
        people = [self._person(row) for row in below if self._name(row) not in _TEST_STUDENT]
        super().__init__(table, people)

    def _name(self, row: Row) -> str:
        return ", ".join(filter(None, map(row.text, self._names)))

    def _person(self, row: Row) -> Person:
        number = re.fullmatch(r"(\d+)([.,]0+)?", row.text(self._id))
        if not number:
            raise bad_cell(row.cell(self._id), "ID", "it must be Canvas's number for the student")
        return Person(
            row=row,
            number=number[1],
            name=self._name(row),
            group=row.text(self._section),
            aliases=tuple(map(row.text, self._aliases)),
            maximum=self._maximum,
            grade=row.text(self._assignment),
            closed=row.text(self._assignment).lower() in _CLOSED,
        )

    def _copy(self, entries: list[Entry]) -> bytes:
        """Other assignments stay out, or their grades would go back to what they were."""
        header = self.table.header
        identity = [i for i in (*self._aliases, self._section) if i is not None]
        rows = [
            ["Student", "ID", *(header[i] for i in identity), header[self._assignment]],
            ["    Points Possible", "", *("" for __ in identity), format_number(self._maximum)],
        ]
        for entry in entries:
            cells = map(entry.person.row.text, identity)
            rows.append([as_text(entry.person.name), entry.person.number, *cells, entry.points])
        # Canvas's CSV reader rejects a byte-order mark before a quotation mark.
        return verbatim_csv(rows, encoding="utf-8")

    def _instructions(self, entries: list[Entry]) -> list[str]:
        return [
            _('In Canvas, choose "Import" under "Grades". Only "{title}" changes.').format(
                title=self.title
            ),
            _("If you have excused anybody since exporting the gradebook, export it again first."),
            _("Canvas applies its own late policy, if the course has one, on top of these grades."),
        ]


def _assignment_column(table: Table, id: int, titles: Sequence[str], column: str | None) -> int:
    found = {i: m for i, title in enumerate(table.header) if (m := _ASSIGNMENT.fullmatch(title))}
    wanted = [title.casefold() for title in ([column] if column else titles)]
    exact = [
        i
        for i, match in found.items()
        if any(name.casefold() in wanted for name in (match[0], *match.groups()))
    ]
    topics = set(map(_words, wanted))
    named = exact or [
        i
        for i, match in found.items()
        if _words(_LABEL.sub("", match["title"].casefold())) in topics
    ]
    guessed = [i for i, match in found.items() if not column or wanted[0] in match[0].casefold()]
    candidates = named or guessed
    doubt = ""
    if len(candidates) == 1:
        [index] = candidates
        present = {row.text(index).lower() for row in table.rows if row.text(id)}
        if named or present <= {"", *_CLOSED}:
            return index
        doubt = f'"{table.header[index]}" has grades already, and may be another assignment; '
    choices = ", ".join(f'"{match[0]}"' for match in found.values()) or "none"
    raise InputError(
        f"{table.path}: {doubt}say with --column which assignment to fill in. It has: {choices}."
    )


def _words(title: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", title))
