"""The files that honest code needs to read: the standard library, NumPy and shared libraries."""

import os
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

STANDARD_LIBRARY = Path(os.__file__).parent
PACKAGE_FOLDERS = ("site-packages", "dist-packages")


def location(package: str) -> Path | None:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        return None
    return Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)


def python_files() -> Iterator[Path]:
    """Listed one by one, since the kit itself may be installed inside the standard library."""
    yield from (path for path in STANDARD_LIBRARY.iterdir() if path.name not in PACKAGE_FOLDERS)
    yield from extension_folders()
    if numpy := location("numpy"):
        yield from (path for path in (numpy, numpy.with_name("numpy.libs")) if path.exists())


def extension_folders() -> list[Path]:
    return [Path(entry) for entry in sys.path if entry.endswith("lib-dynload")]


def shared_libraries() -> Iterator[Path]:
    yield Path("/etc/ld.so.cache")
    mapped = Path("/proc/self/maps").read_text().split()
    system = {Path(name).parent for name in mapped if "/libc.so" in name or "/libc-" in name}
    others = [f"{sys.base_prefix}/lib", *os.environ.get("LD_LIBRARY_PATH", "").split(":")]
    for folder in {*system, *map(Path, filter(None, others))}:
        if folder in system and not any(folder.glob("python*")):
            yield folder
        else:
            yield from folder.glob("*.so*")
