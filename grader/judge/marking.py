"""Marking the steps so that each mistake is charged once."""

from dataclasses import dataclass, field

from grader.assignment import Step
from grader.bank.model import Bank, StepBank
from grader.judge import carry
from grader.judge.diagnose import diagnose, diagnose_obstacle
from grader.judge.verdict import Trial, try_step
from grader.report.record import Message, Status
from grader.sandbox.session import Session

_A_FEW = 12


@dataclass
class Mark:
    status: Status
    own: Trial  # of the submission as it stands: the only one whose replies may be shown
    carried: Trial | None = None
    blocked_by: list[str] = field(default_factory=list)
    diagnosis: Message | None = None

    @property
    def counted(self) -> Trial:
        return self.carried or self.own


def mark_steps(
    bank: Bank, session: Session, wanted: list[str], proven: set[bytes]
) -> dict[str, Mark]:
    """Marks for the `wanted` steps, and for those that they call."""
    marks = _mark_each(bank, session, wanted, proven)
    proven.update(session.program.versions[name] for name in marks if marks[name].own.flawless)
    if session.program.doubtful and any(mark.status == "failed" for mark in marks.values()):
        session.leave_out(session.program.doubtful)
        if _total(without_demo := _mark_each(bank, session, wanted, set())) > _total(marks):
            return without_demo
        session.leave_out([])
    return marks


def _total(marks: dict[str, Mark]) -> int:
    return sum(mark.counted.score for mark in marks.values() if mark.status != "waiting")


def _mark_each(
    bank: Bank, session: Session, wanted: list[str], proven: set[bytes]
) -> dict[str, Mark]:
    uses, steps = session.program.uses, bank.assignment.steps
    needed = {*wanted}.union(*(uses[name] for name in wanted))
    marks: dict[str, Mark] = {}
    # Whatever a step calls has fewer calls of its own, and so comes first.
    for name in sorted(filter(needed.__contains__, steps), key=lambda n: len(uses[n] | {n})):
        step = steps[name]
        if session.program.versions.get(name) in proven:
            marks[name] = Mark("passed", Trial(step, passed={check.name for check in step.checks}))
            continue
        marks[name] = _mark(step, bank, session, marks)
        if marks[name].status in ("failed", "waiting"):
            session.restart()
    return marks


def _mark(step: Step, bank: Bank, session: Session, marks: dict[str, Mark]) -> Mark:
    step_bank, reference = bank.contents.steps[step.name], bank.exercise.reference
    failed = {name for name, mark in marks.items() if mark.status != "passed"}
    blocking = carry.blockers(step, failed, bank.assignment, session)
    if reference and blocking:
        blocking = carry.substitutable(step, blocking, bank, reference)
    if not blocking:
        return _mark_alone(step, bank, session)

    causes = [marks[name].own for name in blocking if marks[name].own.replies]
    brief = any(cause.hung for cause in causes)
    own = Trial(step)
    if not any(cause.never_returned for cause in causes):
        own = _until_a_miss(step, step_bank, session, brief=brief)
    if own.flawless or own.obstacle:
        return Mark("passed", own) if own.flawless else _mark_alone(step, bank, session)
    if not reference:
        roots = [name for name in blocking if marks[name].status != "waiting"]
        return Mark("waiting", own, blocked_by=roots or blocking)

    carried = carry.try_carried(step, blocking, bank, reference, session)
    if carried.flawless:
        return Mark("passed", own, carried, blocking)
    diagnosis = diagnose(carried, step_bank, session)
    session.reset()
    own = try_step(step, step_bank, session, brief=brief or own.hung)
    if own.flawless:
        return Mark("passed", own)
    diagnosis = diagnose_obstacle(own, bank.assignment, session) or diagnosis
    return Mark("failed", own, carried if carried.score > own.score else None, blocking, diagnosis)


def _mark_alone(step: Step, bank: Bank, session: Session) -> Mark:
    step_bank = bank.contents.steps[step.name]
    session.reset()
    own = try_step(step, step_bank, session)
    if own.flawless:
        return Mark("passed", own)
    diagnosis = diagnose_obstacle(own, bank.assignment, session)
    if own.obstacle and own.obstacle.kind in ("stub", "undefined") and not diagnosis:
        return Mark("not_attempted", own)
    if not (diagnosis or own.obstacle):
        diagnosis = diagnose(own, step_bank, session)
    return Mark("failed", own, diagnosis=diagnosis)


def _until_a_miss(step: Step, bank: StepBank, session: Session, *, brief: bool) -> Trial:
    """A step that calls a failed one mostly fails too, and a few small cases show it sooner."""
    few = {name: batch.smallest(_A_FEW) for name, batch in bank.batches.items()}
    for cases in (StepBank(few, []), bank):
        session.reset()
        trial = try_step(step, cases, session, brief=brief, until_a_miss=True)
        if not trial.flawless:
            break
    return trial
