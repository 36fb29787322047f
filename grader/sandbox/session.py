"""One submission in the sandbox: load it afresh, and call its steps."""

from collections.abc import Sequence
from typing import Self

import msgspec

from grader.program.compiled import Program
from grader.sandbox import limits
from grader.sandbox.launcher import Launcher
from grader.sandbox.process import Process, WorkerLostError
from grader.sandbox.protocol import Calls, Compile, Confinement, Failure, Load, Reply, Substitutes

_MAX_SKIPPED_STATEMENTS = 5
_MAX_PROGRAM_SIZE = 64 * limits.MEGABYTE


def probe(launcher: Launcher) -> Confinement:
    process = Process(launcher)
    process.close()
    return process.confinement


class Session:
    """A worker that dies is replaced unnoticed, so that an accident costs only its own calls."""

    def __init__(
        self, launcher: Launcher, modules: Sequence[tuple[str, str]], steps: Sequence[str]
    ) -> None:
        self._launcher = launcher
        self._process: Process | None = Process(launcher)
        self.confinement = self._process.confinement
        self._substitutes: Substitutes | None = None
        self._loaded = False
        self._skip: dict[int, Failure] = {}
        self._left_out: list[int] = []
        self._unloadable: Failure | None = None
        try:
            self._process.send(Compile(list(modules), list(steps)), limits.COMPILE_SECONDS)
            frame = self._process.frame(_MAX_PROGRAM_SIZE)
            self._process.rest()
            self.program = msgspec.msgpack.decode(frame, type=Program)
        except WorkerLostError:
            self._unloadable = Failure("uncompilable")
            self.program = Program({step: set() for step in steps}, {}, [], [], {}, b"")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._end_process()

    def reset(self, substitutes: Substitutes | None = None) -> None:
        """The next call finds the submission newly loaded, with `substitutes` in place."""
        # A process that has held reference functions serves nothing else, and inherits nothing.
        if substitutes != self._substitutes:
            self._end_process()
        self._substitutes, self._loaded = substitutes, False

    def leave_out(self, pieces: list[int]) -> None:
        """From the next load on, these top-level statements are not run."""
        self._left_out = pieces

    def restart(self) -> None:
        """Leave behind whatever a failed step has done to its process."""
        self._end_process()

    def reload(self) -> None:
        self.reset(self._substitutes)

    def run(
        self,
        step: str,
        calls: Sequence[bytes],
        *,
        seconds: float = limits.CALL_SECONDS,
        keep_printed: bool = False,
        same_luck: bool = False,
    ) -> list[Reply]:
        """A reply for each call, up to and including the first fatal one."""
        process = self._ready()
        if isinstance(process, Failure):
            return [Reply(None, process)]
        process.send(Calls(step, list(calls), seconds, keep_printed, same_luck), seconds)
        replies = []
        for _ in calls:
            replies.append(reply := process.reply())
            if reply.failure and reply.fatal:
                self._end_process()
                break
        process.rest()
        return replies

    def _ready(self) -> Process | Failure:
        while not self._unloadable:
            process = self._process = self._process or Process(self._launcher)
            if self._loaded:
                return process
            statement, failure = self._load(process)
            if not failure:
                self._loaded = True
                continue
            self._end_process()
            if self._substitutes:
                return failure  # nothing that such a process says is kept
            if statement in (None, *self._skip) or len(self._skip) == _MAX_SKIPPED_STATEMENTS:
                self._unloadable = failure
            elif statement is not None:
                self._skip[statement] = failure
        return self._unloadable

    def _load(self, process: Process) -> tuple[int | None, Failure | None]:
        """Which top-level statement ended the process, and how; or no failure."""
        process.begin_step()
        request = Load(self.program.image, self._skip, self._left_out, self._substitutes)
        process.send(request, limits.CALL_SECONDS)
        statement = None
        while type((reply := process.reply()).value) is int and not reply.failure:
            statement = reply.value
        process.rest()
        return statement, reply.failure

    def _end_process(self) -> None:
        process, self._process, self._loaded = self._process, None, False
        if process:
            process.close()
