"""One student's files in; a report, a feedback page and an outcome out."""

import faulthandler
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from grader.core import i18n
from grader.core.assignments import find_stored
from grader.core.bank.store import open_stored
from grader.core.errors import InputError
from grader.core.execution.executor import Executor
from grader.core.files import write_atomically
from grader.core.i18n import _
from grader.core.judge.grade import grade_with_corrections
from grader.core.report import storage
from grader.core.report.record import Report
from grader.core.report.scaled import on_scale
from grader.core.report.wording import word
from grader.core.submission.choose import SeveralFilesError, choose
from grader.core.submission.read import with_helpers
from grader.core.submission.source import Submission
from grader.teacher.classroom.likeness import Fingerprinter
from grader.teacher.classroom.outcome import Outcome, reworded, summarise
from grader.teacher.classroom.output.feedback_page import render_feedback
from grader.teacher.classroom.output.review_page import render_review
from grader.teacher.classroom.run.job import Job, Terms, has_report
from grader.teacher.classroom.scoring.grade import Grade
from grader.teacher.classroom.store import digest_of

# Files are read outside the sandbox. This ends a process that some file keeps busy all the same.
_READING_SECONDS = 120
_Graded = tuple[Report, Outcome]


class Marker:
    def __init__(self, terms: Terms, executor: Executor) -> None:
        self._terms = terms
        self._executor = executor
        self._bank = open_stored(find_stored(terms.folder.path).under(terms.scale.course))
        self._fingerprint = Fingerprinter(self._bank.folder)
        i18n.use(terms.language, self._bank.folder.path)

    def mark(self, job: Job) -> Outcome:
        student, terms, last = job.student, self._terms, job.last
        results = {digest: self._grade(digest, student.id) for digest in job.to_grade}
        briefs = [last, *(_brief(digest, result) for digest, result in results.items())]
        scores = {d: score for brief in briefs for d, score in brief.scores(terms.scale).items()}
        digest, grade = terms.counted(student, scores, job.adjustment)
        if last.score is not None and has_report(student.id, last, terms):
            results.setdefault(last.digest, (storage.read(terms.folder.report(student.id)), last))
        result = results.pop(digest, None) or self._unshelved(last, digest)
        result = result or self._grade(digest, student.id)
        shelved = last.shelved | {
            other: terms.folder.store.put(msgspec.json.encode(graded))
            for other, graded in results.items()
            if not isinstance(graded, str)
        }
        outcome = _brief(digest, result)
        if not isinstance(result, str):
            outcome = self._publish(job, *result, grade)
        return replace(
            outcome,
            edition=terms.edition,
            forbid=terms.scale.course.forbid,
            stamp=terms.stamp(student, grade),
            others={d: s for brief in briefs for d, s in brief.attempts.items() if d != digest},
            points={d: points for brief in briefs for d, points in brief.points.items()},
            shelved=shelved,
        )

    def _publish(self, job: Job, report: Report, outcome: Outcome, grade: Grade) -> Outcome:
        """Write the report and its pages in the folder's language. No score can change here."""
        student, folder, scale = job.student, self._terms.folder, self._terms.scale
        if is_reworded := report.language != self._terms.language:
            report = word(report, self._bank.assignment)
            outcome = reworded(outcome, report)
        if is_reworded or outcome is not job.last:
            storage.write(report, folder.report(student.id))
        submission = Submission(())
        with suppress(InputError, KeyError):  # with the stored work damaged, the page has no code
            submission = with_helpers(report.submission.file, folder.store.work(outcome.digest))
        shown = on_scale(report, scale)
        page = render_feedback(student.name, shown, submission, grade, scale).encode()
        write_atomically(folder.page(student.id), page)
        if outcome.mended:
            review = render_review(student, submission, outcome.mended)
            write_atomically(folder.review(student.id), review.encode())
        else:
            folder.review(student.id).unlink(missing_ok=True)
        return replace(
            outcome,
            likeness=self._fingerprint(submission) if submission.files else outcome.likeness,
            report_digest=digest_of(folder.report(student.id).read_bytes()),
            page_digest=digest_of(page) if submission.files else "",  # so it is made again
        )

    def _unshelved(self, last: Outcome, digest: str) -> _Graded | None:
        with suppress(InputError, KeyError):
            content = self._terms.folder.store.get(last.shelved[digest])
            return msgspec.json.decode(content, type=_Graded)
        return None

    def _grade(self, digest: str, id: str) -> _Graded | str:
        """Or, for the instructor, why these files cannot be graded."""
        assignment, files = self._bank.assignment, self._terms.folder.store.work(digest)
        faulthandler.dump_traceback_later(_READING_SECONDS, exit=True)
        try:
            submission = choose(files, assignment.name, assignment.steps)
        except SeveralFilesError as error:
            column = "automatic" if self._terms.scale.course.marks else "override"
            return _(
                "More than one file could be the submission: {names}. Grade the right one "
                'with `neurograde check FILE --bank DIR --student "{id}"`, where DIR is the '
                "results folder, and enter its score as {column} in adjustments.csv."
            ).format(names=error.names, id=id, column=column)
        except InputError as error:
            return str(error)
        finally:
            faulthandler.cancel_dump_traceback_later()
        report, corrections = grade_with_corrections(submission, self._bank, self._executor)
        return report, summarise(report, corrections, digest)


def _brief(digest: str, result: _Graded | str) -> Outcome:
    return Outcome(digest=digest, problem=result) if isinstance(result, str) else result[1]
