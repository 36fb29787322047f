"""Messages as numbered frames on a pair of pipes."""

import struct
import time
from typing import Any, Protocol

import msgspec

from grader.core.execution.messages import Reply


class BadFrameError(Exception):
    """The other side sent something that is not the next message."""


_HEADER = struct.Struct("<II")  # serial number, so that stray bytes are noticed at once; length
_READ_SIZE = 2**16
_SMALLEST_PIPE = 4096  # on Windows. A writer that fills its pipe must not be kept waiting.
_GATHERING_SECONDS = 0.0004
_encode = msgspec.msgpack.Encoder().encode
_decode_reply = msgspec.msgpack.Decoder(Reply).decode


def decode_reply(frame: bytearray) -> Reply:
    try:
        return _decode_reply(frame)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise BadFrameError from None


class Reader(Protocol):
    def read1(self, size: int, /) -> bytes: ...


class Writer(Protocol):
    def write(self, data: bytes, /) -> object: ...

    def flush(self) -> None: ...


class Channel:
    def __init__(self, reader: Reader, writer: Writer) -> None:
        self.reader, self.writer = reader, writer
        self._sent = self._received = 0
        self._buffer, self._start = bytearray(), 0  # what has been read, and how much of it used
        self._is_trickling = False

    def send(self, message: Any) -> None:
        self.send_frame(self.encode(message))

    encode = staticmethod(_encode)

    def send_frame(self, frame: bytes) -> None:
        self._sent += 1
        self.writer.write(_HEADER.pack(self._sent, len(frame)) + frame)
        self.writer.flush()

    def receive(self, size_limit: int = 2**31, *, many_follow: bool = False) -> bytearray:
        self._received += 1
        while len(self._buffer) < self._start + _HEADER.size:
            self._read_more(many_follow)
        serial, size = _HEADER.unpack_from(self._buffer, self._start)
        if serial != self._received or size > size_limit:
            raise BadFrameError
        self._start += _HEADER.size
        while len(self._buffer) < self._start + size:
            self._read_more(False)
        self._start += size
        return self._buffer[self._start - size : self._start]

    def _read_more(self, many_follow: bool) -> None:
        # Each reply is written at once, so that a crash loses none. But waking the reader for
        # each costs more than most calls do, so it lets them gather.
        if many_follow and self._is_trickling:
            time.sleep(_GATHERING_SECONDS)
        if not (data := self.reader.read1(_READ_SIZE)):
            raise EOFError
        del self._buffer[: self._start]
        self._buffer += data
        self._start, self._is_trickling = 0, len(data) < _SMALLEST_PIPE
