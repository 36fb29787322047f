"""A submission compiled once, for any number of processes to load."""

import ast
import marshal
from collections.abc import Sequence
from hashlib import sha256
from types import CodeType
from typing import NamedTuple

import msgspec

from grader.core.execution.source.outline import Outline, is_stub
from grader.core.execution.source.recover import UNREADABLE

SourceLine = tuple[int, int]  # which of the submission's files, and the line in it


class Function(msgspec.Struct):
    place: SourceLine
    parameters: list[str]
    unused: list[str]
    hides_another: bool


class Compiled(msgspec.Struct):
    """Worked out before any of the submission runs, so the grader can trust it."""

    uses: dict[str, set[str]]
    functions: dict[str, Function]
    unreadable: list[SourceLine]
    possible_demo: list[int]  # pieces that may be a demo
    versions: dict[str, bytes]  # a step's changes with any code that could affect it
    image: bytes  # only a sandbox opens this

    def place_of(self, name: str) -> SourceLine | None:
        return self.functions[name].place if name in self.functions else None


class Piece(NamedTuple):
    place: SourceLine
    code: CodeType
    binds: set[str]
    risky: bool


class Image(NamedTuple):
    modules: list[str]
    pieces: list[Piece]
    steps: list[str]
    called: set[str]
    stubs: set[SourceLine]
    loops: list[tuple[int, int, int, bool]]  # file, first and last line, whether a `while`

    @classmethod
    def open(cls, data: bytes) -> "Image":
        modules, pieces, *rest = marshal.loads(data)
        return cls(modules, [Piece(*piece) for piece in pieces], *rest)


def compile_program(modules: Sequence[tuple[str, str]], steps: Sequence[str]) -> Compiled:
    outline = Outline(modules, steps)
    kept = outline.kept
    pieces = [((s.file, s.node.lineno), s.code, s.binds, not s.only_defines) for s in kept]
    called = set(steps).union(*(s.calls - s.runs for s in kept))
    stubs = {(s.file, s.node.lineno) for s in kept if is_stub(s.node)}
    loops = [
        (s.file, loop.lineno, loop.end_lineno, isinstance(loop, ast.While))
        for s in kept
        for loop in s.loops
    ]
    names = [name for name, _ in modules]
    image = marshal.dumps((names, pieces, list(steps), called, stubs, loops))
    unreadable = [(s.file, s.node.lineno) for s in outline.statements if UNREADABLE in s.binds]
    functions, versions = _functions(outline), _versions(outline)
    return Compiled(outline.uses(), functions, unreadable, outline.possible_demo(), versions, image)


def _functions(outline: Outline) -> dict[str, Function]:
    """The last definition of each; the main file's counts before a helper's."""
    found: dict[str, Function] = {}
    for statement in sorted(outline.statements, key=lambda statement: -statement.file):
        if isinstance(node := statement.node, ast.FunctionDef):
            parameters = [argument.arg for argument in node.args.args]
            used = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
            again = node.name in found and found[node.name].place[0] == statement.file
            unused = [name for name in parameters if name not in used]
            found[node.name] = Function((statement.file, node.lineno), parameters, unused, again)
    return found


def _versions(outline: Outline) -> dict[str, bytes]:
    # Marshal's format 2 does not depend on which objects happen to be shared.
    digests = {s: sha256(marshal.dumps(_unplaced(s.code), 2)).digest() for s in outline.kept}
    parts = {step: map(digests.__getitem__, outline.bearing_on(step)) for step in outline.steps}
    return {step: sha256(step.encode() + b"".join(parts[step])).digest() for step in parts}


def _unplaced(code: CodeType) -> CodeType:
    """`code` without line numbers, which any edit above it would change."""
    constants = (_unplaced(c) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_firstlineno=1, co_linetable=b"", co_consts=tuple(constants))
