"""Which other name, function or attribute could have been meant."""

import ast
import builtins
import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from grader.core.execution.edits.scope import NUMBER, Scope, look_alike, nearly
from grader.core.execution.edits.variant import NUMPY, Variant, if_possible
from grader.core.execution.source.guards import changed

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


def other_names(node: ast.Name, parent: ast.AST, scope: Scope) -> Iterator[Variant]:
    old, whole, is_called = node.id, scope.globals, getattr(parent, "func", None) is node
    options: dict[str, int | None] = {}
    if type(node.ctx) is not ast.Load:
        is_lost = old in scope.unused or old == "_"
        options = {
            n: 1 + isinstance(parent, ast.For)
            if is_lost
            else if_possible(_compatible(old, n, scope), 2)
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
            name: if_possible(fits and scope.kinds_of(name) == {"function"}, 1)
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
            name: if_possible(_compatible(old, name, scope), 1 if name in scope.unused else usual)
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
            yield Variant(name, if_possible(nearly(old, name) or old == "null", 0))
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
            yield Variant(constant, if_possible(scope.kinds(node) & NUMBER, 3))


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


def other_attributes(node: ast.Attribute, scope: Scope, *, is_called: bool) -> Iterator[Variant]:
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
            yield Variant(f"{name}.{old}", if_possible(name in scope.unused, 1))
    if owner == "self":
        for name in scope.variables:
            yield Variant("drop self", 1 if name == old else 3, ast.Name(name, node.ctx))
    if type(node.ctx) is ast.Load and not is_called and owner not in whole.imported:
        yield Variant("drop attribute", 2, node.value)
        yield Variant("__()", 1)
        yield from (
            Variant(f"__({name})", if_possible(old in whole.methods, 1)) for name in scope.variables
        )
