"""A report in brief: enough for the class's tables, so that no run has to read all reports."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from grader.core.course import Course, Scale
from grader.core.judge.grade import Correction
from grader.core.report.record import Location, Report, Status, StepReport
from grader.core.report.scaled import points_by_part
from grader.teacher.classroom.likeness import Likeness

# Causes that can cost many points for a reason other than not knowing the subject.
_INCIDENTS = {
    "bad-reply", "crash", "disk", "forbidden", "memory", "missing-package", "stuck", "syntax",
    "timeout", "too-big", "uncompilable",
}  # fmt: skip
# The work may be there, in a place or a form that the checks cannot reach.
_OUT_OF_REACH = {"in-a-text-cell", "inside-a-function", "method-of-a-class", "start-from-the-stub"}


class StepOutcome(Struct, frozen=True, array_like=True):
    status: Status
    score: float
    mistake: str = ""  # the diagnosis's id
    message: str = ""
    is_goal_ahead: bool = False


class Mended(Struct, frozen=True, array_like=True):
    """A slip and its correction, which no student may see."""

    step: str
    location: Location
    before: str
    after: str


class Outcome(Struct, frozen=True, kw_only=True, omit_defaults=True):
    digest: str  # of the attempt that counts
    edition: tuple[int, int] = (1, 0)  # the ledger's, when this was graded
    report_digest: str = ""
    page_digest: str = ""
    stamp: str = ""  # of all else that the report and the feedback page were made from
    forbid: tuple[str, ...] = ()  # the course's, when this was graded
    score: float | None = None  # in the author's points, as in the stored report
    bonus: float | None = None
    steps: dict[str, StepOutcome] = {}
    incidents: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()  # worth a look, though the code ran
    mended: tuple[Mended, ...] = ()
    likeness: Likeness = Likeness()
    problem: str = ""  # why no file could be taken for the submission
    fault: str = ""  # the grader's
    others: dict[str, float | str] = {}  # by digest, each other attempt's raw score or problem
    # By digest, so that other weights need no student's code to run again:
    points: dict[str, dict[str, float]] = {}  # for each part of the assignment
    shelved: dict[str, str] = {}  # where the store has the report of an attempt that does not count
    earlier_score: int | None = None  # all that format 1 kept of the other attempts

    @property
    def attempts(self) -> dict[str, float | str]:
        """By digest, the raw score or the problem of each attempt that has been looked at."""
        own = self.problem if self.score is None else self.score
        return self.others if self.fault else self.others | {self.digest: own}

    def points_of(self, digest: str) -> dict[str, float]:
        """The first release kept them only for the attempt that counts."""
        own = {name: step.score for name, step in self.steps.items() if digest == self.digest}
        return self.points.get(digest, own)

    def scores(self, scale: Scale) -> dict[str, float | str]:
        """The same as `attempts`, weighted and on the course's scale."""

        def weighted(digest: str, score: float) -> float:
            points = self.points_of(digest) if scale.course != Course() else None
            return scale.earned(points) if points else scale.from_total(score)

        return {d: s if isinstance(s, str) else weighted(d, s) for d, s in self.attempts.items()}


def summarise(report: Report, corrections: list[Correction], digest: str) -> Outcome:
    outcome = Outcome(
        digest=digest,
        score=report.score,
        bonus=report.bonus,
        mended=tuple(Mended(*correction) for correction in corrections),
        points={digest: points_by_part(report)},
    )
    return reworded(outcome, report)


def reworded(outcome: Outcome, report: Report) -> Outcome:
    """With the messages of `report`, in whatever language that is."""
    return replace(
        outcome,
        steps={step.name: _step_outcome(step) for step in report.steps},
        incidents=tuple(dict.fromkeys(_incidents(report))),
        remarks=tuple(_remarks(report)),
    )


def _step_outcome(step: StepReport) -> StepOutcome:
    if not step.diagnosis:
        return StepOutcome(step.status, step.score, is_goal_ahead=step.is_goal_ahead)
    return StepOutcome(step.status, step.score, step.diagnosis.id, step.diagnosis.message)


def _incidents(report: Report) -> Iterator[str]:
    for step in report.steps:
        if step.counterexample and not step.diagnosis:
            yield from (n.message for n in step.counterexample.notes if n.id in _INCIDENTS)


def _remarks(report: Report) -> Iterator[str]:
    found = [s.diagnosis for s in report.steps if s.diagnosis and s.diagnosis.id in _OUT_OF_REACH]
    yield from (diagnosis.message for diagnosis in found[:1])
    yield from (n.message for step in report.steps for n in step.notes if n.id == "newer-python")
