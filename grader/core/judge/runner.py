"""A program together with the executor that runs it."""

from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from grader.assignment import Assignment
from grader.core.execution.executor import Executor
from grader.core.execution.messages import Calls, Edit, Module, Program, Reply, Source
from grader.core.submission.source import Submission


@dataclass(frozen=True)
class Runner:
    executor: Executor
    program: Program

    @classmethod
    def of(cls, submission: Submission, assignment: Assignment, executor: Executor) -> "Runner":
        modules = (Module(file.module, file.text, file.cell_starts) for file in submission.files)
        return cls(executor, Program(Source(tuple(modules), tuple(assignment.steps))))

    def run(self, step: str, calls: list[bytes], **options: Any) -> list[Reply]:
        """Make the calls on a freshly loaded program. The options are those of `Calls`."""
        return self.executor.run(self.program, Calls(step, calls, **options))

    @property
    def is_as_written(self) -> bool:
        """Whether it holds no edit and no reference code, so that all it says may be shown."""
        return not (self.program.source.edits or self.program.loading.substitutes)

    def loading(self, **fields: Any) -> "Runner":
        """The same, with these fields of its `Loading` replaced."""
        return self._with(loading=structs.replace(self.program.loading, **fields))

    def edited(self, *edits: Edit) -> "Runner":
        source = self.program.source
        return self._with(source=structs.replace(source, edits=(*source.edits, *edits)))

    def quiet(self) -> "Runner":
        return self._with(source=structs.replace(self.program.source, quiet=True))

    def tentative(self) -> "Runner":
        return self._with(tentative=True)

    def _with(self, **fields: Any) -> "Runner":
        return replace(self, program=structs.replace(self.program, **fields))
