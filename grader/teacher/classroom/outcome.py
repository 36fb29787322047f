"""A report in brief: enough for the class's tables, so that no run has to read all reports."""

from collections.abc import Iterator

from msgspec import Struct

from grader.core.report.record import Report, Status, StepReport

# Causes that can cost many points for a reason other than not knowing the subject.
_INCIDENTS = {
    "bad-reply", "crash", "disk", "forbidden", "memory", "missing-package", "stuck", "syntax",
    "timeout", "too-big", "uncompilable",
}  # fmt: skip


class StepOutcome(Struct, frozen=True, array_like=True):
    status: Status
    score: int
    mistake: str = ""  # the diagnosis's id
    message: str = ""


class Outcome(Struct, frozen=True, kw_only=True, omit_defaults=True):
    digest: str  # of the attempt that counts
    edition: tuple[int, int] = (1, 0)  # the ledger's, when this was graded
    report_digest: str = ""
    page_digest: str = ""
    stamp: str = ""  # of all else that the report and the feedback page were made from
    score: int | None = None
    bonus: int | None = None
    steps: dict[str, StepOutcome] = {}
    incidents: tuple[str, ...] = ()
    shape: str = ""  # the same for code that differs only in comments and names
    problem: str = ""  # why no file could be taken for the submission
    fault: str = ""  # the grader's
    others: dict[str, int | str] = {}  # by digest, each other attempt's raw score or problem
    earlier_score: int | None = None  # all that format 1 kept of the other attempts

    @property
    def attempts(self) -> dict[str, int | str]:
        """By digest, the raw score or the problem of each attempt that has been looked at."""
        own = self.problem if self.score is None else self.score
        return self.others if self.fault else self.others | {self.digest: own}


def summarise(report: Report, digest: str, shape: str) -> Outcome:
    return Outcome(
        digest=digest,
        score=report.score,
        bonus=report.bonus,
        steps={step.name: _step_outcome(step) for step in report.steps},
        incidents=tuple(dict.fromkeys(_incidents(report))),
        shape=shape,
    )


def _step_outcome(step: StepReport) -> StepOutcome:
    if not step.diagnosis:
        return StepOutcome(step.status, step.score)
    return StepOutcome(step.status, step.score, step.diagnosis.id, step.diagnosis.message)


def _incidents(report: Report) -> Iterator[str]:
    for step in report.steps:
        if step.counterexample and not step.diagnosis:
            yield from (n.message for n in step.counterexample.notes if n.id in _INCIDENTS)
