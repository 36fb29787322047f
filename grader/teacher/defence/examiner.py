"""What a process of the pool does: one student's stored work in, a sheet out."""

from dataclasses import dataclass
from itertools import groupby

import msgspec

from grader.core import i18n
from grader.core.assignments import find_stored
from grader.core.bank.store import open_stored
from grader.core.errors import InputError
from grader.core.execution.executor import Executor
from grader.core.execution.messages import SourceLine
from grader.core.i18n import _
from grader.core.report.record import Report
from grader.core.report.wording import word
from grader.core.submission.read import with_helpers
from grader.core.submission.source import Submission
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.outcome import Outcome
from grader.teacher.classroom.students import Student
from grader.teacher.defence.cases import HandCases
from grader.teacher.defence.mistakes import KnownMistakes
from grader.teacher.defence.paste import needed_lines
from grader.teacher.defence.questions import Material, Questioner, Work
from grader.teacher.defence.sheet import LONGEST_LINE, Excerpt, Sheet

_MAX_CHARACTERS = 300_000  # of a main file, which is run again for each question
_MAX_LINES = 400  # that a sheet shows


@dataclass(frozen=True)
class Terms:
    folder: ResultsFolder
    language: str
    seed: int
    dropped: set[str]  # the steps that the course leaves out


@dataclass(frozen=True)
class Job:
    student: Student
    outcome: Outcome

    def failure(self, fault: str) -> Sheet:
        sheet = without_questions(self.student, _("neurograde failed on this work"))
        return msgspec.structs.replace(sheet, fault=fault)


def without_questions(student: Student, problem: str) -> Sheet:
    return Sheet(student.id, student.name, student.group, [], problem=problem)


class Examiner:
    def __init__(self, terms: Terms, executor: Executor) -> None:
        self._terms, self._executor = terms, executor
        bank = self._bank = open_stored(find_stored(terms.folder.path))
        i18n.use(terms.language, bank.folder.path)
        reference = vars(bank.folder.load(bank.folder.path / "reference.py"))
        self._material = {
            name: Material(
                HandCases(step, bank, reference[name]), KnownMistakes(bank.contents.steps[name])
            )
            for name, step in bank.assignment.steps.items()
            if name not in terms.dropped
        }

    def prepare(self, job: Job) -> Sheet:
        student, assignment = job.student, self._bank.assignment
        try:
            work = self._work(job)
        except InputError as error:
            return without_questions(student, str(error))
        # The bank's seed is secret, so nobody can work out their own questions beforehand.
        seed = f"{self._bank.contents.seed} {self._terms.seed} {student.id}"
        questioner = Questioner(work, assignment, self._material, self._executor, seed)
        if not (questions := questioner.questions()):
            return without_questions(student, _("none of the assignment's functions is written"))
        functions = [question.step for question in questions if question.kind != "plan"]
        lines = needed_lines(
            work.submission, list(assignment.steps), functions, questioner.places, self._executor
        )
        code = _excerpts(work.submission, lines)
        return Sheet(student.id, student.name, student.group, questions, code, questioner.obstacles)

    def _work(self, job: Job) -> Work:
        folder = self._terms.folder
        try:
            report = msgspec.json.decode(folder.report(job.student.id).read_bytes(), type=Report)
            submission = with_helpers(report.submission.file, folder.store.work(job.outcome.digest))
        except (OSError, msgspec.DecodeError, KeyError):
            raise InputError(
                _("the report is lost or damaged; --regrade makes a new one")
            ) from None
        if len(submission.files[0].text) > _MAX_CHARACTERS:
            raise InputError(_("the code is too long"))
        if report.language != self._terms.language:
            report = word(report, self._bank.assignment)
        return Work(submission, report, job.outcome.mended)


def _excerpts(submission: Submission, places: list[SourceLine]) -> list[Excerpt]:
    texts = [file.text.split("\n") for file in submission.files]
    located = [
        (location, texts[file][line - 1].rstrip()[:LONGEST_LINE])
        for file, line in places[:_MAX_LINES]
        if (location := submission.locate((file, line))) and location.text
    ]
    return [
        Excerpt(file, cell, [(location.line, text) for location, text in lines])
        for (file, cell), lines in groupby(located, lambda pair: (pair[0].file, pair[0].cell))
    ]
