"""Which lines of a submission one must read to follow some of its functions."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from grader.core.execution.source.guards import FUNCTIONS, statements_in
from grader.core.execution.source.recover import is_stand_in, parse

_BINDING = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Import, ast.ImportFrom)


class _Part(NamedTuple):
    """A function, a method, a class without its methods, or a statement that sets a global."""

    file: int
    names: set[str]
    owner: str  # a method's class
    nodes: list[ast.AST]
    lines: set[int]


def needed_lines(
    texts: list[str], steps: list[str], functions: list[str], places: list[list[int]]
) -> list[tuple[int, int]]:
    """The code of `functions` and that around `places`, with all that it names. No docstrings."""
    parts = [part for file, text in enumerate(texts) for part in _parts(file, text, steps)]
    names, attributes, lines = set(functions), set[str](), set[tuple[int, int]]()

    def is_needed(part: _Part) -> bool:
        if any(file == part.file and line in part.lines for file, line in places):
            return True
        if part.owner:
            is_special = any(name.startswith("__") for name in part.names)
            return part.owner in names | attributes and (
                is_special or bool(part.names & attributes)
            )
        return bool(part.names & (names | attributes if part.file else names))

    while needed := [part for part in parts if is_needed(part)]:
        parts = [part for part in parts if not is_needed(part)]
        for part in needed:
            nodes = [node for root in part.nodes for node in ast.walk(root)]
            names |= _globals_read(nodes) | {part.owner}
            attributes |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
            lines |= {(part.file, line) for line in part.lines}
    return sorted(lines)


def _parts(file: int, text: str, steps: list[str]) -> Iterator[_Part]:
    statements = parse(text, frozenset(steps)).statements
    # A notebook often holds a function's earlier versions too.
    latest = {node.name: node for node in statements if isinstance(node, FUNCTIONS)}
    for node in statements:
        if isinstance(node, FUNCTIONS):
            if latest[node.name] is node:
                lines = _around(node.lineno, text) if is_stand_in(node) else _lines(node)
                yield _Part(file, {node.name}, "", [node], lines)
        elif isinstance(node, ast.ClassDef):
            methods = [inner for inner in node.body if isinstance(inner, FUNCTIONS)]
            rest = [inner for inner in node.body if inner not in methods]
            own = _lines(node).difference(*map(_span, methods))
            yield _Part(file, {node.name}, "", [*node.bases, *rest], own)
            yield from (_Part(file, {m.name}, node.name, [m], _lines(m)) for m in methods)
        else:
            for inner in statements_in(node, into_functions=False):
                if isinstance(inner, (*_BINDING, *FUNCTIONS, ast.ClassDef)):
                    yield _Part(file, _bound(inner), "", [inner], _lines(inner))


def _bound(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in node.names}
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return {node.name}
    targets = node.targets if isinstance(node, ast.Assign) else [vars(node)["target"]]
    return {part.id for root in targets for part in ast.walk(root) if isinstance(part, ast.Name)}


def _globals_read(nodes: list[ast.AST]) -> set[str]:
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    local |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    imported = {node.name for node in nodes if isinstance(node, ast.alias)}
    return ({name.id for name in names} - local) | declared | imported


def _span(node: ast.stmt) -> set[int]:
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    return set(range(first, (node.end_lineno or first) + 1))


def _lines(node: ast.stmt) -> set[int]:
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and ast.get_docstring(node):
        return _span(node) - (_span(node.body[0]) - {node.lineno})
    return _span(node)


def _around(line: int, text: str) -> set[int]:
    """The lines of a function that cannot be parsed, which only its indentation shows."""
    lines = text.split("\n")
    starts = [n for n, code in enumerate(lines, 1) if code[:1].isalpha() or code[:1] in ("@", "_")]
    first = max((start for start in starts if start <= line), default=1)
    return set(range(first, min((s for s in starts if s > line), default=len(lines) + 1)))
