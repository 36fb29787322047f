"""Error carried forward: a step is graded again with the reference's versions of what it calls."""

import ast
from functools import cache
from pathlib import Path
from typing import get_args

from grader.assignment import Assignment, Step
from grader.bank.model import Bank
from grader.judge.verdict import Trial, try_step
from grader.program.outline import Outline
from grader.sandbox.protocol import CarryStyle, Substitutes
from grader.sandbox.session import Session


def blockers(step: Step, failed: set[str], assignment: Assignment, session: Session) -> list[str]:
    """The failed steps that `step` calls, apart from those that call it back."""
    uses = session.program.uses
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
    step: Step, names: list[str], bank: Bank, reference: Path, session: Session
) -> Trial:
    """The best of the ways to stand in. The session is left with that one in place."""
    source = _source(reference, tuple(bank.assignment.steps), tuple(names))
    step_bank = bank.contents.steps[step.name]
    best: tuple[Trial, Substitutes] | None = None
    for style in get_args(CarryStyle):
        session.reset(substitutes := Substitutes(source, tuple(names), style))
        trial = try_step(step, step_bank, session, brief=best is not None and best[0].hung)
        if best is None or trial.score > best[0].score:
            best = trial, substitutes
        if trial.flawless:
            break
    assert best
    session.reset(best[1])
    return best[0]


@cache
def _outline(reference: Path, steps: tuple[str, ...]) -> Outline:
    return Outline([("reference", reference.read_text(encoding="utf-8"))], steps)


@cache
def _source(reference: Path, steps: tuple[str, ...], names: tuple[str, ...]) -> str:
    statements = _outline(reference, steps).needed_by(names)
    code = [ast.unparse(statement.node) for statement in statements]
    return "\n".join(["from __future__ import annotations", *code])
