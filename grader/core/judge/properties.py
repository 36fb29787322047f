"""Running one check on one case, whoever answers the calls."""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.assignment import Case, Check, Step
from grader.assignment.results import MalformedError, agree, coerce
from grader.assignment.values import Plain, fresh_arguments, plain
from grader.core.errors import InputError
from grader.core.execution.messages import Failure, Reply

Ask = Callable[[bytes], Reply]


def holds(step: Step, check: Check, case: Case, ask: Ask, expected: Plain) -> bool:
    """`due` is the reference's answer for the case as it stands."""
    if not __debug__:
        raise RuntimeError("properties are assertions, so they cannot run under `python -O`")
    if check.body is None:
        reply = ask(step.call(case))
        return reply.failure is None and agree(reply.value, expected)

    def run(case: Case, *others: Any, **changes: Any) -> Any:
        if others or not isinstance(case, Case):
            raise TypeError(f"call it as {step.name}(case), with keywords for what you change")
        call = step.call(case, **changes)
        reply = ask(call)
        if reply.failure:
            raise MalformedError
        return coerce(reply.value, step.form(call))

    try:
        with np.errstate(all="ignore"):
            returned = check.body(run, case)
    except (AssertionError, MalformedError):
        return False
    if returned is not None:
        raise InputError(f"checks.py: `{check.name}` returns its verdict. Use `assert` instead.")
    return True


def answer(function: Callable[..., Any], call: bytes) -> Plain:
    """Call one of the assignment's own functions, in this process. Never a student's."""
    return plain(function(*fresh_arguments(call)))


def attempt(function: Callable[..., Any], call: bytes) -> Reply:
    """Like `answer`, for a function that is wrong on purpose."""
    try:
        return Reply(answer(function, call))
    except Exception as error:
        return Reply(None, Failure("raised", type(error).__name__))
