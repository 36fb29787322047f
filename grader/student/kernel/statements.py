"""Top-level statements, the names that each reads and writes, and which ones a name rests on."""

import ast
import dis
import inspect
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from grader.core.execution.source.guards import nested_code
from grader.core.report.record import Location

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_ALWAYS_BIND = (*DEFINITIONS, ast.Assign, ast.AnnAssign, ast.ImportFrom)


@dataclass(eq=False)
class Statement:
    text: str
    start: Location
    node: ast.stmt
    acts: bool = False  # it may change more than the names that it binds
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)  # as it runs
    functions_read: set[str] = field(default_factory=set)  # whenever they are called
    functions_bind: set[str] = field(default_factory=set)  # with `global`
    # The journal fills these in, from what it saw happen.
    finished: bool = True
    writes: set[str] = field(default_factory=set)  # what it may have bound or changed

    @property
    def replaces(self) -> set[str]:
        """The names whose earlier values it does away with."""
        return self.binds & self.writes if isinstance(self.node, _ALWAYS_BIND) else set()

    @property
    def imports_all(self) -> bool:
        return any(isinstance(n, ast.alias) and n.name == "*" for n in ast.walk(self.node))


@dataclass(eq=False)
class Rebinding:
    """Seen from beyond the next `length` statements, what came before is nothing to `names`."""

    names: set[str]
    length: int


Entry = Statement | Rebinding


def statements_in(text: str, file: str, cell: int | None = None) -> list[Statement]:
    """Those that IPython would run: it parses all the text, then compiles one at a time."""
    statements = []
    with (
        warnings.catch_warnings(action="ignore"),  # the kernel has shown them once
        suppress(SyntaxError, ValueError, RecursionError, MemoryError),
    ):
        for node in ast.parse(text).body:
            statements.append(_statement(node, text, file, cell))
    return statements


def _statement(node: ast.stmt, text: str, file: str, cell: int | None) -> Statement:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    lines = [line.encode() for line in text.split("\n")[first - 1 : node.end_lineno]]
    lines[-1] = lines[-1][: node.end_col_offset]
    lines[0] = lines[0][node.col_offset :]
    start = Location(file, cell, first, "")
    statement = Statement(b"\n".join(lines).decode(), start, node, _acts(node))
    top = compile(ast.Module([node], []), file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    for code in (top, *nested_code(top)):
        is_function = code.co_flags & inspect.CO_OPTIMIZED
        reads = statement.functions_read if is_function else statement.reads
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
                reads.add(step.argval)
            elif step.opname == "STORE_GLOBAL" or (step.opname == "STORE_NAME" and code is top):
                (statement.binds if code is top else statement.functions_bind).add(step.argval)
    if statement.acts and not isinstance(node, DEFINITIONS):  # it may call its own lambdas
        statement.reads |= statement.functions_read
    return statement


def _acts(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return bool(node.decorator_list) or _acts(node.args)
        case ast.Lambda():
            return _acts(node.args)
        case ast.ClassDef(decorator_list=[_, *_]) | ast.alias(name="*"):
            return True
        case ast.Call() | ast.AugAssign() | ast.ListComp() | ast.DictComp() | ast.SetComp():
            return True
        case ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
            return True
    return any(map(_acts, ast.iter_child_nodes(node)))


def writers(entries: Sequence[Entry], name: str, before: int) -> Iterator[tuple[int, Statement]]:
    """The statements that made `name` what it was before that entry, the latest first."""
    for index in reversed(range(before)):
        if isinstance(entry := entries[index], Rebinding):
            if name in entry.names and index + entry.length < before:
                return
        elif name in entry.writes:
            yield index, entry
            if name in entry.replaces:
                return


def needed(entries: Sequence[Entry], names: Iterable[str]) -> tuple[set[Statement], set[str]]:
    """The statements that `names` now rest on, and the names whose present values they use."""
    now, found = len(entries), set()
    # A name, when it is looked up, and when a function in its value is called.
    waiting = [(name, now, now) for name in names]
    seen = set(waiting)
    while waiting:
        name, looked_up, called = waiting.pop()
        for index, statement in writers(entries, name, looked_up):
            found.add(statement)
            calls = {called, index} if statement.acts else {called}
            new = {(read, index, time) for read in statement.reads for time in calls}
            new |= {(read, called, called) for read in statement.functions_read}
            waiting += new - seen
            seen |= new
    return found, {name for name, looked_up, _ in seen if looked_up == now}
