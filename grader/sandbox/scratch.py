"""The folder that a submission may write in."""

import os
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from grader.core.execution import limits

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
    spare_names = (folder / f"{os.urandom(8).hex()}-{number}" for number in count())
    waiting = list(folder.iterdir())
    while waiting:
        path = waiting.pop()
        if not _is_folder(path):
            path.unlink()
            continue
        path.chmod(0o700)
        for inner in list(path.iterdir()):
            if _is_folder(inner):
                inner.chmod(0o700)
                waiting.append(inner.rename(next(spare_names)))
            else:
                inner.unlink()
        path.rmdir()


def remove(folder: Path) -> None:
    with suppress(OSError):
        empty(folder)
        folder.rmdir()


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
