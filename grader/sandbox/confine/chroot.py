"""Files, for root on a kernel with no Landlock: a copy of Python to be shut in with."""

import ctypes
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from grader.sandbox.confine import readable

_NOT_NEEDED = shutil.ignore_patterns("tests", "*.opt-?.pyc", "*.a", "*.pyi")


class Chroot:
    name = "chroot"

    def __init__(self, folder: Path) -> None:
        self._root = folder
        # System libraries stay outside, so the modules that need them load them now.
        for extensions in readable.extension_folders():
            for extension in extensions.glob("*.so"):
                with suppress(OSError):
                    ctypes.CDLL(str(extension))
        if not (folder / "dev").exists():
            self._furnish()

    def _furnish(self) -> None:
        os.umask(0o022)
        for path in readable.python_files():
            if path.name != "test" and path.exists():
                self._copy(path)
        (self._root / "dev").mkdir()
        with suppress(OSError):
            null = self._root / "dev" / "null"
            os.mknod(null, stat.S_IFCHR, os.stat(os.devnull).st_rdev)  # noqa: PTH116
            null.chmod(0o666)

    def _copy(self, path: Path) -> None:
        copy = self._root / path.relative_to("/")
        if path.is_dir():
            copy.mkdir(parents=True, exist_ok=True)
            names = [inner.name for inner in path.iterdir()]
            for name in set(names) - _NOT_NEEDED(path, names):
                self._copy(path / name)
        elif path.is_file():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, copy)  # with its date, which cached bytecode depends on
            copy.chmod(0o755)

    def enter(self) -> None:
        self._root.chmod(0o755)
        os.chroot(self._root)  # the working folder is already inside


def prepare(folder: Path) -> Chroot | None:
    try:
        os.chroot("/")  # changes nothing, and fails unless we may do it
    except OSError:
        return None
    return Chroot(folder)
