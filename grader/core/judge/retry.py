"""Trying one case again, on a newly loaded submission, as a student would by pasting it."""

from collections.abc import Sequence
from dataclasses import replace

from grader.assignment import Step
from grader.core.bank.model import Batch
from grader.core.execution.messages import Patience, Reply
from grader.core.judge.properties import holds
from grader.core.judge.runner import Runner
from grader.core.judge.trial import Exchange, FailingCase

_PREDECESSORS_TRIED = 12


def retry(
    step: Step,
    failing: FailingCase,
    runner: Runner,
    *,
    after: Sequence[bytes] = (),
    patience: Patience = "full",
) -> FailingCase | None:
    """The failure as it happens afresh, with what was printed; None if it does not happen."""
    log: list[Exchange] = []

    def ask(call: bytes) -> Reply:
        calls = [*(earlier.call for earlier in log), call]
        reply = runner.run(step.name, calls, patience=patience, explain=True)[-1]
        log.append(Exchange(call, reply))
        return reply

    for call in after:
        ask(call)
    return (
        None
        if holds(step, failing.check, failing.case, ask, failing.expected)
        else replace(failing, exchanges=log)
    )


def predecessors(step: Step, failing: FailingCase, batch: Batch) -> list[bytes]:
    """Calls that may have left something behind for the failing call to meet."""
    before = batch.calls[batch.starts[failing.index or 0] - 1]
    return list(
        dict.fromkeys([step.call(failing.case), before, *batch.calls[:_PREDECESSORS_TRIED]])
    )


def retry_after_another(
    step: Step, failing: FailingCase, batch: Batch, runner: Runner
) -> FailingCase | None:
    """Two calls that show a failure which one call alone does not."""
    tries = (
        retry(step, failing, runner, after=[call]) for call in predecessors(step, failing, batch)
    )
    return next(filter(None, tries), None)
