"""Ends a call that runs too long, from the inside, where the student's line can be seen."""

import signal
import sys
import traceback
from collections.abc import Callable
from types import FrameType

from grader.core.execution.messages import SourceLine
from grader.core.execution.runtime.failures import place_of


class Stopwatch:
    """A courtesy, not a guard: the grader's watchdog ends code that gets around it."""

    def __init__(self, on_timeout: Callable[[SourceLine | None], None]) -> None:
        self._on_timeout = on_timeout
        self._at_half_time: set[FrameType] | None = None
        if sys.platform != "win32":
            signal.signal(signal.SIGPROF, self._tick)

    def start(self, seconds: float) -> None:
        """Allow `seconds` of CPU time from now; 0 stops the watch."""
        self._at_half_time = None
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, seconds / 2, seconds / 2)

    def _tick(self, number: int, frame: FrameType | None) -> None:
        stack = list(traceback.walk_stack(frame))
        if self._at_half_time is None:
            self._at_half_time = {frame for frame, _ in stack}
            return
        # The innermost call that was already running at half time is the one that is stuck.
        stuck = (place_of(frame, line or 0) for frame, line in stack if frame in self._at_half_time)
        self._on_timeout(next(filter(None, stuck), None))
