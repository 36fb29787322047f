"""Naming a mistake from behaviour alone. No name is better than a wrong one."""

import difflib
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from grader.assignment import Assignment, Seen, Step
from grader.assignment.results import agree, coerce, fits
from grader.assignment.values import Plain, leaves
from grader.core.bank.fingerprint import matching_mistakes
from grader.core.bank.model import StepBank
from grader.core.execution.messages import Reply
from grader.core.judge.retry import predecessors, retry
from grader.core.judge.runner import Runner
from grader.core.judge.verdict import FailingCase, Trial
from grader.core.report.record import Message, message

_NEAR_ENOUGH = 0.8
_Wrong = list[tuple[Reply, Plain]]  # each with the answer that was due


def diagnose_obstacle(trial: Trial, assignment: Assignment, runner: Runner) -> Message | None:
    """A mistake that keeps the step from running, whatever the other steps do."""
    step, obstacle, failures = trial.step, trial.obstacle, trial.failures
    if obstacle and obstacle.kind == "signature":
        return _wrong_signature(step, obstacle.detail)
    if obstacle and obstacle.kind == "undefined":
        for name in sorted(runner.compiled.functions.keys() - assignment.steps.keys()):
            near = difflib.get_close_matches(name.lower(), assignment.steps, 1, _NEAR_ENOUGH)
            if near == [step.name]:
                return message("misspelt-name", found=name, expected=step.name)
    if failures and all(failure.kind == "missing-package" for failure in failures):
        return message("missing-package", package=failures[0].detail)
    return None


def diagnose(trial: Trial, bank: StepBank, runner: Runner) -> Message | None:
    """The result carries nothing that the submission said, so it is safe for a carried run."""
    step = trial.step
    if _parameters_swapped(trial, bank, runner):
        return _wrong_signature(step, ", ".join(runner.compiled.functions[step.name].parameters))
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
    if _keeps_state(step, smallest, bank, runner):
        return message("state-kept")
    if not (whole and (again := retry(step, smallest, runner))):
        return None
    wrong = [
        (reply, expected)
        for name, batch in bank.batches.items()
        for reply, expected in zip(trial.replies[name], batch.answers, strict=True)
        if reply.failure or not agree(reply.value, expected)
    ]
    if _always(wrong, lambda actual, expected: actual is None):
        printed = again.exchanges[-1].reply.printed
        return message("prints-not-returns" if _shows(printed, again.expected) else "forgot-return")
    if _swapped(wrong):
        return message("results-swapped")
    if _always(wrong, lambda actual, expected: agree(list(leaves(actual)), list(leaves(expected)))):
        return message("wrong-shape")
    return None


def _keeps_state(step: Step, failing: FailingCase, bank: StepBank, runner: Runner) -> bool:
    """Whether a call is answered differently after others. Chance is ruled out as the cause."""
    call = step.call(failing.case)
    calls = [call, *predecessors(step, failing, bank.batches[failing.check.cases]), call]
    replies = runner.run(step.name, calls, reseed=True)
    return not replies[-1].fatal and repr(replies[0]) != repr(replies[-1])


def _wrong_signature(step: Step, found: str) -> Message:
    return message("wrong-signature", found=found, expected=", ".join(step.parameters))


def _seen(trial: Trial, bank: StepBank) -> Iterator[Seen]:
    for name, batch in bank.batches.items():
        for call, reply, expected in zip(
            batch.calls, trial.replies[name], batch.answers, strict=False
        ):
            form = trial.step.form(call)
            actual = coerce(reply.value, form) if fits(reply.value, form) else None
            endless = reply.failure is not None and reply.failure.kind in ("timeout", "recursion")
            yield Seen(trial.step.arguments(call), actual, reply.value, expected, endless)


def _always(wrong: _Wrong, test: Callable[[Plain, Plain], bool]) -> bool:
    return bool(wrong) and all(
        not reply.failure and test(reply.value, expected) for reply, expected in wrong
    )


def _shows(printed: str, expected: Plain) -> bool:
    """Whether the numbers that were due were printed, at least roughly."""
    printed = printed.replace("True", "1").replace("False", "0")
    shown = [float(text) for text in re.findall(r"-?\d+\.?\d*(?:e[-+]?\d+)?", printed)]
    numbers = [leaf for leaf in leaves(expected) if leaf is not None]
    return bool(printed) and all(any(abs(a - b) < 0.006 for b in shown) for a in numbers)


def _swapped(wrong: _Wrong) -> bool:
    lengths = {len(expected) if isinstance(expected, list) else 0 for _, expected in wrong}
    if len(lengths) != 1 or (length := lengths.pop()) not in (2, 3, 4):
        return False
    return any(
        _always(wrong, lambda actual, expected: agree(actual, [expected[index] for index in order]))  # noqa: B023
        for order in permutations(range(length))
    )


def _parameters_swapped(trial: Trial, bank: StepBank, runner: Runner) -> bool:
    """Whether the step is right once its arguments come in the order of its own parameters."""
    step = trial.step
    function = runner.compiled.functions.get(step.name)
    own = function.parameters if function else []
    if sorted(own) != sorted(step.parameters) or tuple(own) == step.parameters:
        return False
    reordered = replace(step, parameters=tuple(own))
    for batch in bank.batches.values():
        calls = [reordered.call(step.arguments(call)) for call in batch.calls]
        if not agree([reply.value for reply in runner.run(step.name, calls)], batch.answers):
            return False
    return True
