"""The folder that a submission may write in."""

import os
import stat
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from grader.core.execution import limits
from grader.core.files import patiently

CANARY = "canary"  # a file beside the scratch folder, which a confined process cannot read


def scratch_in(folder: Path) -> Path:
    return folder / "root" / "scratch"  # its parent may become a process's root


def make() -> Path:
    """A private folder for one sandbox."""
    folder = Path(tempfile.mkdtemp(prefix="neurograde-")).resolve()
    scratch_in(folder).mkdir(parents=True)
    (folder / CANARY).touch()
    return folder


def overfull(scratch: Path) -> bool:
    size = entries = 0
    waiting = [str(scratch)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as listing:
                for entry in listing:
                    entries += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if size > limits.SCRATCH_SIZE or entries > limits.SCRATCH_ENTRIES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):  # removed under our eyes
            continue
        except OSError:  # what cannot be measured could hide anything
            return True
    return False


def empty(folder: Path) -> None:
    """Remove what is in `folder`. Unlike `shutil.rmtree`, this copes with any depth and mode."""
    patiently(lambda: _empty(folder))  # a process that was just killed may still hold its files


def _empty(folder: Path) -> None:
    spare_names = (folder / f"{os.urandom(8).hex()}-{number}" for number in count())
    waiting = list(folder.iterdir())
    while waiting:
        path = waiting.pop()
        if not _is_folder(path):
            _delete(path)
            continue
        path.chmod(0o700)
        for inner in list(path.iterdir()):
            if _is_folder(inner):
                inner.chmod(0o700)
                waiting.append(inner.rename(next(spare_names)))
            else:
                _delete(inner)
        path.rmdir()


def remove(folder: Path) -> None:
    with suppress(OSError):
        empty(folder)
        folder.rmdir()


def _is_folder(path: Path) -> bool:
    """A link to one is not. Nor is a junction, which is Windows's second kind of link."""
    is_junction = _attributes(path) & stat.FILE_ATTRIBUTE_REPARSE_POINT
    return stat.S_ISDIR(path.lstat().st_mode) and not is_junction


def _delete(file: Path) -> None:
    if _attributes(file) & stat.FILE_ATTRIBUTE_READONLY:
        file.chmod(stat.S_IWRITE)
    file.unlink()


def _attributes(path: Path) -> int:
    """Only Windows has them."""
    return getattr(path.lstat(), "st_file_attributes", 0)
