"""The file that a student starts from, and the same as a notebook."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from grader.assignment import Assignment
from grader.core import i18n
from grader.core.assignments import AssignmentFolder
from grader.core.course import Course
from grader.core.errors import InputError
from grader.core.i18n import _

_COMMAND = re.compile(r"`neurograde\s+(check|hint|plot)`")  # in a notebook, each is a method


def read_stub(assignment_folder: AssignmentFolder) -> str:
    path = assignment_folder.path / "stub.py"
    if not path.is_file():
        raise InputError(f"{path} is missing; it is the file that students start from.")
    with assignment_folder.author_errors():
        ast.parse(path.read_bytes(), path)
    return path.read_text(encoding="utf-8-sig")


def for_course(stub: str, course: Course) -> str:
    """The stub without the steps that the course drops, and with its rules at the top."""
    module, lines = ast.parse(stub), stub.split("\n")
    for node in reversed(module.body):
        if isinstance(node, ast.FunctionDef) and node.name in course.dropped:
            start = min([node.lineno, *(above.lineno for above in node.decorator_list)]) - 1
            while start and not lines[start - 1].strip():
                start -= 1
            del lines[start : node.end_lineno]
    rules = []
    if course.forbid:
        text = _("This course does not allow: {calls}. A step that uses any of it earns nothing.")
        rules.append(text.format(calls=", ".join(f"`{call}`" for call in course.forbid)))
    rest = "\n".join(lines)
    if mentioned := [f"`{name}`" for name in sorted(course.dropped) if f"`{name}`" in rest]:
        text = _("This course leaves out {steps}. Where you need that work, write it yourself.")
        rules.append(text.format(steps=", ".join(mentioned)))
    comments = [f"# {line}" for rule in rules for line in textwrap.wrap(rule, 86)]
    top = (module.body[0].end_lineno or 0) if ast.get_docstring(module) else 0
    lines[top:top] = ["", *comments] if comments and top else comments
    return "\n".join(lines)


def as_notebook(stub: str, assignment: Assignment, *, with_plots: bool) -> str:
    """The stub as a notebook's JSON: a cell for each step, and under it one that checks it."""
    cells = [*_cells(stub, assignment), *[_code("neurograde.plot()")] * with_plots]
    notebook = {
        "cells": [
            {"id": f"cell-{number}", "metadata": {}, **cell} for number, cell in enumerate(cells)
        ],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _cells(stub: str, assignment: Assignment) -> Iterator[dict[str, Any]]:
    module, lines, done = ast.parse(stub), stub.split("\n"), 0
    if introduction := ast.get_docstring(module):
        yield _text("# " + _COMMAND.sub(r"`neurograde.\1()`", introduction))
        done = module.body[0].end_lineno or 0
    yield _text(
        _(
            "In this notebook, run a function's cell after each change, then the check below it. "
            "For a hint, run `neurograde.hint()` in any cell. If the next cell fails, run "
            "`%pip install -r requirements.txt` and restart the kernel."
        )
    )
    yield _code(
        "from grader.student.notebook import Notebook\n\n"
        f'neurograde = Notebook("{assignment.name}", language="{i18n.language()}")'
    )
    for node in module.body:
        if isinstance(node, ast.FunctionDef) and node.name in assignment.steps:
            start = min([node.lineno, *(above.lineno for above in node.decorator_list)]) - 1
            if before := "\n".join(lines[done:start]).strip():
                yield _code(before)
            done = node.end_lineno or node.lineno
            yield _code("\n".join(lines[start:done]))
            yield _code(f'neurograde.check("{node.name}")')
    if after := "\n".join(lines[done:]).strip():
        yield _code(after)
    yield _text(
        _(
            "Before you hand this notebook in, restart the kernel, run all the cells and save. "
            "Only the cells that are in the file will be graded."
        )
    )
    yield _code("neurograde.check()")


def _text(markdown: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "source": markdown.splitlines(keepends=True)}


def _code(source: str) -> dict[str, Any]:
    return _text(source) | {"cell_type": "code", "execution_count": None, "outputs": []}
