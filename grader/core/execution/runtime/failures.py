"""Saying what kind of accident an exception was, and on which of the student's lines."""

import difflib
import errno
import re
import traceback
from collections import Counter
from collections.abc import Container
from itertools import takewhile
from types import FrameType

from grader.core.execution import limits
from grader.core.execution.messages import Failure, FailureKind, SourceLine
from grader.core.execution.runtime.loops import LoopStopped
from grader.core.execution.source.guards import file_number


class InputAsked(BaseException):
    """Not an Exception, so that `except Exception: ask again` does not loop."""


_KINDS: list[tuple[type[BaseException], FailureKind]] = [
    (SyntaxError, "syntax"),
    (LoopStopped, "endless"),
    (InputAsked, "input"),
    (EOFError, "input"),
    (SystemExit, "exit"),
    (NotImplementedError, "unfinished"),
    (RecursionError, "recursion"),
    (MemoryError, "memory"),
]
_REFUSALS = (errno.EACCES, errno.EPERM, errno.ENOSYS, errno.ENOTSUP)


def place_of(frame: FrameType, line: int) -> SourceLine | None:
    """None unless the frame runs the student's own code."""
    file = file_number(frame.f_code.co_filename)
    return None if file is None else (file, line)


def failure_of(error: BaseException, other_steps: Container[str], *, explain: bool) -> Failure:
    kind: FailureKind = next((kind for cause, kind in _KINDS if isinstance(error, cause)), "raised")
    frames = list(traceback.walk_tb(error.__traceback__))
    if kind == "raised":  # another step is graded on its own, so here the fault is in its call
        frames = list(takewhile(lambda pair: pair[0].f_code.co_name not in other_steps, frames))
    trail = [place for frame, line in frames if (place := place_of(frame, line or 0))]
    place = trail[-1] if trail else None
    if isinstance(error, ModuleNotFoundError):
        return Failure("missing-package", brief((error.name or "").partition(".")[0]), place)
    if isinstance(error, OSError) and error.errno in _REFUSALS:
        kind = "forbidden"
    # Files outside the scratch folder are out of sight, whether or not they exist.
    if isinstance(error, FileNotFoundError) and str(error.filename).startswith("/"):
        kind = "forbidden"
    if kind == "recursion" and trail:
        place = Counter(trail).most_common(1)[0][0]
    return Failure(
        kind, brief(error_text(error) + (_suggestion(error, frames) if explain else "")), place
    )


def _suggestion(error: BaseException, frames: list[tuple[FrameType, int]]) -> str:
    """In Python's own words, which only its newer versions add."""
    if not (type(error) is NameError and error.name and frames):
        return ""
    frame = frames[-1][0]
    near = difflib.get_close_matches(error.name, [*frame.f_code.co_varnames, *frame.f_globals], 1)
    return f". Did you mean: {near[0]!r}?" if near else ""


def error_text(error: BaseException) -> str:
    try:
        text = str(error)
    except BaseException:  # the student's own `__str__`
        text = ""
    return brief(f"{type(error).__name__}: {text}" if text else type(error).__name__)


def brief(text: str) -> str:
    steady = re.sub(r" at 0x[0-9a-fA-F]+", "", text[: limits.DETAIL_LENGTH])
    return steady.encode(errors="replace").decode()
