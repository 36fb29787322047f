"""Messages as numbered frames on a pair of pipes."""

import struct
from typing import IO, Any

import msgspec

from grader.core.execution.messages import Reply


class BadFrameError(Exception):
    """The other side sent something that is not the next message."""


_HEADER = struct.Struct("<II")  # serial number, so that stray bytes are noticed at once; length
_encode = msgspec.msgpack.Encoder().encode
_decode_reply = msgspec.msgpack.Decoder(Reply).decode


def decode_reply(frame: bytes) -> Reply:
    try:
        return _decode_reply(frame)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise BadFrameError from None


class Channel:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer
        self._sent = self._received = 0

    def send(self, message: Any) -> None:
        self.send_frame(self.encode(message))

    encode = staticmethod(_encode)

    def send_frame(self, frame: bytes) -> None:
        self._sent += 1
        self.writer.write(_HEADER.pack(self._sent, len(frame)) + frame)
        self.writer.flush()

    def receive(self, size_limit: int = 2**31) -> bytes:
        self._received += 1
        serial, size = _HEADER.unpack(self._read(_HEADER.size))
        if serial != self._received or size > size_limit:
            raise BadFrameError
        return self._read(size)

    def _read(self, size: int) -> bytes:
        data = self.reader.read(size)
        if len(data) < size:
            raise EOFError
        return data
