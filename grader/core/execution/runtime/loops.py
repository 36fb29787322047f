"""Ends a loop that has gone round far more often than its call's arguments can explain.

A count needs no signal and no restart, and is the same on every machine. It is a courtesy: the
executor's own limits end code that gets around it.
"""

import math
import sys
import time
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np

from grader.core.execution import limits
from grader.core.execution.messages import SourceLine
from grader.core.execution.source.guards import file_number

_FIRST_LOOK = 12  # most loops are over by then, and never need their allowance worked out
_PATIENT_SECONDS = 0.5


class LoopStopped(BaseException):
    """Not an Exception, so that the student's `except Exception` lets it through."""


class LoopCounter:
    """Compiled loops call `enter` once, and what it returns, if anything, each time round."""

    def __init__(self) -> None:
        self.begin_call([], "full")

    def begin_call(self, arguments: list[Any], patience: str) -> None:
        """With full patience, only a loop with no bound of its own is stopped, and not at once."""
        self.stopped_at: SourceLine | None = None
        self._arguments, self._patience = arguments, patience
        self._limit = _FIRST_LOOK
        self._grace = limits.ENDLESS_SECONDS
        self._deadline = 0.0
        self._shared: Iterator[int] | None = None

    def begin_statement(self, *, patient: bool) -> None:
        """Unless `patient`, all the loops and calls of a top-level statement share one count."""
        self.begin_call([], "full" if patient else "brief")
        self._grace = _PATIENT_SECONDS
        if not patient:
            self._shared, self._limit = count(), limits.TOP_LEVEL_ROUNDS

    def end_statement(self) -> int:
        """How many loop rounds and calls it took."""
        return next(self._shared) if self._shared else 0

    def enter(self, unbounded: bool) -> Callable[[], None] | None:
        if self._patience == "full" and not unbounded:
            return None
        rounds = self._shared or count()

        def go_round() -> None:
            if (done := next(rounds)) > self._limit:
                self._overrun(done)

        return go_round

    def _overrun(self, rounds: int) -> None:
        if not self.stopped_at:
            if self._limit == _FIRST_LOOK:  # which no allowance equals
                self._limit = _allowance(self._arguments, self._patience)
                self._deadline = time.process_time() + self._grace
            is_patient = self._patience == "full"
            if rounds <= self._limit or (is_patient and time.process_time() < self._deadline):
                return
            frame = sys._getframe(2)
            self.stopped_at = file_number(frame.f_code.co_filename) or 0, frame.f_lineno
            self._limit = -1  # should this be caught, every other loop ends too
        raise LoopStopped


def _allowance(arguments: list[Any], patience: str) -> int:
    """Rounds for one run of one loop. A whole-number argument may be a count or a cap."""
    elements = sum(map(_elements, arguments))
    counts = [max(abs(int(item)), 1) for item in arguments if isinstance(item, int | np.integer)]
    if patience == "least":
        return _FIRST_LOOK + 1 + elements + 2 * max(counts, default=0)
    if patience == "brief":
        return 150 + elements**2 + 2 * math.prod(counts)
    return 500 + elements * (elements + math.prod(counts))


def _elements(value: Any) -> int:
    if isinstance(value, list):
        return sum(map(_elements, value[:1])) * len(value)
    return int(value.size) if isinstance(value, np.ndarray) else 1
