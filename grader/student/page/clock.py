"""Ends a call that runs too long, from the inside, so that the worker lives on."""

import signal
import time
from collections.abc import Callable
from types import FrameType

from grader.core.execution import limits
from grader.core.execution.messages import FailureKind, SourceLine
from grader.core.execution.runtime.failures import place_of
from grader.student.page.host import TICK, Host

SLOWDOWN = 2  # every limit is this much longer than in a hand-out
_FEWEST_TICKS = 4  # in a call that is stopped; one long gap may mean a busy or sleeping computer
_GRACE = 0.5
_now = time.perf_counter


class Stopped(BaseException):
    """Stands for the end of a worker process, and is raised until the student's code gives up."""

    def __init__(self, kind: FailureKind, place: SourceLine | None = None) -> None:
        self.kind, self.place = kind, place


class Clock:
    def __init__(self, host: Host) -> None:
        # The calls that earlier workers did not survive. While it is None, no call is named.
        self.lost: dict[str, FailureKind] | None = None
        self._host, self._last_tick = host, _now()
        self.begin(lambda: "")

    def begin(self, request_name: Callable[[], str]) -> None:
        """Start on a request. Its name, which is dear, is needed only once a worker was lost."""
        self._request = "" if self.lost is None else request_name()
        self._calls, self._spent = 0, 0.0
        self.rest()
        signal.signal(TICK, self._tick)  # again, in case the student's code has taken it

    def rest(self) -> None:
        self._allowed = self._used = 0.0
        self._stopped: Stopped | None = None
        self._at_half_time: list[FrameType] = []

    def allow(self, seconds: float) -> None:
        """The student's code may run for `seconds` from now; 0 says that it has finished."""
        self.raise_if_stopped()
        self._allowed, self._used, self._at_half_time = seconds * SLOWDOWN, 0.0, []
        if seconds and self.lost is not None:  # a message for each call is too slow for every day
            self._calls += 1
            call = f"{self._request} {self._calls}"
            if call in self.lost:
                self.stop(Stopped(self.lost[call]))
            self._host.starting(call, self._allowed + _GRACE)

    def stop(self, cause: Stopped) -> None:
        self._stopped = cause
        raise cause

    def raise_if_stopped(self) -> None:
        """The student's code may have caught it."""
        if self._stopped:
            raise self._stopped.with_traceback(None)

    def _tick(self, number: int, frame: FrameType | None) -> None:
        # No built-in function is used here, since the student's code may have replaced any.
        gap, self._last_tick = _now() - self._last_tick, _now()
        if not self._stopped:
            self._host.alive((self._allowed or limits.CALL_SECONDS * SLOWDOWN) + _GRACE)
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
        if self._used > self._allowed or self._spent > limits.STEP_SECONDS * SLOWDOWN:
            # The innermost call that was already running at half time is the one that is stuck.
            places = [place_of(f, f.f_lineno or 0) for f in stack if f in self._at_half_time]
            stuck = [place for place in places if place]
            self.stop(self._stopped or Stopped("timeout", stuck[0] if stuck else None))
