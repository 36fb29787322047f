"""One worker process, seen from the grader, which believes nothing that it says."""

import re
from contextlib import suppress
from typing import Any

import msgspec

from grader.core.errors import GraderError
from grader.core.execution import limits
from grader.core.execution.messages import (
    Confinement,
    Failure,
    Load,
    Reply,
    SourceLine,
)
from grader.sandbox.channel import BadFrameError, Channel, decode_reply
from grader.sandbox.launcher import Launcher
from grader.sandbox.watchdog import Watchdog

_MAX_ANSWER_SIZE = 16 * limits.MEGABYTE
_START_SECONDS = 60.0
_TRACE_LINE = re.compile(rb'File "<submission (\d{1,4})>", line (\d{1,8})')


class WorkerLostError(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Process:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self.is_lost = False
        worker = launcher.start()
        self._channel = Channel(worker.replies, worker.requests)
        self._watchdog = Watchdog(worker.pid, launcher)
        self._watchdog.start()
        self.expect(_START_SECONDS)
        try:
            own = msgspec.msgpack.decode(self._channel.receive(), type=Confinement)
        except (EOFError, BadFrameError):
            trace = launcher.last_words()[1].decode(errors="replace")
            self.close()
            raise GraderError(f"the sandbox did not start:\n{trace}") from None
        except BaseException:  # Ctrl-C, before anybody else could close this
            self.close()
            raise
        self.rest()
        self._watchdog.steps += 1
        # Windows has no fork to try.
        no_processes = own.processes or "job-object" in launcher.layers
        layers = own.layers + launcher.layers
        self.confinement = Confinement(layers, own.files, own.network, no_processes)
        self._room = limits.STEP_REPLIES_SIZE

    def ask(self, request: Any, answer_type: Any, seconds: float) -> Any:
        """Send a request that has a single answer, and wait for that."""
        self.send(request, seconds)
        frame = self.frame(_MAX_ANSWER_SIZE)
        self.rest()
        try:
            return msgspec.msgpack.decode(frame, type=answer_type)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise WorkerLostError(Failure("bad-reply")) from None

    def load(self, request: Load) -> tuple[SourceLine | None, Failure | None]:
        """Load the program. If that ends the worker, say at which statement, and how."""
        self._watchdog.steps += 1  # renews the limits that count a step's calls together
        self._room = limits.STEP_REPLIES_SIZE
        self.send(request, limits.CALL_SECONDS)
        statement = None
        while True:
            match self.reply():
                case Reply([int(file), int(line)], None):
                    statement = file, line
                case Reply(failure=failure):
                    self.rest()
                    return statement, failure

    def send(self, request: Any, seconds: float) -> None:
        """Send a request, each of whose replies may take `seconds`."""
        self.expect(seconds)
        with suppress(OSError):  # a dead worker shows when its reply is due
            self._channel.send(request)

    def expect(self, seconds: float) -> None:
        """More replies are owed, and each may take `seconds`."""
        self._watchdog.replies += 1
        self._watchdog.allowance = seconds

    def rest(self) -> None:
        """No reply is owed now."""
        self._watchdog.allowance = None

    def frame(self, size_limit: int, many_follow: bool = False) -> bytearray:
        try:
            frame = self._channel.receive(size_limit, many_follow=many_follow)
        except EOFError:
            self.is_lost = True
            cause, trace = self._launcher.last_words()
            found = _TRACE_LINE.search(trace)
            place = (int(found[1]), int(found[2])) if found else None
            raise WorkerLostError(Failure(self._watchdog.verdict or cause, place=place)) from None
        except BadFrameError:
            raise WorkerLostError(Failure("bad-reply")) from None
        self._watchdog.replies += 1
        return frame

    def reply(self, many_follow: bool = False) -> Reply:
        try:
            frame = self.frame(limits.REPLY_SIZE, many_follow)
            self._room -= len(frame)
            return decode_reply(frame) if self._room > 0 else Reply(None, Failure("too-big"))
        except WorkerLostError as lost:
            return Reply(None, lost.failure)
        except BadFrameError:
            return Reply(None, Failure("bad-reply"))

    def close(self) -> None:
        self._watchdog.dismiss()
        self._launcher.stop()
