"""Answers the grader's requests: compile a submission, load it, call a step."""

import faulthandler
import inspect
import os
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

import msgspec

from grader.assignment.values import fresh_arguments, plain
from grader.core.execution import limits
from grader.core.execution.messages import (
    Calls,
    Compile,
    Confinement,
    Failure,
    Load,
    Reply,
)
from grader.core.execution.runtime.console import Console
from grader.core.execution.runtime.failures import brief
from grader.core.execution.runtime.loader import Loaded
from grader.core.execution.source.compiled import SourceLine, compile_program
from grader.core.execution.source.statement import filename
from grader.sandbox.channel import Channel
from grader.sandbox.stopwatch import Stopwatch

_leave = os._exit
_decode_request = msgspec.msgpack.Decoder(Compile | Load | Calls).decode


def serve(confine: Callable[[], Confinement]) -> NoReturn:
    """Take requests on descriptor 0 and reply on 1. A crash leaves its trace on 2."""
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    faulthandler.enable(os.dup(2), all_threads=False)
    nowhere = os.open(os.devnull, os.O_RDWR)
    confinement = confine()
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    try:
        channel.send(confinement)
        Worker(channel).serve()
    finally:
        _leave(0)


class Worker:
    loaded: Loaded

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.console = Console()
        self.stopwatch = Stopwatch(self._time_out)
        self.loops: list[tuple[int, int, int, bool]] = []

    def serve(self) -> None:
        warnings.simplefilter("ignore")
        while True:
            match _decode_request(self.channel.receive()):
                case Compile(modules, steps):
                    self.channel.send(compile_program(modules, steps))
                case Load() as request:
                    self._load(request)
                case Calls() as request:
                    self._call_each(request)

    def _load(self, request: Load) -> None:
        self.console.reset()
        self.console.new_page(keep=False)
        self.loaded = Loaded(request, self._announce)
        self.stopwatch.stop()
        self.loops = self.loaded.image.loops
        self.console.reset()
        self.channel.send(Reply())

    def _announce(self, piece: int) -> None:
        """Tell the grader which statement to leave out, should this process not survive it."""
        self.stopwatch.start(limits.CALL_SECONDS)
        self.channel.send(Reply(piece))

    def _call_each(self, request: Calls) -> None:
        function = vars(self.loaded.module).get(request.step)
        obstacle = self._obstacle(request.step, function)
        for call in request.calls:
            self.console.new_page(keep=request.keep_printed)
            if request.reseed:
                self.console.reset()
            reply = Reply(None, obstacle) if obstacle else self._call(function, call, request)
            reply.printed = self.console.printed()
            frame = self.channel.encode(reply)
            if len(frame) > limits.REPLY_SIZE:
                frame = self.channel.encode(Reply(None, Failure("too-big")))
            self.channel.send_frame(frame)

    def _obstacle(self, step: str, function: Any) -> Failure | None:
        if not callable(function):
            return self.loaded.unbound_cause(step) or Failure("undefined")
        code = getattr(function, "__code__", None)
        for file, line in self.loaded.image.stubs:
            if code and (code.co_filename, code.co_firstlineno) == (filename(file), line):
                return Failure("stub", place=(file, line))
        return None

    def _call(self, function: Any, call: bytes, request: Calls) -> Reply:
        arguments = fresh_arguments(call)
        self.stopwatch.start(request.seconds)
        try:
            # Made plain at once: the next call could change the result.
            return Reply(plain(function(*arguments)))
        except BaseException as error:
            misfit = _misfit(function, arguments, error)
            return Reply(None, misfit or self.loaded.cause_of(error, request.step))
        finally:
            self.stopwatch.stop()

    def _time_out(self, place: SourceLine | None) -> None:
        if place:
            # Any line of a loop could be the running one; the loop's first line is always the same.
            around = [
                (not is_while, first)
                for file, first, last, is_while in self.loops
                if file == place[0] and first <= place[1] <= last
            ]
            place = (place[0], min(around)[1]) if around else place
        self.channel.send(Reply(None, Failure("timeout", place=place), self.console.printed()))
        _leave(0)


def _misfit(function: Any, arguments: list[Any], error: BaseException) -> Failure | None:
    """A failure if `function` does not take these arguments at all."""
    if isinstance(error, TypeError) and inspect.isfunction(function):
        signature = inspect.signature(function)
        try:
            signature.bind(*arguments)
        except TypeError:
            return Failure("signature", brief(", ".join(signature.parameters)))
    return None
