"""The names that an edit may use at some place in a program, and what is known about each."""

import ast
import builtins
from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any, Literal

import numpy as np

from grader.core.execution.source.guards import FUNCTIONS

Kind = Literal["whole", "real", "sequence", "function", "other"]
ANY: frozenset[Kind] = frozenset({"whole", "real", "sequence"})
NUMBER: frozenset[Kind] = frozenset({"whole", "real"})

# Cyrillic and Greek letters that look like Latin ones, or like one another.
_LOOK_ALIKES = str.maketrans(
    "аеіорсухјѕкАВЕІКМНОРСТУХοΑΒΕΙΚΜΝΟΡΤΧ", "aeiopcyxjskABEIKMHOPCTYXoABEIKMNOPTX"
)
_NEAR = 0.75


def kind_of_value(value: Any) -> Kind:
    if isinstance(value, int | np.integer | np.bool_):
        return "whole"
    if isinstance(value, float | np.floating):
        return "real"
    if isinstance(value, list | tuple | np.ndarray | range | set | dict):
        return "sequence"
    return "function" if callable(value) else "other"


def look_alike(first: str, second: str) -> bool:
    return first != second and first.translate(_LOOK_ALIKES) == second.translate(_LOOK_ALIKES)


def nearly(first: str, second: str) -> bool:
    """Whether one name could be the other, mistyped."""
    if abs(len(first) - len(second)) > 3 or first == second:
        return False
    a, b = (name.translate(_LOOK_ALIKES).lower() for name in (first, second))
    return sorted(a) == sorted(b) or SequenceMatcher(None, a, b).ratio() >= _NEAR


class Globals:
    """What the whole submission defines."""

    def __init__(self, statements: list[ast.stmt], steps: Iterable[str]) -> None:
        self._statements = statements
        self.steps = tuple(steps)

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return [node for statement in self._statements for node in ast.walk(statement)]

    @cached_property
    def functions(self) -> dict[str, ast.arguments]:
        return {node.name: node.args for node in self._statements if isinstance(node, FUNCTIONS)}

    @cached_property
    def signatures(self) -> dict[str, list[str]]:
        """The parameters of each function, method and class, without `self`."""
        found = {name: [a.arg for a in args.args] for name, args in self.functions.items()}
        for node in self._statements:
            for method in node.body if isinstance(node, ast.ClassDef) else ():
                if isinstance(method, FUNCTIONS):
                    name = node.name if method.name == "__init__" else f".{method.name}"  # type: ignore[attr-defined]
                    found[name] = [a.arg for a in method.args.args if a.arg not in ("self", "cls")]
        return found

    @cached_property
    def constants(self) -> list[str]:
        targets = (
            t
            for node in self._statements
            for t in getattr(node, "targets", [getattr(node, "target", None)])
        )
        parts = (part for target in targets for part in getattr(target, "elts", [target]))
        return list(dict.fromkeys(part.id for part in parts if isinstance(part, ast.Name)))

    @cached_property
    def imported(self) -> dict[str, str]:
        """The module that each imported name comes from."""
        return {
            alias.asname or alias.name.partition(".")[0]: getattr(node, "module", None)
            or alias.name
            for node in self._nodes
            if isinstance(node, ast.Import | ast.ImportFrom)
            for alias in node.names
        }

    @cached_property
    def names(self) -> list[str]:
        classes = (node.name for node in self._statements if isinstance(node, ast.ClassDef))
        return [*self.functions, *classes, *self.constants, *self.imported]

    @cached_property
    def attributes(self) -> list[str]:
        """Those that the submission itself sets, in a class or on an object."""
        stored = (
            n.attr for n in self._nodes if isinstance(n, ast.Attribute) and type(n.ctx) is ast.Store
        )
        classes = (node for node in self._statements if isinstance(node, ast.ClassDef))
        declared = (
            t
            for node in classes
            for line in node.body
            for t in getattr(line, "targets", [getattr(line, "target", None)])
        )
        return list(dict.fromkeys([*stored, *(t.id for t in declared if isinstance(t, ast.Name))]))

    @cached_property
    def members(self) -> list[str]:
        """The attributes of `self` that are read, other than methods."""
        read = (n for n in self._nodes if isinstance(n, ast.Attribute) and type(n.ctx) is ast.Load)
        names = (node.attr for node in read if getattr(node.value, "id", "") == "self")
        return [name for name in dict.fromkeys(names) if name not in self.methods][:20]

    @cached_property
    def methods(self) -> list[str]:
        return [name[1:] for name in self.signatures if name.startswith(".")]

    @cached_property
    def spellings(self) -> Counter[str]:
        """How often each name is written. A mistyped one is rare."""
        fields = ("id", "attr", "arg", "name")
        return Counter(vars(node)[f] for node in self._nodes for f in fields if f in vars(node))


class Scope:
    """One function, or the top level."""

    def __init__(
        self, function: ast.AST | None, globals: Globals, kinds: Mapping[tuple[str, str], set[Kind]]
    ) -> None:
        """`kinds` has what was seen in each function's variables. It only sets distances."""
        self.globals, self._kinds = globals, kinds
        self._name = getattr(function, "name", "")
        nodes = list(ast.walk(function)) if function else []
        names = [node for node in nodes if isinstance(node, ast.Name)]
        self.parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
        stored = [name.id for name in names if type(name.ctx) is ast.Store]
        stored += [node.name for node in nodes[1:] if isinstance(node, FUNCTIONS)]
        self.has_self = "self" in self.parameters
        self.variables = [
            n for n in dict.fromkeys([*self.parameters, *stored]) if n not in ("self", "_")
        ]
        self.locals = [name for name in self.variables if name not in self.parameters]
        self.read = Counter(name.id for name in names if type(name.ctx) is ast.Load)
        self.unused = [name for name in self.variables if name not in self.read]
        self.undefined = [name for name in self.read if not self.defines(name)]

    def defines(self, name: str) -> bool:
        known = name in self.variables or name in self.parameters or name in self.globals.names
        return known or name == "_" or hasattr(builtins, name)

    def kinds_of(self, name: str) -> frozenset[Kind]:
        if seen := self._kinds.get((self._name, name)):
            return frozenset(seen)
        if name not in self.variables and name in self.globals.functions:
            return frozenset({"function"})
        return frozenset({"other"}) if name in self.globals.imported else ANY

    def of_kind(self, *kinds: Kind) -> dict[str, bool]:
        """Each variable, and whether it may hold one of these."""
        return {name: not self.kinds_of(name).isdisjoint(kinds) for name in self.variables}

    def kinds(self, node: ast.AST) -> frozenset[Kind]:
        """What an expression may give, as far as that is plain from its variables."""
        match node:
            case ast.Name(id=name):
                return self.kinds_of(name)
            case ast.Constant(value=value):
                return frozenset({kind_of_value(value)})
            case ast.List() | ast.Tuple() | ast.ListComp() | ast.Subscript(slice=ast.Slice()):
                return frozenset({"sequence"})
            case ast.Call(func=ast.Name(id="range" | "zip" | "enumerate" | "list" | "sorted")):
                return frozenset({"sequence"})
            case ast.Call(func=ast.Name(id="len" | "int")):
                return frozenset({"whole"})
            case ast.UnaryOp(operand=operand):
                return self.kinds(operand)
            case ast.BinOp(left, _, right):
                sides = self.kinds(left), self.kinds(right)
                if sides[0] <= NUMBER and sides[1] <= NUMBER:
                    return sides[0] if sides[0] == sides[1] else NUMBER
        return ANY
