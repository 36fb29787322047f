"""All the confinement that a process can put on itself, in order, and the proof that it holds."""

import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from grader.core.execution import limits
from grader.core.execution.messages import Confinement
from grader.sandbox.scratch import CANARY, scratch_in

if sys.platform != "win32":
    import resource


class Layer(Protocol):
    name: str

    def enter(self) -> None: ...


class Confiner:
    """Built before any fork, since building costs more than entering."""

    def __init__(self, folder: Path, landlock_limit: int) -> None:
        self._scratch = scratch_in(folder)
        self._canary = folder / CANARY
        self._view: Layer | None = None
        self._files: Layer | None = None
        self._calls: Layer | None = None
        if sys.platform == "linux":
            from grader.sandbox.confine import landlock, metadata, mounts, privileges

            self._privileges, self._metadata = privileges, metadata
            self._files = landlock.prepare(self._scratch, landlock_limit)
            if self._files:
                self._view = mounts.prepare(self._scratch.parent)
            elif os.getuid() == 0:
                from grader.sandbox.confine import chroot

                self._files = chroot.prepare(self._scratch.parent)
            is_landlock = isinstance(self._files, landlock.Landlock)
            self._hides_metadata = is_landlock and not self._view
            with suppress(ImportError, RuntimeError, OSError):  # no libseccomp
                from grader.sandbox.confine.seccomp import Seccomp

                self._calls = Seccomp(hides_metadata=self._hides_metadata)

    def enter(self) -> Confinement:
        os.chdir(self._scratch)
        layers = ["process"]
        if sys.platform != "win32":
            _set_limits()
            layers.append("limits")
        if sys.platform == "linux":
            layers += self._enter_linux()
        os.environ.update(dict.fromkeys(("HOME", "TMPDIR", "TEMP"), str(Path.cwd())))
        files = _fails(self._canary.read_bytes)
        return Confinement(tuple(layers), files, network=_fails(_listen), processes=_fails(_fork))

    def _enter_linux(self) -> list[str]:
        privileges, was_root = self._privileges, os.getuid() == 0
        privileges.gain_nothing()
        layers = []
        if self._view:
            self._view.enter()  # if this fails, no code runs: nothing else would hide the metadata
            layers.append(self._view.name)
        layers += _entered(self._files)
        if os.getuid() == 0 and privileges.leave_root(Path()):
            layers.append("unprivileged-user")
        privileges.drop_capabilities(keep_reading=was_root and "chroot" not in layers)
        privileges.die_with_parent()  # after the change of user, which would undo it
        layers += _entered(self._calls)
        if self._hides_metadata and "seccomp" in layers:
            self._metadata.answer_by_opening()
        return layers


def _entered(layer: Layer | None) -> list[str]:
    if layer is None:
        return []
    with suppress(OSError):
        layer.enter()
        return [layer.name]
    return []


def _set_limits() -> None:
    wanted = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: limits.FILE_SIZE,
        resource.RLIMIT_NOFILE: limits.OPEN_FILES,
        resource.RLIMIT_CPU: int(limits.STEP_WALL_SECONDS),  # should the watchdog be gone
    }
    if sys.platform == "linux":
        pages = int(Path("/proc/self/statm").read_bytes().split()[0])
        wanted[resource.RLIMIT_AS] = pages * resource.getpagesize() + limits.MEMORY
    for name, value in wanted.items():
        with suppress(ValueError):  # already lower
            resource.setrlimit(name, (value, value))


def _fails(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return True
    return False


def _listen() -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))


def _fork() -> None:
    if sys.platform != "win32":
        if not (child := os.fork()):
            os._exit(0)
        os.waitpid(child, 0)
