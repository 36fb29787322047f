"""One `defence` command: a results folder in; the sheets, the key and their data out."""

import sys
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import click
import msgspec

from grader.core import i18n
from grader.core.assignments import find_stored
from grader.core.bank.store import open_stored
from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.i18n import _
from grader.core.report.wording import location_text
from grader.sandbox import require_confinement
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.ledger import Ledger
from grader.teacher.classroom.run.pool import working_on
from grader.teacher.classroom.students import Student
from grader.teacher.defence.cases import NUMPY
from grader.teacher.defence.examiner import Job, Terms, without_questions
from grader.teacher.defence.layout import code_style, rows
from grader.teacher.defence.sheet import Sheet
from grader.teacher.html import render
from grader.teacher.printing import place_in_pile, set_aside, without_a_sole_group

_FILES = SHEETS, KEY, DATA = "sheets.html", "key.html", "defence.json"
_GENERATOR = "neurograde defence"  # each file says this, by which it is known for one of ours
_FOR_TEMPLATES = dict(code_style=code_style, rows=rows, location_text=location_text, numpy=NUMPY)
_WORK = "grader.teacher.defence.examiner:Examiner.prepare"


class _Earlier(msgspec.Struct):
    students: list[Sheet]


class Written(NamedTuple):
    sheets: list[Sheet]
    remarks: list[str]  # for the instructor


def write_defence(
    results: Path,
    out: Path,
    *,
    language: str | None = None,
    ids: Collection[str] = (),
    seed: int = 0,
    processes: int | None = None,
    unconfined: bool = False,
) -> Written:
    """Write the three files for the class in `results`, or for the students with these `ids`."""
    folder = ResultsFolder(results)
    ledger = _finished_ledger(folder)
    if unknown := sorted({*ids} - {student.id for student in ledger.roster}):
        raise InputError(f"{results} has no student {unknown[0]}. Copy the id from grades.csv.")
    bank = open_stored(find_stored(results))
    terms = Terms(folder, language or ledger.options.language, seed, ledger.course.dropped)
    i18n.use(terms.language, bank.folder.path)
    if not unconfined:
        require_confinement()
    students = [student for student in ledger.roster if student.id in ids or not ids]
    students.sort(key=lambda student: (place_in_pile(student.group, student.name), student.id))
    try:
        _claim(out)
        sheets = _sheets(students, ledger, terms, processes, unconfined)
        remarks = [] if _loses_nothing(out, sheets) else [set_aside(out, _FILES)]
        heading = dict(generator=_GENERATOR, assignment=bank.assignment.name)
        data = heading | dict(language=terms.language, seed=seed, students=sheets)
        printed = without_a_sole_group(sheets)
        for page in (SHEETS, KEY):
            html = render(f"defence/{page}", **heading, **_FOR_TEMPLATES, sheets=printed)
            write_atomically(out / page, html.encode())
        write_atomically(out / DATA, msgspec.json.format(msgspec.json.encode(data), indent=1))
    except OSError as error:
        path = error.filename2 or error.filename or out
        raise InputError(f"{path}: {error.strerror or error}.") from error
    return Written(sheets, remarks)


def _finished_ledger(folder: ResultsFolder) -> Ledger:
    if not folder.has_class:
        raise InputError(f"{folder.path} is not a results folder. Name the --out of `grade`.")
    ledger = folder.read_ledger()
    if ledger.before_regrade is not None:
        raise InputError(
            f"A regrade is unfinished. Run `neurograde grade --out {folder.path}` first."
        )
    return ledger


def _claim(out: Path) -> None:
    for path in (out / name for name in _FILES):
        if path.exists() and f'"{_GENERATOR}"'.encode() not in path.read_bytes():
            raise InputError(f"{path} was not written by `defence`. Name another folder.")
    out.mkdir(parents=True, exist_ok=True)


def _loses_nothing(out: Path, sheets: list[Sheet]) -> bool:
    """Whether every sheet that `out` holds is to be written again, with the same questions."""
    try:
        earlier = msgspec.json.decode((out / DATA).read_bytes(), type=_Earlier).students
    except (FileNotFoundError, msgspec.DecodeError):
        return not any((out / name).exists() for name in _FILES)
    now = {sheet.id: sheet.questions for sheet in sheets}
    return all(now.get(old.id) == old.questions for old in earlier if old.questions)


def _sheets(
    students: list[Student], ledger: Ledger, terms: Terms, processes: int | None, unconfined: bool
) -> list[Sheet]:
    sheets, jobs = {}, []
    for student in students:
        outcome = terms.folder.read_outcome(student.id, ledger)
        if problem := student.problem or (outcome and outcome.problem):
            sheets[student.id] = without_questions(student, str(problem))
        elif not outcome or outcome.score is None:
            sheets[student.id] = without_questions(student, _("not graded yet; run `grade` again"))
        else:
            jobs.append(Job(student, outcome))
    if jobs:
        hidden = not sys.stderr.isatty()
        with (
            working_on(jobs, terms, processes, _WORK, unconfined=unconfined) as finished,
            click.progressbar(
                finished, len(jobs), hidden=hidden, show_pos=True, file=sys.stderr
            ) as progress,
        ):
            sheets |= {sheet.id: sheet for __, sheet in progress}
    return [sheets[student.id] for student in students]
