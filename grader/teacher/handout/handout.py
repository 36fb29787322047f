"""The folder that students get. It stands alone, and holds no answers' source."""

import io
import re
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from grader.core import i18n
from grader.core.assignments import AssignmentFolder
from grader.core.bank.model import Bank
from grader.core.errors import InputError
from grader.student import figures
from grader.student.ci.pipelines import ci_files
from grader.student.workspace import SETTINGS_FILE
from grader.teacher.authoring.bank.cache import cached_bank
from grader.teacher.handout.lesson import lesson_page
from grader.teacher.handout.paragraphs import translate_stub
from grader.teacher.handout.readme import readme
from grader.teacher.handout.stub import as_notebook, read_stub
from grader.teacher.handout.wheels import undated, write_checker, write_practice

_FIXED_FILES = {
    # Its name has no assignment's in it, so it is never taken for the student's work.
    "test_steps.py": """\
import pytest

from grader.student.testing import Steps

STEPS = Steps(__file__)


@pytest.mark.parametrize("name", STEPS.names)
def test_step(name):
    STEPS.check(name)
""",
    "pytest.ini": """\
[pytest]
addopts = --import-mode=importlib -p grader.student.testing -p no:cacheprovider
""",
    ".gitignore": ".venv/\n__pycache__/\n.ipynb_checkpoints/\nplots/\n",
}


def write_handout(assignment_folder: AssignmentFolder, destination: Path, seed: int | None) -> None:
    """In the current language. No file that is there already is ever changed."""
    if not re.fullmatch(r"\w[\w-]*", assignment_folder.name, re.ASCII):
        raise InputError(
            f"{assignment_folder.path / 'checks.py'}: the name {assignment_folder.name!r} goes "
            "into file names, so use only English letters, digits, _ and -."
        )
    files = {name: text.encode() for name, text in _texts(assignment_folder).items()}
    files |= _installation(cached_bank(assignment_folder, seed))
    if destination.suffix.lower() == ".zip":
        _write_new({destination: _zipped(files, assignment_folder.name)})
    else:
        _write_new({destination / name: data for name, data in files.items()})


def _texts(assignment_folder: AssignmentFolder) -> dict[str, str]:
    name, stub = assignment_folder.name, translate_stub(read_stub(assignment_folder), i18n._)
    lesson, with_plots = (
        lesson_page(assignment_folder),
        bool(figures.declared(assignment_folder, "PLOTS")),
    )
    return {
        f"{name}.py": stub,
        f"{name}.ipynb": as_notebook(stub, assignment_folder.assignment, with_plots=with_plots),
        "README.md": readme(name, with_lesson=bool(lesson), with_plots=with_plots),
        **({"lesson.html": lesson} if lesson else {}),
        SETTINGS_FILE: f'assignment = "{name}"\nlanguage = "{i18n.language()}"\n',
        **_FIXED_FILES,
        **ci_files(name),
    }


def _installation(bank: Bank) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        paths = write_checker(Path(folder)), write_practice(bank, Path(folder))
        wheels = {f"checker/{path.name}": path.read_bytes() for path in paths}
    return {**wheels, "requirements.txt": "".join(f"./{name}\n" for name in wheels).encode()}


def _zipped(files: dict[str, bytes], top_folder: str) -> bytes:
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(undated(f"{top_folder}/{name}"), content, ZIP_DEFLATED)
    return data.getvalue()


def _write_new(files: dict[Path, bytes]) -> None:
    try:
        there = [path for path in files if path.exists() or path.is_symlink()]
        for path in there:
            if not path.is_file() or path.read_bytes() != files[path]:
                raise InputError(
                    f"{path} is there already, and may be someone's work. Nothing was written; "
                    "give a new name."
                )
        for path in files.keys() - there:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(files[path])
    except OSError as error:
        raise InputError(f"{error.filename} cannot be written: {error.strerror}") from None
