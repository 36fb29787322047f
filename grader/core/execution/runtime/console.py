"""The surroundings that a submission sees: no keyboard, no waiting, and the same luck each time."""

import builtins
import io
import math
import os
import random
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from grader.core.execution import limits
from grader.core.execution.runtime import no_plots

_print = print


class InputAsked(BaseException):
    """Not an Exception, so that `except Exception: ask again` does not loop."""


class _Paper(io.RawIOBase):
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
        self._paper = _Paper()
        self._stream: Any = None
        vars(builtins).update(
            print=self._print, display=self._print, input=_ask, breakpoint=_ignore,
            exit=sys.exit, quit=sys.exit, get_ipython=_Ignoring,
        )  # fmt: skip
        vars(os).update(_exit=sys.exit)
        vars(time).update(sleep=_ignore)
        vars(np).update(empty=_spoilt(np.empty), empty_like=_spoilt(np.empty_like))
        no_plots.install()
        self._pristine = [(vars(module), vars(module).copy()) for module in (math, np, np.random)]

    def reset(self) -> None:
        """Undo whatever settings earlier code has changed."""
        for names, original in self._pristine:
            names.update(original)
        paper: Any = self._paper
        self._stream = io.TextIOWrapper(paper, "utf-8", "backslashreplace", write_through=True)
        sys.stdout = sys.stderr = self._stream
        sys.setrecursionlimit(limits.RECURSION_DEPTH)
        np.seterr(all="ignore")
        warnings.simplefilter("ignore")
        random.seed(0)
        np.random.seed(0)
        vars(np.random.bit_generator)["randbits"] = random.getrandbits  # seeds `default_rng()`

    def new_page(self, *, keep: bool) -> None:
        self._paper.text, self._paper.room = b"", limits.PRINTED_BYTES if keep else 0

    def printed(self) -> str:
        return self._paper.text.decode(errors="ignore")

    def _print(self, *values: Any, **options: Any) -> None:
        # Formatting an array costs more than most steps do, so it is skipped when nobody looks.
        if self._paper.room or (options.get("file") or sys.stdout) is not self._stream:
            _print(*values, **options)


def _spoilt(allocate: Callable[..., Any]) -> Callable[..., Any]:
    """Code that reads memory which it has not filled then fails every time, not now and again."""

    def allocate_nans(*args: Any, **kwargs: Any) -> Any:
        array = allocate(*args, **kwargs)
        if array.dtype.kind == "f":
            array.fill(np.nan)
        return array

    return allocate_nans


def _ask(prompt: object = "") -> NoReturn:
    raise InputAsked


def _ignore(*args: object) -> None:
    pass
