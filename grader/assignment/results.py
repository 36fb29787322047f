"""The form that a step's result must have, and when two results agree."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.assignment.values import Plain, plain

RELATIVE_TOLERANCE = 1e-9
ABSOLUTE_TOLERANCE = 1e-12

# float, int, bool, an Array, Many or Maybe, a tuple or list of forms, or `object` for any
Form = Any


class Array:
    """An array of exactly this shape."""

    def __init__(self, *shape: int) -> None:
        self.shape = shape


@dataclass(frozen=True)
class Many:
    """A list of any length."""

    item: Form


@dataclass(frozen=True)
class Maybe:
    """A value or None."""

    item: Form


class MalformedError(ValueError):
    """A result does not have its step's form."""


def coerce(value: Plain, form: Form) -> Any:
    """`value` in the types that `form` declares."""
    if form is object:
        return value
    if isinstance(form, Array):
        return _array(value, form.shape)
    if isinstance(form, Maybe):
        return None if value is None else coerce(value, form.item)
    if isinstance(value, list):
        if isinstance(form, Many):
            return [coerce(item, form.item) for item in value]
        if isinstance(form, tuple | list) and len(form) == len(value):
            return type(form)(map(coerce, value, form))
    if form in (float, int, bool) and _has_shape(value, ()) and form(value) == value:
        return form(value)
    raise MalformedError


def _array(value: Plain, shape: tuple[int, ...]) -> Any:
    if not _has_shape(value, shape):  # first, since NumPy would make something of anything
        raise MalformedError
    return np.array(value, dtype=float)


def _has_shape(value: Plain, shape: tuple[int, ...]) -> bool:
    if not shape:
        return isinstance(value, int | float) and math.isfinite(value)
    if not isinstance(value, list) or len(value) != shape[0]:
        return False
    if len(shape) == 1:
        return set(map(type, value)) <= {float, int, bool} and all(map(math.isfinite, value))
    return all(_has_shape(row, shape[1:]) for row in value)


def fits(value: Plain, form: Form) -> bool:
    try:
        coerce(value, form)
    except MalformedError:
        return False
    return True


def difference(actual: Plain, expected: Plain) -> tuple[int, ...] | None:
    """The indices that lead to the first disagreement, or None if the two agree."""
    if isinstance(actual, list) and isinstance(expected, list):
        for index, pair in enumerate(zip(actual, expected, strict=False)):
            if pair[0] != pair[1] and (inner := difference(*pair)) is not None:
                return (index, *inner)
        return None if len(actual) == len(expected) else ()
    if isinstance(actual, int | float) and isinstance(expected, int | float):
        near = math.isclose(
            actual, expected, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE
        )
        return None if near else ()
    return None if actual is None and expected is None else ()


def agree(actual: Plain, expected: Plain) -> bool:
    return bool(actual == expected) or difference(actual, expected) is None


def close(actual: Any, expected: Any) -> bool:
    """Whether two numbers, arrays or nests of them agree in shape and value."""
    return agree(plain(actual), plain(expected))
