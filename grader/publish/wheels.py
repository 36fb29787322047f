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
from grader.bank import store
from grader.bank.model import Bank
from grader.exercise import KIT, SHELVES

# Listed by what goes in, so that a new module of the instructor's stays at home.
_CHECKER_MODULES = {
    ".": "__init__ __main__ assignment errors exercise files i18n plotting properties results "
    "text values workspace",
    "bank": "__init__ fingerprint model store",
    "cli": "__init__ check doctor hint options plot schema translated",
    "judge": "__init__ carry diagnose explain grade marking notes retry verdict",
    "report": "__init__ excerpt feedback github junit record storage terminal wording",
}
_CHECKER_FOLDERS = ("locale", "program", "sandbox", "services", "student", "submission")
_FOR_CHECKING = {
    "charset-normalizer", "click", "ipython", "jsonschema", "msgspec", "numpy", "platformdirs",
    "polib", "psutil", "py-landlock", "pyseccomp", "pywin32",
}  # fmt: skip
_FOR_STUDYING = {"matplotlib", "pytest", "watchfiles"}
_EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)


def write_checker(folder: Path, *, lean: bool = False) -> Path:
    """The student's side of the grader. A `lean` one does not ask for what CI has no use for."""
    package = KIT / "grader"
    paths = [
        *(package / p / f"{m}.py" for p, names in _CHECKER_MODULES.items() for m in names.split()),
        *(path for name in _CHECKER_FOLDERS for path in (package / name).rglob("*")),
    ]
    files = _contents(paths, KIT)
    requirements = _requirements(_FOR_CHECKING if lean else _FOR_CHECKING | _FOR_STUDYING)
    scripts = b"[console_scripts]\nneurograde = grader.cli:main\n"
    version = f"{grader.__version__}+{_digest(files, *requirements)}"
    return _write(folder, "neurograde_checker", version, files, requirements, scripts)


def write_practice(bank: Bank, folder: Path) -> Path:
    """One assignment's checks, cases and plots, without its reference."""
    name = bank.assignment.name
    with tempfile.TemporaryDirectory() as root:
        shelf = Path(root, SHELVES[1].name, name)
        store.save(bank, shelf, with_reference=False)
        if (plots := bank.exercise.folder / "plots.py").is_file():
            (shelf / plots.name).write_bytes(plots.read_bytes())
        files = _contents(shelf.rglob("*"), Path(root))
    version = f"{grader.__version__}+b{bank.digest[:8]}.{_digest(files)}"
    distribution = re.sub(r"[^a-z0-9]+", "_", f"{SHELVES[1].name}_{name}".lower())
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
