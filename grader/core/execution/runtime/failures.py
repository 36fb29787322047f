"""Saying what kind of accident an exception was, and on which of the student's lines."""

import difflib
import errno
import re
import traceback
from collections.abc import Container
from itertools import takewhile
from types import FrameType

from grader.core.execution import limits
from grader.core.execution.messages import Failure, FailureKind
from grader.core.execution.runtime.console import InputAsked
from grader.core.execution.source.compiled import SourceLine

_KINDS: list[tuple[type[BaseException], FailureKind]] = [
    (SyntaxError, "syntax"),
    (InputAsked, "input"),
    (EOFError, "input"),
    (SystemExit, "exit"),
    (NotImplementedError, "unfinished"),
    (RecursionError, "recursion"),
    (MemoryError, "memory"),
]


def place_of(frame: FrameType, line: int) -> SourceLine | None:
    name = frame.f_code.co_filename
    return (int(name[12:-1]), line) if name.startswith("<submission ") else None


def failure_of(error: BaseException, other_steps: Container[str]) -> Failure:
    kind: FailureKind = next((kind for cause, kind in _KINDS if isinstance(error, cause)), "raised")
    frames = list(traceback.walk_tb(error.__traceback__))
    if kind == "raised":  # another step is graded on its own, so here the fault is in its call
        frames = list(takewhile(lambda pair: pair[0].f_code.co_name not in other_steps, frames))
    trail = [place for frame, line in frames if (place := place_of(frame, line or 0))]
    place = trail[-1] if trail else None
    if isinstance(error, ModuleNotFoundError):
        return Failure("missing-package", brief((error.name or "").partition(".")[0]), place)
    if isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EPERM, errno.ENOSYS):
        kind = "forbidden"
    if kind == "recursion" and trail:
        place = max(dict.fromkeys(trail), key=trail.count)
    return Failure(kind, brief(_text(error) + _suggestion(error, frames)), place)


def _suggestion(error: BaseException, frames: list[tuple[FrameType, int]]) -> str:
    """In Python's own words, which only its newer versions add."""
    if not (type(error) is NameError and error.name and frames):
        return ""
    frame = frames[-1][0]
    near = difflib.get_close_matches(error.name, [*frame.f_code.co_varnames, *frame.f_globals], 1)
    return f". Did you mean: {near[0]!r}?" if near else ""


def _text(error: BaseException) -> str:
    try:
        text = str(error)
    except BaseException:  # the student's own `__str__`
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def brief(text: str) -> str:
    steady = re.sub(r" at 0x[0-9a-fA-F]+", "", text[: limits.DETAIL_LENGTH])
    return steady.encode(errors="replace").decode()
