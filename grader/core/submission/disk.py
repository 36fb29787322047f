"""A submission from a path on this machine."""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.submission.read import MAX_FILE_SIZE, may_be_code, too_large

_MAX_DEPTH = 4
_MAX_ENTRIES = 5000
_NOT_WORK = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"}


class FilesOnDisk(Mapping[str, bytes]):
    """The files of a folder that may be code, read on demand. No link leads out of it."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()

    @cached_property
    def _names(self) -> list[str]:
        names, waiting, seen = [], [(self._root, 1)], 0
        for folder, depth in waiting:  # breadth first, so that a crowded home folder does no harm
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError:
                continue
            for entry in entries:
                if entry.name.startswith(".") or entry.name in _NOT_WORK:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    if depth < _MAX_DEPTH and not Path(entry.path, "pyvenv.cfg").exists():
                        waiting.append((Path(entry.path), depth + 1))
                elif may_be_code(entry.name):
                    names.append(Path(entry.path).relative_to(self._root).as_posix())
            if (seen := seen + len(entries)) > _MAX_ENTRIES:
                break
        return names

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
