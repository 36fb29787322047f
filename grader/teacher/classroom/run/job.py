"""What is still to do for one student."""

import hashlib
from dataclasses import dataclass

import grader
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.outcome import Outcome
from grader.teacher.classroom.scoring.adjustments import Adjustment, Grade, final_grade
from grader.teacher.classroom.scoring.late import Policy
from grader.teacher.classroom.students import Student


@dataclass(frozen=True)
class Terms:
    """What holds for the whole class."""

    folder: ResultsFolder
    language: str
    policy: Policy
    max_score: int

    def grade(self, student: Student, raw: int | None, adjustment: Adjustment) -> Grade:
        return final_grade(raw, self.max_score, student, adjustment, self.policy)

    def stamp(self, student: Student, grade: Grade) -> str:
        shown = (grader.__version__, self.language, student.name, grade)
        return hashlib.sha256(ascii(shown).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Job:
    student: Student
    adjustment: Adjustment
    regrade: bool  # otherwise the stored report only needs new words or a new page


def job_for(
    student: Student, adjustment: Adjustment, last: Outcome | None, terms: Terms
) -> Job | None:
    if not last or last.digest != student.digest or last.fault:
        return Job(student, adjustment, regrade=True)
    current = last.stamp == terms.stamp(student, terms.grade(student, last.score, adjustment))
    if last.problem:
        return None if current else Job(student, adjustment, regrade=True)
    if not terms.folder.report(student.id).is_file():
        return Job(student, adjustment, regrade=True)
    if current and terms.folder.page(student.id).is_file():
        return None
    return Job(student, adjustment, regrade=False)
