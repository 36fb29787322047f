"""What an expression could have been meant to be."""

import ast
import math
from collections.abc import Iterator
from itertools import combinations

from grader.core.execution.edits.additions import combined, other_terms, wrapped
from grader.core.execution.edits.names import other_attributes, other_names
from grader.core.execution.edits.scope import Scope
from grader.core.execution.edits.variant import NUMPY, Variant, if_possible
from grader.core.execution.source.guards import changed

# For each operator, those that an audit tries in its place, and then the other likely ones.
OPERATORS: dict[type, tuple[list[type], list[type]]] = {
    ast.Add: ([ast.Sub, ast.Mult], []),
    ast.Sub: ([ast.Add], [ast.Mult, ast.Div]),
    ast.Mult: ([ast.Add, ast.Div], [ast.Sub, ast.MatMult]),
    ast.Div: ([ast.Mult], [ast.FloorDiv, ast.Mod, ast.Add, ast.Sub]),
    ast.Pow: ([ast.Mult], []),
    ast.FloorDiv: ([], [ast.Div, ast.Mod, ast.Mult]),
    ast.Mod: ([], [ast.FloorDiv, ast.Div]),
    ast.MatMult: ([], [ast.Mult]),
    ast.BitXor: ([], [ast.Pow]),
    ast.BitAnd: ([], [ast.BitOr]),
    ast.BitOr: ([], [ast.BitAnd]),
    ast.And: ([ast.Or], []),
    ast.Or: ([ast.And], []),
    ast.Lt: ([ast.LtE, ast.Gt], [ast.GtE, ast.NotEq, ast.Eq]),
    ast.LtE: ([ast.Lt, ast.GtE], [ast.Gt, ast.Eq, ast.NotEq]),
    ast.Gt: ([ast.GtE, ast.Lt], [ast.LtE, ast.NotEq, ast.Eq]),
    ast.GtE: ([ast.Gt, ast.LtE, ast.Eq], [ast.Lt, ast.NotEq]),
    ast.Eq: ([ast.NotEq, ast.LtE, ast.GtE], [ast.Lt, ast.Gt]),
    ast.NotEq: ([ast.Eq, ast.Lt, ast.Gt], [ast.LtE, ast.GtE]),
    ast.Is: ([], [ast.Eq, ast.IsNot]),
    ast.IsNot: ([], [ast.NotEq, ast.Is]),
    ast.In: ([], [ast.NotIn]),
    ast.NotIn: ([], [ast.In]),
}
_ROUNDING = {"around", "ceil", "floor", "rint", "round", "trunc"}


def operators_for(operator: ast.AST) -> Iterator[tuple[str, ast.AST, bool]]:
    """Each other operator, with a name for the change, and whether an audit makes it."""
    audited, others = OPERATORS.get(type(operator), ([], []))
    for other in (*audited, *others):
        yield f"{type(operator).__name__} to {other.__name__}", other(), other in audited


def expression_variants(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Variant]:
    is_called = getattr(parent, "func", None) is node
    match node:
        case ast.Name():
            yield from other_names(node, parent, scope)
        case ast.Attribute():
            yield from other_attributes(node, scope, is_called=is_called)
        case ast.Constant():
            yield from _other_constants(node, scope)
        case ast.Call():
            yield from _other_calls(node, scope)
        case ast.BinOp():
            yield from _other_arithmetic(node)
        case _:
            yield from _other_shapes(node, scope)
    is_read = type(getattr(node, "ctx", ast.Load())) is ast.Load
    if is_read and not is_called and not isinstance(parent, ast.Attribute | ast.UnaryOp):
        yield from other_terms(node, parent, scope)
    is_value = not isinstance(node, ast.Constant | ast.Slice | ast.Starred | ast.Lambda)
    if is_read and is_value and not (is_called or isinstance(parent, ast.Expr)):
        yield from wrapped(node, parent, scope)
        yield from combined(node, parent, scope)
    elif isinstance(node, ast.Name | ast.Subscript) and isinstance(
        parent, ast.Assign | ast.AugAssign
    ):
        for index, fits in scope.of_kind("whole").items():
            item = ast.Subscript(
                changed(node, ctx=ast.Load()), ast.Name(index, ast.Load()), ast.Store()
            )
            yield Variant(
                "set an item", if_possible(fits and "sequence" in scope.kinds(node), 2), item
            )


def _other_constants(node: ast.Constant, scope: Scope) -> Iterator[Variant]:
    old = node.value
    if isinstance(old, bool):
        yield Variant(f"{old} to {not old}", 1, ast.Constant(not old), audited=True)
    elif isinstance(old, int | float):
        near = [old + 1, old - 1]
        for new in dict.fromkeys([*near, 0, 1, -old, -1, 2]):
            if new != old:
                distance = 1 if new in (*near, 0, 1, -old) else 2
                yield Variant(f"{old} to {new}", distance, ast.Constant(new), audited=new in near)
        for name in ("e", "pi"):
            if math.isclose(old, getattr(math, name), rel_tol=0.01):
                yield Variant(f"{NUMPY}.{name}", 1)
        other_type = float(old) if type(old) is int else int(old) if math.isfinite(old) else old
        yield Variant("type of number", 2, ast.Constant(other_type))
        yield from (Variant(text, 3) for text in ("None", "[]", f"{NUMPY}.inf", f"-{NUMPY}.inf"))
    elif old is None:
        yield from (Variant(text, 2) for text in ("0", "-1", "[]", "False"))
    elif isinstance(old, str):
        if old.lstrip("-").isdecimal() or old in ("None", "True", "False"):
            yield Variant(old.lstrip("0") or "0", 1)
        return
    for name, fits in scope.of_kind("whole", "real").items():
        yield Variant(name, 1 if name in scope.unused else if_possible(fits, 2))
    for name, fits in scope.of_kind("sequence").items():
        yield from (
            Variant(text, if_possible(fits, 3))
            for text in (f"{name}[0]", f"{name}[1]", f"len({name})")
        )


def _other_calls(node: ast.Call, scope: Scope) -> Iterator[Variant]:
    arguments, keywords = node.args, node.keywords
    name = getattr(node.func, "attr", getattr(node.func, "id", ""))
    cause = "rounded" if name in _ROUNDING else ""
    for a, b in combinations(range(min(len(arguments), 8)), 2):
        swapped = list(arguments)
        swapped[a], swapped[b] = swapped[b], swapped[a]
        yield Variant("swap arguments", 1, changed(node, args=swapped), audited=b == 1)
    if arguments and not isinstance(arguments[0], ast.Starred):
        yield Variant(f"drop {name}", 1 if cause else 2, arguments[0], cause)
    if name in scope.parameters:  # a function that was to be passed on, and not called
        yield Variant("drop call", 1, node.func)
    if isinstance(node.func, ast.Attribute):
        yield Variant(f"drop {name}", 1 if cause else 2, node.func.value, cause)
        if name in ("sort", "reverse"):
            yield Variant(
                "sorted",
                1,
                changed(node, func=ast.Name("sorted", ast.Load()), args=[node.func.value]),
            )
    for index in range(len(arguments)):
        fewer = [*arguments[:index], *arguments[index + 1 :]]
        yield Variant("drop argument", 2, changed(node, args=fewer))
    for keyword in keywords:
        fewer_keywords = [other for other in keywords if other is not keyword]
        yield Variant(f"drop {keyword.arg}", 2, changed(node, keywords=fewer_keywords))
    if len(arguments) > 1:
        yield Variant("one argument", 2, changed(node, args=[ast.Tuple(arguments, ast.Load())]))
    elif arguments and isinstance(arguments[0], ast.Tuple | ast.List):
        yield Variant("several arguments", 2, changed(node, args=arguments[0].elts))
    if len(arguments) == 1:
        item = ast.Subscript(node.func, arguments[0], ast.Load())
        yield Variant(
            "square brackets",
            if_possible(name in scope.variables or name in scope.globals.attributes, 1),
            item,
        )
    yield from _with_another_argument(node, name, scope)
    yield from _with_another_function(node, name, scope)


def _with_another_function(node: ast.Call, name: str, scope: Scope) -> Iterator[Variant]:
    """Another of the student's own functions, which takes one argument more or fewer."""
    prefix, signatures = "." * isinstance(node.func, ast.Attribute), scope.globals.signatures
    for other, parameters in list(signatures.items())[:30] if prefix + name in signatures else ():
        if other.startswith(".") != bool(prefix) or other == prefix + name:
            continue
        function = changed(node.func, **{"attr" if prefix else "id": other.lstrip(".")})
        if len(parameters) == len(node.args) - 1:
            yield Variant(
                f"{name} to {other}", 3, changed(node, func=function, args=node.args[:-1])
            )
        for extra in scope.unused if len(parameters) == len(node.args) + 1 else ():
            more = [*node.args, ast.Name(extra, ast.Load())]
            yield Variant(f"{name} to {other}", 2, changed(node, func=function, args=more))


def _with_another_argument(node: ast.Call, name: str, scope: Scope) -> Iterator[Variant]:
    def inserted(index: int, new: ast.expr) -> ast.Call:
        return changed(node, args=[*node.args[:index], new, *node.args[index:]])

    def with_keyword(keyword: str, new: ast.expr) -> ast.Call:
        return changed(node, keywords=[*node.keywords, ast.keyword(keyword, new)])

    signatures, given = scope.globals.signatures, len(node.args)
    wanted = signatures.get(name if isinstance(node.func, ast.Name) else f".{name}")
    if wanted is None:
        for variable in scope.variables:
            new = inserted(given, ast.Name(variable, ast.Load()))
            yield Variant(
                "add argument",
                2 if variable in scope.unused else if_possible(name in ("uniform", "zip"), 3),
                new,
            )
    elif given + len(node.keywords) < len(wanted):
        members = [f"self.{name}" for name in scope.globals.attributes] * scope.has_self
        for index in range(given + 1):
            for text in (*scope.variables, *members, *scope.globals.constants[:10], "0", "1"):
                new = inserted(index, ast.parse(text, mode="eval").body)
                yield Variant("add argument", 1 if text.endswith(wanted[index]) else 2, new)
    if name in ("range", "enumerate") and given == 1:
        yield Variant("start at 1", 2, inserted(name == "enumerate", ast.Constant(1)))
        after = ast.BinOp(node.args[0], ast.Add(), ast.Constant(1))
        yield Variant("count from 1", 2, changed(node, args=[ast.Constant(1), after]))
    if name == "range" and given == 2:
        yield Variant("count down", 2, inserted(2, ast.Constant(-1)))
        before = ast.BinOp(node.args[1], ast.Sub(), ast.Constant(1))
        yield Variant("count from 0", 3, changed(node, args=[before]))
    if name in ("sort", "sorted"):
        yield Variant("reverse", 2, with_keyword("reverse", ast.Constant(True)))
    elif name in ("append", "concatenate", "insert", "max", "stack", "sum"):
        yield from (Variant("axis", 2, with_keyword("axis", ast.Constant(n))) for n in (0, 1))
    if name in ("append", "insert") and isinstance(node.func, ast.Attribute) and node.args:
        other = {"append": ("insert", [ast.Constant(0)]), "insert": ("append", [])}[name]
        method = changed(node.func, attr=other[0])
        yield Variant(
            f"{name} to {other[0]}", 2, changed(node, func=method, args=[*other[1], node.args[-1]])
        )


def _other_arithmetic(node: ast.BinOp) -> Iterator[Variant]:
    left, operator, right = node.left, node.op, node.right
    for kind, other, audited in operators_for(operator):
        yield Variant(kind, 1, changed(node, op=other), audited=audited)
    if isinstance(operator, ast.Mult) and isinstance(right, ast.Constant):
        yield Variant("Mult to Pow", 1, changed(node, op=ast.Pow()))
    yield Variant("swap operands", 1, changed(node, left=right, right=left))
    yield from (Variant("drop operand", 2, kept, audited=True) for kept in (left, right))
    if isinstance(left, ast.BinOp):
        inner = changed(node, left=left.right)
        yield Variant("brackets", 1, changed(left, right=inner))
        if isinstance(left.right, ast.BinOp):  # a + b * c - d for a + b * (c - d)
            inner = changed(left.right, right=changed(node, left=left.right.right))
            yield Variant("brackets", 1, changed(left, right=inner))
    if isinstance(right, ast.BinOp):
        yield Variant("brackets", 1, changed(right, left=changed(node, right=right.left)))
    if isinstance(left, ast.BinOp) and isinstance(right, ast.BinOp):  # r * t - o * x
        middle = changed(node, left=left.right, right=right.left)
        regrouped = changed(right, left=changed(left, right=middle))
        yield Variant("brackets", 1, regrouped)
        if isinstance(product := left.right, ast.BinOp):  # w + r * t - o * x
            middle = changed(node, left=product.right, right=right.left)
            regrouped = changed(right, left=changed(product, right=middle))
            yield Variant("brackets", 1, changed(left, right=regrouped))
    if isinstance(operator, ast.Mult | ast.MatMult):
        for name in ("outer", "dot"):
            function = ast.Attribute(ast.Name(NUMPY, ast.Load()), name, ast.Load())
            yield Variant(f"Mult to {name}", 2, ast.Call(function, [left, right], []))
    if isinstance(operator, ast.Mult) and isinstance(left, ast.List) and len(left.elts) == 1:
        rounds = ast.Call(ast.Name("range", ast.Load()), [right], [])
        each = ast.comprehension(ast.Name("_", ast.Store()), rounds, [], 0)
        is_row = isinstance(left.elts[0], ast.BinOp | ast.List | ast.Name | ast.ListComp)
        yield Variant("one each", 1, ast.ListComp(left.elts[0], [each]), "shared-rows" * is_row)


def _other_shapes(node: ast.expr, scope: Scope) -> Iterator[Variant]:
    match node:
        case ast.BoolOp(operator, values):
            for kind, other, audited in operators_for(operator):
                yield Variant(kind, 1, changed(node, op=other), audited=audited)
            yield Variant("swap conditions", 1, changed(node, values=values[::-1]))
            if isinstance(first := values[0], ast.Compare):  # a > b and c, for a > b and a > c
                second = changed(first, comparators=[values[-1]], ops=first.ops[:1])
                is_bare = not isinstance(values[-1], ast.Compare)
                yield Variant(
                    "compare again",
                    if_possible(is_bare, 1),
                    changed(node, values=[*values[:-1], second]),
                )
            yield from (Variant("drop condition", 2, kept, audited=True) for kept in values)
        case ast.Compare(ops=operators):
            for index, operator_there in enumerate(operators):
                for kind, other, audited in operators_for(operator_there):
                    new = changed(node, ops=[*operators[:index], other, *operators[index + 1 :]])
                    cause = "is-for-equals" * (kind in ("Is to Eq", "IsNot to NotEq"))
                    yield Variant(kind, 1, new, cause, audited=audited and len(operators) == 1)
        case ast.UnaryOp(operand=operand):
            yield Variant("drop sign", 1, operand, audited=True)
        case ast.IfExp(body=body, orelse=orelse):
            yield Variant("swap branches", 1, changed(node, body=orelse, orelse=body))
            yield from (Variant("drop branch", 2, kept, audited=True) for kept in (body, orelse))
        case ast.Tuple(elts=items) | ast.List(elts=items) if len(items) <= 6:
            for a, b in combinations(range(len(items)), 2):
                swapped = list(items)
                swapped[a], swapped[b] = swapped[b], swapped[a]
                yield Variant("swap items", 1, changed(node, elts=swapped))
            for index, item in enumerate(items):
                yield Variant(
                    "drop item", 2, changed(node, elts=items[:index] + items[index + 1 :])
                )
                yield Variant("one item", 2, item)
            for name in scope.variables if type(node.ctx) is ast.Load else ():
                for index in range(len(items) + 1):
                    more = [*items[:index], ast.Name(name, ast.Load()), *items[index:]]
                    yield Variant("add item", 2 + bool(items), changed(node, elts=more))
            if not items:
                yield from (Variant(text, 2) for text in ("[0]", "0"))
        case ast.Subscript(value, index_there):
            yield Variant(
                "drop index", 2, changed(value, ctx=node.ctx) if hasattr(value, "ctx") else value
            )
            if isinstance(value, ast.Subscript):
                inner = changed(value, slice=index_there)
                yield Variant("swap indices", 1, changed(node, value=inner, slice=value.slice))
            if type(node.ctx) is ast.Load and not isinstance(index_there, ast.Slice | ast.Tuple):
                yield Variant("index for item", 2, index_there)
                yield Variant("round brackets", 2, ast.Call(value, [index_there], []))
                column = ast.Tuple([ast.Slice(), index_there], ast.Load())
                yield Variant("column for row", 2, changed(node, slice=column))
                yield Variant(
                    "slice for item", 2, changed(node, slice=ast.Slice(None, index_there))
                )
                yield Variant("slice for item", 2, changed(node, slice=ast.Slice(index_there)))
        case ast.Slice(lower, upper):
            yield Variant("other side", 1, changed(node, lower=upper, upper=lower))
            yield Variant("lower bound", 2, changed(node, lower=None if lower else ast.Constant(1)))
            yield Variant(
                "upper bound", 2, changed(node, upper=None if upper else ast.Constant(-1))
            )
