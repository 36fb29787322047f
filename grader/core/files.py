"""Where our own files go, and how they are written."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_PAUSES = (0.01, 0.04, 0.15, 0.3, 0.5)  # seconds


def cache_folder() -> Path:
    """Where to keep what can be made again. It may be impossible to write there."""
    if chosen := os.environ.get("NEUROGRADE_CACHE"):
        return Path(chosen)
    import platformdirs  # which the sandbox's processes do without

    with suppress(RuntimeError, OSError):
        if (folder := platformdirs.user_cache_path("neurograde")).is_absolute():
            return folder
    # With no home, nothing is kept: in a shared temporary folder, others could plant a bank.
    return Path(os.devnull)


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file so that an interruption leaves the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not named after `path`, which may be as long as the system allows.
    partial = path.with_name(f".{os.urandom(4).hex()}.partial")
    try:
        partial.write_bytes(data)
        patiently(lambda: partial.replace(path))
    finally:
        partial.unlink(missing_ok=True)


def patiently(change: Callable[[], object]) -> None:
    """Windows refuses to move or delete an open file, and a virus scanner opens every new one."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            change()
            return
        time.sleep(pause)
    change()
