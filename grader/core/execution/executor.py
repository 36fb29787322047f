"""The one way in which the judge reaches a student's code."""

from typing import Protocol

from grader.core.execution.messages import (
    Calls,
    Candidate,
    Confinement,
    Edit,
    Outline,
    Program,
    Reply,
    Source,
)


class Executor(Protocol):
    """Runs untrusted code somewhere else, and gives back plain data.

    No request depends on an earlier one. Restarting after a crash, and keeping what one program
    has seen from the next, are the executor's own business.
    """

    @property
    def confinement(self) -> Confinement:
        """The protections that the code runs under."""

    def outline(self, source: Source) -> Outline | None:
        """Compile `source` without running any of it. None if even that passes the limits."""

    def run(self, program: Program, *batches: Calls) -> list[Reply]:
        """Load `program` afresh and make the calls in order, up to the first fatal reply."""

    def propose(self, program: Program, calls: Calls) -> list[Candidate]:
        """The small edits of the code that these calls run, nearest to that code first."""

    def try_edits(self, program: Program, edits: list[Edit], calls: Calls) -> list[list[Reply]]:
        """For each edit alone, the replies up to the first failure.

        The list ends early, with the edit concerned, if a worker does not survive one.
        """
