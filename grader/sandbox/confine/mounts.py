"""A view of the file system that holds only Python and the scratch folder. Linux only.

Landlock keeps other files from being read, but not from being looked at: their sizes, their dates
and the targets of links. In this view they do not exist.
"""

import ctypes
import os
import sys
from pathlib import Path

from grader.sandbox.confine import readable

_NEW_MOUNTS, _NEW_USERS = 0x20000, 0x10000000
_BIND, _RECURSIVE, _PRIVATE = 0x1000, 0x4000, 0x40000
_SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/dev/null", "/dev/urandom")

_libc = ctypes.CDLL(None, use_errno=True)


class PrivateMounts:
    """Each worker mounts for itself, so that whoever deletes `root` sees only empty stand-ins."""

    name = "mounts"

    def __init__(self, root: Path) -> None:
        self._root = root
        libraries = {
            path if path.is_dir() or path.name == "ld.so.cache" else path.parent
            for library in readable.shared_libraries()
            for path in (library.absolute(), library.resolve())
        }
        wanted = {readable.STANDARD_LIBRARY, Path(sys.base_prefix, "lib"), *map(Path, _SYSTEM)}
        wanted |= {*libraries, *readable.python_files()}
        self._paths = [p for p in wanted if wanted.isdisjoint(p.parents) and p.exists()]
        for path in self._paths:
            self._inside(path).parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                self._inside(path).mkdir(exist_ok=True)
            else:
                self._inside(path).touch()

    def _inside(self, path: Path) -> Path:
        return self._root / Path(os.path.normpath(path)).relative_to("/")

    def enter(self) -> None:
        # Root needs no user namespace, and inside one it could not become `nobody`.
        if _libc.unshare(_NEW_MOUNTS) and _libc.unshare(_NEW_MOUNTS | _NEW_USERS):
            raise OSError(ctypes.get_errno(), "no mount namespace")
        _mount(Path("none"), Path("/"), _PRIVATE | _RECURSIVE)
        for path in self._paths:
            _mount(path, self._inside(path), _BIND | _RECURSIVE)
        os.chroot(self._root)  # the working folder is already inside


def prepare(root: Path) -> PrivateMounts | None:
    """Tried in a child first: Ubuntu grants the namespace, and then forbids mounting in it."""
    mounts = PrivateMounts(root)
    if not (child := os.fork()):
        try:
            mounts.enter()
            os._exit(0)
        finally:
            os._exit(1)
    return None if os.waitpid(child, 0)[1] else mounts


def _mount(source: Path, target: Path, flags: int) -> None:
    if _libc.mount(bytes(source), bytes(target), None, ctypes.c_ulong(flags), None):
        raise OSError(ctypes.get_errno(), f"{source} cannot be mounted")
