"""A program together with the executor that runs it."""

from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from grader.core.execution.executor import Executor
from grader.core.execution.messages import Calls, Program, Reply
from grader.core.execution.source.compiled import Compiled


@dataclass(frozen=True)
class Runner:
    executor: Executor
    compiled: Compiled
    program: Program

    def run(self, step: str, calls: list[bytes], **options: Any) -> list[Reply]:
        """Make the calls on a freshly loaded program. The options are those of `Calls`."""
        return self.executor.run(self.program, Calls(step, calls, **options))

    def changed(self, **fields: Any) -> "Runner":
        """The same, with these fields of its `Program` replaced."""
        return replace(self, program=structs.replace(self.program, **fields))


def runner_for(modules: list[tuple[str, str]], steps: list[str], executor: Executor) -> Runner:
    compiled = executor.compile(modules, steps)
    return Runner(executor, compiled, Program(compiled.image))
