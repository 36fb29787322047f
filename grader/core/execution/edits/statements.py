"""What a statement could have been meant to be, or where it could have been meant to stand."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, permutations

from grader.core.execution.edits.expressions import operators_for
from grader.core.execution.edits.names import respelt
from grader.core.execution.edits.scope import Scope, nearly
from grader.core.execution.edits.variant import MISSING, NUMPY, Variant
from grader.core.execution.source.guards import changed

_LOOPS = (ast.For, ast.While)
_COMPOUND = (*_LOOPS, ast.If, ast.With)


def statement_variants(
    node: ast.stmt, following: list[ast.stmt], scope: Scope
) -> Iterator[Variant]:
    """`following` are the statements after `node` in its block."""
    if isinstance(node, ast.FunctionDef):
        yield from _other_headers(node, scope)
        yield from _with_a_return(node, scope)
        yield from _with_an_attribute(node, scope)
        return
    if isinstance(node, ast.ClassDef | ast.Import | ast.ImportFrom | ast.Pass):
        return
    yield from _reworded(node, scope)
    audited = isinstance(node, ast.Break | ast.Assign) or (
        isinstance(_value(node), ast.Call) and isinstance(node, ast.Expr)
    )
    yield Variant("drop statement", 2, ast.Pass(), audited=audited)
    if following:
        yield Variant("swap statements", 2, [following[0], node], span=2)
    if isinstance(node, _COMPOUND):
        yield from _dedented(node)
        yield from _indented(node, following)
        yield from _with_a_statement(node, scope)
    elif isinstance(node, ast.Assign):
        for distance, later in enumerate(following[:3]):
            if isinstance(later, ast.While):  # what the test reads has to be worked out again
                again = [node, *following[:distance], changed(later, body=[*later.body, node])]
                yield Variant(
                    f"{MISSING} repetition",
                    2,
                    again,
                    line=later.body[-1].end_lineno,
                    span=distance + 2,
                )
            if isinstance(later, _LOOPS):
                inside = changed(later, body=[node, *later.body])
                is_start = isinstance(node.value, ast.Constant | ast.List)
                yield Variant(
                    "into loop",
                    2 if is_start else 3,
                    [*following[:distance], inside],
                    span=distance + 2,
                )


def _value(node: ast.stmt) -> ast.expr | None:
    return getattr(node, "value", None)


def _parsed(text: str) -> ast.stmt:
    statement = ast.parse(text).body[0]
    for part in ast.walk(statement):
        for field in ("lineno", "col_offset", "end_lineno", "end_col_offset"):
            vars(part).pop(field, None)  # so that it takes the place where it is put
    return statement


def _reworded(node: ast.stmt, scope: Scope) -> Iterator[Variant]:
    match node:
        case ast.AugAssign(target, operator, value):
            for kind, other, audited in operators_for(operator):
                yield Variant(kind, 1, changed(node, op=other), audited=audited)
            yield Variant("+= to =", 1, ast.Assign([target], value), audited=True)
            new_value = ast.BinOp(changed(target, ctx=ast.Load()), operator, value)
            yield Variant("not in place", 2, ast.Assign([target], new_value))
        case ast.Assign([ast.Name() | ast.Attribute() | ast.Subscript() as target], value):
            old = changed(target, ctx=ast.Load())
            for operator in (ast.Add(), ast.Sub(), ast.Mult()):
                kind = f"= to {type(operator).__name__}"
                yield Variant(kind, 1, changed(node, value=ast.BinOp(old, operator, value)))
            if isinstance(value, ast.Call):
                yield Variant("drop assignment", 1, ast.Expr(value))
                for first in (True, False):
                    pair: list[ast.expr] = [target, ast.Name("_", ast.Store())]
                    unpacked = ast.Tuple(pair if first else pair[::-1], ast.Store())
                    yield Variant("unpack", 2, changed(node, targets=[unpacked]))
            if isinstance(value, ast.Name | ast.Attribute | ast.Subscript):
                yield Variant(
                    "other way round", 1, ast.Assign([changed(value, ctx=ast.Store())], old)
                )
            append = ast.Attribute(old, "append", ast.Load())
            yield Variant("= to append", 2, ast.Expr(ast.Call(append, [value], [])))
        case ast.Expr(
            ast.Compare(ast.Name() | ast.Attribute() | ast.Subscript() as left, [ast.Eq()], [value])
        ):
            yield Variant("== to =", 1, ast.Assign([changed(left, ctx=ast.Store())], value))
        case ast.Expr(ast.Call(ast.Name("print"), [*values])) if values:
            several = ast.Tuple(values, ast.Load())
            yield Variant("print to return", 1, ast.Return(values[-1]))
            yield Variant("print to return", 1 if values[1:] else None, ast.Return(several))
        case ast.Expr(value) if not isinstance(value, ast.Constant):
            yield Variant("add return", 1, ast.Return(value))
            if isinstance(value, ast.BinOp) and hasattr(value.left, "ctx"):
                kept = changed(value.left, ctx=ast.Store())
                yield Variant("keep result", 0, ast.Assign([kept], value))
            members = [f"self.{name}" for name in scope.globals.attributes[:12]] * scope.has_self
            for name in (*scope.variables, *members):
                for text in (f"{name} = 0", f"{name} += 0", f"{name}, _ = 0"):
                    yield Variant("keep result", 2, changed(_parsed(text), value=value))
        case ast.Break():
            yield Variant("break to continue", 1, ast.Continue())
        case ast.Continue():
            yield Variant("continue to break", 1, ast.Break())
        case ast.Return(value):
            yield Variant("return to break", 2, ast.Break())
            if value is None:
                yield from (Variant("add result", 2, new) for new in _returns(scope))
        case ast.If(test, body, orelse):
            if not orelse:
                yield Variant("if to while", 1, ast.While(test, body, []))
            else:
                yield Variant("swap branches", 2, changed(node, body=orelse, orelse=body))
                yield Variant(
                    "drop else", 2, [changed(node, orelse=[]), *orelse], line=orelse[0].lineno
                )
            yield Variant("drop if", 2, list(body))
        case ast.While(test, body):
            yield Variant("while to if", 1, ast.If(test, body, []))
            for cap in scope.unused if isinstance(test, ast.Constant) else ():
                yield Variant(
                    "add cap", 1, changed(_parsed(f"for _ in range({cap}): pass"), body=body)
                )
    if isinstance(node, ast.Break | ast.Continue):
        yield from (Variant("break to return", 3, new) for new in _returns(scope, pairs=False))


def _returns(scope: Scope, *, pairs: bool = True) -> Iterator[ast.stmt]:
    members = [f"self.{name}" for name in scope.globals.attributes[:6]] * scope.has_self
    names = [*scope.variables[-12:], *members]
    for text in (*names, "0", "1", "-1", "True", "False"):
        yield _parsed(f"return {text}")
    for name in scope.parameters:
        yield _parsed(f"return len({name})")
    for name in scope.locals:
        yield _parsed(f"return {NUMPY}.array({name})")
    for first, second in permutations(names, 2) if pairs else ():
        yield _parsed(f"return {first}, {second}")


def _with_a_return(node: ast.FunctionDef, scope: Scope) -> Iterator[Variant]:
    if not isinstance(node.body[-1], ast.Return):
        for new in _returns(scope):
            body = [*node.body, new]
            yield Variant(
                f"{MISSING} return", 2, changed(node, body=body), line=node.body[-1].end_lineno
            )
    for name in (*scope.undefined, *scope.locals):
        if name in scope.globals.constants:
            body = [_parsed(f"global {name}"), *node.body]
            yield Variant(
                f"{MISSING} global", 1, changed(node, body=body), line=_first_use(node, name)
            )
        for start in ("0", "[]"):
            body = [_parsed(f"{name} = {start}"), *node.body]
            yield Variant(
                f"{MISSING} start", 3, changed(node, body=body), line=_first_use(node, name)
            )


def _with_an_attribute(node: ast.FunctionDef, scope: Scope) -> Iterator[Variant]:
    """An `__init__` that sets what the methods read, and what it has left unset or to the class."""
    if node.name != "__init__":
        return
    own = {part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute)}
    for name in scope.globals.members:
        for value in (*scope.parameters[1:], "0", "[]") if name not in own else ():
            body = [*node.body, _parsed(f"self.{name} = {value}")]
            yield Variant(
                f"{MISSING} self.{name}", 1, changed(node, body=body), line=node.end_lineno
            )


def _first_use(function: ast.FunctionDef, name: str) -> int | None:
    """The line of the function's first statement that has `name` anywhere in it."""
    using = (s for s in function.body if any(getattr(n, "id", "") == name for n in ast.walk(s)))
    return next((statement.lineno for statement in using), None)


def _other_headers(node: ast.FunctionDef, scope: Scope) -> Iterator[Variant]:
    whole, parameters = scope.globals, node.args.args

    def taking(new: list[ast.arg]) -> ast.FunctionDef:
        return changed(node, args=changed(node.args, args=new))

    for name in dict.fromkeys(["__init__", *whole.steps, *whole.spellings]):
        if name and name not in whole.functions and nearly(node.name, name):
            renamed: ast.stmt = changed(node, name=name)
            if name in whole.steps:  # its callers may have either spelling
                both = [renamed, _parsed(f"{node.name} = {name}")]
                renamed = (
                    ast.If(ast.Constant(True), both, [])
                    if whole.spellings[node.name] > 1
                    else renamed
                )
            yield respelt(node.name, name, renamed, int(name != "__init__"), scope)
    is_as_asked = node.name in whole.steps  # so more likely right than the function's body
    for a, b in combinations(range(len(parameters)), 2):
        swapped = list(parameters)
        swapped[a], swapped[b] = swapped[b], swapped[a]
        yield Variant("swap parameters", 3 if is_as_asked else 1, taking(swapped))
    if not scope.has_self:
        is_method = node.name in whole.methods
        yield Variant("add self", 0 if is_method else None, taking([ast.arg("self"), *parameters]))
    for name in scope.undefined:
        for index, old in enumerate(parameters):
            if old.arg in scope.unused:
                new = taking([*parameters[:index], ast.arg(name), *parameters[index + 1 :]])
                yield respelt(old.arg, name, new, 1, scope)
        for index in range(len(parameters) + 1):
            new = taking([*parameters[:index], ast.arg(name), *parameters[index:]])
            yield Variant("add parameter", 1, new)
    for index, old in enumerate(parameters):
        if old.arg not in scope.read:
            yield Variant("drop parameter", 2, taking(parameters[:index] + parameters[index + 1 :]))


def _last_block(node: ast.stmt) -> str:
    return "orelse" if getattr(node, "orelse", None) else "body"


def _tails(node: ast.stmt) -> Iterator[tuple[ast.stmt, list[ast.stmt]]]:
    """Each way to take statements off the end of `node`, however deep: what stays, what goes."""
    field = _last_block(node)
    block: list[ast.stmt] = getattr(node, field)
    for count in range(1, min(len(block), 4) + 1):
        kept = block[:-count] or ([] if field == "orelse" else [ast.Pass()])
        yield changed(node, **{field: kept}), block[-count:]
    if isinstance(block[-1], _COMPOUND):
        for kept_inside, moved in _tails(block[-1]):
            yield changed(node, **{field: [*block[:-1], kept_inside]}), moved


def _dedented(node: ast.For | ast.While | ast.If | ast.With) -> Iterator[Variant]:
    for kept, moved in _tails(node):
        kind = f"dedent {type(moved[0]).__name__}"
        yield Variant(
            kind, min(len(moved), 2), [kept, *moved], line=getattr(moved[0], "lineno", None)
        )
    for line in node.body if isinstance(node, ast.While) else ():
        if isinstance(line, ast.Assign):  # what the test reads has to be worked out beforehand
            yield Variant(f"{MISSING} start", 2, [line, node])
    for line in node.body[:3] if isinstance(node, _LOOPS) else ():
        if isinstance(line, ast.Assign) and len(node.body) > 1:
            without = changed(node, body=[other for other in node.body if other is not line])
            yield Variant("out of loop", 2, [line, without], line=line.lineno)


def _extended(node: ast.stmt, added: list[ast.stmt]) -> Iterator[ast.stmt]:
    """`node` with statements added at its end, at each depth that they could have."""
    field = _last_block(node)
    block: list[ast.stmt] = getattr(node, field)
    yield changed(node, **{field: [*block, *added]})
    if isinstance(block[-1], _COMPOUND):
        for inner in _extended(block[-1], added):
            yield changed(node, **{field: [*block[:-1], inner]})


def _indented(node: ast.stmt, following: list[ast.stmt]) -> Iterator[Variant]:
    for count in range(1, min(len(following), 3) + 1):
        kind, line = f"indent {type(following[0]).__name__}", following[0].lineno
        for new in _extended(node, following[:count]):
            yield Variant(kind, min(count, 2), new, line=line, span=count + 1)
    if isinstance(node, ast.If) and not node.orelse and following:
        new = changed(node, orelse=following[:1])
        yield Variant("add else", 2, new, line=following[0].lineno, span=2)


def _with_a_statement(
    node: ast.For | ast.While | ast.If | ast.With, scope: Scope
) -> Iterator[Variant]:
    """A forgotten line at the end of a block: a count, a break, or a value kept for next time."""
    options: dict[str, bool] = {"break": isinstance(node, ast.If)}
    own = scope.locals
    members = [f"self.{name}" for name in scope.globals.attributes[:6]] * scope.has_self
    options |= {f"{name} += 1": "whole" in scope.kinds_of(name) for name in (*own, *members)}
    for target, value in permutations(scope.variables[-10:], 2):
        kinds = scope.kinds_of(target)
        if value in own:
            options[f"{target} = {value}"] = bool(kinds & scope.kinds_of(value))
        if value in own and target in own:
            options[f"{target} += {value}"] = "sequence" not in kinds and value in scope.unused
            options[f"{target}.append({value})"] = "sequence" in kinds
            options[f"{target}.add({value})"] = "sequence" in kinds and "set" in scope.read
    # Likeliest of all is a variable that the loop uses, and ought to change but never does.
    inside = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
    fixed = {part.id for part in inside} - {p.id for p in inside if type(p.ctx) is ast.Store}
    likely = {
        "break",
        *(text for text in options if text.split()[0] in fixed - {*scope.parameters}),
    }
    likely |= {text for text in options if text.endswith("+= 1")}
    ends = isinstance(node.body[-1], ast.Break | ast.Continue | ast.Return | ast.If)
    for text, possible in options.items():
        new, last = _parsed(text), node.body[-1]
        counts = text.endswith("+= 1") or (".append(" in text and isinstance(node, ast.While))
        is_stuck_count = counts and re.split(r"\W", text)[0] in fixed
        distance = (1 if is_stuck_count else 2 if text in likely else 3) if possible else None
        yield Variant(
            f"{MISSING} {text}",
            distance,
            changed(node, body=[*node.body, new]),
            line=last.end_lineno,
        )
        if ends:
            body = [*node.body[:-1], new, last]
            yield Variant(
                f"{MISSING} {text}",
                distance and distance + 1,
                changed(node, body=body),
                line=last.lineno,
            )
