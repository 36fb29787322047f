"""What runs inside Pyodide: the ordinary worker, and a timer that needs no signals."""

import ctypes
import gc
import importlib
import os
import signal
import sys
import tempfile
import threading
from pathlib import Path

from grader.core.execution.messages import Confinement
from grader.sandbox.wasm import threads
from grader.sandbox.worker import serve

# Compiled libraries cannot be linked once the host has sealed Python.
_LIBRARIES = ("numpy.fft", "numpy.linalg.lapack_lite", "numpy.random")
_BRIDGES = {"js", "pyodide", "pyodide_js", "_pyodide", "_pyodide_core"}

# For host.mjs: the timer's interval, how often it has been set, and whether the worker is stuck.
_status = (ctypes.c_double * 3)()
_bridges: list[object] = []  # kept alive, since freeing them would call JavaScript
_confinement: Confinement


def prepare(files: int, network: int, processes: int) -> int:
    """Make the state that every worker starts from. The flags say what Deno has been denied."""
    global _confinement
    _confinement = Confinement(("wasm",), bool(files), bool(network), bool(processes))
    for name in _LIBRARIES:
        importlib.import_module(name)
    vars(signal).update(setitimer=_set_timer, ITIMER_PROF=2)
    threads.run_at_once()
    threading.Condition.wait = _wait  # type: ignore[method-assign, assignment]
    # A courtesy, so that `import js` fails as it does natively. The seal is what guards.
    _bridges.extend([sys.modules.copy(), sys.meta_path.pop()])
    sys.modules.update({name: None for name in sys.modules if name.split(".")[0] in _BRIDGES})  # type: ignore[misc]
    sys.path[:] = [entry for entry in sys.path if entry and "site-packages" not in entry]
    gc.collect()
    gc.freeze()
    return ctypes.addressof(_status)


def work() -> None:
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR", "TEMP"), str(Path.cwd())))
    tempfile.tempdir = None
    serve(lambda: _confinement)


def _set_timer(which: int, seconds: float, interval: float = 0) -> None:
    _status[0] = interval
    _status[1] += 1


def _wait(condition: threading.Condition, timeout: float | None = None) -> bool:
    """With no other thread, nothing can come."""
    if timeout is None:
        _status[2] = 1
        os.abort()
    return False
