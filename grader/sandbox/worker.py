"""A worker process: it confines itself, then answers requests that come down a pipe."""

import faulthandler
import os
from collections.abc import Callable
from typing import Any, NoReturn

import msgspec

from grader.core.execution import limits
from grader.core.execution.messages import Confinement, Failure, Reply, SourceLine
from grader.core.execution.runtime.interpreter import Interpreter, Request
from grader.sandbox.channel import Channel
from grader.sandbox.stopwatch import Stopwatch

_leave = os._exit
_decode_request = msgspec.msgpack.Decoder(Request).decode


def serve(confine: Callable[[], Confinement]) -> NoReturn:
    """Take requests on descriptor 0 and reply on 1. A crash leaves its trace on 2."""
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    faulthandler.enable(os.dup(2), all_threads=False)
    nowhere = os.open(os.devnull, os.O_RDWR)
    confinement = confine()
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)

    def send(message: Any) -> None:
        frame = channel.encode(message)
        if len(frame) > limits.REPLY_SIZE and isinstance(message, Reply):
            frame = channel.encode(Reply(None, Failure("too-big")))
        channel.send_frame(frame)

    def time_out(place: SourceLine | None) -> None:
        send(interpreter.timed_out(place))
        _leave(0)

    try:
        send(confinement)
        interpreter = Interpreter(send, Stopwatch(time_out).start)
        while True:
            interpreter.answer(_decode_request(channel.receive()))
    finally:
        _leave(0)
