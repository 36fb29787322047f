"""Stand-ins for threads, where Python has none."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any


def run_at_once() -> None:
    """Make each thread run to its end when it is started, as a real one might."""
    threading.Thread.start = _run_thread  # type: ignore[method-assign, assignment]
    threading.Thread.join = lambda self, timeout=None: None  # type: ignore[method-assign]
    ThreadPoolExecutor.submit = _run_task  # type: ignore[method-assign, assignment]


def _run_thread(thread: threading.Thread) -> None:
    with suppress(Exception, SystemExit):  # a thread's error never reaches the one that started it
        thread.run()


def _run_task(
    pool: ThreadPoolExecutor, task: Callable[..., Any], /, *args: Any, **kwargs: Any
) -> Future[Any]:
    future: Future[Any] = Future()
    try:
        future.set_result(task(*args, **kwargs))
    except Exception as error:
        future.set_exception(error)
    return future
