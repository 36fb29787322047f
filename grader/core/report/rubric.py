"""From verdicts to points. Nothing here runs a student's code."""

from collections.abc import Collection
from typing import Literal

from grader.assignment import Check, Step

# Why a failed step is worth more than the checks that it passes: a small edit mends it, it repeats
# a slip that has been charged already, or its numbers are right and only their shape is not.
Mitigation = Literal["slip", "repeat", "shape"]


def check_points(step: Step, check: Check, passed: Collection[str]) -> int:
    """A check that doing nothing would pass pays only beside one that it would not."""
    did_something = any(other.name in passed and not other.invariant for other in step.checks)
    return check.points if did_something and check.name in passed else 0


def step_points(step: Step, passed: Collection[str], mitigation: Mitigation | None = None) -> int:
    earned = sum(check_points(step, check, passed) for check in step.checks)
    if not mitigation:
        return earned
    all_but_one = max(step.points - 1, 0)
    half = (step.points + 1) // 2
    return all_but_one if mitigation == "repeat" else min(max(earned, half), all_but_one)
