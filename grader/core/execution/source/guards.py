"""Compiling a statement with a counter in each loop, and a guard around what only shows."""

import __future__

import ast
import copy
from collections.abc import Container, Iterator
from functools import cache
from types import CodeType
from typing import Any, TypeVar

# The built-in names through which compiled code reaches the runtime.
ENTER_LOOP, SHOWING_FAILED, OR_NOTHING = "_enter_loop_", "_showing_failed_", "_or_nothing_"
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
Position = tuple[int, int]  # line and column

_UNBOUNDED = {"count", "cycle", "iter", "repeat"}
_GROWING = {"append", "extend", "insert"}
_FOR_EVER = 100_000
_Node = TypeVar("_Node", bound=ast.AST)


@cache
def file_number(filename: str) -> int | None:
    """Which of the submission's files a code object comes from, if any."""
    number = filename.removeprefix("<submission ").removesuffix(">")
    return int(number) if number.isdecimal() else None


def position(node: ast.stmt | ast.expr) -> Position:
    return node.lineno, node.col_offset


def changed(node: _Node, **fields: object) -> _Node:
    """A copy of `node` with these fields replaced. Trees are shared, so none may change."""
    new = type(node).__new__(type(node))
    vars(new).update(vars(node), **fields)
    return new


def compile_guarded(
    node: ast.stmt, file: int, showing: Container[Position], *, quiet: bool
) -> CodeType:
    """With `quiet`, the statements at the `showing` positions are left out, and not guarded."""
    # Annotations are left unevaluated: they may name a package that is not installed.
    # A decorator, though, may be there to read them.
    decorated = isinstance(node, FUNCTIONS) and node.decorator_list
    flags = 0 if decorated else __future__.annotations.compiler_flag
    module = ast.Module(list(_guarded(node, showing, quiet)), [])
    code: CodeType = compile(module, f"<submission {file}>", "exec", flags, True)
    return code


def _guarded(
    node: ast.stmt, showing: Container[Position], quiet: bool, caught: tuple[ast.expr, ...] = ()
) -> Iterator[ast.stmt]:
    """`caught` are the errors that the student's own `try` statements around `node` handle."""
    if isinstance(node, ast.stmt) and position(node) in showing:  # or an `except` or a `case`
        yield _at(node, "pass") if quiet else _attempted(node, caught)
        return
    if not (blocks := [name for name in BLOCKS if getattr(node, name, None)]):
        yield node
        return
    handlers = getattr(node, "handlers", ())
    own = tuple(h.type or _at(h, "BaseException").value for h in handlers)
    fields = {
        name: [
            new
            for inner in getattr(node, name)
            for new in _guarded(inner, showing, quiet, caught + own * (name == "body"))
        ]
        for name in blocks
    }
    node = changed(node, **fields)
    if isinstance(node, ast.With):
        logs = () if caught else showing
        node.items = [_opened(i) if position(i.context_expr) in logs else i for i in node.items]
    elif isinstance(node, ast.While | ast.For):
        counter = f"_round_{node.lineno}_"
        yield _at(node, f"{counter} = {ENTER_LOOP}({_is_unbounded(node)})")
        node.body.insert(0, _at(node, f"if {counter}: {counter}()"))
    yield node


def _attempted(node: ast.stmt, caught: tuple[ast.expr, ...]) -> ast.stmt:
    guard = _at(node, f"try: pass\nexcept Exception: raise\nexcept Exception: {SHOWING_FAILED}()")
    pass_on, note = guard.handlers
    handlers = [*(changed(pass_on, type=kind) for kind in caught), note]
    attempt: ast.stmt = changed(guard, body=list(_guarded(node, (), False)), handlers=handlers)
    return attempt


def _opened(item: ast.withitem) -> ast.withitem:
    """`with open(log)` may have real work in it, which goes on even if there is no such file."""
    call = copy.deepcopy(_at(item.context_expr, f"{OR_NOTHING}(lambda: 0)").value)
    call.args[0].body = item.context_expr
    return changed(item, context_expr=call)


def _is_unbounded(loop: ast.While | ast.For) -> bool:
    """Whether only the loop's own body can end it, in any time that one would wait."""
    match loop:
        case ast.For(iter=ast.Call(ast.Name("range"), [*_, ast.Constant(int(bound))])):
            return bound >= _FOR_EVER and _breaks(loop)
        case ast.For(iter=ast.Call(ast.Name("range"), [*_, ast.BinOp(ast.Constant(), ast.Pow())])):
            return _breaks(loop)
        case ast.For(iter=ast.Call(ast.Name(name) | ast.Attribute(_, name))):
            return name in _UNBOUNDED
        case ast.For(iter=ast.Name(name)):  # a list that grows as fast as it is read
            methods = (
                getattr(getattr(node, "value", None), "func", None) for node in statements_in(loop)
            )
            return any(
                getattr(method.value, "id", "") == name and method.attr in _GROWING
                for method in methods
                if isinstance(method, ast.Attribute)
            )
    return isinstance(loop, ast.While)


def _breaks(loop: ast.stmt) -> bool:
    return any(isinstance(node, ast.Break | ast.Return) for node in statements_in(loop))


def statements_in(node: ast.AST, *, into_functions: bool = True) -> Iterator[ast.stmt]:
    """`node` and the statements inside it, in the order of the text."""
    waiting = [node]
    while waiting:
        if isinstance(inner := waiting.pop(), ast.stmt):
            yield inner
        if into_functions or inner is node or not isinstance(inner, FUNCTIONS):
            for block in ("finalbody", "orelse", "handlers", "cases", "body"):
                waiting += getattr(inner, block, ())[::-1]


def nested_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested_code(constant)


def _at(node: ast.stmt | ast.expr, text: str) -> Any:
    """The statement `text`, placed on the first line of `node`."""
    return _parsed(text, node.lineno)


@cache
def _parsed(text: str, line: int) -> ast.stmt:
    statement = ast.parse(text).body[0]
    for part in ast.walk(statement):
        vars(part).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return statement
