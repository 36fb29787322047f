"""Letting Hypothesis look for a smaller failing case than the bank has."""

from contextlib import suppress
from typing import Any

from hypothesis.errors import Flaky

from grader.assignment import Case, Step
from grader.core.bank.model import Bank, Waypoint
from grader.core.judge.properties import answer
from grader.core.judge.retry import retry
from grader.core.judge.runner import Runner
from grader.core.judge.trial import FailingCase
from grader.teacher.authoring.bank.generate import Enough, search, strategy_named
from grader.teacher.authoring.bank.path import right_path
from grader.teacher.authoring.programs import Programs

# Counted in cases, not seconds, so that the result is the same on every machine.
_CASES_TO_FIND = 150
_CASES_TO_SHRINK = 150


class _FailedError(Exception):
    pass


def shrink(
    step: Step, failing: FailingCase, bank: Bank, runner: Runner
) -> tuple[FailingCase, list[Waypoint]]:
    """The smallest failing case that was seen, and the right path through its case."""
    assignment_folder, name = bank.folder, failing.check.cases
    right = Programs(assignment_folder).right(step.name)
    found: list[FailingCase] = []
    budget = _CASES_TO_FIND

    def visit(fields: dict[str, Any]) -> None:
        nonlocal budget
        if (budget := budget - 1) < 0:
            raise Enough
        case = Case(**fields)
        candidate = FailingCase(failing.check, case, answer(right, step.call(case)), [])
        if again := retry(step, candidate, runner, patience="brief"):
            if again.exchanges[-1].reply.fatal:
                raise Enough
            budget = budget if found else _CASES_TO_SHRINK
            found.append(again)
            raise _FailedError

    strategy = strategy_named(assignment_folder.load(assignment_folder.path / "cases.py"), name)
    with suppress(_FailedError, Flaky):
        search(strategy, f"{bank.contents.seed} {name} 1", visit, shrink=True)
    smallest = min([failing, *found], key=lambda candidate: candidate.rank(step))
    return smallest, list(right_path(step, right, smallest.case))
