"""The wheels that travel to students and CI services, since the kit is not on PyPI.

Uninstalling a wheel deletes its files even if another wheel has them too. So a hand-out is three
wheels, each requiring the next:

    practice   one assignment's checks and cases
    command    the `neurograde` script, which is the only file that the full kit also installs
    checker    the student's side of `grader`, in a folder that Python searches after the kit's
"""

import base64
import hashlib
import re
import tempfile
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import grader
from grader.core.assignments import HANDED_OUT, KIT
from grader.core.bank import store
from grader.core.bank.model import Bank
from grader.teacher.archives import zipped

CHECKER = "neurograde_checker"
_COMMAND = "neurograde_command"
# pip looks this one up by name. No public index accepts a "+", so none can offer an impostor.
_COMMAND_VERSION = "1+handout"
# At any depth in `grader`. What is under `page` runs only in a browser.
_NOT_IN_HANDOUTS = {"teacher", "page", "mistake.py", "question.py", "quiz", "strategies.py"}
_FOR_CHECKING = {
    "charset-normalizer", "click", "colorama", "jsonschema", "msgspec", "numpy", "platformdirs",
    "polib", "psutil", "py-landlock", "pyseccomp", "pywin32",
}  # fmt: skip
_FOR_WASM = {"deno", "filelock", "pip"}
_FOR_STUDYING = {"matplotlib", "pytest", "watchfiles"}


class Wheel(NamedTuple):
    filename: str
    data: bytes


def installation_files(bank: Bank) -> dict[str, bytes]:
    """A hand-out's wheels and its requirements.txt, by their paths in the hand-out."""
    files = {f"{CHECKER}/{name}": data for name, data in _students_side().items()}
    # Python reads .pth files in alphabetical order, and an editable kit's begins with "_".
    files[f"{CHECKER}.pth"] = f"{CHECKER}\n".encode()
    checker = _checker(files, _FOR_CHECKING | _FOR_STUDYING)
    # Because of its requirement, pip installs it after removing any older checker's script.
    command = _wheel(_COMMAND, _COMMAND_VERSION, {}, [CHECKER], "neurograde = grader.cli:main")
    practice = _practice(bank)
    # The command is not listed, so that `pip uninstall -r` leaves the kit its script.
    listed = [f"./checker/{wheel.filename}" for wheel in (checker, practice)]
    return {
        **{f"checker/{wheel.filename}": wheel.data for wheel in (checker, command, practice)},
        "requirements.txt": _lines([*listed, "--find-links checker"]),
    }


def autograder_wheel(platform: str) -> Wheel:
    """The checker with one platform's autograder, for an environment that holds nothing else."""
    platforms = KIT / "grader" / "teacher" / "platforms"
    own = _contents([platforms / "bundle.py", platforms / platform / "autograder.py"], KIT)
    return _checker(_students_side() | own, _FOR_CHECKING | _FOR_WASM)


def _students_side() -> dict[str, bytes]:
    files = _contents((KIT / "grader").rglob("*"), KIT)
    return {
        name: data for name, data in files.items() if _NOT_IN_HANDOUTS.isdisjoint(name.split("/"))
    }


def _checker(files: Mapping[str, bytes], libraries: set[str]) -> Wheel:
    declared = metadata.requires("neurograde") or []
    requirements = [line for line in declared if re.split(r"[^\w-]", line)[0] in libraries]
    version = f"{grader.__version__}+{_digest(files, *requirements)}"
    return _wheel(CHECKER, version, files, requirements)


def practice_files(bank: Bank) -> dict[str, bytes]:
    """All that students get of an assignment's folder: its checks, cases, plots and words."""
    with tempfile.TemporaryDirectory() as root:
        target = Path(root)
        store.save(bank, target, with_reference=False)
        if (plots := bank.folder.path / "plots.py").is_file():
            (target / plots.name).write_bytes(plots.read_bytes())
        return _contents(target.rglob("*"), target)


def _practice(bank: Bank) -> Wheel:
    name = bank.assignment.name
    files = {
        f"{HANDED_OUT.name}/{name}/{path}": data for path, data in practice_files(bank).items()
    }
    version = f"{grader.__version__}+b{bank.digest[:8]}.{_digest(files)}"
    distribution = re.sub(r"[^a-z0-9]+", "_", f"{HANDED_OUT.name}_{name}".lower())
    return _wheel(distribution, version, files, [f"{_COMMAND}=={_COMMAND_VERSION}"])


def _contents(paths: Iterable[Path], root: Path) -> dict[str, bytes]:
    wanted = (path for path in paths if path.is_file() and path.parent.name != "__pycache__")
    return dict(sorted((path.relative_to(root).as_posix(), path.read_bytes()) for path in wanted))


def _digest(files: Mapping[str, bytes], *more: str) -> str:
    """Goes into the version, because pip keeps an installed wheel whose version is the same."""
    return "h" + hashlib.sha256(repr((files, more)).encode()).hexdigest()[:8]


def _wheel(
    name: str,
    version: str,
    files: Mapping[str, bytes],
    requirements: Iterable[str],
    *scripts: str,
) -> Wheel:
    fields = [
        "Metadata-Version: 2.1",
        f"Name: {name}",
        f"Version: {version}",
        f"Requires-Python: {metadata.metadata('neurograde')['Requires-Python']}",
        *(f"Requires-Dist: {line}" for line in requirements),
    ]
    info = f"{name}-{version}.dist-info"
    members = {
        **files,
        f"{info}/METADATA": _lines(fields),
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": _lines(["[console_scripts]", *scripts]),
    }
    record = [_record_line(path, data) for path, data in members.items()]
    members[f"{info}/RECORD"] = _lines([*record, f"{info}/RECORD,,"])
    return Wheel(f"{name}-{version}-py3-none-any.whl", zipped(members))


def _record_line(path: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f'"{path}",sha256={digest},{len(data)}'


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
