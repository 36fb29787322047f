"""A blank's formula: working it out, and writing it down."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    ">=": operator.ge,
    "<=": operator.le,
    "abs": abs,
    "ceil": math.ceil,
    "max": lambda *values: max(values),
}
# Each sign as it is written, and how tightly it binds.
_INFIX = {
    "+": (" + ", 1), "-": (" − ", 1), "*": ("·", 2), "/": ("/", 2),
    ">=": (" ≥ ", 0), "<=": (" ≤ ", 0),
}  # fmt: skip
_BRACKETS = {"abs": "|{}|", "ceil": "⌈{}⌉", "max": "max({})"}
_OPPOSITES = {">=": " < ", "<=": " > "}


def evaluate(formula: Any, entries: Sequence[float]) -> float:
    """The formula's value, with `entries` in the blanks."""
    if type(formula) is not list:
        return formula  # type: ignore[no-any-return]
    if formula[0] == "blank":
        return entries[int(formula[1])]
    return float(_OPERATIONS[formula[0]](*[evaluate(part, entries) for part in formula[1:]]))


def blanks_in(formula: Any) -> set[int]:
    if type(formula) is not list:
        return set()
    return {formula[1]} if formula[0] == "blank" else set().union(*map(blanks_in, formula[1:]))


def number(value: float) -> str:
    return f"{value + 0.0:.10g}".replace("-", "−")


def worked(label: str, formula: Any, entries: Sequence[float], value: float) -> str:
    """A line of a worked solution, such as `s = 2·3 + 1·(−4) = 2`."""
    if type(formula) is not list:
        return f"{label} = {number(value)}"
    if (sign := formula[0]) in _OPPOSITES:
        relation = _INFIX[sign][0] if value else _OPPOSITES[sign]
        sides = relation.join(_written(side, entries) for side in formula[1:])
        return f"{sides} → {label} = {number(value)}"
    return f"{label} = {_written(formula, entries)} = {number(value)}"


def _written(formula: Any, entries: Sequence[float], binding: int = 0, first: bool = True) -> str:
    """`binding` is that of the sign beside it; `first` says that no sign stands before it."""
    if type(formula) is not list or formula[0] == "blank":
        value = evaluate(formula, entries)
        return number(value) if first or value >= 0 else f"({number(value)})"
    name, *parts = formula
    if name in _BRACKETS:
        return _BRACKETS[name].format(", ".join(_written(part, entries) for part in parts))
    sign, own = _INFIX[name]
    left = _written(parts[0], entries, own, first or own < binding)
    text = left + sign + _written(parts[1], entries, own + 1, False)
    return f"({text})" if own < binding else text
