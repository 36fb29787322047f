"""Trying one case again, on a newly loaded submission, as a student would by pasting it."""

from collections.abc import Sequence
from dataclasses import replace

from grader.assignment import Step
from grader.bank.model import Batch
from grader.judge.verdict import Exchange, Miss
from grader.properties import holds
from grader.sandbox import limits
from grader.sandbox.protocol import Reply
from grader.sandbox.session import Session

_PREDECESSORS_TRIED = 12


def retry(
    step: Step,
    miss: Miss,
    session: Session,
    *,
    after: Sequence[bytes] = (),
    seconds: float = limits.CALL_SECONDS,
) -> Miss | None:
    """The miss as it happens afresh, with what was printed; None if it does not happen."""
    log: list[Exchange] = []

    def ask(call: bytes) -> Reply:
        reply = session.run(step.name, [call], seconds=seconds, keep_printed=True)[0]
        log.append(Exchange(call, reply))
        return reply

    session.reload()
    for call in after:
        ask(call)
    return (
        None if holds(step, miss.check, miss.case, ask, miss.due) else replace(miss, exchanges=log)
    )


def predecessors(step: Step, miss: Miss, batch: Batch) -> list[bytes]:
    """Calls that may have left something behind for the miss to meet."""
    before = batch.calls[batch.starts[miss.index or 0] - 1]
    return list(dict.fromkeys([step.call(miss.case), before, *batch.calls[:_PREDECESSORS_TRIED]]))


def retry_after_another(step: Step, miss: Miss, batch: Batch, session: Session) -> Miss | None:
    """Two calls that show a miss which one call alone does not."""
    tries = (retry(step, miss, session, after=[call]) for call in predecessors(step, miss, batch))
    return next(filter(None, tries), None)
