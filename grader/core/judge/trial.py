"""Trying a step on a bank's cases: which checks hold, and the smallest case that fails each."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from grader.assignment import Case, Check, Step
from grader.assignment.results import agree
from grader.assignment.values import Plain
from grader.core.bank.model import Batch, StepBank, size
from grader.core.execution.messages import Failure, Reply
from grader.core.judge.properties import holds

HANGS = ("endless", "timeout", "stuck")
# Every other call would meet these too.
_FINAL = ("stub", "undefined", "signature", "uncompilable")
_A_FEW = 12


class Answerer(Protocol):
    def run(self, step: str, calls: list[bytes], *, patience: str) -> list[Reply]: ...


class Exchange(NamedTuple):
    call: bytes
    reply: Reply


@dataclass
class FailingCase:
    """A case on which a check fails."""

    check: Check
    case: Case
    expected: Plain
    exchanges: list[Exchange]
    index: int | None = None  # in the bank's batch

    @property
    def failure(self) -> Failure | None:
        return self.exchanges[-1].reply.failure if self.exchanges else None

    def rank(self, step: Step) -> tuple[int, int, bool]:
        side, effort = size(step.call(self.case), self.expected)
        return side, effort * max(len(self.exchanges), 1), self.check.body is not None


@dataclass
class Trial:
    """One go at a step."""

    step: Step
    replies: dict[str, list[Reply]] = field(default_factory=dict)
    passed: set[str] = field(default_factory=set)
    is_final: bool = False  # every case was tried, with full patience
    failing_cases: dict[str, FailingCase] = field(default_factory=dict)

    @property
    def flawless(self) -> bool:
        return len(self.passed) == len(self.step.checks)

    @property
    def hung(self) -> bool:
        return any(failure.kind in HANGS for failure in self.failures)

    @property
    def failures(self) -> list[Failure]:
        return [r.failure for replies in self.replies.values() for r in replies if r.failure]

    @property
    def obstacle(self) -> Failure | None:
        """What kept the step from being called at all."""
        first = next((replies[0].failure for replies in self.replies.values()), None)
        return first if first and first.kind in _FINAL else None

    @property
    def is_unwritten(self) -> bool:
        return self.obstacle is not None and self.obstacle.kind in ("stub", "undefined")

    def smallest(self) -> FailingCase:
        return min(self.failing_cases.values(), key=lambda failing: failing.rank(self.step))


def try_step(
    step: Step, bank: StepBank, runner: Answerer, *, brief: bool = False, stop_early: bool = False
) -> Trial:
    """`brief` is for code that is known to hang, and should not cost the full limit again."""
    trial = Trial(step, is_final=not (brief or stop_early))
    unread: list[Reply] = []
    for number, (name, batch) in enumerate(bank.batches.items()):
        patience = "brief" if brief else "full"
        if obstacle := trial.obstacle:
            replies = [Reply(None, obstacle)]
        else:
            if not unread:  # all sets go in one request, unless a fatal reply cuts that short
                rest = list(bank.batches.values())[number:]
                calls = [call for later in rest for call in later.calls]
                unread = runner.run(step.name, calls, patience=patience)
            replies, unread = unread[: len(batch.calls)], unread[len(batch.calls) :]
        trial.replies[name] = replies
        _judge_batch(trial, name, batch, runner, patience)
        brief = brief or (replies[-1].fatal and trial.hung)
        if stop_early and trial.failing_cases:
            break
    return trial


def try_a_few(step: Step, bank: StepBank, runner: Answerer, *, brief: bool = False) -> Trial:
    few = StepBank({name: batch.smallest(_A_FEW) for name, batch in bank.batches.items()}, [])
    return try_step(step, few, runner, brief=brief, stop_early=True)


def try_until_failure(
    step: Step, bank: StepBank, runner: Answerer, *, brief: bool = False
) -> Trial:
    """For a step that will probably fail, which a few small cases show sooner than all do."""
    trial = try_a_few(step, bank, runner, brief=brief)
    return try_step(step, bank, runner, brief=brief, stop_early=True) if trial.flawless else trial


def case_holds(step: Step, cases: str, batch: Batch, index: int, replies: list[Reply]) -> bool:
    """Whether one case's replies pass every check that needs no further calls."""
    calls = batch.calls_of(index)
    answers = batch.answers[batch.starts[index] : batch.starts[index + 1]]
    if len(replies) < len(calls) or replies[-1].failure:
        return False
    if all(agree(reply.value, answer) for reply, answer in zip(replies, answers, strict=True)):
        return True
    checks = [c for c in step.checks if c.cases == cases and c.name not in batch.adaptive_checks]
    if any(check.body is None for check in checks) and not agree(replies[0].value, answers[0]):
        return False
    alone = Batch(
        [], [0, len(calls)], calls, answers, [], batch.packed_deviations, batch.packed_paths
    )
    return all(
        holds(
            step,
            check,
            batch.case(index),
            _Replay(step, alone, replies, 0, _Mute(), "").ask,
            answers[0],
        )
        for check in checks
    )


class _Mute:
    def run(self, step: str, calls: list[bytes], *, patience: str) -> list[Reply]:
        return [Reply(None, Failure("raised"))]


def _judge_batch(trial: Trial, name: str, batch: Batch, runner: Answerer, patience: str) -> None:
    replies = trial.replies[name]
    checks = [check for check in trial.step.checks if check.cases == name]
    # Every check passed on the reference's answers when the bank was built, and would again.
    unusual = [
        index >= len(replies)
        or replies[index].value != expected
        or replies[index].failure is not None
        for index, expected in enumerate(batch.answers)
    ]
    for index, start in enumerate(
        batch.starts[:-1] if any(unusual) or batch.adaptive_checks else ()
    ):
        usual = not any(unusual[start : batch.starts[index + 1]])
        case = None
        for check in checks:
            if check.name in trial.failing_cases or (
                usual and check.name not in batch.adaptive_checks
            ):
                continue
            if check.body is None and _agrees(replies, start, batch.answers[start]):
                continue
            case = case or batch.case(index)
            replay = _Replay(trial.step, batch, replies, index, runner, patience)
            if not holds(trial.step, check, case, replay.ask, batch.answers[start]):
                trial.failing_cases[check.name] = FailingCase(
                    check, case, batch.answers[start], replay.log, index
                )
    trial.passed.update(check.name for check in checks if check.name not in trial.failing_cases)


def _agrees(replies: list[Reply], index: int, expected: Plain) -> bool:
    return (
        index < len(replies)
        and not replies[index].failure
        and agree(replies[index].value, expected)
    )


@dataclass
class _Replay:
    """Answers a check's calls from a batch's replies, and asks the sandbox for any others."""

    step: Step
    batch: Batch
    replies: list[Reply]
    case: int
    runner: Answerer
    patience: str
    log: list[Exchange] = field(default_factory=list)

    def ask(self, call: bytes) -> Reply:
        span = range(*self.batch.starts[self.case : self.case + 2])
        times_asked = sum(exchange.call == call for exchange in self.log)
        recorded = [index for index in span if self.batch.calls[index] == call][times_asked:]
        if recorded:
            index = min(recorded[0], len(self.replies) - 1)  # the batch may have ended early
            self.log.append(Exchange(self.batch.calls[index], self.replies[index]))
        else:
            reply = self.runner.run(self.step.name, [call], patience=self.patience)[0]
            self.log.append(Exchange(call, reply))
        return self.log[-1].reply
