"""The surroundings that a submission sees: no keyboard, no waiting, the same random numbers."""

import builtins
import dis
import io
import math
import os
import random
import sys
import time
import warnings
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from grader.core.execution import limits
from grader.core.execution.messages import Remark, SourceLine
from grader.core.execution.runtime import displays
from grader.core.execution.runtime.failures import InputAsked, error_text, place_of
from grader.core.execution.source.guards import OR_NOTHING, SHOWING_FAILED, file_number

_print, _seed, _seed_numpy = print, random.seed, np.random.seed


class _Output(io.RawIOBase):
    def __init__(self) -> None:
        self.text = b""
        self.room = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        kept = bytes(data[: self.room])
        self.text += kept
        self.room -= len(kept)
        return len(data)

    def close(self) -> None:
        """Stay open, whatever becomes of a wrapper."""


class _Ignoring:
    """Stands for IPython, whose magics and shell lines are never run."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


class Console:
    def __init__(self) -> None:
        self._output = _Output()
        self._stream: Any = None
        self._remark: Remark | None = None
        self._remarked: set[SourceLine] = set()
        vars(builtins).update(
            print=self._print, display=self._print, input=_ask, breakpoint=_ignore,
            exit=sys.exit, quit=sys.exit, get_ipython=_Ignoring,
        )  # fmt: skip
        vars(builtins).update({SHOWING_FAILED: self._showing_failed, OR_NOTHING: self._or_nothing})
        vars(os).update(_exit=sys.exit)
        vars(time).update(sleep=_ignore)
        vars(np).update(
            empty=_filled_with_nans(np.empty), empty_like=_filled_with_nans(np.empty_like)
        )
        displays.install()
        self._pristine = [(vars(module), vars(module).copy()) for module in (math, np, np.random)]

    def reset(self) -> None:
        """Undo whatever settings earlier code has changed."""
        for names, original in self._pristine:
            names.update(original)
        self._remark = None
        self._remarked.clear()
        output: Any = self._output
        self._stream = io.TextIOWrapper(output, "utf-8", "backslashreplace", write_through=True)
        sys.stdout = sys.stderr = self._stream
        sys.setrecursionlimit(limits.RECURSION_DEPTH)
        np.seterr(all="ignore")
        warnings.resetwarnings()
        warnings.simplefilter("ignore")
        for category in (DeprecationWarning, np.exceptions.VisibleDeprecationWarning):
            warnings.simplefilter("default", category)
        # NumPy 2.4 refuses `float(array)`. Older ones must too, or a grade would depend on them.
        warnings.filterwarnings("error", "Conversion of an array with ndim > 0")
        vars(warnings)["showwarning"] = self._warn
        vars(np.random.bit_generator)["randbits"] = random.getrandbits  # seeds `default_rng()`
        self.reseed()

    def reseed(self) -> None:
        _seed(0)
        _seed_numpy(0)

    def start_output(self, *, keep: bool) -> None:
        self._output.text, self._output.room = b"", limits.PRINTED_BYTES if keep else 0

    def printed(self) -> str:
        return self._output.text.decode(errors="ignore")

    def take_remark(self) -> Remark | None:
        """What has happened since the last time that the student should hear of."""
        remark, self._remark = self._remark, None
        return remark

    def _note(self, kind: Any, place: SourceLine | None, cause: BaseException) -> None:
        follows_from_another = self._remarked and isinstance(cause, NameError)
        if place and place not in self._remarked and not (self._remark or follows_from_another):
            self._remarked.add(place)
            self._remark = Remark(kind, error_text(cause), place)

    def _showing_failed(self) -> None:
        """Called from the `except` clause that guards a statement which only shows something."""
        if (error := sys.exception()) and (trace := error.__traceback__):
            self._note("showing-failed", place_of(trace.tb_frame, trace.tb_lineno), error)

    def _or_nothing(self, open_log: Callable[[], Any]) -> Any:
        try:
            return open_log()
        except Exception as error:
            frame = sys._getframe(1)
            self._note("showing-failed", place_of(frame, frame.f_lineno), error)
            return displays.NOTHING

    def _warn(self, message: Any, category: Any, filename: str, lineno: int, *_: Any) -> None:
        if (file := file_number(filename)) is not None:
            self._note("deprecated", (file, lineno), message)

    def _print(self, *values: Any, **options: Any) -> None:
        # Formatting an array costs more than most steps do, so it is skipped when nobody looks.
        if self._output.room or (options.get("file") or sys.stdout) is not self._stream:
            _print(*values, **options)


def _filled_with_nans(allocate: Callable[..., Any]) -> Callable[..., Any]:
    """Code that reads memory which it has not filled then fails every time, not now and again."""

    def allocate_nans(*args: Any, **kwargs: Any) -> Any:
        array = allocate(*args, **kwargs)
        if array.dtype.kind == "f":
            array.fill(np.nan)
        return array

    return allocate_nans


def _ask(prompt: object = "") -> None:
    """A pause for Enter is over at once. A question whose answer is used cannot be answered."""
    caller = sys._getframe(1)
    if not _drops_result(caller.f_code, caller.f_lasti):
        raise InputAsked


@cache
def _drops_result(code: CodeType, call_offset: int) -> bool:
    following = (step for step in dis.get_instructions(code) if step.offset > call_offset)
    return next(following).opname == "POP_TOP"


def _ignore(*args: object) -> None:
    pass
