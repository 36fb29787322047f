"""The one way in which the judge reaches a student's code."""

from collections.abc import Sequence
from typing import Protocol

from grader.core.execution.messages import Calls, Confinement, Program, Reply
from grader.core.execution.source.compiled import Compiled


class Executor(Protocol):
    """Runs untrusted code somewhere else, and gives back plain data.

    No request depends on an earlier one. Restarting after a crash, and keeping one submission
    from another, are the executor's own business.
    """

    @property
    def confinement(self) -> Confinement:
        """The protections that the code runs under."""

    def compile(self, modules: Sequence[tuple[str, str]], steps: Sequence[str]) -> Compiled:
        """Compile (name, source) pairs, the main file first. None of the code runs."""

    def run(self, program: Program, calls: Calls) -> list[Reply]:
        """Load `program` afresh and make the calls in order, up to the first fatal reply."""
