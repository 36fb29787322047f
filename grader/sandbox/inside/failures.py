"""Saying what kind of accident an exception was, and on which of the student's lines."""

import errno
import re
import traceback
from collections.abc import Iterable
from types import FrameType

from grader.program.compiled import Place
from grader.sandbox import limits
from grader.sandbox.inside.console import InputAsked
from grader.sandbox.protocol import Failure, FailureKind

_KINDS: list[tuple[type[BaseException], FailureKind]] = [
    (SyntaxError, "syntax"),
    (InputAsked, "input"),
    (EOFError, "input"),
    (SystemExit, "exit"),
    (NotImplementedError, "unfinished"),
    (RecursionError, "recursion"),
    (MemoryError, "memory"),
]


def place_of(frame: FrameType, line: int) -> Place | None:
    name = frame.f_code.co_filename
    return (int(name[12:-1]), line) if name.startswith("<submission ") else None


def places(frames: Iterable[tuple[FrameType, int]]) -> list[Place]:
    return [place for frame, line in frames if (place := place_of(frame, line or 0))]


def failure_of(error: BaseException) -> Failure:
    trail = places(traceback.walk_tb(error.__traceback__))
    place = trail[-1] if trail else None
    kind: FailureKind = next((kind for cause, kind in _KINDS if isinstance(error, cause)), "raised")
    if isinstance(error, ModuleNotFoundError):
        return Failure("missing-package", brief((error.name or "").partition(".")[0]), place)
    if isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EPERM, errno.ENOSYS):
        kind = "forbidden"
    if kind == "recursion" and trail:
        place = max(dict.fromkeys(trail), key=trail.count)
    return Failure(kind, _text(error), place)


def _text(error: BaseException) -> str:
    try:
        text = str(error)
    except BaseException:  # the student's own `__str__`
        text = ""
    return brief(f"{type(error).__name__}: {text}" if text else type(error).__name__)


def brief(text: str) -> str:
    steady = re.sub(r" at 0x[0-9a-fA-F]+", "", text[: limits.DETAIL_LENGTH])
    return steady.encode(errors="replace").decode()
