"""What the grader and a sandboxed process say to each other."""

import struct
from typing import IO, Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from grader.program.compiled import Place
from grader.sandbox import limits

# Nesting is spelt out so that the decoder itself refuses anything deeper.
_Scalar = None | bool | int | float | Annotated[str, Meta(max_length=1000)]
_Value = _Scalar | list[_Scalar | list[_Scalar | list[_Scalar | list[_Scalar | list[_Scalar]]]]]

FailureKind = Literal[
    "raised", "syntax", "signature", "missing-package", "unloaded", "input", "exit", "forbidden",
    "unfinished", "stub", "undefined", "recursion",
    "timeout", "stuck", "memory", "crash", "disk", "bad-reply", "too-big", "uncompilable",
]  # fmt: skip
# These end a batch, and the process with it.
FATAL = {"recursion", "timeout", "stuck", "memory", "crash", "disk", "bad-reply", "too-big"}
CarryStyle = Literal["fresh", "in-place", "lists"]


class Confinement(Struct, frozen=True):
    """The protections in force. The three flags come from trying to get out."""

    layers: tuple[str, ...]
    files: bool
    network: bool
    processes: bool


class Compile(Struct, tag=True):
    modules: list[tuple[str, str]]
    steps: list[str]


class Substitutes(Struct, frozen=True):
    """Reference functions that stand in for the submission's own."""

    source: str
    names: tuple[str, ...]
    style: CarryStyle


class Load(Struct, tag=True):
    image: bytes
    skip: dict[int, "Failure"]  # statements that an earlier process did not survive
    left_out: list[int]
    substitutes: Substitutes | None


class Calls(Struct, tag=True):
    step: str
    calls: list[bytes]
    seconds: float
    keep_printed: bool
    same_luck: bool  # random generators start afresh for each call


class Failure(Struct, array_like=True, frozen=True, forbid_unknown_fields=True):
    kind: FailureKind
    detail: Annotated[str, Meta(max_length=limits.DETAIL_LENGTH)] = ""
    place: Place | None = None


class Reply(Struct, array_like=True, gc=False, forbid_unknown_fields=True):
    value: _Value = None
    failure: Failure | None = None
    printed: Annotated[str, Meta(max_length=limits.PRINTED_BYTES)] = ""

    @property
    def fatal(self) -> bool:
        return self.failure is not None and self.failure.kind in FATAL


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
