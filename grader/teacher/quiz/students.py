"""Who sits the test: the people of a results folder, or of a gradebook."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from grader.core.course import Course
from grader.core.errors import InputError
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.intake.enrol import read_gradebook
from grader.teacher.classroom.intake.roster import Ids
from grader.teacher.platforms.common.gradebook import Person
from grader.teacher.platforms.common.spreadsheet import Cell, Table, bad_cell, read_table
from grader.teacher.platforms.moodle.worksheet import GROUP, IDENTIFIER, NAME

# Titles of columns. An id comes from the first of `_IDS` that the student has.
_FULL_NAME = f"{NAME}|name|student|студент|піб|фио"
_SURNAME, _FIRST_NAME = "last ?name|surname|прізвище|фамилия", "first ?name|ім.я|имя"
_IDS = ("id|sid|student id", "id number|индивидуальный номер", ".*(e-?mail|пошт|почт).*")
_NOT_PEOPLE = ({"points", "possible"}, {"test", "student"})  # rows of Canvas's gradebook


class Candidate(NamedTuple):
    id: str
    name: str = ""
    group: str = ""


class Sitting(NamedTuple):
    """The candidates, and what a results folder remembers of how they were graded."""

    candidates: list[Candidate]
    language: str | None = None
    courses: Mapping[str, Course] = {}  # by assignment


def numbered(count: int) -> Sitting:
    return Sitting([Candidate(str(index + 1)) for index in range(count)])


def read_students(path: Path) -> Sitting:
    if not path.is_dir():
        sitting = Sitting(list(_in_table(path)))
    elif (folder := ResultsFolder(path)).has_class:
        sitting = _in_results(folder)
    else:
        raise InputError(f"{path} is not a results folder. Give one, or a gradebook's CSV file.")
    if not sitting.candidates:
        raise InputError(f"{path} lists no students.")
    return sitting


def _in_results(folder: ResultsFolder) -> Sitting:
    """A team hands in together, but each of its members sits the test."""
    ledger, people = folder.read_ledger(), dict[str, Person]()
    for kept in ledger.gradebooks if any(student.members for student in ledger.roster) else ():
        content = folder.store.get(kept.digest)
        people |= read_gradebook(Path(kept.name), column=kept.title, content=content).by_number
    ids = Ids(student.id for student in ledger.roster if not student.members)
    students = []
    for student in ledger.roster:
        members = [people[number] for number in student.members if number in people]
        students += [Candidate(ids.new(m.number), m.name, m.group) for m in members]
        if not members:
            students.append(Candidate(student.id, student.name, student.group))
    courses = {ledger.bank.assignment: ledger.course} if ledger.bank else {}
    return Sitting(students, ledger.options.language, courses)


def _in_table(path: Path) -> Iterator[Candidate]:
    """Only the people are read, so any assignment's gradebook will do, or a plain list."""
    expected = 'a column "Student", "Identifier", "Name" or "Last name", and one more'
    table = read_table(path, f"{IDENTIFIER}|{_FULL_NAME}|{_SURNAME}", expected)
    participant, group = table.column(IDENTIFIER), table.column(f"{GROUP}|section")
    name_columns, id_columns = _name_columns(table), list(map(table.column, _IDS))
    is_canvas = table.column("section") is not None
    ids, places = Ids([]), dict[str, str]()
    for row in table.rows:
        name = " ".join(filter(None, map(row.text, name_columns))) or row.text(participant)
        if is_canvas and set(re.findall(r"\w+", name.lower())) in _NOT_PEOPLE:
            continue
        # As in a results folder: "Participant 731" is 731, and so is a spreadsheet's 731.0.
        given = [re.sub(r"^\D+(?=\d+$)", "", row.text(participant)), *map(row.text, id_columns)]
        id = re.sub(r"^(\d+)[.,]0+$", r"\1", next(filter(None, given), ""))
        if id and places.setdefault(id, row.place) != row.place:
            raise bad_cell(Cell(id, row.place), "id", f"it is also in {places[id]}")
        if id or name:
            yield Candidate(ids.new(id or name), name or id, row.text(group))


def _name_columns(table: Table) -> list[int | None]:
    whole, surname, first = map(table.column, (_FULL_NAME, _SURNAME, _FIRST_NAME))
    return [surname, first if first is not None else whole] if surname is not None else [whole]
