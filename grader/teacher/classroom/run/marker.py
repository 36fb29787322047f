"""One student's files in; a report, a feedback page and an outcome out."""

import faulthandler
from contextlib import suppress

from msgspec.structs import replace

from grader.core import i18n
from grader.core.assignments import find_stored
from grader.core.bank.store import open_stored
from grader.core.errors import InputError
from grader.core.execution.executor import Executor
from grader.core.files import write_atomically
from grader.core.judge.grade import Correction, grade_with_corrections
from grader.core.report import storage
from grader.core.report.record import Report
from grader.core.report.wording import word
from grader.core.submission.choose import SeveralFilesError, choose
from grader.core.submission.read import with_helpers
from grader.core.submission.source import Submission
from grader.teacher.classroom.outcome import Outcome, summarise
from grader.teacher.classroom.output.feedback_page import render_feedback
from grader.teacher.classroom.run.job import Job, Terms, has_report
from grader.teacher.classroom.run.shape import shape_of
from grader.teacher.classroom.scoring.adjustments import Grade
from grader.teacher.classroom.store import digest_of

# Files are read outside the sandbox. This ends a process that some file keeps busy all the same.
_READING_SECONDS = 120
_Graded = tuple[Report, list[Correction], Submission]


class Marker:
    def __init__(self, terms: Terms, executor: Executor) -> None:
        self._terms = terms
        self._executor = executor
        self._bank = open_stored(find_stored(terms.folder.path))
        i18n.use(terms.language, self._bank.folder.path)

    def mark(self, job: Job) -> Outcome:
        student, terms, last = job.student, self._terms, job.last
        graded = {digest: self._grade(digest, student.id) for digest in job.to_grade}
        scores = last.attempts | {digest: _score(result) for digest, result in graded.items()}
        digest, grade = terms.counted(student, scores, job.adjustment)
        is_stored = digest == last.digest and digest not in graded and last.score is not None
        if is_stored and has_report(student.id, last, terms):
            outcome, (report, submission) = last, self._stored(student.id, digest)
        else:
            result = graded.get(digest) or self._grade(digest, student.id)
            if isinstance(result, str):
                return self._finished(Outcome(digest=digest, problem=result), job, scores, grade)
            report, corrections, submission = result
            storage.write(report, terms.folder.report(student.id))
            failed = any(step.status == "failed" for step in report.steps)
            outcome = summarise(report, corrections, digest, shape_of(submission) if failed else "")
        page = render_feedback(student.name, report, submission, grade).encode()
        write_atomically(terms.folder.page(student.id), page)
        outcome = replace(
            outcome,
            report_digest=digest_of(terms.folder.report(student.id).read_bytes()),
            page_digest=digest_of(page) if submission.files else "",  # so it is made again
        )
        return self._finished(outcome, job, scores, grade)

    def _finished(
        self, outcome: Outcome, job: Job, scores: dict[str, int | str], grade: Grade
    ) -> Outcome:
        return replace(
            outcome,
            edition=self._terms.edition,
            stamp=self._terms.stamp(job.student, grade),
            others={digest: score for digest, score in scores.items() if digest != outcome.digest},
        )

    def _grade(self, digest: str, id: str) -> _Graded | str:
        """Or, for the instructor, why these files cannot be graded."""
        assignment, files = self._bank.assignment, self._terms.folder.store.work(digest)
        faulthandler.dump_traceback_later(_READING_SECONDS, exit=True)
        try:
            submission = choose(files, assignment.name, assignment.steps)
        except SeveralFilesError as error:
            return (
                f"More than one file could be the submission: {error.names}. Grade the right one "
                f'with `neurograde check FILE --bank DIR --student "{id}"`, where DIR is the '
                "results folder, and enter its score as an override in adjustments.csv."
            )
        except InputError as error:
            return str(error)
        finally:
            faulthandler.cancel_dump_traceback_later()
        return *grade_with_corrections(submission, self._bank, self._executor), submission

    def _stored(self, id: str, digest: str) -> tuple[Report, Submission]:
        """The report as it stands, in the folder's language. Nothing here can change a score."""
        folder = self._terms.folder
        report = storage.read(folder.report(id))
        if report.language != self._terms.language:
            report = word(report, self._bank.assignment)
            storage.write(report, folder.report(id))
        with suppress(InputError, KeyError):  # with the stored work damaged, the page has no code
            return report, with_helpers(report.submission.file, folder.store.work(digest))
        return report, Submission(())


def _score(result: _Graded | str) -> int | str:
    return result if isinstance(result, str) else result[0].score
