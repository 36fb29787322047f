"""Naming a mistake from behaviour alone. No name is better than a wrong one."""

import difflib
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from grader.assignment import Assignment, Seen, Step
from grader.bank.fingerprint import matching_mistakes
from grader.bank.model import StepBank
from grader.judge.retry import predecessors, retry
from grader.judge.verdict import Miss, Trial
from grader.report.record import Message, message
from grader.results import agree, coerce, fits
from grader.sandbox.protocol import Reply
from grader.sandbox.session import Session
from grader.values import Plain, leaves

_NEAR_ENOUGH = 0.8
_Wrong = list[tuple[Reply, Plain]]  # each with the answer that was due


def diagnose_obstacle(trial: Trial, assignment: Assignment, session: Session) -> Message | None:
    """A mistake that keeps the step from running, whatever the other steps do."""
    step, obstacle, failures = trial.step, trial.obstacle, trial.failures
    if obstacle and obstacle.kind == "signature":
        return _wrong_signature(step, obstacle.detail)
    if obstacle and obstacle.kind == "undefined":
        for name in sorted(session.program.functions.keys() - assignment.steps.keys()):
            near = difflib.get_close_matches(name.lower(), assignment.steps, 1, _NEAR_ENOUGH)
            if near == [step.name]:
                return message("misspelt-name", found=name, expected=step.name)
    if failures and all(failure.kind == "missing-package" for failure in failures):
        return message("missing-package", package=failures[0].detail)
    return None


def diagnose(trial: Trial, bank: StepBank, session: Session) -> Message | None:
    """The result carries nothing that the submission said, so it is safe for a carried run."""
    step = trial.step
    if _parameters_swapped(trial, bank, session):
        return _wrong_signature(step, ", ".join(session.program.functions[step.name].parameters))
    if step.signatures:
        seen = list(_seen(trial, bank))
        with np.errstate(all="ignore"):
            for id, matches in step.signatures.items():
                if matches(seen):
                    return message(id)
    whole = all(len(trial.replies[n]) == len(batch.calls) for n, batch in bank.batches.items())
    if whole and len(known := matching_mistakes(step, bank, trial.replies)) == 1:
        return message(known.pop())
    smallest = trial.smallest()
    if any(exchange.reply.fatal for exchange in smallest.exchanges):
        return None
    if _keeps_state(step, smallest, bank, session):
        return message("state-kept")
    if not (whole and (again := retry(step, smallest, session))):
        return None
    wrong = [
        (reply, due)
        for name, batch in bank.batches.items()
        for reply, due in zip(trial.replies[name], batch.answers, strict=True)
        if reply.failure or not agree(reply.value, due)
    ]
    if _always(wrong, lambda gave, due: gave is None):
        printed = again.exchanges[-1].reply.printed
        return message("prints-not-returns" if _shows(printed, again.due) else "forgot-return")
    if _swapped(wrong):
        return message("results-swapped")
    if _always(wrong, lambda gave, due: agree(list(leaves(gave)), list(leaves(due)))):
        return message("wrong-shape")
    return None


def _keeps_state(step: Step, miss: Miss, bank: StepBank, session: Session) -> bool:
    """Whether a call is answered differently after others. Chance is ruled out as the cause."""
    call = step.call(miss.case)
    calls = [call, *predecessors(step, miss, bank.batches[miss.check.cases]), call]
    session.reload()
    replies = session.run(step.name, calls, same_luck=True)
    return not replies[-1].fatal and repr(replies[0]) != repr(replies[-1])


def _wrong_signature(step: Step, found: str) -> Message:
    return message("wrong-signature", found=found, expected=", ".join(step.parameters))


def _seen(trial: Trial, bank: StepBank) -> Iterator[Seen]:
    for name, batch in bank.batches.items():
        for call, reply, due in zip(batch.calls, trial.replies[name], batch.answers, strict=False):
            form = trial.step.form(call)
            gave = coerce(reply.value, form) if fits(reply.value, form) else None
            endless = reply.failure is not None and reply.failure.kind in ("timeout", "recursion")
            yield Seen(trial.step.arguments(call), gave, reply.value, due, endless)


def _always(wrong: _Wrong, test: Callable[[Plain, Plain], bool]) -> bool:
    return bool(wrong) and all(not reply.failure and test(reply.value, due) for reply, due in wrong)


def _shows(printed: str, due: Plain) -> bool:
    """Whether the numbers that were due were printed, at least roughly."""
    printed = printed.replace("True", "1").replace("False", "0")
    shown = [float(text) for text in re.findall(r"-?\d+\.?\d*(?:e[-+]?\d+)?", printed)]
    numbers = [leaf for leaf in leaves(due) if leaf is not None]
    return bool(printed) and all(any(abs(a - b) < 0.006 for b in shown) for a in numbers)


def _swapped(wrong: _Wrong) -> bool:
    lengths = {len(due) if isinstance(due, list) else 0 for _, due in wrong}
    if len(lengths) != 1 or (length := lengths.pop()) not in (2, 3, 4):
        return False
    return any(
        _always(wrong, lambda gave, due: agree(gave, [due[index] for index in order]))  # noqa: B023
        for order in permutations(range(length))
    )


def _parameters_swapped(trial: Trial, bank: StepBank, session: Session) -> bool:
    """Whether the step is right once its arguments come in the order of its own parameters."""
    step = trial.step
    function = session.program.functions.get(step.name)
    own = function.parameters if function else []
    if sorted(own) != sorted(step.parameters) or tuple(own) == step.parameters:
        return False
    reordered = replace(step, parameters=tuple(own))
    session.reload()
    for batch in bank.batches.values():
        calls = [reordered.call(step.arguments(call)) for call in batch.calls]
        if not agree([reply.value for reply in session.run(step.name, calls)], batch.answers):
            return False
    return True
