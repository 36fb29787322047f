"""Students' files in a folder on this machine."""

import os
import stat
from collections import deque
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.submission.filenames import is_junk, may_be_code
from grader.core.submission.read import MAX_FILE_SIZE, too_large

PRIVATE_FOLDER = ".neurograde"  # where a results folder keeps its own records

_MAX_DEPTH = 4
_MAX_ENTRIES = 5000


class DiskEntry(NamedTuple):
    path: Path
    kind: Literal["folder", "file", "link", "unreadable", "too-deep"]  # a pipe counts as a link
    size: int = 0


def walk(root: Path, max_depth: int) -> Iterator[DiskEntry]:
    """All that is under `root`, level by level, but for junk and results folders.

    No link is followed. A folder that cannot be entered comes again, with the reason.
    """
    waiting = deque([(root, 1)])
    while waiting:
        folder, depth = waiting.popleft()
        try:
            children = sorted(folder.iterdir())
        except OSError:
            yield DiskEntry(folder, "unreadable")
            continue
        names = {child.name for child in children}
        for entry in (_entry(child) for child in children if not is_junk(child.name, names)):
            if entry.kind != "folder":
                yield entry
            elif depth == max_depth:
                yield DiskEntry(entry.path, "too-deep")
            elif not is_results_folder(entry.path):
                yield entry
                waiting.append((entry.path, depth + 1))


def _entry(path: Path) -> DiskEntry:
    try:
        status = path.lstat()
    except OSError:
        return DiskEntry(path, "unreadable")
    if stat.S_ISREG(status.st_mode):
        return DiskEntry(path, "file", status.st_size)
    # A junction is Windows's second kind of link, which passes for a folder.
    tag = getattr(status, "st_reparse_tag", 0)
    is_junction = tag == getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", -1)
    return DiskEntry(path, "folder" if stat.S_ISDIR(status.st_mode) and not is_junction else "link")


def is_results_folder(path: Path) -> bool:
    return os.path.isdir(path / PRIVATE_FOLDER / "vault")  # noqa: PTH112  It never raises.


class FilesOnDisk(Mapping[str, bytes]):
    """The files of a folder that may be code, read on demand. No link leads out of it."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()

    @cached_property
    def _names(self) -> list[str]:
        entries = islice(walk(self._root, _MAX_DEPTH), _MAX_ENTRIES)  # it may be a home folder
        return [
            entry.path.relative_to(self._root).as_posix()
            for entry in entries
            if entry.kind in ("file", "link") and may_be_code(entry.path.name)
        ]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __contains__(self, name: object) -> bool:
        return os.path.lexists(self._root / str(name))

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, name: str) -> bytes:
        path = Path(os.path.realpath(self._root / name))
        if not path.is_relative_to(self._root):
            raise InputError(_("{name} is a link to a file outside its folder.").format(name=name))
        try:
            if not path.is_file():
                raise InputError(_("{name} is not an ordinary file.").format(name=name))
            if path.stat().st_size > MAX_FILE_SIZE:
                raise too_large(name)
            return path.read_bytes()
        except OSError as error:
            text = _("{name} cannot be read: {cause}")
            raise InputError(text.format(name=name, cause=error.strerror)) from None
