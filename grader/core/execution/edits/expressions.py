"""What an expression could have been meant to be.

A distance of 0 corrects a name that does not exist, 1 changes one word or sign, 2 adds or removes
a little, and 3 is a longer shot.
"""

import ast
import builtins
import math
from collections.abc import Iterator
from functools import cache
from itertools import combinations

import numpy as np

from grader.core.execution.edits.scope import NUMBER, Scope, Variant, look_alike, nearly
from grader.core.execution.source.guards import changed

# Built-in names for edits to use, whatever the student has imported or overwritten.
NUMPY, COPY = "_np_", "_deepcopy_"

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
_AUDITED_METHODS = {
    "max": ["min", "mean", "sum"], "min": ["max"], "sum": ["mean"], "mean": ["sum"],
    "all": ["any"], "any": ["all"], "add": ["subtract"], "subtract": ["add"], "multiply": ["add"],
    "ones": ["zeros"], "abs": ["positive"], "negative": ["positive"], "uniform": ["normal"],
}  # fmt: skip
_MISTAKEN_FOR_ONE_ANOTHER = [
    family.split()
    for family in (
        "max min sum mean len", "all any", "argmax argmin max", "maximum minimum max", "int float",
        "zeros ones empty", "zeros_like ones_like", "dot outer multiply inner add subtract",
        "hstack vstack column_stack concatenate", "append extend", "pop remove", "index count",
        "uniform normal randint integers", "exp log exp2 expm1", "floor ceil",
        "sorted reversed list", "sort reverse", "array asarray", "shape size", "range enumerate",
        "list set", "c_ r_",
        "float64 float32 float16 int64", "sum cumsum prod", "abs sign", "tanh tan",
    )
]  # fmt: skip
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
            yield from _other_names(node, parent, scope)
        case ast.Attribute():
            yield from _other_attributes(node, scope, is_called=is_called)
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
        yield from _other_terms(node, parent, scope)
    is_value = not isinstance(node, ast.Constant | ast.Slice | ast.Starred | ast.Lambda)
    if is_read and is_value and not (is_called or isinstance(parent, ast.Expr)):
        yield from _wrapped(node, parent, scope)
        yield from _combined(node, parent, scope)
    elif isinstance(node, ast.Name | ast.Subscript) and isinstance(
        parent, ast.Assign | ast.AugAssign
    ):
        for index, fits in scope.of_kind("whole").items():
            item = ast.Subscript(
                changed(node, ctx=ast.Load()), ast.Name(index, ast.Load()), ast.Store()
            )
            yield Variant("set an item", _if(fits and "sequence" in scope.kinds(node), 2), item)


def _if(possible: object, distance: int) -> int | None:
    return distance if possible else None


def respelt(old: str, new: str, node: ast.AST, distance: int | None, scope: Scope) -> Variant:
    """`node`, which has the name `new` in the place of `old`."""
    if look_alike(old, new):
        return Variant("spelling", int(_oddness(old) < _oddness(new)), node, "look-alike-letter")
    spellings = scope.globals.spellings
    if spellings[old] <= 1 and spellings[new] > spellings[old] and nearly(old, new):
        distance = 0
    return Variant(f"{old} to {new}", distance, node)


def _oddness(name: str) -> int:
    """0 for a Latin name, 1 for one in another alphabet, and 2 for a mixture."""
    return 0 if name.isascii() else len({letter.isascii() for letter in name if letter.isalpha()})


def _relatives(name: str) -> list[str]:
    families = (family for family in _MISTAKEN_FOR_ONE_ANOTHER if name in family)
    related = [*_AUDITED_METHODS.get(name, []), *(other for family in families for other in family)]
    return [other for other in dict.fromkeys(related) if other != name]


def _other_names(node: ast.Name, parent: ast.AST, scope: Scope) -> Iterator[Variant]:
    old, whole, is_called = node.id, scope.globals, getattr(parent, "func", None) is node
    options: dict[str, int | None] = {}
    if type(node.ctx) is not ast.Load:
        is_lost = old in scope.unused or old == "_"
        options = {
            n: 1 + isinstance(parent, ast.For) if is_lost else _if(_compatible(old, n, scope), 2)
            for n in scope.variables
        }
        options |= dict.fromkeys(scope.undefined, 1)
    elif not scope.defines(old):
        known = [*whole.names, *vars(builtins)]
        options = {name: 0 for name in known if name[0] != "_" and nearly(old, name)}
        options |= dict.fromkeys([*scope.variables, *whole.constants[:20]], 0)
        options |= dict.fromkeys([*whole.functions][:30] if is_called else [], 0)
        options |= dict.fromkeys([NUMPY] if old in ("np", "numpy", "math") else [], 0)
        options |= {"True": 0, "False": 0, "None": 0}
    elif is_called:
        count = len(whole.signatures.get(old, "?"))
        options = {name: 1 for name in _relatives(old) if hasattr(builtins, name)}
        if old in whole.functions or old in scope.variables:
            alike = [name for name in whole.functions if len(whole.signatures[name]) == count]
            options |= dict.fromkeys(alike[:10], 2)
        options |= {
            name: _if(fits and scope.kinds_of(name) == {"function"}, 1)
            for name, fits in scope.of_kind("function").items()
        }
    elif old not in whole.imported and old != "self":
        # To take away a variable's only use is to undo the student's work, not to correct it.
        usual = (
            2
            if scope.read[old] == 1 and old not in scope.parameters and old in scope.variables
            else 1
        )
        options = {
            name: _if(_compatible(old, name, scope), 1 if name in scope.unused else usual)
            for name in scope.variables
        }
        operands = (parent.left, parent.right) if isinstance(parent, ast.BinOp) else ()
        options |= {other.id: 3 for other in operands if isinstance(other, ast.Name)}  # `a + a`
        options |= {name: 2 for name in whole.constants[:10] if name.isupper()}
        options |= {
            name: 1
            for name in _relatives(old)
            if hasattr(builtins, name) and old not in scope.variables
        }
    for name, distance in options.items():
        if name in ("True", "False", "None"):
            yield Variant(name, _if(nearly(old, name) or old == "null", 0))
        elif name != old:
            yield respelt(old, name, changed(node, id=name), distance, scope)
    if type(node.ctx) is ast.Load and hasattr(np, old) and (is_called or not scope.defines(old)):
        if whole.imported.get(old) == "math":
            yield Variant(f"{NUMPY}.{old}", 1, cause="math-on-array")
        elif old not in whole.functions and old not in scope.variables:
            yield Variant(f"{NUMPY}.{old}", int(scope.defines(old)))
    if scope.has_self and old != "self":
        for name in (*whole.attributes, *whole.methods) if not is_called else whole.methods:
            member = ast.Attribute(ast.Name("self", ast.Load()), name, node.ctx)
            yield Variant("add self", 1 if name == old else 3, member)
        if old in scope.variables and old not in whole.attributes and type(node.ctx) is ast.Store:
            yield Variant("add self", 1, ast.Attribute(ast.Name("self", ast.Load()), old, node.ctx))
    if type(node.ctx) is ast.Load and not is_called:
        for constant in ("0", "1", "-1"):
            yield Variant(constant, _if(scope.kinds(node) & NUMBER, 3))


def _compatible(first: str, second: str, scope: Scope) -> bool:
    """Whether one variable could be taken for the other."""
    one, other = scope.kinds_of(first), scope.kinds_of(second)
    numbers = one & NUMBER and other & NUMBER
    return bool(
        one & other
        or numbers
        or second in scope.unused
        or nearly(first, second)
        or first in second
        or second in first
    )


@cache
def _library_names() -> list[str]:
    owners = (np, np.ndarray, np.random.Generator, math, list, dict, set)
    return sorted({name for owner in owners for name in dir(owner) if name[0] != "_"})


def _other_attributes(node: ast.Attribute, scope: Scope, *, is_called: bool) -> Iterator[Variant]:
    old, whole = node.attr, scope.globals
    owner = getattr(node.value, "id", "")
    is_own = old in whole.attributes or old in whole.methods
    options: dict[str, int] = {}
    if is_own or owner == "self" or old not in _library_names():
        members = [*whole.methods, *whole.attributes] if is_called else whole.attributes
        options = dict.fromkeys(members[:20], int(is_own))
        options |= {name: 1 for name in whole.spellings if name and nearly(old, name)}
    if not is_own and old not in _library_names():
        options |= {
            name: 0 for name in _library_names() if name[0] == old[0].lower() and nearly(old, name)
        }
        options |= {"append": 0} if old in ("push", "add") else {}
    for name, distance in options.items():
        if name != old:
            yield respelt(old, name, changed(node, attr=name), distance, scope)
    for name in _relatives(old):
        audited = name in _AUDITED_METHODS.get(old, ())
        yield Variant(f"{old} to {name}", 1, changed(node, attr=name), audited=audited)
    if whole.imported.get(owner) == "math":
        yield Variant(f"{NUMPY}.{old}", 1, cause="math-on-array")
    if owner == "random" or getattr(node.value, "attr", "") == "random":
        for name in scope.parameters:
            yield Variant(f"{name}.{old}", _if(name in scope.unused, 1))
    if owner == "self":
        for name in scope.variables:
            yield Variant("drop self", 1 if name == old else 3, ast.Name(name, node.ctx))
    if type(node.ctx) is ast.Load and not is_called and owner not in whole.imported:
        yield Variant("drop attribute", 2, node.value)
        yield Variant("__()", 1)
        yield from (
            Variant(f"__({name})", _if(old in whole.methods, 1)) for name in scope.variables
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
        yield Variant(name, 1 if name in scope.unused else _if(fits, 2))
    for name, fits in scope.of_kind("sequence").items():
        yield from (
            Variant(text, _if(fits, 3)) for text in (f"{name}[0]", f"{name}[1]", f"len({name})")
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
            _if(name in scope.variables or name in scope.globals.attributes, 1),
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
                2 if variable in scope.unused else _if(name in ("uniform", "zip"), 3),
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
                    "compare again", _if(is_bare, 1), changed(node, values=[*values[:-1], second])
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


def _other_terms(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Variant]:
    """A short term, such as `x` or `-1`, replaced by one that is a little longer."""
    is_number = isinstance(getattr(node, "operand", node), ast.Constant)
    if not (is_number or isinstance(node, ast.Name | ast.Subscript | ast.Attribute)):
        return
    if (
        isinstance(getattr(node, "value", None), str)
        or getattr(node, "id", "") in scope.globals.imported
    ):
        return
    is_index = getattr(parent, "slice", None) is node or isinstance(parent, ast.Slice)
    wholes = {
        n: fits
        for n, fits in scope.of_kind("whole").items()
        if n not in scope.parameters or is_index
    }
    if is_index or is_number:
        for name, fits in wholes.items():
            yield from (Variant(f"{name} {sign} 1", _if(fits, 3 - is_index)) for sign in "+-")
            yield Variant(name, _if(fits and isinstance(node, ast.UnaryOp), 1))
        return
    if getattr(parent, "value", None) is node and isinstance(parent, ast.Subscript):
        return
    for name in scope.variables:
        kinds = scope.kinds_of(name)
        yield Variant(name, _if(not isinstance(node, ast.Name) and kinds != {"function"}, 3))
        if isinstance(node, ast.Name) and name != node.id:
            items = {"-1": True, "0": True, **wholes}
            yield from (
                Variant(f"{name}[{i}]", _if(fits and kinds == {"sequence"}, 3))
                for i, fits in items.items()
            )
            for attribute in scope.globals.attributes[:12]:
                yield Variant(
                    f"{name}.{attribute}", _if(kinds == {"other"}, 2 if attribute == node.id else 3)
                )


def _wrapped(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Variant]:
    """The expression with something around it."""
    kinds = scope.kinds(node)
    whole, many = "whole" in kinds, "sequence" in kinds
    if isinstance(parent, ast.Attribute):  # the object whose method is called
        yield Variant(f"{NUMPY}.asarray(__)", _if(many, 3), cause="list-for-array")
        yield from (Variant(text, _if(many, 2)) for text in ("abs(__)", "__[-1]"))
        return
    if getattr(parent, "test", None) is node or isinstance(parent, ast.BoolOp | ast.Return):
        yield Variant("not __", 2)
    if isinstance(node, ast.Compare | ast.BoolOp):
        yield from (Variant(text, 2) for text in (f"{NUMPY}.all(__)", f"{NUMPY}.any(__)", "__ * 1"))
        return
    if getattr(parent, "iter", None) is node:
        yield Variant("range(__)", _if(whole, 1))
        yield from (Variant(text, _if(many, 2)) for text in ("range(len(__))", "enumerate(__)"))
        yield from (Variant(text, _if(many, 2)) for text in ("__[1:]", "__[:-1]", "list(__)"))
        yield Variant("list(__)[::-1]", _if(many, 4))
        yield Variant("zip(*__)", _if(isinstance(node, ast.Tuple), 1))
        return
    numeric = bool(kinds & NUMBER)
    is_indexed = isinstance(parent, ast.Subscript) and parent.value is node
    is_passed_on = isinstance(parent, ast.Call | ast.Assign | ast.Return | ast.Tuple | ast.List)
    yield from (Variant(text, _if(whole, 2)) for text in ("__ + 1", "__ - 1"))
    yield from (
        Variant(text, _if((numeric or many) and not is_indexed, 2)) for text in ("-__", "abs(__)")
    )
    yield Variant("int(__)", _if(numeric and is_passed_on, 3))
    yield Variant("1 - __", _if(numeric, 3))
    yield from (Variant(text, _if(numeric, 3)) for text in ("__ * 2", "__ / 2", "__ ** 2"))
    yield Variant(f"{COPY}(__)", _if(many and is_passed_on, 2))
    yield Variant(f"{NUMPY}.asarray(__)", _if(many, 3), cause="list-for-array")
    yield Variant(
        f"{NUMPY}.asarray(__, dtype=float)", _if(many and isinstance(parent, ast.Assign), 3)
    )
    yield Variant(f"{NUMPY}.transpose(__)", _if(many, 2))
    yield Variant("[__]", _if(is_passed_on or isinstance(parent, ast.AugAssign | ast.BinOp), 2))
    for text in ("len(__)", f"{NUMPY}.sum(__)", "__[-1]", "__[0]"):
        yield Variant(text, _if(many and not is_indexed, 2))
    for text in (
        "__[1]", "__[1:]", "__[:-1]", "__[::-1]", "sorted(__)", "list(__)", "set(__)",
        f"{NUMPY}.max(__)", f"{NUMPY}.ravel(__)", f"{NUMPY}.reshape(__, (-1, 1))",
    ):  # fmt: skip
        yield Variant(text, _if(many and not is_indexed, 3))
    for index, fits in scope.of_kind("whole").items():
        yield Variant(f"__[{index}]", _if(fits and many, 2))
        yield Variant(f"__[:{index}]", _if(fits and many and index in scope.unused, 2))
    for name, fits in scope.of_kind("sequence").items():
        yield Variant(
            f"{name}[__]", _if(fits and kinds == {"whole"} and isinstance(node, ast.Name), 2)
        )
        yield Variant(
            f"__ % len({name})", _if(fits and kinds == {"whole"} and name in scope.parameters, 3)
        )


def _combined(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Variant]:
    """The expression with a name put in that was forgotten. An unused one is the likeliest."""
    is_test = isinstance(node, ast.Compare | ast.BoolOp) or getattr(parent, "test", None) is node
    if is_test:
        for cap in scope.unused:
            for count, fits in scope.of_kind("whole").items():
                yield Variant(f"__ and {count} < {cap}", _if(fits and count != cap, 2))
        return
    if isinstance(parent, ast.Attribute | ast.Subscript | ast.For | ast.comprehension):
        return
    is_whole_value = isinstance(
        parent, ast.stmt | ast.Tuple | ast.ListComp | ast.GeneratorExp
    ) or isinstance(node, ast.BinOp | ast.Call)
    for name, is_data in scope.of_kind("whole", "real", "sequence").items():
        is_alone = (
            isinstance(node, ast.Name)
            and isinstance(parent, ast.BinOp | ast.Call)
            and name in scope.parameters
        )
        distance = 2 if name in scope.unused else _if(is_whole_value or is_alone, 3)
        for sign in "*+-":
            yield Variant(f"__ {sign} {name}", distance if is_data else None)
        yield Variant(f"__ / {name}", _if(is_data and name in scope.unused, 3))
        yield Variant(f"{name}(__)", _if(scope.kinds_of(name) == {"function"}, 2))
        if isinstance(parent, ast.Return):
            yield from (Variant(text, 2) for text in (f"__, {name}", f"{name}, __"))
        for index, fits in scope.of_kind("whole").items() if is_whole_value else ():
            is_item = (
                fits and scope.kinds_of(name) == {"sequence"} and index not in scope.parameters
            )
            yield from (
                Variant(f"__ {sign} {name}[{index}]", distance if is_item else None)
                for sign in "*+"
            )
    for name in scope.globals.attributes[:12] if scope.has_self and is_whole_value else ():
        yield Variant(f"__ * self.{name}", 3)
        yield Variant(f"self.{name}(__)", 3)
        yield Variant(f"__ + self.{name}", 3)
    if isinstance(parent, ast.Return):
        for function, parameters in list(scope.globals.signatures.items())[:30]:
            for extra in scope.unused if len(parameters) == 2 and function[0] != "." else ():
                yield Variant(f"{function}(__, {extra})", 3)
