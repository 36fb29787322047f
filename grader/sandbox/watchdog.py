"""Ends a worker that overruns its limits. Nothing that the worker does can switch this off."""

import threading
from typing import TYPE_CHECKING

from grader.core.execution import limits
from grader.core.execution.messages import FailureKind
from grader.sandbox import scratch
from grader.sandbox.launcher import Launcher

if TYPE_CHECKING:
    import psutil

_TICK = 0.05
_LONGEST_STARVATION = 15.0  # seconds for which a scheduler might give a process no turn at all
_GRACE = 1.1  # the worker's own stopwatch gives a better account, so it gets the first chance


class Watchdog(threading.Thread):
    """Time is counted in ticks and CPU seconds, so a busy or suspended machine charges nothing."""

    def __init__(self, pid: int, launcher: Launcher) -> None:
        super().__init__(daemon=True)
        self.verdict: FailureKind | None = None
        self.allowance: float | None = None  # CPU seconds for the reply awaited, if one is
        self.replies = 0
        self.steps = 0
        self._pid = pid
        self._launcher = launcher
        self._dismissed = threading.Event()
        self._seen_replies = self._seen_steps = -1
        self._cpu = self._cpu_at_reply = self._cpu_at_step = self._idle = self._wall = 0.0
        self._motionless = 0.0  # since it last used the CPU at all

    def dismiss(self) -> None:
        self._dismissed.set()
        self.join()

    def run(self) -> None:
        while not self._dismissed.wait(_TICK):
            if verdict := self._inspect():
                self.verdict = verdict
                if verdict in ("timeout", "stuck") and self._launcher.ask_for_trace():
                    self._dismissed.wait(_TICK * 2)
                self._launcher.kill()
                return

    def _inspect(self) -> FailureKind | None:
        import psutil  # most workers are gone before the first tick

        if scratch.overfull(self._launcher.scratch):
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
        if memory > 2 * limits.MEMORY + self._launcher.footprint or threads > limits.THREADS:
            return "memory"
        return self._overtime(cpu / self._launcher.slowness, process)

    def _overtime(self, cpu: float, process: "psutil.Process") -> FailureKind | None:
        allowance = self.allowance
        if self._seen_steps != self.steps:
            self._seen_steps, self._cpu_at_step, self._idle, self._wall = self.steps, cpu, 0, 0
        if self._seen_replies != self.replies or allowance is None:
            self._seen_replies, self._cpu_at_reply, self._motionless = self.replies, cpu, 0
        elif cpu == self._cpu:
            self._motionless += _TICK
            if not _may_be_starved(process, self._motionless):
                self._idle += _TICK
        else:
            self._motionless = 0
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


def _may_be_starved(process: "psutil.Process", motionless: float) -> bool:
    """Whether a process that has used no CPU may be waiting for one, and not asleep."""
    import psutil

    if not psutil.LINUX:  # elsewhere, even a sleeping process is said to be running
        free_cores = (1 - psutil.cpu_percent() / 100) * (psutil.cpu_count() or 1)
        return free_cores < 0.5 and motionless < _LONGEST_STARVATION
    try:
        states = {psutil.Process(thread.id).status() for thread in process.threads()}
    except psutil.Error:  # a thread has just ended
        return True
    return not states.isdisjoint((psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP))
