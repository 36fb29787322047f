"""Ends a call that runs too long, from the inside, so that the worker lives on."""

import signal
import sys
import time
from types import CodeType, FrameType
from typing import Any

from grader.core.execution import limits
from grader.core.execution.messages import FailureKind, SourceLine
from grader.core.execution.runtime.failures import place_of
from grader.core.execution.source.guards import file_number
from grader.student.page.host import TICK, Host

_SLOWDOWN = 2  # every limit is this much longer than in a hand-out
_FEWEST_TICKS = 4  # in a call that is stopped; one long gap may mean a busy or sleeping computer
_GRACE = 0.5
_TOOL = 4  # any of sys.monitoring's numbers that no debugger takes
_now = time.perf_counter


class Stopped(BaseException):
    """Stands for the end of a worker process, and is raised until the student's code gives up."""

    def __init__(self, kind: FailureKind, place: SourceLine | None = None) -> None:
        self.kind, self.place = kind, place


class Clock:
    def __init__(self, host: Host) -> None:
        # The lines that earlier workers did not survive. While it is None, no line is named.
        self.lost: dict[str, FailureKind] | None = None
        self._host, self._last_tick = host, _now()
        self._monitoring: Any = vars(sys)["monitoring"]  # Pyodide's Python is newer than the kit's
        self._monitoring.use_tool_id(_TOOL, "neurograde")
        self._monitoring.register_callback(_TOOL, self._monitoring.events.LINE, self._on_line)
        # A browser has no CPU clock, and the counter of loops needs one that is as lenient.
        vars(time)["process_time"] = lambda: _now() / _SLOWDOWN
        self.begin(edited=False)

    def begin(self, *, edited: bool) -> None:
        """Start on a request. A line that is lost once `edited` may be sound as written."""
        self._prefix, self._spent, self._named = "edited " * edited, 0.0, ""
        self.rest()
        self._watch_lines(self.lost is not None)
        signal.signal(TICK, self._tick)  # again, in case the student's code has taken it

    def rest(self) -> None:
        self._allowed = self._used = 0.0
        self._stopped: Stopped | None = None
        self._at_half_time: list[FrameType] = []

    def allow(self, seconds: float) -> None:
        """The student's code may run for `seconds` from now; 0 says that it has finished."""
        self.raise_if_stopped()
        self._allowed, self._used, self._at_half_time = seconds * _SLOWDOWN, 0.0, []

    def raise_if_stopped(self) -> None:
        """The student's code may have caught it."""
        if self._stopped:
            raise self._stopped.with_traceback(None)

    def _stop(self, cause: Stopped) -> None:
        self._stopped = cause
        self._watch_lines(True)  # so that even an `except:` cannot go on
        self.raise_if_stopped()

    def _watch_lines(self, wanted: bool) -> None:
        self._monitoring.set_events(_TOOL, self._monitoring.events.LINE if wanted else 0)

    def _on_line(self, code: CodeType, line: int) -> object:
        if (file := file_number(code.co_filename)) is None:
            return self._monitoring.DISABLE
        self.raise_if_stopped()
        lost, name = self.lost or {}, f"{file}:{line}"
        if kind := lost.get(name) or lost.get(self._prefix + name):
            self._stop(Stopped(kind, (file, line)))
        if name != self._named:
            self._named = name
            self._host.reached(self._prefix + name)
        return None

    def _tick(self, number: int, frame: FrameType | None) -> None:
        # No built-in function is used here, since the student's code may have replaced any.
        gap, self._last_tick = _now() - self._last_tick, _now()
        if self._stopped:  # if that does not end the call, the silence will end the worker
            return
        self._host.alive(limits.CALL_SECONDS * _SLOWDOWN + _GRACE)
        if not self._allowed:
            return
        longest = self._allowed / _FEWEST_TICKS
        gap = gap if gap < longest else longest
        self._used, self._spent = self._used + gap, self._spent + gap
        stack = []
        while frame and self._used > self._allowed / 2:
            stack.append(frame)
            frame = frame.f_back
        self._at_half_time = self._at_half_time or stack
        if self._used > self._allowed or self._spent > limits.STEP_SECONDS * _SLOWDOWN:
            # The innermost call that was already running at half time is the one that is stuck.
            places = [place_of(f, f.f_lineno or 0) for f in stack if f in self._at_half_time]
            stuck = [place for place in places if place]
            self._stop(Stopped("timeout", stuck[0] if stuck else None))
