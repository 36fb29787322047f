"""What Moodle's and Canvas's gradebooks share: their people, and how a copy is filled in."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, Literal, NamedTuple

from grader.core.numbers import format_number
from grader.teacher.platforms.common.download import Lms
from grader.teacher.platforms.common.spreadsheet import (
    Cell,
    Row,
    Table,
    bad_cell,
    parse_number,
)

State = Literal["absent", "submitted", "draft", "reopened"]


@dataclass(frozen=True)
class Person:
    """One row of a gradebook."""

    row: Row
    number: str
    name: str
    group: str
    aliases: tuple[str, ...]  # student number, login and address
    maximum: float
    grade: str  # as the gradebook has it now
    closed: bool  # excused or locked
    date: Cell | None = None  # of the last change to the submission
    state: State = "absent"  # also where the gradebook does not say


class Result(NamedTuple):
    share: float  # of full marks
    comment: str


class Entry(NamedTuple):
    """What goes into one person's row."""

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
    as_of: datetime | None = None  # the latest time in it

    def __init__(self, table: Table, people: list[Person]) -> None:
        self.table = table
        self.people = people
        self.by_number: dict[str, Person] = {}
        for person in people:
            if (first := self.by_number.setdefault(person.number, person)) is not person:
                number = Cell(person.number, person.row.place)
                raise bad_cell(number, "id", f"it is also in {first.row.place}")

    def is_copy_of(self, other: "Gradebook") -> bool:
        """Whether this is another download of the same class, and not another group's."""
        shared = self.by_number.keys() & other.by_number.keys()
        return self.lms == other.lms and 2 * len(shared) > len(other.people)

    def is_older_than(self, other: "Gradebook") -> bool:
        return bool(self.as_of and other.as_of and self.as_of < other.as_of)

    def fill(self, results: Mapping[str, Result]) -> Upload:
        """A copy to upload, from results by number. It leaves out other rows, to erase nothing."""
        graded = [person for person in self.people if person.number in results]
        entries = [_entry(person, results[person.number]) for person in graded if not person.closed]
        return Upload(
            self._copy(entries),
            self._instructions(entries),
            filled=len(entries),
            overwritten=[entry.person for entry in entries if _changes_grade(entry)],
            closed=[person for person in graded if person.closed],
        )

    @abstractmethod
    def _copy(self, entries: list[Entry]) -> bytes: ...

    @abstractmethod
    def _instructions(self, entries: list[Entry]) -> list[str]: ...


def parse_maximum(cell: Cell) -> float:
    maximum = parse_number(cell, "maximum grade")
    if maximum == 0:
        raise bad_cell(cell, "maximum grade", "give the assignment points, then download it again")
    return maximum


def _entry(person: Person, result: Result) -> Entry:
    # Rounding must not lift a grade over the maximum, or Moodle skips it.
    most = math.floor(round(person.maximum * 100, 6)) / 100
    return Entry(person, format_number(min(result.share * person.maximum, most)), result.comment)


def _changes_grade(entry: Entry) -> bool:
    present = entry.person.grade.replace(",", ".")
    if "." in present:
        present = present.rstrip("0").rstrip(".")
    return present not in ("", "-", entry.points)
