"""Starting and ending worker processes. This file imports little, so that it can act early."""

import os
import signal
import socket
import subprocess
import sys
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Self

from grader.core.errors import GraderError
from grader.sandbox import scratch
from grader.sandbox.confine.readable import location

_BOOT = (
    "import sys; sys.path += sys.argv[4:];"
    "from grader.sandbox.start import main; main(*sys.argv[1:])"
)
_PASSED_ON = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "LD_LIBRARY_PATH", "SYSTEMROOT")
_ONE_THREAD = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class Launcher(ABC):
    """Runs one worker at a time, each with an empty scratch folder."""

    layers: tuple[str, ...] = ()  # what is put on a worker from outside

    def __init__(self) -> None:
        self.folder = scratch.make()
        self.scratch = scratch.scratch_in(self.folder)
        others = map(location, ("numpy", "msgspec", "py_landlock", "pyseccomp"))
        self._packages = [Path(__file__).resolve().parent.parent, *filter(None, others)]
        # On Windows a virtual environment's python.exe only starts the real one.
        self._python: str = getattr(sys, "_base_executable", sys.executable)

    @abstractmethod
    def start(self, requests: int, replies: int, trace: int) -> int:
        """Start a worker on these descriptors, and give its process id."""

    @abstractmethod
    def stop(self) -> None:
        """End the worker, and wait until it is gone."""

    def close(self) -> None:
        scratch.remove(self.folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _popen(
        self, wrapper: list[str], mode: str, stdin: int, stdout: int, stderr: int | None
    ) -> "subprocess.Popen[bytes]":
        paths = dict.fromkeys(str(package.parent) for package in self._packages)
        landlock_limit = os.environ.get("NEUROGRADE_LANDLOCK_ABI", "99")
        arguments = [mode, str(self.folder), landlock_limit, *paths]
        names = (*_PASSED_ON, "PATH") if sys.platform == "win32" else _PASSED_ON
        environment = {name: os.environ[name] for name in names if name in os.environ}
        environment |= dict.fromkeys((*_ONE_THREAD, "MALLOC_ARENA_MAX", "PYTHONUTF8"), "1")
        return subprocess.Popen(
            [*wrapper, self._python, "-S", "-P", "-c", _BOOT, *arguments],
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            cwd=self.scratch,
            env=environment | {"PYTHONHASHSEED": "0"},
            start_new_session=True,
        )


class ForkLauncher(Launcher):
    """Forks workers from a template process that has loaded NumPy and nothing secret."""

    def __init__(self) -> None:
        super().__init__()
        self._control, theirs = socket.socketpair()
        with theirs:
            self._template = self._popen([], "template", theirs.fileno(), subprocess.DEVNULL, None)

    def start(self, requests: int, replies: int, trace: int) -> int:
        return int.from_bytes(self._ask([requests, replies, trace], 4))

    def stop(self) -> None:
        self._ask([], 1)

    def _ask(self, descriptors: list[int], size: int) -> bytes:
        with suppress(ConnectionError):
            socket.send_fds(self._control, [b"."], descriptors)
            if answer := self._control.recv(size, socket.MSG_WAITALL):
                return answer
        raise GraderError("the sandbox's template process has died")

    def close(self) -> None:
        self._control.close()
        self._template.terminate()  # it may still be starting up
        self._template.wait()
        super().close()


class FreshLauncher(Launcher):
    """Starts an interpreter for each worker, where forking is unsafe or unknown."""

    def __init__(self) -> None:
        super().__init__()
        self._wrapper: list[str] = []
        if sys.platform == "darwin":
            from grader.sandbox.confine import macos

            self._wrapper = macos.wrapper(self._python, self._packages, self.scratch)
            self.layers = ("sandbox-exec",) if self._wrapper else ()

    def start(self, requests: int, replies: int, trace: int) -> int:
        self._worker = self._popen(self._wrapper, "fresh", requests, replies, trace)
        if sys.platform == "win32":
            from grader.sandbox.confine import windows

            self._job = windows.put_in_job(self._worker.pid)
            self.layers = ("job-object",)
        return self._worker.pid

    def stop(self) -> None:
        kill(self._worker.pid)
        self._worker.wait()


def kill(pid: int) -> None:
    """End a worker, with any processes that it was able to start."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def launch() -> Launcher:
    portable = sys.platform != "linux" or os.environ.get("NEUROGRADE_SANDBOX") == "portable"
    return FreshLauncher() if portable else ForkLauncher()
