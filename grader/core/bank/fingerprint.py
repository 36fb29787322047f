"""Telling which wrong program behaves as some replies do."""

from collections.abc import Mapping, Sequence

from grader.assignment import Step
from grader.assignment.results import agree, fits
from grader.core.bank.model import BROKEN, StepBank
from grader.core.execution.messages import Reply


def matching_mistakes(
    step: Step, bank: StepBank, replies: Mapping[str, Sequence[Reply]]
) -> set[str]:
    """The ids of the wrong programs that agree with `replies` on every call."""
    wrong = {
        name: {
            index
            for index, (reply, expected) in enumerate(
                zip(replies[name], batch.answers, strict=True)
            )
            if reply.failure or not agree(reply.value, expected)
        }
        for name, batch in bank.batches.items()
    }
    return {
        id
        for program, id in enumerate(bank.mistakes)
        if _matches(step, bank, program, replies, wrong)
    }


def _matches(
    step: Step,
    bank: StepBank,
    program: int,
    replies: Mapping[str, Sequence[Reply]],
    wrong: Mapping[str, set[int]],
) -> bool:
    """Where a wrong program breaks down, another spelling of it may do anything at all."""
    alike, unlike = [], False
    for name, batch in bank.batches.items():
        deviations = batch.deviations[program]
        if not wrong[name] <= deviations.keys():
            return False
        for index, value in deviations.items():
            reply, call = replies[name][index], batch.calls[index]
            if value == BROKEN:
                continue
            if not reply.failure and agree(reply.value, value):
                alike.append((value, call))
            elif value is None or fits(value, step.form(call)):
                return False
            else:
                unlike = True
    if unlike:  # then malformed answers prove nothing, and a well-formed one must
        return any(fits(value, step.form(call)) for value, call in alike)
    return bool(alike)
