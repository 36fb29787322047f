"""The Executor that runs code in worker processes, and replaces those that die."""

from collections.abc import Sequence

import msgspec

from grader.core.execution import limits
from grader.core.execution.messages import (
    Calls,
    Compile,
    Confinement,
    Failure,
    Load,
    Program,
    Reply,
)
from grader.core.execution.source.compiled import Compiled
from grader.sandbox.launcher import Launcher
from grader.sandbox.process import Process, WorkerLostError

_MAX_SKIPPED_STATEMENTS = 5
_MAX_PROGRAM_SIZE = 64 * limits.MEGABYTE


class ProcessExecutor:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._process: Process | None = None
        self._confinement: Confinement | None = None
        self._last: Program | None = None
        self._skip: dict[int, Failure] = {}

    @property
    def confinement(self) -> Confinement:
        return self._confinement or self._worker().confinement

    def compile(self, modules: Sequence[tuple[str, str]], steps: Sequence[str]) -> Compiled:
        if self._last:
            self.close()
        self._skip = {}
        process = self._worker()
        try:
            process.send(Compile(list(modules), list(steps)), limits.COMPILE_SECONDS)
            frame = process.frame(_MAX_PROGRAM_SIZE)
        except WorkerLostError:
            self.close()
            return Compiled({step: set() for step in steps}, {}, [], [], {}, b"")
        process.rest()
        return msgspec.msgpack.decode(frame, type=Compiled)

    def run(self, program: Program, calls: Calls) -> list[Reply]:
        if not program.image:
            return [Reply(None, Failure("uncompilable"))]
        if failure := self._load(program):
            return [Reply(None, failure)]
        process, replies = self._worker(), []
        process.send(calls, calls.seconds)
        for _ in calls.calls:
            replies.append(reply := process.reply())
            if reply.fatal:
                self.close()
                break
        process.rest()
        return replies

    def _load(self, program: Program) -> Failure | None:
        # A process that has held reference functions serves nothing else, and inherits nothing.
        if self._last and self._last.substitutes != program.substitutes:
            self.close()
        while True:
            process, self._last, statement = self._worker(), program, None
            process.begin_step()
            process.send(Load(program, self._skip), limits.CALL_SECONDS)
            while type((reply := process.reply()).value) is int and not reply.failure:
                statement = reply.value
            process.rest()
            if not reply.failure:
                return None
            self.close()
            if program.substitutes or statement is None or statement in self._skip:
                return reply.failure
            if len(self._skip) == _MAX_SKIPPED_STATEMENTS:
                return reply.failure
            self._skip[statement] = reply.failure

    def _worker(self) -> Process:
        if not self._process:
            self._process = Process(self._launcher)
            self._confinement = self._process.confinement
        return self._process

    def close(self) -> None:
        """End the worker. The next request starts another."""
        process, self._process, self._last = self._process, None, None
        if process:
            process.close()
