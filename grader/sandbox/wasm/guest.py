"""What runs inside Pyodide: the ordinary worker, and stand-ins for the signals and threads it lacks."""

import ctypes
import gc
import importlib
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from grader.core.execution.messages import Confinement
from grader.sandbox.worker import serve

# Compiled libraries cannot be linked once the host has sealed Python.
_LIBRARIES = ("numpy.fft", "numpy.linalg.lapack_lite", "numpy.random")
_BRIDGES = {"js", "pyodide", "pyodide_js", "_pyodide", "_pyodide_core"}

_timer = (ctypes.c_double * 2)()  # its interval, and how often it has been set; host.mjs reads it
_bridges: list[object] = []  # kept alive, since freeing them would call JavaScript
_confinement: Confinement


def prepare(files: int, network: int, processes: int) -> int:
    """Make the state that every worker starts from. The flags say what Deno has been denied."""
    global _confinement
    _confinement = Confinement(("wasm",), bool(files), bool(network), bool(processes))
    for name in _LIBRARIES:
        importlib.import_module(name)
    vars(signal).update(setitimer=_set_timer, ITIMER_PROF=2)
    threading.Thread.start = _run_thread  # type: ignore[method-assign, assignment]
    threading.Thread.join = lambda self, timeout=None: None  # type: ignore[method-assign]
    ThreadPoolExecutor.submit = _run_task  # type: ignore[method-assign]
    # A courtesy, so that `import js` fails as it does natively. The seal is what guards.
    _bridges.extend([sys.modules.copy(), sys.meta_path.pop()])
    sys.modules.update({name: None for name in sys.modules if name.split(".")[0] in _BRIDGES})  # type: ignore[misc]
    sys.path[:] = [entry for entry in sys.path if entry and "site-packages" not in entry]
    gc.collect()
    gc.freeze()
    return ctypes.addressof(_timer)


def work() -> None:
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR", "TEMP"), str(Path.cwd())))
    serve(lambda: _confinement)


def _set_timer(which: int, seconds: float, interval: float = 0) -> None:
    _timer[0] = interval
    _timer[1] += 1


def _run_thread(thread: threading.Thread) -> None:
    """At once and to its end, which is one of the orders that real threads could take."""
    try:
        thread.run()
    except (Exception, SystemExit):
        return


def _run_task(
    pool: ThreadPoolExecutor, task: Callable[..., Any], /, *args: Any, **kwargs: Any
) -> Future[Any]:
    future: Future[Any] = Future()
    try:
        future.set_result(task(*args, **kwargs))
    except Exception as error:
        future.set_exception(error)
    return future
