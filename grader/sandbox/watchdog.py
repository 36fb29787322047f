"""Ends a worker that overruns its limits. Nothing that the worker does can switch this off."""

import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

from grader.core.execution import limits
from grader.core.execution.messages import FailureKind
from grader.sandbox import scratch
from grader.sandbox.launcher import kill

_TICK = 0.05
_GRACE = 1.1  # the worker's own stopwatch gives a better account, so it gets the first chance


class Watchdog(threading.Thread):
    """Time is counted in ticks and CPU seconds, so a busy or suspended machine charges nothing."""

    def __init__(self, pid: int, scratch_folder: Path) -> None:
        super().__init__(daemon=True)
        self.verdict: FailureKind | None = None
        self.allowance: float | None = None  # CPU seconds for the reply awaited, if one is
        self.replies = 0
        self.steps = 0
        self._pid = pid
        self._scratch = scratch_folder
        self._dismissed = threading.Event()
        self._seen_replies = self._seen_steps = -1
        self._cpu = self._cpu_at_reply = self._cpu_at_step = self._idle = self._wall = 0.0

    def dismiss(self) -> None:
        self._dismissed.set()
        self.join()

    def run(self) -> None:
        while not self._dismissed.wait(_TICK):
            if verdict := self._inspect():
                self.verdict = verdict
                if verdict in ("timeout", "stuck") and sys.platform != "win32":
                    with suppress(OSError):
                        os.kill(self._pid, signal.SIGABRT)  # makes it write down where it is
                    self._dismissed.wait(_TICK * 2)
                kill(self._pid)
                return

    def _inspect(self) -> FailureKind | None:
        import psutil  # most workers are gone before the first tick

        if scratch.overfull(self._scratch):
            return "disk"
        try:
            process = psutil.Process(self._pid)
            with process.oneshot():
                cpu, status = sum(process.cpu_times()[:2]), process.status()
                memory, threads = process.memory_info().rss, process.num_threads()
        except psutil.Error:
            return "crash"
        if status == psutil.STATUS_ZOMBIE and threads <= 1:
            return "crash"
        if memory > 2 * limits.MEMORY or threads > limits.THREADS:
            return "memory"
        return self._overtime(cpu, busy=status in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP))

    def _overtime(self, cpu: float, *, busy: bool) -> FailureKind | None:
        allowance = self.allowance
        if self._seen_steps != self.steps:
            self._seen_steps, self._cpu_at_step, self._idle, self._wall = self.steps, cpu, 0, 0
        if self._seen_replies != self.replies or allowance is None:
            self._seen_replies, self._cpu_at_reply = self.replies, cpu
        elif cpu == self._cpu and not busy:
            self._idle += _TICK
        self._cpu = cpu
        if allowance is None:
            return None
        self._wall += _TICK
        if cpu - self._cpu_at_reply > allowance * _GRACE + _TICK:
            return "timeout"
        if cpu - self._cpu_at_step > limits.STEP_SECONDS:
            return "timeout"
        stuck = self._idle > allowance * limits.IDLE_FACTOR or self._wall > limits.STEP_WALL_SECONDS
        return "stuck" if stuck else None
