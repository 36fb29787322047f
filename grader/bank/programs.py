"""An assignment's own programs: the reference, and the wrong ones."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from grader.assignment import Step
from grader.errors import InputError
from grader.exercise import Exercise
from grader.mistake import Mistake, mistakes_in


class WrongProgram(NamedTuple):
    id: str
    function: Callable[..., Any]


class Programs:
    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self.path = exercise.reference or exercise.folder / "reference.py"
        self._reference = exercise.load(self.path)

    def right(self, step: str) -> Callable[..., Any]:
        function: Callable[..., Any] | None = getattr(self._reference, step, None)
        if function is None:
            raise InputError(f"{self.path}: checks.py has a step `{step}`; define it here.")
        return function

    @cached_property
    def mistakes(self) -> list[Mistake]:
        path, steps = self._exercise.mistakes, self._exercise.assignment.steps
        found = mistakes_in(self._exercise.load(path)) if path else []
        for mistake in found:
            if unknown := {mistake.step, *mistake.inlined_in} - steps.keys():
                raise InputError(f"{path}: checks.py has no step `{min(unknown)}`.")
            if mistake.id not in steps[mistake.step].mistakes:
                raise InputError(
                    f'{path}: give `{mistake.id}` its message in checks.py, with `.mistake("'
                    f'{mistake.id}", "...")` on the step {mistake.step}.'
                )
        return found

    def wrong(self, step: Step) -> list[WrongProgram]:
        """Those of the step's wrong programs whose answers can be stored."""
        found = []
        for mistake in self.mistakes:
            if mistake.step == step.name and mistake.id not in step.signatures:
                found.append(WrongProgram(mistake.id, mistake.function))
            elif step.name in mistake.inlined_in:
                spoilt = self._exercise.load(self.path)
                setattr(spoilt, mistake.step, mistake.function)
                found.append(WrongProgram(mistake.id, getattr(spoilt, step.name)))
        return found
