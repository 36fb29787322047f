"""The folder that students get. It stands alone, and holds no answers' source."""

import json
import re
from pathlib import Path

import msgspec

from grader.core import i18n
from grader.core.assignments import AssignmentFolder
from grader.core.errors import InputError
from grader.student import figures
from grader.student.ci.pipelines import ci_files
from grader.student.workspace import SETTINGS_FILE
from grader.teacher.archives import zipped
from grader.teacher.authoring.audit import static
from grader.teacher.authoring.bank.cache import cached_bank
from grader.teacher.handout.lesson import lesson_page
from grader.teacher.handout.paragraphs import translate_stub
from grader.teacher.handout.readme import readme
from grader.teacher.handout.stub import as_notebook, for_course, read_stub
from grader.teacher.handout.wheels import installation_files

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


def write_handout(
    assignment_folder: AssignmentFolder,
    destination: Path,
    seed: int | None,
    *,
    with_ci: bool = True,
) -> None:
    """Write a folder or a zip, in the current language. No existing file is ever changed."""
    name = assignment_folder.name
    if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
        raise InputError(
            f"{assignment_folder.path / 'checks.py'}: the name {name!r} goes "
            "into file names, so use only English letters, digits, _ and -."
        )
    static.require_sound(assignment_folder)
    texts = _texts(assignment_folder) | (ci_files(name) if with_ci else {})
    files = {path: text.encode() for path, text in texts.items()}
    files |= installation_files(cached_bank(assignment_folder, seed))
    if destination.suffix.lower() == ".zip":
        _write_new({destination: zipped({f"{name}/{path}": data for path, data in files.items()})})
    else:
        _write_new({destination / path: data for path, data in files.items()})


def _texts(assignment_folder: AssignmentFolder) -> dict[str, str]:
    name = assignment_folder.name
    stub = for_course(
        translate_stub(read_stub(assignment_folder), i18n._), assignment_folder.course
    )
    lesson = lesson_page(assignment_folder)
    with_plots = bool(figures.for_students(assignment_folder))
    return {
        f"{name}.py": stub,
        f"{name}.ipynb": as_notebook(stub, assignment_folder.assignment, with_plots=with_plots),
        "README.md": readme(name, with_lesson=bool(lesson), with_plots=with_plots),
        **({"lesson.html": lesson} if lesson else {}),
        SETTINGS_FILE: _settings(assignment_folder),
        **_FIXED_FILES,
    }


def _settings(assignment_folder: AssignmentFolder) -> str:
    """As TOML. The course is here as well as in the wheel, since the full kit ignores that."""
    values = {"assignment": assignment_folder.name, "language": i18n.language()}
    for key, value in msgspec.to_builtins(assignment_folder.course).items():
        if isinstance(value, dict):
            values |= {f'course.{key}."{name}"': number for name, number in value.items()}
        else:
            values[f"course.{key}"] = value
    return "".join(f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in values.items())


def _write_new(files: dict[Path, bytes]) -> None:
    """Write the files that are missing, or none if any is there with other content."""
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
