"""One student's files in; a report, a feedback page and an outcome out."""

from msgspec.structs import replace

from grader.core import i18n
from grader.core.assignments import find_stored
from grader.core.bank.store import open_stored
from grader.core.errors import InputError
from grader.core.execution.executor import Executor
from grader.core.files import write_atomically
from grader.core.judge.grade import grade as judge
from grader.core.report import storage
from grader.core.report.record import Report
from grader.core.report.wording import word
from grader.core.submission.choose import SeveralFilesError, choose
from grader.core.submission.source import Submission
from grader.teacher.classroom.outcome import Outcome, summarise
from grader.teacher.classroom.output.feedback_page import render_feedback
from grader.teacher.classroom.run.job import Job, Terms
from grader.teacher.classroom.run.shape import shape_of


def _for_instructor(error: InputError) -> str:
    if not isinstance(error, SeveralFilesError):
        return str(error)
    return (
        f"More than one file could be the submission: {error.names}. Take the right one from the "
        "download, grade it with `neurograde check FILE --bank DIR`, where DIR is the results "
        "folder, and enter its score as an override in adjustments.csv."
    )


class Marker:
    def __init__(self, terms: Terms, executor: Executor) -> None:
        self._terms = terms
        self._executor = executor
        self._bank = open_stored(find_stored(terms.folder.path))
        i18n.use(terms.language, self._bank.folder.path)

    def mark(self, job: Job) -> Outcome:
        student, terms, assignment = job.student, self._terms, self._bank.assignment
        try:
            files = terms.folder.vault.work(student.digest)
            submission = choose(files, assignment.name, assignment.steps)
        except InputError as error:
            stamp = terms.stamp(student, terms.grade(student, None, job.adjustment))
            return Outcome(digest=student.digest, stamp=stamp, problem=_for_instructor(error))
        report = self._report(job, submission)
        grade = terms.grade(student, report.score, job.adjustment)
        storage.write(report, terms.folder.report(student.id))
        page = render_feedback(student.name, report, submission, grade)
        write_atomically(terms.folder.page(student.id), page.encode())
        failed = any(step.status == "failed" for step in report.steps)
        outcome = summarise(report, student.digest, shape_of(submission) if failed else "")
        return replace(outcome, stamp=terms.stamp(student, grade))

    def _report(self, job: Job, submission: Submission) -> Report:
        if job.regrade:
            return judge(submission, self._bank, self._executor)
        return word(storage.read(self._terms.folder.report(job.student.id)), self._bank.assignment)
