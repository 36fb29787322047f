"""The folder that a student works in."""

from pathlib import Path


def work_folder(path: Path) -> Path:
    return path if path.is_dir() else path.parent
