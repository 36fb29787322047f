"""An assignment's folder: finding it, and loading the files in it."""

import hashlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from grader.core.errors import InputError
from grader.core.i18n import _

if TYPE_CHECKING:
    from grader.assignment import Assignment

KIT = Path(__file__).resolve().parents[2]
BUILT_IN = KIT / "exercises"
HANDED_OUT = KIT / "neurograde_practice"  # where installing a hand-out puts its assignment
BANK_FILE = "cases.bank"


@dataclass(frozen=True)
class AssignmentFolder:
    """Either an author's whole folder, or a stored bank beside the checks it was built for."""

    path: Path

    @cached_property
    def assignment(self) -> "Assignment":
        from grader.assignment import Assignment

        path = self.path / "checks.py"
        for value in vars(self.load(path)).values():
            if isinstance(value, Assignment):
                return value
        raise InputError(f'{path}: declare the assignment, as in `task = Assignment("name")`.')

    @property
    def name(self) -> str:
        return self.assignment.name

    @property
    def stored_bank(self) -> Path | None:
        return _existing(self.path / BANK_FILE)

    @property
    def reference(self) -> Path | None:
        return self._secret("reference.py", KIT / "reference")

    @property
    def mistakes(self) -> Path | None:
        return self._secret("mistakes.py", KIT / "reference" / "mistakes")

    def _secret(self, name: str, kit_folder: Path) -> Path | None:
        if self.path.parent == BUILT_IN:
            return _existing(kit_folder / f"{self.path.name}.py")
        return _existing(self.path / name)

    def load(self, path: Path) -> ModuleType:
        """Run one of the assignment's files afresh. Relative imports find its neighbours."""
        package = "_assignment_" + hashlib.sha256(bytes(self.path)).hexdigest()[:12]
        sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(self.path)]
        module = ModuleType(f"{package}.loaded_{path.stem}")
        module.__package__ = package
        sys.modules[module.__name__] = module
        if not path.is_file():
            raise InputError(f"{path} is missing; `neurograde new` shows what an assignment has.")
        with self.author_errors():
            exec(compile(path.read_bytes(), path, "exec", optimize=0), vars(module))
        return module

    @contextmanager
    def author_errors(self, advice: str = "") -> Iterator[None]:
        """Turn an exception in the assignment's own files into a message with the file and line."""
        try:
            yield
        except InputError:
            raise
        except SyntaxError as error:
            raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}") from error
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if Path(frame.filename).parent == self.path]
            if not own:
                raise
            place = f"{own[-1].filename}, line {own[-1].lineno}"
            raise InputError(f"{place}: {type(error).__name__}: {error}{advice}") from error


def _existing(path: Path) -> Path | None:
    return path if path.is_file() else None


def installed() -> dict[str, AssignmentFolder]:
    found = (
        path.parent for root in (HANDED_OUT, BUILT_IN) for path in sorted(root.glob("*/checks.py"))
    )
    return {folder.name: AssignmentFolder(folder) for folder in found}


def find(name_or_folder: str) -> AssignmentFolder:
    known = installed()
    # A name comes first: a folder of that name in a student's work must not be run as ours.
    if name_or_folder in known:
        return known[name_or_folder]
    folder = Path(name_or_folder)
    if (folder / "checks.py").is_file():
        return AssignmentFolder(folder.resolve())
    raise InputError(
        _("There is no assignment {name}. Give one of {names}, or an assignment's folder.").format(
            name=name_or_folder, names=", ".join(known)
        )
    )


def find_stored(folder: Path) -> AssignmentFolder:
    """The bank in a results folder, or in `folder` itself."""
    for candidate in (folder / "bank", folder):
        if (candidate / BANK_FILE).is_file():
            return AssignmentFolder(candidate.resolve())
    raise InputError(_("There is no bank in {folder}.").format(folder=folder))
