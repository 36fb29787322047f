"""Error carried forward: a step is graded again with the reference's versions of what it calls."""

import ast
from functools import cache
from pathlib import Path
from typing import get_args

from grader.assignment import Assignment, Step
from grader.core.bank.model import Bank
from grader.core.execution.messages import CarryStyle, Substitutes
from grader.core.execution.source.outline import Outline
from grader.core.judge.runner import Runner
from grader.core.judge.verdict import Trial, try_step


def blockers(step: Step, failed: set[str], assignment: Assignment, runner: Runner) -> list[str]:
    """The failed steps that `step` calls, apart from those that call it back."""
    uses = runner.compiled.uses
    return [
        other.name
        for other in assignment.steps.values()
        if other.name in failed & uses[step.name]
        and step.name not in uses[other.name]
        # A bonus step may be left out at no cost, so it must not do another's work for free.
        and (step.bonus or not other.bonus)
    ]


def substitutable(step: Step, blocking: list[str], bank: Bank, reference: Path) -> list[str]:
    """The reference's version of a step that leads back to `step` would hold its answer."""
    uses = _outline(reference, tuple(bank.assignment.steps)).uses()
    return [name for name in blocking if step.name not in uses[name]]


def try_carried(
    step: Step, names: list[str], bank: Bank, reference: Path, runner: Runner
) -> tuple[Trial, Runner]:
    """The best of the ways to stand in."""
    source = _source(reference, tuple(bank.assignment.steps), tuple(names))
    step_bank = bank.contents.steps[step.name]
    best: tuple[Trial, Runner] | None = None
    for style in get_args(CarryStyle):
        substitutes = runner.changed(substitutes=Substitutes(source, tuple(names), style))
        trial = try_step(step, step_bank, substitutes, brief=best is not None and best[0].hung)
        if best is None or trial.score > best[0].score:
            best = trial, substitutes
        if trial.flawless:
            break
    assert best
    return best


@cache
def _outline(reference: Path, steps: tuple[str, ...]) -> Outline:
    return Outline([("reference", reference.read_text(encoding="utf-8"))], steps)


@cache
def _source(reference: Path, steps: tuple[str, ...], names: tuple[str, ...]) -> str:
    statements = _outline(reference, steps).needed_by(names)
    code = [ast.unparse(statement.node) for statement in statements]
    return "\n".join(["from __future__ import annotations", *code])
