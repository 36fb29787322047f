"""An assignment's own programs: the reference, and the wrong ones."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from grader.assignment import Step
from grader.core.assignments import AssignmentFolder
from grader.core.errors import InputError
from grader.mistake import Mistake, mistakes_in


class WrongProgram(NamedTuple):
    id: str
    function: Callable[..., Any]


class Programs:
    def __init__(self, assignment_folder: AssignmentFolder) -> None:
        self._assignment_folder = assignment_folder
        self.path = assignment_folder.reference or assignment_folder.path / "reference.py"
        self._reference = assignment_folder.load(self.path)

    def right(self, step: str) -> Callable[..., Any]:
        function: Callable[..., Any] | None = getattr(self._reference, step, None)
        if function is None:
            raise InputError(f"{self.path}: checks.py has a step `{step}`; define it here.")
        return function

    @cached_property
    def mistakes(self) -> list[Mistake]:
        path, steps = self._assignment_folder.mistakes, self._assignment_folder.assignment.steps
        found = mistakes_in(self._assignment_folder.load(path)) if path else []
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
        is_stage = step is not self._assignment_folder.assignment.steps[step.name]
        for mistake in () if is_stage else self.mistakes:
            if mistake.step == step.name and mistake.id not in step.signatures:
                found.append(WrongProgram(mistake.id, mistake.function))
            elif step.name in mistake.inlined_in:
                spoilt = self._assignment_folder.load(self.path)
                setattr(spoilt, mistake.step, mistake.function)
                found.append(WrongProgram(mistake.id, getattr(spoilt, step.name)))
        return found
