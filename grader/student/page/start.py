"""What static/worker.js calls. Only this file needs Pyodide."""

import itertools
import time
from collections.abc import Callable
from typing import Any

from pyodide.ffi import run_sync  # type: ignore[import-not-found]

from grader.core.assignments import KIT
from grader.sandbox.wasm import threads
from grader.student.page.service import Service

_SECONDS_BETWEEN_PAUSES = 0.03


class _Worker:
    """The Host, made of the worker's functions."""

    def __init__(self, functions: Any) -> None:
        self.alive, self.reached = functions.alive, functions.reached
        self.draft = functions.draft
        self._pause = functions.pause if functions.can_pause else None
        self._paused_at = 0.0

    def superseded(self) -> bool:
        if not self._pause or time.perf_counter() < self._paused_at + _SECONDS_BETWEEN_PAUSES:
            return False
        self._paused_at = time.perf_counter()
        return bool(run_sync(self._pause()))


def start(functions: Any, assignment_folder: str, language: str) -> Callable[[str], str]:
    threads.run_at_once()
    return Service(_Worker(functions), KIT / assignment_folder, language).answer


def endless_iterators() -> list[int]:
    """The addresses of the built-in types that can give items for ever, or nearly."""
    kinds = [type(iter(range(1))), type(iter(range(2**64))), type(iter(int, 1))]
    kinds += [itertools.count, itertools.cycle, itertools.repeat, itertools.product]
    kinds += [itertools.permutations, itertools.combinations]
    return list(map(id, kinds))
