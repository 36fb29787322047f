"""A submission compiled once, for any number of processes to load."""

import ast
import marshal
from collections.abc import Sequence
from types import CodeType
from typing import NamedTuple

import msgspec

from grader.program.outline import Outline, is_stub

Place = tuple[int, int]  # which of the submission's files, and the line in it


class Program(msgspec.Struct):
    """Worked out before any of the submission runs, so the grader can trust it."""

    uses: dict[str, set[str]]
    functions: dict[str, Place]
    parameters: dict[str, list[str]]
    image: bytes  # only a sandbox opens this


class Piece(NamedTuple):
    place: Place
    code: CodeType
    binds: set[str]
    risky: bool


class Image(NamedTuple):
    modules: list[str]
    pieces: list[Piece]
    called: set[str]
    stubs: set[Place]
    loops: list[tuple[int, int, int, bool]]  # file, first and last line, whether a `while`

    @classmethod
    def open(cls, data: bytes) -> "Image":
        modules, pieces, *rest = marshal.loads(data)
        return cls(modules, [Piece(*piece) for piece in pieces], *rest)


def compile_program(modules: Sequence[tuple[str, str]], steps: Sequence[str]) -> Program:
    outline = Outline(modules, steps)
    kept = outline.kept
    pieces = [((s.file, s.node.lineno), s.code, s.binds, not _only_defines(s.node)) for s in kept]
    called = set(steps).union(*(s.calls for s in kept if s.defines))
    stubs = {(s.file, s.node.lineno) for s in kept if is_stub(s.node)}
    loops = [
        (s.file, loop.lineno, loop.end_lineno, isinstance(loop, ast.While))
        for s in kept
        for loop in s.loops
    ]
    functions = outline.functions()
    places = {name: (file, node.lineno) for name, (file, node) in functions.items()}
    parameters = {name: [a.arg for a in node.args.args] for name, (_, node) in functions.items()}
    image = marshal.dumps(([name for name, _ in modules], pieces, called, stubs, loops))
    return Program(outline.uses(), places, parameters, image)


def _only_defines(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and not (node.decorator_list or node.args.defaults)
