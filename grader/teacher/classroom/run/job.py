"""Which attempt counts for a student, and what is still to do for it."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec

import grader
from grader.core.course import Scale
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.outcome import Outcome
from grader.teacher.classroom.scoring.adjustments import Adjustment
from grader.teacher.classroom.scoring.grade import Grade, final_grade
from grader.teacher.classroom.scoring.late import Policy
from grader.teacher.classroom.store import is_intact
from grader.teacher.classroom.students import Attempt, Student


@dataclass(frozen=True)
class Terms:
    """What holds for the whole class."""

    folder: ResultsFolder
    language: str
    policy: Policy
    scale: Scale
    keeps_best: bool
    edition: tuple[int, int]

    @property
    def may_grade(self) -> bool:
        return self.edition[0] == grader.MARKING

    def contenders(self, student: Student) -> list[Attempt]:
        return student.usable if self.keeps_best else student.usable[-1:]

    def counted(
        self, student: Student, scores: Mapping[str, float | str], adjustment: Adjustment
    ) -> tuple[str, Grade]:
        """The digest of the attempt that counts, and its grade. Of equals, it is the latest."""
        grades: list[tuple[str, Grade]] = []
        for attempt in reversed(self.contenders(student)):
            raw = None if isinstance(score := scores.get(attempt.digest), str) else score
            grade = final_grade(raw, self.scale, student, attempt, adjustment, self.policy)
            grades.append((attempt.digest, replace(grade, is_earlier_attempt=bool(grades))))
        nothing = "", final_grade(None, self.scale, student, None, adjustment, self.policy)
        return max(grades, key=lambda pair: _merit(pair[1]), default=nothing)

    def stamp(self, student: Student, grade: Grade) -> str:
        """Changes whenever the student's page would."""
        shown = (grader.__version__, self.language, self.scale.course, student.name, grade)
        return hashlib.sha256(ascii(shown).encode()).hexdigest()[:24]


def _merit(grade: Grade) -> float:
    """Under an override all attempts are equal, and the page shows the best of them."""
    if grade.raw is None or grade.automatic is None:
        return -1
    return grade.raw if grade.is_settled else grade.automatic


@dataclass(frozen=True)
class Job:
    student: Student
    adjustment: Adjustment
    last: Outcome  # what is known already
    to_grade: tuple[str, ...]  # digests; with none, the stored report only needs a new page

    def failure(self, fault: str) -> Outcome:
        last = self.last
        return Outcome(
            digest=last.digest,
            edition=last.edition,
            forbid=last.forbid,
            fault=fault,
            others=last.attempts,
            points=last.points,
            shelved=last.shelved,
        )


def job_for(
    student: Student, adjustment: Adjustment, last: Outcome | None, terms: Terms
) -> Job | None:
    """None if this student's outcome, report and page are all up to date."""
    last = last or Outcome(
        digest="", edition=terms.edition, forbid=terms.scale.course.forbid, fault="not graded yet"
    )
    digest, grade = terms.counted(student, last.scores(terms.scale), adjustment)
    is_current = last.stamp == terms.stamp(student, grade)
    is_reported = last.score is not None and has_report(student.id, last, terms)
    if digest == last.digest and not is_reported and not terms.may_grade:
        return None  # it stands as it is, since only a regrade could mend it
    contenders = dict.fromkeys(attempt.digest for attempt in terms.contenders(student))
    if unseen := tuple(each for each in contenders if each not in last.attempts):
        return Job(student, adjustment, last, unseen)
    if digest != last.digest and terms.folder.store.has(last.shelved.get(digest, "")):
        return Job(student, adjustment, last, ())
    if digest != last.digest or not (is_reported or (last.problem and is_current)):
        return Job(student, adjustment, last, (digest,))
    has_page = bool(last.problem) or is_intact(terms.folder.page(student.id), last.page_digest)
    has_page &= not last.mended or terms.folder.review(student.id).is_file()
    return None if is_current and has_page else Job(student, adjustment, last, ())


def has_report(id: str, outcome: Outcome, terms: Terms) -> bool:
    """Whether the stored report is the one that `outcome` sums up."""
    path = terms.folder.report(id)
    if terms.may_grade:
        return is_intact(path, outcome.report_digest)
    with suppress(FileNotFoundError, msgspec.DecodeError):  # format 1 kept no digests
        return msgspec.json.decode(path.read_bytes(), type=_Scored).score == outcome.score
    return False


class _Scored(msgspec.Struct):
    score: int
