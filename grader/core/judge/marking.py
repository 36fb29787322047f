"""Marking the steps so that each mistake is charged once."""

from dataclasses import dataclass, field

from grader.assignment import Step
from grader.core.bank.model import Bank, StepBank
from grader.core.judge import carry
from grader.core.judge.diagnose import diagnose, diagnose_obstacle
from grader.core.judge.runner import Runner
from grader.core.judge.verdict import Trial, try_step
from grader.core.report.record import Message, Status

_A_FEW = 12


@dataclass
class StepVerdict:
    status: Status
    own: Trial  # of the submission as it stands: the only one whose replies may be shown
    carried: Trial | None = None
    blocked_by: list[str] = field(default_factory=list)
    diagnosis: Message | None = None

    @property
    def counted(self) -> Trial:
        return self.carried or self.own


def mark_steps(
    bank: Bank, runner: Runner, wanted: list[str], proven: set[bytes]
) -> tuple[dict[str, StepVerdict], Runner]:
    """Marks for the `wanted` steps, and for those that they call."""
    verdicts = _mark_each(bank, runner, wanted, proven)
    proven.update(
        runner.compiled.versions[name] for name in verdicts if verdicts[name].own.flawless
    )
    if runner.compiled.possible_demo and any(
        verdict.status == "failed" for verdict in verdicts.values()
    ):
        shorter = runner.changed(left_out=tuple(runner.compiled.possible_demo))
        if _total(without_demo := _mark_each(bank, shorter, wanted, set())) > _total(verdicts):
            return without_demo, shorter
    return verdicts, runner


def _total(verdicts: dict[str, StepVerdict]) -> int:
    return sum(
        verdict.counted.score for verdict in verdicts.values() if verdict.status != "waiting"
    )


def _mark_each(
    bank: Bank, runner: Runner, wanted: list[str], proven: set[bytes]
) -> dict[str, StepVerdict]:
    uses, steps = runner.compiled.uses, bank.assignment.steps
    needed = {*wanted}.union(*(uses[name] for name in wanted))
    verdicts: dict[str, StepVerdict] = {}
    # Whatever a step calls has fewer calls of its own, and so comes first.
    for name in sorted(filter(needed.__contains__, steps), key=lambda n: len(uses[n] | {n})):
        step = steps[name]
        if runner.compiled.versions.get(name) in proven:
            verdicts[name] = StepVerdict(
                "passed", Trial(step, passed={check.name for check in step.checks})
            )
            continue
        verdicts[name] = _mark(step, bank, runner, verdicts)
    return verdicts


def _mark(step: Step, bank: Bank, runner: Runner, verdicts: dict[str, StepVerdict]) -> StepVerdict:
    step_bank, reference = bank.contents.steps[step.name], bank.folder.reference
    failed = {name for name, verdict in verdicts.items() if verdict.status != "passed"}
    blocking = carry.blockers(step, failed, bank.assignment, runner)
    if reference and blocking:
        blocking = carry.substitutable(step, blocking, bank, reference)
    if not blocking:
        return _mark_alone(step, bank, runner)

    causes = [verdicts[name].own for name in blocking if verdicts[name].own.replies]
    brief = any(cause.hung for cause in causes)
    own = Trial(step)
    if not any(cause.never_returned for cause in causes):
        own = _try_until_failure(step, step_bank, runner, brief=brief)
    if own.flawless or own.obstacle:
        return StepVerdict("passed", own) if own.flawless else _mark_alone(step, bank, runner)
    if not reference:
        roots = [name for name in blocking if verdicts[name].status != "waiting"]
        return StepVerdict("waiting", own, blocked_by=roots or blocking)

    carried, substituted = carry.try_carried(step, blocking, bank, reference, runner)
    if carried.flawless:
        return StepVerdict("passed", own, carried, blocking)
    diagnosis = diagnose(carried, step_bank, substituted)
    own = try_step(step, step_bank, runner, brief=brief or own.hung)
    if own.flawless:
        return StepVerdict("passed", own)
    diagnosis = diagnose_obstacle(own, bank.assignment, runner) or diagnosis
    return StepVerdict(
        "failed", own, carried if carried.score > own.score else None, blocking, diagnosis
    )


def _mark_alone(step: Step, bank: Bank, runner: Runner) -> StepVerdict:
    step_bank = bank.contents.steps[step.name]
    own = try_step(step, step_bank, runner)
    if own.flawless:
        return StepVerdict("passed", own)
    diagnosis = diagnose_obstacle(own, bank.assignment, runner)
    if own.obstacle and own.obstacle.kind in ("stub", "undefined") and not diagnosis:
        return StepVerdict("not_attempted", own)
    if not (diagnosis or own.obstacle):
        diagnosis = diagnose(own, step_bank, runner)
    return StepVerdict("failed", own, diagnosis=diagnosis)


def _try_until_failure(step: Step, bank: StepBank, runner: Runner, *, brief: bool) -> Trial:
    """A step that calls a failed one mostly fails too, and a few small cases show it sooner."""
    few = {name: batch.smallest(_A_FEW) for name, batch in bank.batches.items()}
    for cases in (StepBank(few, []), bank):
        trial = try_step(step, cases, runner, brief=brief, stop_early=True)
        if not trial.flawless:
            break
    return trial
