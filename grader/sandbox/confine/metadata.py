"""`os.stat` for a process that may not ask the kernel about a path. Linux only.

Opening is what Landlock checks, so a file that can be opened is one that may be looked at.
"""

import errno
import os
import posix
from typing import Any

_open, _fstat, _close = os.open, os.fstat, os.close


def answer_by_opening() -> None:
    for module in (os, posix):  # the import system calls `posix` itself
        vars(module).update(stat=_stat, lstat=_stat, access=_access, readlink=_readlink)


def _stat(path: Any, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> os.stat_result:
    if isinstance(path, int):
        return _fstat(path)
    try:
        descriptor = _open(path, os.O_RDONLY | os.O_NONBLOCK, dir_fd=dir_fd)
    except PermissionError:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path) from None
    try:
        return _fstat(descriptor)
    finally:
        _close(descriptor)


def _access(path: Any, mode: int, **options: Any) -> bool:
    return os.path.exists(path)  # noqa: PTH110  `path` may be bytes.


def _readlink(path: Any, **options: Any) -> str:
    raise OSError(errno.EINVAL, os.strerror(errno.EINVAL), path)  # as for what is no link
