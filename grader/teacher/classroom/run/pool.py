"""Jobs spread over processes.

`multiprocessing` will not do: one death breaks its whole pool, its processes outlive a killed
parent, and they import from the current folder, where a student's `signal.py` may lie.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Protocol, TypeVar

import psutil

from grader.sandbox import scratch

_COMMAND = (sys.executable, "-P", "-m", "grader.teacher.classroom.run.worker")
_MARK = "grader.teacher.classroom.run.marker:Marker.mark"
_SECONDS_TO_LEAVE = 2
_LONGEST_WAIT = 0.2  # on Windows, Ctrl-C is noticed only between waits
_MEMORY_EACH = 600 * 2**20  # with its sandbox, if that is WebAssembly


class _Job(Protocol):
    def failure(self, fault: str) -> Any:
        """An outcome whose `fault` is this. That of any other outcome is empty."""


_AnyJob = TypeVar("_AnyJob", bound=_Job)


@contextmanager
def working_on(
    jobs: Sequence[_AnyJob],
    terms: object,
    processes: int | None,
    method: str = _MARK,
    *,
    unconfined: bool,
) -> Iterator[Iterator[tuple[_AnyJob, Any]]]:
    """Each job with its outcome, in the order in which they finish.

    `method` does one job. Each process makes its class once, from the terms and an Executor.
    """
    command = [*_COMMAND, method, *["--unconfined"] * unconfined]
    workers = [_Worker(terms, command) for _ in range(min(processes or _room(), len(jobs)))]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(job: _AnyJob) -> tuple[_AnyJob, Any]:
        worker = idle.get()
        try:
            return job, worker.run(job)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(len(workers))
    futures = []
    try:
        futures += [threads.submit(run, job) for job in jobs]
        yield _results(futures)
    finally:
        # The threads end last: on Linux, a worker is killed when the thread that started it ends.
        for future in futures:
            future.cancel()
        for worker in workers:
            worker.dismiss()
        deadline = time.monotonic() + _SECONDS_TO_LEAVE
        for worker in workers:
            worker.end_by(deadline)
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.reap()


def _results(futures: list[Future[Any]]) -> Iterator[Any]:
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    for future in futures:
        future.add_done_callback(finished.put)
    for _ in futures:
        done = None
        while not done:
            with suppress(Empty):
                done = finished.get(timeout=_LONGEST_WAIT)
        yield done.result()


def _room() -> int:
    """How many processes this machine has the cores and the memory for."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, psutil.virtual_memory().available // _MEMORY_EACH))


class _Worker:
    """A process, replaced after every fault so that none spreads to the next student."""

    def __init__(self, terms: object, command: list[str]) -> None:
        self._terms, self._command = terms, command
        self._process: subprocess.Popen[bytes] | None = None
        self._temporary: Path | None = None
        self._dismissed = False

    def run(self, job: _Job) -> Any:
        if self._dismissed:
            return job.failure("the run was stopped")
        messages: list[object] = [job] if self._process else [self._terms, job]
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        if self._dismissed:  # while the process was starting
            self.dismiss()
        try:
            process.stdin.write(b"".join(map(pickle.dumps, messages)))
            process.stdin.flush()
            outcome = pickle.load(process.stdout)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            outcome = job.failure("the grading process died")
        if outcome.fault:
            self.reap()
        return outcome

    def _start(self) -> "subprocess.Popen[bytes]":
        environment = dict(os.environ)
        if sys.platform == "win32":  # where a process is ended with no chance to tidy up
            self._temporary = Path(tempfile.mkdtemp(prefix="neurograde-"))
            environment["TMPDIR"] = str(self._temporary)
        return subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def dismiss(self) -> None:
        self._dismissed = True
        _hang_up(self._process)

    def end_by(self, deadline: float) -> None:
        """A process that is deep in a call into C does not notice that it was dismissed."""
        if process := self._process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(deadline - time.monotonic(), 0))
            process.kill()

    def reap(self) -> None:
        _hang_up(self._process)
        self.end_by(time.monotonic() + _SECONDS_TO_LEAVE)
        process, self._process = self._process, None
        if process and process.stdout:
            process.wait()
            process.stdout.close()
        if self._temporary:
            scratch.remove(self._temporary)


def _hang_up(process: "subprocess.Popen[bytes] | None") -> None:
    if process and process.stdin:
        with suppress(OSError):
            process.stdin.close()
