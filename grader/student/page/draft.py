"""A first account of a check that is taking long, which it only does to find a faulty line."""

import time
from collections.abc import Callable
from typing import Any

import msgspec

from grader.core.execution.executor import Executor
from grader.core.execution.messages import Calls, Candidate, Edit, Outline, Program, Reply, Source
from grader.core.report.record import Report

_PATIENCE_SECONDS = 0.5


def with_draft(
    grade: Callable[[Executor], Report], executor: Executor, show: Callable[[Report], None]
) -> Report:
    """`grade`'s report. If that takes long, `show` first gets one that knows of no slips."""
    answers: dict[bytes, Any] = {}
    try:
        return grade(_Remembering(executor, answers, time.perf_counter() + _PATIENCE_SECONDS))
    except _SlowSearch:
        show(grade(_NotSearching(executor, answers)))
    return grade(_Remembering(executor, answers))


class _SlowSearch(BaseException):
    pass


class _Remembering:
    """An Executor that is asked nothing twice, so that a check can start again at little cost."""

    def __init__(
        self, executor: Executor, answers: dict[bytes, Any], deadline: float = float("inf")
    ) -> None:
        self._executor, self._answers, self._deadline = executor, answers, deadline
        self.confinement = executor.confinement

    def outline(self, source: Source) -> Outline | None:
        return self._executor.outline(source)

    def run(self, program: Program, *batches: Calls) -> list[Reply]:
        return self._once(self._executor.run, program, *batches)

    def propose(self, program: Program, calls: Calls) -> list[Candidate]:
        return self._once(self._executor.propose, program, calls)

    def try_edits(self, program: Program, edits: list[Edit], calls: Calls) -> list[list[Reply]]:
        if time.perf_counter() > self._deadline:
            raise _SlowSearch
        return self._once(self._executor.try_edits, program, edits, calls)

    def _once(self, method: Callable[..., list[Any]], *arguments: Any) -> list[Any]:
        key = msgspec.msgpack.encode([method.__name__, arguments])
        if key not in self._answers:
            self._answers[key] = method(*arguments)
        return list(self._answers[key])


class _NotSearching(_Remembering):
    def propose(self, program: Program, calls: Calls) -> list[Candidate]:
        return []
