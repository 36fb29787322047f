"""Where our own files go, and how they are written."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Where to keep what can be made again. It may be impossible to write there."""
    if chosen := os.environ.get("NEUROGRADE_CACHE"):
        return Path(chosen)
    with suppress(RuntimeError, OSError):
        if (folder := platformdirs.user_cache_path("neurograde")).is_absolute():
            return folder
    # With no home, nothing is kept: in a shared temporary folder, others could plant a bank.
    return Path(os.devnull)


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file so that an interruption leaves the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
