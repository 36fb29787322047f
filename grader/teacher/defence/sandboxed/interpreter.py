"""Stands for a plain interpreter, into which a submission and then some calls are pasted.

Grading forgives a print that fails, and a demo that hides a function. An examiner who checks an
answer in Python gets no such help, so none is given here. Only the loops are counted.
"""

import ast
import random
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from grader.core.execution.source.guards import ENTER_LOOP, compile_guarded, statements_in
from grader.core.execution.source.recover import is_stand_in, parse

_DEMO_ROUNDS = 20_000
_CALL_ROUNDS = 1000

_module = ModuleType("__main__")
_statements: list[ast.stmt] = []
_rounds = _limit = 0


class StillLooping(BaseException):
    """Not an Exception, so that the student's `except Exception` lets it through."""


def begin(name: str, text: str, steps: list[str], seed: int) -> None:
    _statements[:] = parse(text, frozenset(steps)).statements
    sys.modules["__main__"] = sys.modules[name] = _module
    vars(_module).update({"__file__": f"{name}.py", ENTER_LOOP: _enter_loop})
    random.seed(seed)
    np.random.seed(seed)


def run(first: int, end: int, pass_over: bool) -> None:
    """Run the top-level statements that start on these lines."""
    for statement in (node for node in _statements if first <= node.lineno < end):
        if pass_over:  # what it would have assigned is unknown, so nothing may rely on that
            names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            vars(_module).update({n.id: None for n in names if isinstance(n.ctx, ast.Store)})
        else:
            _allow(_DEMO_ROUNDS)
            exec(compile_guarded(statement, 0, (), quiet=False), vars(_module))
            _go_round()  # in case a bare `except` has hidden that it was stopped
            if any(map(is_stand_in, statements_in(statement))):
                raise SyntaxError("a function here cannot be parsed")


def evaluate(call: str) -> tuple[Any, int]:
    """The call's value, and how many rounds its loops made."""
    _allow(_CALL_ROUNDS)
    return eval(call, vars(_module)), _rounds


def _allow(rounds: int) -> None:
    global _rounds, _limit
    _rounds, _limit = 0, rounds


def _enter_loop(unbounded: bool) -> Callable[[], None]:
    return _go_round


def _go_round() -> None:
    global _rounds
    _rounds += 1
    if _rounds > _limit:
        raise StillLooping
