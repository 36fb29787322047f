"""Fitting a reference function into the place of a student's, whose callers expect its habits."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np

from grader.assignment.values import plain
from grader.core.execution.messages import CarryStyle, Substitutes


@cache
def reference_functions(substitutes: Substitutes) -> dict[str, Any]:
    names: dict[str, Any] = {}
    exec(substitutes.source, names)
    return names


def stand_in(right: Callable[..., Any], replaced: Any, style: CarryStyle) -> Callable[..., Any]:
    """`right`, taking its arguments as `replaced` does, and giving its result in `style`."""
    count = right.__code__.co_argcount

    def call(*args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) != count:
            with suppress(TypeError):  # the student's own parameter names, defaults and extras
                bound = inspect.signature(replaced).bind(*args, **kwargs)
                bound.apply_defaults()
                args, kwargs = bound.args[:count], bound.kwargs if len(bound.args) < count else {}
            if not kwargs.keys() <= {*right.__code__.co_varnames}:  # its header was unreadable
                args, kwargs = (*args, *kwargs.values()), {}
        result = _by_rows(partial(right, **kwargs), args)
        if style == "lists":
            return plain(result)
        if style == "in-place":
            if isinstance(result, tuple):
                return (_written_into(args[0], result[0]), *result[1:])
            if isinstance(result, int | float):
                return np.array(result)[()]  # a NumPy scalar, with its methods
            return _written_into(args[0], result)
        return result

    call.__code__ = call.__code__.replace(co_name=right.__name__)  # so that a trace can name it
    return call


def _by_rows(function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    """The student's version may take a whole table where the contract has one row or number."""
    try:
        return function(*args)
    except (TypeError, ValueError):
        depths = [item.ndim if isinstance(item, np.ndarray) else 0 for item in args]
        if not any(depths):
            raise
        at = depths.index(max(depths))
        return np.array([function(*args[:at], row, *args[at + 1 :]) for row in args[at]])


def _written_into(target: Any, value: Any) -> Any:
    """`target` holding `value`, if it has the shape for it; otherwise `value`."""
    if isinstance(target, np.ndarray) and isinstance(value, np.ndarray):
        if target.shape == value.shape:
            target[...] = value
            return target
        return value
    if type(target) is list and isinstance(value, list | np.ndarray) and len(target) == len(value):
        target[:] = map(_written_into, target, value)
        return target
    return value
