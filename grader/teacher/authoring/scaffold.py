"""Starting a new assignment as a copy of one that works."""

import keyword
import re
import sys
from pathlib import Path

from grader.core.assignments import AssignmentFolder, installed
from grader.core.errors import InputError

_TEMPLATE = AssignmentFolder(Path(__file__).with_name("template"))
_TEXT_SUFFIXES = (".py", ".md", ".po")


def scaffold(folder: Path, original: AssignmentFolder | None = None) -> list[Path]:
    """Copy `original`, or a small template, to `folder` and name it after that. Lists the files."""
    name, original = folder.resolve().name, original or _TEMPLATE
    if not (name.isidentifier() and name.isascii()) or keyword.iskeyword(name):
        raise InputError(
            f"`{name}` will name the students' file: use a-z, 0-9 and _, a letter first."
        )
    if name in installed() or name in sys.stdlib_module_names:
        raise InputError(f"the name `{name}` is taken, by the kit or by Python. Choose another.")
    if original.stored_bank:
        raise InputError(
            f"{original.path} has only the checks of {original.name}. Give its author's folder."
        )
    try:
        if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
            raise InputError(f"{folder} already exists. Choose another name, or remove it first.")
        copies = {
            folder / relative: _adapted(source, original, name)
            for relative, source in _files_of(original).items()
        }
        for path, data in copies.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    except OSError as error:
        raise InputError(f"{folder} cannot be made: {error.filename}: {error.strerror}") from None
    return sorted(copies)


def _files_of(original: AssignmentFolder) -> dict[Path, Path]:
    """Where each file is now, by its path in the copy."""
    files = {path.relative_to(original.path): path for path in original.path.rglob("*")}
    # A built-in assignment keeps these two outside its folder.
    answers = {"reference.py": original.reference, "mistakes.py": original.mistakes}
    files |= {Path(name): path for name, path in answers.items() if path}
    return {
        relative: path
        for relative, path in files.items()
        if path.is_file() and not any(part.startswith((".", "__")) for part in relative.parts)
    }


def _adapted(source: Path, original: AssignmentFolder, name: str) -> bytes:
    """A file's content under the new name, importing its neighbours instead of the kit's files."""
    data, old = source.read_bytes(), re.escape(original.name)
    if source.suffix not in _TEXT_SUFFIXES:
        return data
    changes = {
        rf"(?<=`){old}(?=\.(?:py|ipynb)`)": name,  # where the lesson names the student's file
        rf"\bfrom reference import {old} as\b": "from . import reference as",
        rf"\bfrom reference import {old}\b": f"from . import reference as {original.name}",
        rf"\bfrom reference\.{old} import\b": "from .reference import",
        rf"\bfrom reference\.mistakes\.{old} import\b": "from .mistakes import",
        rf"\bfrom exercises\.{old}\b\.?": "from .",
    }
    for pattern, replacement in changes.items():
        data = re.sub(pattern.encode(), replacement.encode(), data)
    if source == original.path / "checks.py":
        declaration = rf"""(\bAssignment\(\s*(?:name\s*=\s*)?["']){old}(?=["'])"""
        data, found = re.subn(declaration.encode(), rb"\g<1>" + name.encode(), data)
        if not found:
            raise InputError(
                f'{source}: write the name out, as in `Assignment("{original.name}")`, so that '
                "the copy can be given its own."
            )
    return data
