"""Starting and ending worker processes. This file imports little, so that it can act early."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from grader.core.errors import GraderError
from grader.sandbox import scratch
from grader.sandbox.confine.readable import location

if TYPE_CHECKING:
    from grader.core.execution.messages import FailureKind
    from grader.sandbox.channel import Reader, Writer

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


class Worker(NamedTuple):
    pid: int
    replies: "Reader"
    requests: "Writer"


class Launcher(ABC):
    """Runs one worker at a time, each with an empty scratch folder."""

    layers: tuple[str, ...] = ()  # what is put on a worker from outside
    slowness = 1.0  # its CPU time is divided by this
    footprint = 0  # the memory that it takes beyond a native interpreter's

    def __init__(self) -> None:
        self.folder = scratch.make()
        self.scratch = scratch.scratch_in(self.folder)

    @abstractmethod
    def start(self) -> Worker: ...

    @abstractmethod
    def kill(self) -> None:
        """End the worker at once. Another thread may call this; `stop` is still due."""

    @abstractmethod
    def stop(self) -> None:
        """End the worker, and wait until it is gone."""

    @abstractmethod
    def last_words(self) -> "tuple[FailureKind, bytes]":
        """Why the worker has died, and the trace that it left."""

    def ask_for_trace(self) -> bool:
        """Make a worker that is about to be killed write down where it is, if that can be done."""
        return False

    def close(self) -> None:
        scratch.remove(self.folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _popen(
        self, command: list[str], settings: dict[str, str], folder: Path, streams: Sequence[Any]
    ) -> "subprocess.Popen[bytes]":
        """A process with none of the user's secrets in its environment, which Ctrl-C passes by."""
        names = (*_PASSED_ON, "PATH") if sys.platform == "win32" else _PASSED_ON
        process = subprocess.Popen(
            command,
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            cwd=folder,
            env={name: os.environ[name] for name in names if name in os.environ} | settings,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        if sys.platform == "win32":
            from grader.sandbox.confine import windows

            self._job = windows.put_in_job(process.pid, self.footprint)
            self.layers = ("job-object",)
        return process


class NativeLauncher(Launcher):
    """Each worker is a process of this machine's own Python."""

    def __init__(self) -> None:
        super().__init__()
        others = map(location, ("numpy", "msgspec", "py_landlock", "pyseccomp"))
        self._packages = [Path(__file__).resolve().parent.parent, *filter(None, others)]
        # On Windows a virtual environment's python.exe only starts the real one.
        self._python: str = getattr(sys, "_base_executable", sys.executable)

    @abstractmethod
    def _spawn(self, requests: int, replies: int, trace: int) -> int:
        """Start a worker on these descriptors, and give its process id."""

    @abstractmethod
    def _reap(self) -> None:
        """Wait until the killed worker is gone."""

    def start(self) -> Worker:
        with ExitStack() as ours, ExitStack() as theirs:
            self._trace = ours.enter_context(tempfile.TemporaryFile())
            their_requests, requests = os.pipe()
            replies, their_replies = os.pipe()
            theirs.callback(os.close, their_requests)
            theirs.callback(os.close, their_replies)
            reader = ours.enter_context(os.fdopen(replies, "rb"))
            writer = ours.enter_context(os.fdopen(requests, "wb"))
            self._pid = self._spawn(their_requests, their_replies, self._trace.fileno())
            self._streams = ours.pop_all()
        return Worker(self._pid, reader, writer)

    def kill(self) -> None:
        """With any processes that it was able to start."""
        with suppress(OSError):
            if sys.platform == "win32":
                os.kill(self._pid, signal.SIGTERM)
            else:
                os.killpg(self._pid, signal.SIGKILL)

    def stop(self) -> None:
        self.kill()
        self._reap()
        scratch.empty(self.scratch)
        with suppress(OSError):
            self._streams.close()

    def last_words(self) -> "tuple[FailureKind, bytes]":
        self._trace.seek(0)
        return "crash", self._trace.read(8192)

    def ask_for_trace(self) -> bool:
        if sys.platform != "win32":
            with suppress(OSError):
                os.kill(self._pid, signal.SIGABRT)
        return sys.platform != "win32"

    def _interpreter(
        self, wrapper: list[str], mode: str, *streams: int | None
    ) -> "subprocess.Popen[bytes]":
        paths = dict.fromkeys(str(package.parent) for package in self._packages)
        landlock_limit = os.environ.get("NEUROGRADE_LANDLOCK_ABI", "99")
        arguments = [mode, str(self.folder), landlock_limit, *paths]
        settings = dict.fromkeys((*_ONE_THREAD, "MALLOC_ARENA_MAX", "PYTHONUTF8"), "1")
        command = [*wrapper, self._python, "-S", "-P", "-c", _BOOT, *arguments]
        return self._popen(command, settings | {"PYTHONHASHSEED": "0"}, self.scratch, streams)


class ForkLauncher(NativeLauncher):
    """Forks workers from a template process that has loaded NumPy and nothing secret."""

    def __init__(self) -> None:
        super().__init__()
        self._control, theirs = socket.socketpair()
        with theirs:
            self._template = self._interpreter(
                [], "template", theirs.fileno(), subprocess.DEVNULL, None
            )

    def _spawn(self, requests: int, replies: int, trace: int) -> int:
        return int.from_bytes(self._ask([requests, replies, trace], 4))

    def _reap(self) -> None:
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


class FreshLauncher(NativeLauncher):
    """Starts an interpreter for each worker, where forking is unsafe or unknown."""

    def _wrapper(self) -> list[str]:
        return []

    def _spawn(self, requests: int, replies: int, trace: int) -> int:
        self._worker = self._interpreter(self._wrapper(), "fresh", requests, replies, trace)
        return self._worker.pid

    def _reap(self) -> None:
        self._worker.wait()


class SeatbeltLauncher(FreshLauncher):
    """The same under macOS's `sandbox-exec`."""

    layers = ("sandbox-exec",)

    def _wrapper(self) -> list[str]:
        from grader.sandbox.confine import macos

        return macos.wrapper(self._packages, self.scratch)
