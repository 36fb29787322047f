"""The wheels that travel to students and CI services, since the kit is not on PyPI."""

import hashlib
import re
import stat
import tempfile
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipInfo

from wheel.wheelfile import WheelFile

import grader
from grader.core.assignments import HANDED_OUT, KIT
from grader.core.bank import store
from grader.core.bank.model import Bank

# What students get, inside `grader/`. No `teacher` folder is among these.
_STUDENTS_FILES = (
    "__*__.py", "plotting.py", "assignment/**/*", "core/**/*", "sandbox/**/*", "student/**/*",
    "cli/*.py", "cli/student/**/*",
)  # fmt: skip
_FOR_CHECKING = {
    "charset-normalizer", "click", "ipython", "jsonschema", "msgspec", "numpy", "platformdirs",
    "polib", "psutil", "py-landlock", "pyseccomp", "pywin32",
}  # fmt: skip
_FOR_STUDYING = {"matplotlib", "pytest", "watchfiles"}
_EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)


def write_checker(folder: Path, *, platform: str | None = None) -> Path:
    """The student's side of the grader, as a wheel.

    For an autograder, it also has that `platform`'s code, and requires only what a check needs.
    """
    patterns = list(_STUDENTS_FILES)
    if platform:
        patterns += ["teacher/platforms/bundle.py", f"teacher/platforms/{platform}/autograder.py"]
    paths = [path for pattern in patterns for path in (KIT / "grader").glob(pattern)]
    files = _contents(paths, KIT)
    requirements = _requirements(_FOR_CHECKING if platform else _FOR_CHECKING | _FOR_STUDYING)
    scripts = b"[console_scripts]\nneurograde = grader.cli:main\n"
    version = f"{grader.__version__}+{_digest(files, *requirements)}"
    return _write(folder, "neurograde_checker", version, files, requirements, scripts)


def write_practice(bank: Bank, folder: Path) -> Path:
    """One assignment's checks, cases and plots, without its reference."""
    name = bank.assignment.name
    with tempfile.TemporaryDirectory() as root:
        target = Path(root, HANDED_OUT.name, name)
        store.save(bank, target, with_reference=False)
        if (plots := bank.folder.path / "plots.py").is_file():
            (target / plots.name).write_bytes(plots.read_bytes())
        files = _contents(target.rglob("*"), Path(root))
    version = f"{grader.__version__}+b{bank.digest[:8]}.{_digest(files)}"
    distribution = re.sub(r"[^a-z0-9]+", "_", f"{HANDED_OUT.name}_{name}".lower())
    return _write(folder, distribution, version, files)


def _contents(paths: Iterable[Path], root: Path) -> dict[str, bytes]:
    wanted = (path for path in paths if path.is_file() and path.parent.name != "__pycache__")
    return dict(sorted((path.relative_to(root).as_posix(), path.read_bytes()) for path in wanted))


def _requirements(names: set[str]) -> list[str]:
    declared = metadata.requires("neurograde") or []
    return [line for line in declared if re.split(r"[^\w-]", line)[0] in names]


def _digest(files: Mapping[str, bytes], *more: str) -> str:
    """Goes into the version, because pip keeps an installed wheel whose version is the same."""
    return "h" + hashlib.sha256(repr((files, more)).encode()).hexdigest()[:8]


def _write(
    folder: Path,
    name: str,
    version: str,
    files: Mapping[str, bytes],
    requirements: Iterable[str] = (),
    entry_points: bytes = b"",
) -> Path:
    fields = [
        "Metadata-Version: 2.1",
        f"Name: {name}",
        f"Version: {version}",
        f"Requires-Python: {metadata.metadata('neurograde')['Requires-Python']}",
        *(f"Requires-Dist: {line}" for line in requirements),
    ]
    info = f"{name}-{version}.dist-info"
    described = {
        **files,
        f"{info}/METADATA": "".join(f"{field}\n" for field in fields).encode(),
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": entry_points,
    }
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}-{version}-py3-none-any.whl"
    with _Wheel(path, "w") as wheel:
        for member, data in described.items():
            wheel.writestr(member, data)
    return path


class _Wheel(WheelFile):  # type: ignore[misc]
    """The same bytes whenever it is written, down to the RECORD that it adds by itself."""

    def writestr(self, name: str, data: bytes | str) -> None:
        super().writestr(undated(name), data, ZIP_DEFLATED)


def undated(name: str) -> ZipInfo:
    member = ZipInfo(name, _EARLIEST_ZIP_TIME)
    member.external_attr = (stat.S_IFREG | 0o644) << 16
    return member
