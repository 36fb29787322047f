"""Spreading the parts of a bank over the cores, by forking, which costs no imports."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

_Result = TypeVar("_Result")
_work: Callable[[str], Any]  # set in each child, since a closure cannot be sent to one


def on_all_cores(
    work: Callable[[str], _Result], names: Sequence[str]
) -> Iterator[tuple[str, _Result]]:
    """Each name with its result, in order."""
    # Forking is safe only on Linux, with one thread. A pool's process has no core to spare.
    is_alone = threading.active_count() == 1 and not multiprocessing.parent_process()
    if sys.platform != "linux" or not is_alone:
        yield from ((name, work(name)) for name in names)
        return
    cores = min(len(os.sched_getaffinity(0)), len(names))
    with multiprocessing.get_context("fork").Pool(cores, _begin, [work]) as pool:
        for name, result in zip(names, pool.imap(_attempt, names), strict=True):
            # What failed there fails here again, with the traceback that finds the author's line.
            yield name, work(name) if result is None else result


def _begin(work: Callable[[str], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    gc.freeze()


def _attempt(name: str) -> Any:
    with suppress(BaseException):
        return _work(name)
    return None
