"""Where our own files go, and how they are written."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("NEUROGRADE_CACHE") or platformdirs.user_cache_path("neurograde"))


def write_atomically(path: Path, data: bytes) -> None:
    """An interruption leaves the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
