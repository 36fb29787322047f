"""Error carried forward: a step is tried again with the reference's versions of failed steps."""

import ast
from functools import cache
from pathlib import Path
from typing import get_args

from grader.assignment import Step
from grader.core.bank.model import StepBank
from grader.core.execution.messages import CarryStyle, Substitutes
from grader.core.execution.source.needed import defined_by, needed_by
from grader.core.judge.runner import Runner
from grader.core.judge.trial import Trial, try_step
from grader.core.report.rubric import step_points


def gives_away(reference: Path, other: str, step: str) -> bool:
    """Whether the reference's `other` leads to its `step`, and so would hand over that answer."""
    return any(step in defined_by(node) for node in _needed(reference, (other,)))


def try_carried(
    step: Step, names: list[str], cases: StepBank, reference: Path, runner: Runner
) -> tuple[Trial, Runner]:
    """The best of the ways in which the reference's `names` can stand in."""
    code = [
        "from __future__ import annotations",
        *map(ast.unparse, _needed(reference, tuple(names))),
    ]
    tried: list[tuple[Trial, Runner]] = []
    for style in get_args(CarryStyle):
        carried = runner.loading(substitutes=Substitutes("\n".join(code), tuple(names), style))
        trial = try_step(step, cases, carried, brief=any(earlier.hung for earlier, _ in tried))
        tried.append((trial, carried))
        if trial.flawless:
            return trial, carried
    return max(tried, key=lambda pair: step_points(step, pair[0].passed))


@cache
def _needed(reference: Path, names: tuple[str, ...]) -> list[ast.stmt]:
    return needed_by(ast.parse(reference.read_bytes()), names)
