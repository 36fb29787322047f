"""Letting Hypothesis look for a smaller failing case than the bank has."""

from contextlib import suppress
from typing import Any

from hypothesis.errors import Flaky

from grader.assignment import Case, Step
from grader.bank.generate import Enough, search, strategy_named
from grader.bank.model import Bank, Waypoint
from grader.bank.path import right_path
from grader.bank.programs import Programs
from grader.judge.retry import retry
from grader.judge.verdict import Miss
from grader.properties import answer
from grader.sandbox import limits
from grader.sandbox.session import Session

# Counted in cases, not seconds, so that the result is the same on every machine.
_CASES_TO_FIND = 150
_CASES_TO_SHRINK = 150


class _FailedError(Exception):
    pass


def shrink(step: Step, miss: Miss, bank: Bank, session: Session) -> tuple[Miss, list[Waypoint]]:
    """The smallest miss that was seen, and the right path through its case."""
    exercise, name = bank.exercise, miss.check.cases
    right = Programs(exercise).right(step.name)
    found: list[Miss] = []
    budget = _CASES_TO_FIND

    def visit(fields: dict[str, Any]) -> None:
        nonlocal budget
        if (budget := budget - 1) < 0:
            raise Enough
        case = Case(**fields)
        candidate = Miss(miss.check, case, answer(right, step.call(case)), [])
        if again := retry(step, candidate, session, seconds=limits.BRIEF_CALL_SECONDS):
            if again.exchanges[-1].reply.fatal:
                raise Enough
            budget = budget if found else _CASES_TO_SHRINK
            found.append(again)
            raise _FailedError

    strategy = strategy_named(exercise.load(exercise.folder / "cases.py"), name)
    with suppress(_FailedError, Flaky):
        search(strategy, f"{bank.contents.seed} {name} 1", visit, shrink=True)
    smallest = min([miss, *found], key=lambda candidate: candidate.rank(step))
    return smallest, list(right_path(step, right, smallest.case))
