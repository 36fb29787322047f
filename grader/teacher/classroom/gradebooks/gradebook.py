"""What Moodle's and Canvas's gradebooks share: their people, and who gets which grade."""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from grader.core.errors import InputError
from grader.core.text import printable
from grader.teacher.classroom.scoring.adjustments import Grade
from grader.teacher.classroom.spreadsheet import Row, Table, bad_cell, format_number, parse_number
from grader.teacher.classroom.students import Cell, Lms, Student


@dataclass(frozen=True)
class Person:
    row: Row
    number: str
    name: str
    group: str
    aliases: tuple[str, ...]
    maximum: float
    grade: str  # as the gradebook has it now
    closed: bool  # excused or locked
    date: Cell | None = None
    draft: bool = False
    handed_in: bool = False


@dataclass(frozen=True)
class Mark:
    person: Person
    points: str
    comment: str


@dataclass(frozen=True)
class Upload:
    content: bytes
    instructions: list[str]
    filled: int
    overwritten: list[Person]  # have another grade in the gradebook now
    closed: list[Person]  # graded, yet left out as excused or locked


class Gradebook(ABC):
    lms: ClassVar[Lms]
    title = ""  # of the column that is filled in, where there is a choice

    def __init__(self, table: Table, people: list[Person]) -> None:
        self.table = table
        self.people = people
        self.is_new = True  # given in this run
        rows: dict[str, Row] = {}
        for person in people:
            if (first := rows.setdefault(person.number, person.row)) is not person.row:
                number = Cell(person.number, person.row.place)
                raise bad_cell(number, "id", f"it is also in {first.place}")

    def mark_as_kept(self) -> None:
        """An earlier download's dates say nothing about work that has come since."""
        self.is_new = False
        self.people = [replace(person, date=None) for person in self.people]

    def supersedes(self, other: "Gradebook") -> bool:
        """Whether this is a later download of the same class, and not another group's."""
        shared = {p.number for p in self.people} & {p.number for p in other.people}
        return self.lms == other.lms and 2 * len(shared) > len(other.people)

    def join(self, roster: Sequence[Student]) -> list[tuple[Person, Student | None]]:
        """Each person with the student whose work is theirs. Never by name: names repeat."""
        by_number = {student.key: student for student in roster if student.lms == self.lms}
        by_alias: dict[str, list[Student]] = defaultdict(list)
        for student in roster:
            if student.lms != self.lms:
                for alias in (student.key,) if student.lms == "folders" else student.aliases:
                    by_alias[_folded(alias)].append(student)
        owners: dict[str, set[str]] = defaultdict(set)
        for person in self.people:
            for alias in _aliases(person):
                owners[alias].add(person.number)

        def find(person: Person) -> Student | None:
            own = [alias for alias in _aliases(person) if len(owners[alias]) == 1]
            matches = {student.id: student for alias in own for student in by_alias[alias]}
            numbered = by_number.get(person.number)
            if len(matches) == 1 and not (numbered and numbered.digest):
                return next(iter(matches.values()))
            return numbered

        pairs = [(person, find(person)) for person in self.people]
        self._require_own_work(pairs)
        return pairs

    def _require_own_work(self, pairs: list[tuple[Person, Student | None]]) -> None:
        claims: dict[str, list[str]] = defaultdict(list)
        for person, student in pairs:
            if student:
                claims[student.id].append(person.name)
                authors = len(student.key.split()) if student.team else 1
                if len(claims[student.id]) > authors:
                    text = (
                        f"{self.table.path}: the work of {student.label} matches "
                        f"{' and '.join(claims[student.id])} by number, login or address. "
                        "Empty the cell that matches wrongly in a copy of the file, and give that."
                    )
                    raise InputError(printable(text))

    def fill(
        self, roster: Sequence[Student], grades: Mapping[str, Grade], max_score: float
    ) -> Upload:
        """A copy to upload. It holds only the graded rows, so that it erases nothing."""
        marks, closed = [], []
        for person, student in self.join(roster):
            grade = grades.get(student.id) if student else None
            if grade is None or grade.final is None:
                continue
            if person.closed:
                closed.append(person)
            else:
                points = _scaled(grade.final / max_score, person.maximum)
                marks.append(Mark(person, points, grade.comment))
        overwritten = [mark.person for mark in marks if _changes_grade(mark)]
        return Upload(self._copy(marks), self._instructions(marks), len(marks), overwritten, closed)

    @abstractmethod
    def _copy(self, marks: list[Mark]) -> bytes: ...

    @abstractmethod
    def _instructions(self, marks: list[Mark]) -> list[str]: ...


def parse_maximum(cell: Cell) -> float:
    maximum = parse_number(cell, "maximum grade")
    if maximum == 0:
        raise bad_cell(cell, "maximum grade", "give the assignment points, then download it again")
    return maximum


def _aliases(person: Person) -> list[str]:
    """Not the LMS's own number: nothing outside it uses that, so a match would be chance."""
    mailboxes = (alias.partition("@")[0] for alias in person.aliases)
    return [_folded(alias) for alias in (*person.aliases, *mailboxes) if alias]


def _folded(alias: str) -> str:
    """Spreadsheets drop a student number's leading zeros."""
    return alias.lstrip("0") if alias.isdecimal() else alias.casefold()


def _scaled(share: float, maximum: float) -> str:
    """Rounding must not lift a grade over the maximum, or Moodle skips it."""
    return format_number(min(share * maximum, math.floor(round(maximum * 100, 6)) / 100))


def _changes_grade(mark: Mark) -> bool:
    present = mark.person.grade.replace(",", ".")
    if "." in present:
        present = present.rstrip("0").rstrip(".")
    return present not in ("", "-", mark.points)
