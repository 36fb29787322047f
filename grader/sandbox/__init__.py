"""The Executor that runs a submission in confined processes."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.core.execution.executor import Executor


@contextmanager
def sandboxed() -> Iterator["Executor"]:
    """An Executor for this system. Open it early: it starts up while the caller imports NumPy."""
    from grader.sandbox.launcher import launch

    with launch() as launcher:
        from grader.sandbox.executor import ProcessExecutor

        with closing(ProcessExecutor(launcher)) as executor:
            yield executor
