"""Copies a small working assignment for an author to change."""

import keyword
import sys
from pathlib import Path

from grader.core.assignments import installed
from grader.core.errors import InputError

_TEMPLATE = Path(__file__).with_name("template")


def scaffold(folder: Path) -> list[Path]:
    name = folder.resolve().name
    if not (name.isidentifier() and name.isascii()) or keyword.iskeyword(name):
        raise InputError(
            f"`{name}` will name the students' file: use a-z, 0-9 and _, a letter first."
        )
    if name in installed() or name in sys.stdlib_module_names:
        raise InputError(f"the name `{name}` is taken, by the kit or by Python. Choose another.")
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Choose another name, or remove it first.")
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for source in sorted(_TEMPLATE.glob("[!_]*.py")):
        text = source.read_text(encoding="utf-8").replace('"template"', f'"{name}"')
        written.append(folder / source.name)
        written[-1].write_text(text, encoding="utf-8")
    return written
