"""The Executors that run a submission in confined processes, and the choice between them."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from grader.core.errors import GraderError, InputError

if TYPE_CHECKING:
    from grader.core.execution.executor import Executor
    from grader.sandbox.launcher import Launcher

_Opening = AbstractContextManager["Executor"]


def sandboxed() -> _Opening:
    """An Executor for one's own code, as confined as this system can make it by itself.

    Open it early: it starts up while the caller imports NumPy.
    """
    from grader.sandbox.launcher import ForkLauncher, FreshLauncher, SeatbeltLauncher

    if _choice() == "wasm":
        return _executor(_wasm_launcher)
    if sys.platform == "darwin":
        return _if_safe(_executor(SeatbeltLauncher), _executor(FreshLauncher))
    forks = sys.platform == "linux" and _choice() != "portable"
    return _executor(ForkLauncher if forks else FreshLauncher)


@contextmanager
def confined() -> Iterator["Executor"]:
    """An Executor that is safe for other people's code. Raises InputError if there is none."""
    from grader.sandbox.safety import describe, is_safe

    with safest() as executor:
        try:
            problem = "" if is_safe(found := executor.confinement) else describe(found)
        except GraderError as error:
            problem = str(error).strip()
        if problem:
            raise InputError(
                f"other people's code is not confined on this machine.\n{problem}\n"
                "Or pass --unconfined, if you trust every submission as you would your own code."
            )
        yield executor


@cache
def require_confinement() -> None:
    """Refuse now, and fetch now, before each of several processes would."""
    with confined():
        pass


def safest() -> _Opening:
    """The system's own confinement if that holds, and otherwise WebAssembly if it is installed."""
    from grader.sandbox.launcher import SeatbeltLauncher

    if _choice() == "wasm" or not find_spec("deno"):
        return sandboxed()
    if sys.platform == "win32":
        return _executor(_wasm_launcher)
    own = _executor(SeatbeltLauncher) if sys.platform == "darwin" else sandboxed()
    return _if_safe(own, _executor(_wasm_launcher))


def _choice() -> str:
    if (choice := os.environ.get("NEUROGRADE_SANDBOX", "")) not in ("", "portable", "wasm"):
        raise InputError(f"NEUROGRADE_SANDBOX is {choice!r}, but can only be wasm or portable.")
    return choice


@contextmanager
def _executor(launch: Callable[[], "Launcher"]) -> Iterator["Executor"]:
    with launch() as launcher:
        from grader.sandbox.executor import ProcessExecutor

        with closing(ProcessExecutor(launcher)) as executor:
            yield executor


@contextmanager
def _if_safe(first: _Opening, otherwise: _Opening) -> Iterator["Executor"]:
    """The probe is a real worker, which loads NumPy and then tries to get out."""
    from grader.sandbox.safety import is_safe

    with ExitStack() as stack:
        holds = False
        with suppress(GraderError, OSError):
            executor = stack.enter_context(first)
            holds = is_safe(executor.confinement)
        if not holds:
            stack.close()
            executor = stack.enter_context(otherwise)
        yield executor


def _wasm_launcher() -> "Launcher":
    from grader.sandbox.safety import NO_DENO

    if not find_spec("deno"):
        raise InputError(NO_DENO)
    from grader.sandbox.wasm.launcher import WasmLauncher

    return WasmLauncher()
