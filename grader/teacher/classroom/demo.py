"""A small synthetic class, made from an assignment's reference and known mistakes."""

import ast
import random
from collections.abc import Iterator
from pathlib import Path

from grader.core.assignments import AssignmentFolder
from grader.core.errors import InputError
from grader.teacher.authoring.audit.programs import wrong_submissions

_GROUPS = ("Group A", "Group B")
_FLAWLESS = 5
_MADE_BY = (5, 3, 2, 2, 1, 1)  # how many students make each mistake
_STEPS_UNWRITTEN = (1, 3, 4, 6)


def write_class(assignment_folder: AssignmentFolder, folder: Path) -> None:
    name = f"{assignment_folder.name}.py"
    works = [{name: code} for code in _programs(assignment_folder)]
    random.Random(0).shuffle(works)
    works.append({"report.pdf": "A report, handed in without its code."})
    for number, files in enumerate(works, 1):
        own = folder / _GROUPS[2 * number > len(works)] / f"Sample {number:02}"
        own.mkdir(parents=True)
        for name, text in files.items():
            (own / name).write_text(f"# Synthetic: no student wrote this.\n{text}", "utf-8")


def _programs(assignment_folder: AssignmentFolder) -> Iterator[str]:
    if not assignment_folder.reference:
        raise InputError(
            f"The demo needs the reference of {assignment_folder.name}, which is not here."
        )
    reference = assignment_folder.reference.read_text(encoding="utf-8")
    steps = [step for step in assignment_folder.assignment.steps.values() if not step.bonus]
    yield from (f"{reference}\n\nVERSION = {version}\n" for version in range(_FLAWLESS))
    for count in _STEPS_UNWRITTEN:
        yield _without(reference, {step.name for step in steps[-count:]})

    first_of_step: dict[str, str] = {}
    for mistake, files in wrong_submissions(assignment_folder):
        first_of_step.setdefault(mistake.step, b"".join(files.values()).decode())
    wrong = [first_of_step[step.name] for step in steps if step.name in first_of_step]
    random.Random(0).shuffle(wrong)
    for code, count in zip(wrong, _MADE_BY, strict=False):
        # One pair is left identical, to show what the class page makes of that.
        versions = [1, *range(1, count)] if count == max(_MADE_BY) else range(count)
        yield from (f"{code}\n\nVERSION = {version}\n" for version in versions)


def _without(source: str, functions: set[str]) -> str:
    tree = ast.parse(source)
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name in functions:
            node.body = ast.parse("raise NotImplementedError").body
    return ast.unparse(tree) + "\n"
