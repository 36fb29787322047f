"""Naming a mistake from behaviour alone. No name is better than a wrong one."""

import difflib
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations

import numpy as np

from grader.assignment import Assignment, Case, Int64, Seen, Step
from grader.assignment.results import agree, coerce, fits
from grader.assignment.values import Plain, leaves
from grader.core.bank.fingerprint import matching_mistakes
from grader.core.bank.model import StepBank
from grader.core.execution import limits
from grader.core.execution.edits.scope import look_alike
from grader.core.execution.messages import Change, Outline, Reply
from grader.core.judge.retry import predecessors, retry
from grader.core.judge.runner import Runner
from grader.core.judge.trial import FailingCase, Trial
from grader.core.report.record import Message, message
from grader.core.report.wording import DIAGNOSES
from grader.core.submission.source import Submission

_NEAR_ENOUGH = 0.8
_MOST_DIGITS = 11
_ARRAY_AS_NUMBER = re.compile("can be converted to Python scalars|Conversion of an array with ndim")
_LIST_AS_ARRAY = re.compile(
    r"'list' object has no attribute '(T|astype|dot|max|min|reshape|shape|size|sum|tolist)'"
    r"|unsupported operand type\(s\) for [-/@]=?: .*'list'"
    r"|multiply sequence by non-int of type '[\w.]*float"
)
_Wrong = list[tuple[Reply, Plain]]  # each with the answer that was expected


def diagnose_obstacle(
    trial: Trial, outline: Outline, submission: Submission, assignment: Assignment
) -> Message | None:
    """A mistake that keeps the step from running, whatever the other steps do."""
    step, obstacle, failures = trial.step, trial.obstacle, trial.failures
    if obstacle and obstacle.kind == "signature":
        return _wrong_signature(step, outline)
    if trial.is_unwritten:
        if (function := outline.functions.get(step.name)) and function.inside:
            id = "method-of-a-class" if function.is_method else "inside-a-function"
            return message(id, step=step.name, owner=function.inside)
        cells = (cell for file in submission.files for cell in file.text_cells)
        if any(re.search(rf"\bdef +{step.name} *\(", cell) for cell in cells):
            return message("in-a-text-cell", step=step.name)
    if obstacle and obstacle.kind == "undefined":
        for name in sorted(outline.functions.keys() - assignment.steps.keys()):
            if look_alike(name, step.name):
                return message("look-alike-letter")
            near = difflib.get_close_matches(name.lower(), assignment.steps, 1, _NEAR_ENOUGH)
            if near == [step.name]:
                return message("misspelt-name", found=name, expected=step.name)
    if failures and all(failure.kind == "missing-package" for failure in failures):
        named = (
            failures[0].detail
            if failures[0].detail in "".join(f.text for f in submission.files)
            else "?"
        )
        return message("missing-package", package=named)
    return None


def with_cause(diagnosis: Message | None, changes: list[Change], trial: Trial) -> Message | None:
    """The diagnosis, or a better one that the mend reveals. An author's own comes first."""
    causes = [change.cause for change in changes if change.cause]
    if any(c.kind == "int(__)" for c in changes) and any(
        "numpy" in f.detail for f in trial.failures
    ):
        causes.append("numpy-integer")
    is_general = not diagnosis or diagnosis.id in DIAGNOSES
    return message(causes[0]) if causes and is_general else diagnosis


def has_right_numbers(trial: Trial, bank: StepBank, diagnosis: Message | None) -> bool:
    """Whether all that is wrong is the shape or order of the results, or of the parameters."""
    if diagnosis and diagnosis.id == "wrong-signature" and not trial.obstacle:
        return True
    wrong = _wrong_replies(trial, bank)
    return _swapped(wrong) or _always(wrong, _same_numbers)


def diagnose(trial: Trial, bank: StepBank, runner: Runner, outline: Outline) -> Message | None:
    """The result carries nothing that the submission said, so it is safe for a carried run."""
    step = trial.step
    if _parameters_swapped(trial, bank, runner, outline):
        return _wrong_signature(step, outline)
    if step.signatures:
        seen = list(_seen(trial, bank))
        with np.errstate(all="ignore"):
            for id, matches in step.signatures.items():
                if matches(seen):
                    return message(id)
    wrong = _wrong_replies(trial, bank)
    if wrong and len(known := matching_mistakes(step, bank, trial.replies)) == 1:
        return message(known.pop())
    smallest = trial.smallest()
    if trial.hung or any(exchange.reply.fatal for exchange in smallest.exchanges):
        return None
    if cause := _cause_of_errors(trial, runner):
        return message(cause)
    if _keeps_state(step, smallest, bank, runner):
        return message("state-kept")
    if not (wrong and (again := retry(step, smallest, runner))):
        return None
    if _always(wrong, lambda actual, expected: actual is None):
        printed = again.exchanges[-1].reply.printed
        return message("prints-not-returns" if _shows(printed, again.expected) else "forgot-return")
    if _swapped(wrong):
        return message("results-swapped")
    if _always(wrong, _same_numbers):
        return message("wrong-shape")
    if any(_always(wrong, partial(_is_rounded, digits)) for digits in range(_MOST_DIGITS)):
        return message("rounded")
    if _needs_plain_integers(smallest, step, runner):
        return message("numpy-integer")
    return None


def _wrong_replies(trial: Trial, bank: StepBank) -> _Wrong:
    """Nothing, unless every call was answered."""
    if any(len(trial.replies[name]) != len(batch.calls) for name, batch in bank.batches.items()):
        return []
    return [
        (reply, expected)
        for name, batch in bank.batches.items()
        for reply, expected in zip(trial.replies[name], batch.answers, strict=True)
        if reply.failure or not agree(reply.value, expected)
    ]


def _same_numbers(actual: Plain, expected: Plain) -> bool:
    return agree(list(leaves(actual)), list(leaves(expected)))


def _is_rounded(digits: int, actual: Plain, expected: Plain) -> bool:
    rounded = [round(leaf, digits) if type(leaf) is float else leaf for leaf in leaves(expected)]
    return agree(list(leaves(actual)), rounded)


def _cause_of_errors(trial: Trial, runner: Runner) -> str | None:
    """What NumPy's and Python's own messages give away."""
    failure = trial.smallest().failure
    if not (failure and failure.kind == "raised" and failure.place):
        return None
    if _ARRAY_AS_NUMBER.search(failure.detail):
        file, line = failure.place
        modules = runner.program.source.modules
        text = (
            "".join(modules[file].text.split("\n")[line - 1 : line])
            if 0 <= file < len(modules)
            else ""
        )
        return "math-on-array" if "math." in text else "array-as-number"
    if _LIST_AS_ARRAY.search(failure.detail):
        return "list-for-array"
    if name := re.match(r"NameError: name '(\w+)'", failure.detail):
        words = {
            word
            for module in runner.program.source.modules
            for word in re.findall(r"\w+", module.text)
        }
        return "look-alike-letter" if any(look_alike(name[1], word) for word in words) else None
    return None


def _needs_plain_integers(failing: FailingCase, step: Step, runner: Runner) -> bool:
    fields = {name: int(v) for name, v in vars(failing.case).items() if isinstance(v, Int64)}
    plain_case = Case(**vars(failing.case) | fields)
    return bool(fields) and not retry(step, replace(failing, case=plain_case), runner)


def _keeps_state(step: Step, failing: FailingCase, bank: StepBank, runner: Runner) -> bool:
    """Whether a call is answered differently after others. Chance is ruled out as the cause."""
    call = step.call(failing.case)
    calls = [call, *predecessors(step, failing, bank.batches[failing.check.cases]), call]
    replies = runner.run(step.name, calls, reseed=True)
    return not replies[-1].fatal and repr(replies[0]) != repr(replies[-1])


def _wrong_signature(step: Step, outline: Outline) -> Message:
    function = outline.functions.get(step.name)
    found = ", ".join(function.parameters)[: limits.DETAIL_LENGTH] if function else "..."
    return message("wrong-signature", found=found, expected=", ".join(step.parameters))


def _seen(trial: Trial, bank: StepBank) -> Iterator[Seen]:
    for name, batch in bank.batches.items():
        for call, reply, expected in zip(
            batch.calls, trial.replies[name], batch.answers, strict=False
        ):
            form = trial.step.form(call)
            actual = coerce(reply.value, form) if fits(reply.value, form) else None
            endless = reply.failure is not None and reply.failure.kind in (
                "endless",
                "timeout",
                "recursion",
            )
            yield Seen(trial.step.arguments(call), actual, reply.value, expected, endless)


def _always(wrong: _Wrong, test: Callable[[Plain, Plain], bool]) -> bool:
    return bool(wrong) and all(
        not reply.failure and test(reply.value, expected) for reply, expected in wrong
    )


def _shows(printed: str, expected: Plain) -> bool:
    """Whether the numbers that were expected were printed, at least roughly."""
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


def _parameters_swapped(trial: Trial, bank: StepBank, runner: Runner, outline: Outline) -> bool:
    """Whether the step is right once its arguments come in the order of its own parameters."""
    step = trial.step
    function = outline.functions.get(step.name)
    own = function.parameters if function else []
    if sorted(own) != sorted(step.parameters) or tuple(own) == step.parameters:
        return False
    reordered = replace(step, parameters=tuple(own))
    for batch in bank.batches.values():
        calls = [reordered.call(step.arguments(call)) for call in batch.calls]
        if not agree([reply.value for reply in runner.run(step.name, calls)], batch.answers):
            return False
    return True
