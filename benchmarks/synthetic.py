"""Synthetic submissions, built from the solutions and mistakes in `tests/submissions`."""

import ast
import builtins
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

CORPUS = Path(__file__).resolve().parents[1] / "tests" / "submissions"
ENDLESS = frozenset({"learn_card__no_cap", "train__no_cap"})
CHATTY_SHARE = 1 / 20
IMPORTS = {"math": "import math", "random": "import random", "np": "import numpy as np"}


@cache
def wrong_functions(assignment: str) -> dict[str, str]:
    """The source of each wrong function, by its name: `STEP__MISTAKE`."""
    source = (CORPUS / "wrong" / f"{assignment}.py").read_text(encoding="utf-8")
    lines = source.splitlines()
    return {
        node.name: "\n".join(lines[node.lineno - 1 : node.end_lineno])
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef)
    }


def plant(solution: str, assignment: str, wrong_name: str) -> str:
    """`solution` with one step replaced by a wrong function, and the imports that this needs."""
    step = wrong_name.partition("__")[0]
    function = wrong_functions(assignment)[wrong_name].replace(wrong_name, step, 1)
    used = {node.id for node in ast.walk(ast.parse(function)) if isinstance(node, ast.Name)}
    replacement = [line for name, line in IMPORTS.items() if name in used] + [function]
    lines = solution.splitlines()
    for node in reversed(ast.parse(solution).body):
        if step in _bound(node):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            lines[first - 1 : node.end_lineno] = replacement
            return "\n".join(lines) + "\n"
    raise ValueError(f"the solution does not define {step}")


def submissions(assignment: str, count: int, seed: int) -> Iterator[tuple[str, str | None]]:
    """`count` different programs, every second one wrong, each with its planted function's name."""
    rng = random.Random(seed)
    paths = sorted((CORPUS / "correct" / assignment).glob("*.py"))
    styles = {path.stem: path.read_text(encoding="utf-8") for path in paths}
    mistakes = sorted(wrong_functions(assignment).keys() - ENDLESS)
    chatty = styles.pop("chatty")
    for index in range(count):
        source = chatty if rng.random() < CHATTY_SHARE else rng.choice(list(styles.values()))
        wrong_name = rng.choice(mistakes) if index % 2 else None
        if wrong_name:
            source = plant(source, assignment, wrong_name)
        yield _rename_locals(source, f"_{rng.choice('abcdefgh')}{index}"), wrong_name


def edits(assignment: str, count: int, seed: int) -> Iterator[str]:
    """One file as it is worked on: each version mends a step, and spoils another."""
    solution, _ = next(submissions(assignment, 1, seed))
    mistakes = sorted(wrong_functions(assignment).keys() - ENDLESS)
    for wrong_name in random.Random(seed).sample(mistakes, count):
        yield plant(solution, assignment, wrong_name)


def _bound(node: ast.AST) -> list[str]:
    """The names that a definition, a parameter or a plain assignment binds."""
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.arg(arg=name):
            return [name]
        case ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
        case ast.Assign(targets=targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
    return []


def _rename_locals(source: str, suffix: str) -> str:
    """Add `suffix` to local variables, except names that also mean something else in the file."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    kept = set(dir(builtins))
    for node in nodes:
        if isinstance(node, ast.Module | ast.ClassDef):
            kept.update(name for statement in node.body for name in _bound(statement))
        elif isinstance(node, ast.FunctionDef | ast.arg):
            kept.update(_bound(node))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    renamed = {name.id for name in names if isinstance(name.ctx, ast.Store)} - kept
    for name in names:
        if name.id in renamed:
            name.id += suffix
    return ast.unparse(tree) + "\n"
