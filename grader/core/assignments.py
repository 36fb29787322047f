"""An assignment's folder: finding it, and loading the files in it."""

import hashlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import msgspec

from grader.core.course import Course, Scale
from grader.core.errors import InputError
from grader.core.i18n import _

if TYPE_CHECKING:
    from grader.assignment import Assignment


def _handed_out_folder() -> Path:
    """Where pip puts hand-outs' assignments. Never in the current folder, which is a student's."""
    name = "neurograde_practice"
    libraries = (Path(entry) for entry in sys.path if entry.endswith(_LIBRARY_FOLDERS))
    return next((folder / name for folder in libraries if (folder / name).is_dir()), KIT / name)


_LIBRARY_FOLDERS = ("site-packages", "dist-packages")
KIT = Path(__file__).resolve().parents[2]
BUILT_IN = KIT / "exercises"
HANDED_OUT = _handed_out_folder()
BANK_FILE = "cases.bank"
COURSE_FILE = "course.json"


@dataclass(frozen=True)
class AssignmentFolder:
    """Either an author's whole folder, or a stored bank beside the checks it was built for."""

    path: Path
    given_course: Course | None = field(default=None, compare=False)

    def under(self, course: Course | None) -> "AssignmentFolder":
        return AssignmentFolder(self.path, course) if course else self

    @cached_property
    def course(self) -> Course:
        """The one that was given, or else the one that was stored with the bank."""
        if self.given_course or not (path := _existing(self.path / COURSE_FILE)):
            return self.given_course or Course()
        try:
            return msgspec.json.decode(path.read_bytes(), type=Course)
        except msgspec.DecodeError:
            raise InputError(_("The bank {path} is damaged.").format(path=path)) from None

    @cached_property
    def scale(self) -> Scale:
        return Scale(self.course, self.assignment)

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
        return self._answers("reference.py", KIT / "reference")

    @property
    def mistakes(self) -> Path | None:
        return self._answers("mistakes.py", KIT / "reference" / "mistakes")

    @property
    def questions(self) -> Path | None:
        return _existing(self.path / "questions.py")

    @property
    def quiz_translations(self) -> Path:
        """The questions' own `locale` is in here, since the assignment's goes to students."""
        return self.path / "quiz"

    def _answers(self, name: str, kit_folder: Path) -> Path | None:
        """An author's answers are in their own folder, and the kit's in `kit_folder`."""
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
    """The assignments that have a name. The kit's own come before a hand-out's copy of them."""
    found = (
        path.parent for root in (HANDED_OUT, BUILT_IN) for path in sorted(root.glob("*/checks.py"))
    )
    return {folder.name: AssignmentFolder(folder) for folder in found}


def find(name_or_folder: str) -> AssignmentFolder:
    """The assignment that a user means: an installed one, or an author's folder."""
    known, folder = installed(), Path(name_or_folder)
    named = known.get(name_or_folder)
    if (folder / "checks.py").is_file():
        # It may be an author's changed copy, or a student's code that must not run as ours.
        if named and not folder.samefile(named.path):
            text = _(
                "{name} could mean the installed assignment or the folder of that name here. "
                "Give {path} for the installed one, or ./{name} if you wrote the folder."
            )
            raise InputError(text.format(name=name_or_folder, path=named.path))
        return named or AssignmentFolder(folder.resolve())
    if named:
        return named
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
