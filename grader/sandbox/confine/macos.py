"""Files, network and processes on macOS, through `sandbox-exec`."""

import json
import subprocess
import sys
from pathlib import Path

from grader.sandbox.confine.readable import PACKAGE_FOLDERS, STANDARD_LIBRARY

_SYSTEM = ["/System/Library", "/usr/lib", "/usr/share", "/private/var/db/dyld", "/dev/urandom"]
_HOMEBREW = ["/opt/homebrew/Cellar", "/opt/homebrew/opt", "/usr/local/Cellar", "/usr/local/opt"]


def profile(packages: list[Path], scratch: Path) -> str:
    """Later rules win: the packages' folders are closed, then ours opened again."""
    prefix = Path(sys.base_prefix)
    python = [
        STANDARD_LIBRARY,
        prefix / "bin",
        prefix / "lib",
        prefix / "Python",
        prefix / "Resources",
    ]
    ours = [*packages, *(package.with_name(f"{package.name}.libs") for package in packages)]
    return "\n".join(
        [
            "(version 1) (deny default)",
            "(allow sysctl-read file-read-metadata) (allow signal (target self))",
            f"(allow process-exec {_paths('subpath', [prefix])})",
            f"(allow file-read* {_paths('subpath', [*map(Path, _SYSTEM + _HOMEBREW), *python])})",
            f'(deny file-read-data (regex #"/({"|".join(PACKAGE_FOLDERS)})/"))',
            f"(allow file-read* {_paths('subpath', ours)})",
            f"(allow file-read* {_paths('literal', [Path('/'), *(p.parent for p in packages)])})",
            f"(allow file-read* file-write* {_paths('subpath', [scratch, Path('/dev/null')])})",
            "(deny file-write-mode file-write-flags)",
        ]
    )


def _paths(kind: str, paths: list[Path]) -> str:
    quoted = (json.dumps(str(path.resolve()), ensure_ascii=False) for path in paths)
    return " ".join(f"({kind} {path})" for path in quoted)


def wrapper(python: str, packages: list[Path], scratch: Path) -> list[str]:
    """The words to put before a command; none if Python cannot start under them."""
    words = ["/usr/bin/sandbox-exec", "-p", profile(packages, scratch)]
    try:
        subprocess.run([*words, python, "-Sc", ""], capture_output=True, check=True, cwd=scratch)
    except (OSError, subprocess.CalledProcessError):
        return []
    return words
