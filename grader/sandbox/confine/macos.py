"""Files, network and processes on macOS, through `sandbox-exec`."""

import json
import sys
from pathlib import Path

from grader.sandbox.confine.readable import PACKAGE_FOLDERS, STANDARD_LIBRARY

SANDBOX_EXEC = "/usr/bin/sandbox-exec"
_SYSTEM = [
    "/System/Library", "/System/Volumes/Preboot/Cryptexes", "/usr/lib", "/usr/share",
    "/private/var/db/dyld", "/dev/urandom",
]  # fmt: skip
_HOMEBREW = ["/opt/homebrew/Cellar", "/opt/homebrew/opt", "/usr/local/Cellar", "/usr/local/opt"]


def profile(packages: list[Path], scratch: Path) -> str:
    """No rule denies reading, since that would beat every `file-read*` rule, in any order."""
    prefix = Path(sys.base_prefix)
    python = [
        STANDARD_LIBRARY,
        prefix / "bin",
        prefix / "lib",
        prefix / "Python",
        prefix / "Resources",
    ]
    ours = [*packages, *(package.with_name(f"{package.name}.libs") for package in packages)]
    system = _paths("subpath", [*map(Path, _SYSTEM + _HOMEBREW), *python])
    other_packages = f'(regex #"/({"|".join(PACKAGE_FOLDERS)})/")'
    load = "file-read* file-map-executable"
    return "\n".join(
        [
            "(version 1) (deny default)",
            "(allow sysctl-read file-read-metadata) (allow signal (target self))",
            f"(allow process-exec {_paths('subpath', [prefix])})",
            f"(allow {load} (require-all (require-any {system}) (require-not {other_packages})))",
            f"(allow {load} {_paths('subpath', ours)})",
            f"(allow file-read* {_paths('literal', [Path('/'), *(p.parent for p in packages)])})",
            f"(allow file-read* file-write* {_paths('subpath', [scratch, Path('/dev/null')])})",
            "(deny file-write-mode file-write-flags)",
        ]
    )


def _paths(kind: str, paths: list[Path]) -> str:
    quoted = (json.dumps(str(path.resolve()), ensure_ascii=False) for path in paths)
    return " ".join(f"({kind} {path})" for path in quoted)


def wrapper(packages: list[Path], scratch: Path) -> list[str]:
    """The words to put before a command."""
    return [SANDBOX_EXEC, "-p", profile(packages, scratch)]
