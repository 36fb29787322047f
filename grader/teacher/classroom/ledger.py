"""What a results folder remembers between runs."""

from typing import Literal

import msgspec

import grader
from grader.core.course import Course
from grader.teacher.classroom.likeness import Likeness
from grader.teacher.classroom.students import Student

FORMAT = 2  # the first release's folders have no number, and count as 1


class Options(msgspec.Struct, frozen=True, kw_only=True):
    """Those that hold until they are given again."""

    language: str
    semicolons: bool
    deadline: str = ""
    late_penalty: str = ""
    keep: Literal["best", "latest"] | None = None  # which of a student's attempts counts


class KeptGradebook(msgspec.Struct, frozen=True):
    name: str  # of the filled-in copy
    digest: str
    column: str | None  # as the instructor named it
    title: str = ""  # of the Canvas column that is filled in


class KeptBank(msgspec.Struct, frozen=True):
    """Enough to notice another bank in this one's place, and to build this one again."""

    assignment: str
    seed: int
    digest: str
    built_in: bool


class AppliedOverride(msgspec.Struct, frozen=True):
    text: str  # of the override and its comment
    work: str  # the digest of the student's latest work when that text was first seen


class PastWork(msgspec.Struct, frozen=True, array_like=True):
    label: str
    likeness: Likeness


class Ledger(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    marking: int = grader.MARKING
    regrades: int = 0  # how many have been begun
    before_regrade: dict[str, float | None] | None = None  # scores by id, until it is finished
    options: Options
    synthetic: bool
    course: Course = Course()
    course_file: str = ""  # where that was read from
    compared: dict[str, list[PastWork]] = {}  # by the other results folder
    bank: KeptBank | None = None
    roster: list[Student] = []
    gradebooks: list[KeptGradebook] = []
    adjustments: str = ""  # the digest of the last adjustments.csv, if it adjusted anything
    overrides: dict[str, AppliedOverride] = {}
    # Cells and columns of adjustments.csv that the first release accepted, whatever is refused now.
    inherited: list[tuple[str, str, str]] = []

    @property
    def edition(self) -> tuple[int, int]:
        """Only outcomes of this edition count, so that old and new marks never stand together."""
        return self.marking, self.regrades

    @property
    def keeps_best(self) -> bool:
        """Marking 1 counted the latest attempt, and its grades stand until they are regraded."""
        keep = self.options.keep or self.course.keep
        return keep == "best" if keep else self.marking > 1
