"""From what the checks gave to the mark: lateness, overrides and people's marks."""

from contextlib import suppress
from dataclasses import dataclass, replace

from grader.core.course import Scale
from grader.core.errors import InputError
from grader.teacher.classroom.scoring.adjustments import Adjustment
from grader.teacher.classroom.scoring.late import Lateness, Policy, lateness
from grader.teacher.classroom.students import Attempt, Student


@dataclass(frozen=True)
class Grade:
    """Every number is on the course's scale."""

    raw: float | None  # None is not a zero: there was nothing to grade
    automatic: float | None  # after lateness, or as the instructor set it
    mark: float | None  # None also while a person's mark is due
    given: Adjustment = Adjustment()  # noqa: RUF009 (it is frozen)
    late: Lateness | None = None
    is_earlier_attempt: bool = False  # which counts because later work did worse
    due: tuple[str, ...] = ()  # the people's marks that the mark waits for

    @property
    def is_settled(self) -> bool:
        """Whether the instructor's number stands in place of what the checks gave."""
        return self.given.override is not None or self.given.automatic is not None

    @property
    def penalty(self) -> float:
        return 0 if self.is_settled else round((self.raw or 0) - (self.automatic or 0), 6)


def final_grade(
    raw: float | None,
    scale: Scale,
    student: Student,
    attempt: Attempt | None,
    given: Adjustment,
    policy: Policy,
) -> Grade:
    """An override is the last word. Otherwise lateness costs the automatic part, down to 0."""
    grade, late = Grade(raw, raw, None, given), None
    if raw is not None and attempt:
        # Under the instructor's own number, lateness is only noted, and need not be known.
        with suppress(*[InputError] * grade.is_settled):
            late = lateness(student, attempt, given.extension, policy)
        if late and policy.penalty:
            raw = round(max(raw - policy.penalty.points(late.by, scale.automatic), 0), 6)
    grade = replace(grade, late=late, automatic=raw if given.automatic is None else given.automatic)
    if given.override is not None:
        return replace(grade, mark=scale.rounded(given.override))
    if grade.automatic is None:
        return grade
    marks = dict(given.marks)
    if due := tuple(name for name in scale.course.marks if name not in marks):
        return replace(grade, due=due)
    return replace(grade, mark=scale.rounded(grade.automatic + sum(marks.values())))
