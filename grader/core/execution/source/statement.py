"""What one top-level statement reads, binds and calls."""

import __future__

import ast
import dis
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import CodeType

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_FILLING = {"add", "append", "extend", "insert", "register", "setdefault", "update"}


@dataclass(eq=False)
class Statement:
    """Methods and attributes appear among the names with a dot in front."""

    file: int
    node: ast.stmt
    code: CodeType
    reads: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    runs: set[str] = field(default_factory=set)  # the calls that are not put off until later
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)  # `table[0] = ...`, or `global table`
    parts: dict[str, set[str]] = field(default_factory=dict)  # what each name bound here reads
    loops: list[ast.For | ast.While] = field(default_factory=list)

    @property
    def defines(self) -> bool:
        return isinstance(self.node, DEFINITIONS)

    @property
    def only_defines(self) -> bool:
        node = self.node
        return isinstance(node, ast.FunctionDef) and not (node.decorator_list or node.args.defaults)


def filename(file: int) -> str:
    return f"<submission {file}>"


def describe(file: int, nodes: Iterable[ast.stmt], helpers: set[str]) -> Iterator[Statement]:
    """`helpers` are the names under which the submission's modules go, if it has several."""
    for whole in nodes:
        for node in _one_import_each(whole):
            # Annotations are left unevaluated: they may name a package that is not installed.
            # A decorator, though, may be there to read them.
            decorated = isinstance(node, FUNCTIONS) and node.decorator_list
            flags = 0 if decorated else __future__.annotations.compiler_flag
            code = compile(ast.Module([node], []), filename(file), "exec", flags, True)
            yield _described(Statement(file, node, code), helpers)


def _one_import_each(node: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(node, ast.Import):
        yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        return
    yield node
    if isinstance(node, ast.Try) and len(node.body) > 1:  # one missing package hides the rest
        for inner in node.body:
            yield from _one_import_each(inner) if isinstance(inner, IMPORTS) else ()


def _described(statement: Statement, helpers: set[str]) -> Statement:
    node = statement.node
    globals_used = set(_names(statement.code))
    annotations_matter = isinstance(node, ast.ClassDef)  # a dataclass looks names up in them
    inside = list(ast.walk(node))
    statement.reads = _reads(inside, globals_used, helpers)
    for inner in inside:
        if isinstance(inner, ast.Call):
            statement.calls |= _reads([inner.func], globals_used, helpers)
            if isinstance(inner.func, ast.Attribute) and inner.func.attr in _FILLING:
                statement.changes |= _root(inner.func) & globals_used
        elif isinstance(inner, ast.For | ast.While):
            statement.loops.append(inner)
        elif isinstance(inner, ast.Global):
            statement.changes.update(inner.names)
        elif isinstance(inner, ast.Attribute | ast.Subscript) and type(inner.ctx) is not ast.Load:
            statement.changes |= _root(inner) & globals_used
        elif annotations_matter and isinstance(inner, ast.AnnAssign | ast.arg) and inner.annotation:
            names = ast.walk(inner.annotation)
            statement.reads |= {name.id for name in names if isinstance(name, ast.Name)}
    at_once = list(_run_at_once(node))
    called_at_once = (inner.func for inner in at_once if isinstance(inner, ast.Call))
    statement.runs = _reads(called_at_once, globals_used, helpers)
    statement.binds = set(_bound(at_once))
    statement.parts = dict.fromkeys(statement.binds, statement.reads)
    if isinstance(node, ast.ClassDef):
        # Using a class is not using all its methods.
        statement.parts[node.name] = set()
        for part in [*node.body, *node.bases, *node.decorator_list]:
            key = node.name
            if isinstance(part, FUNCTIONS) and not part.name.startswith("__"):
                key = f".{part.name}"
            reads = _reads(ast.walk(part), globals_used, helpers)
            statement.parts.setdefault(key, set()).update(reads)
    return statement


def _reads(nodes: Iterable[ast.AST], globals_used: set[str], helpers: set[str]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name):
            if node.id in globals_used and isinstance(node.ctx, ast.Load):
                names.add(node.id)
        elif isinstance(node, ast.Attribute):
            names.add(f".{node.attr}")
            if helpers and _root(node) & helpers:
                names.add(node.attr)
        elif isinstance(node, ast.ImportFrom) and helpers:
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.AugAssign):
            names |= _root(node.target) & globals_used
    return names


def _names(code: CodeType) -> Iterator[str]:
    """The global names that `code` uses. A parameter or an attribute may be spelt like one."""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"):
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _root(node: ast.expr) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _run_at_once(statement: ast.stmt) -> Iterator[ast.AST]:
    """The nodes of a statement, without the insides of what it defines."""
    waiting: list[ast.AST] = [statement]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, ast.comprehension):  # whose variable is its own
            waiting += [node.iter, *node.ifs]
        elif not isinstance(node, (*DEFINITIONS, ast.Lambda)):
            waiting += ast.iter_child_nodes(node)


def _bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, (*DEFINITIONS, ast.MatchAs, ast.MatchStar)) and node.name:
            yield node.name
        elif isinstance(node, IMPORTS):
            yield from (alias.asname or alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
