"""Fitting a reference function into the place of a student's, whose callers expect its habits."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from grader.sandbox.protocol import CarryStyle
from grader.values import plain


def stand_in(right: Callable[..., Any], replaced: Any, style: CarryStyle) -> Callable[..., Any]:
    count = right.__code__.co_argcount

    def call(*args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) != count:
            with suppress(TypeError):  # the student's own parameter names, defaults and extras
                bound = inspect.signature(replaced).bind(*args, **kwargs)
                bound.apply_defaults()
                args, kwargs = bound.args[:count], {}
        result = right(*args, **kwargs)
        if style == "lists":
            return plain(result)
        if style == "in-place":
            if isinstance(result, tuple):
                return (_written_into(args[0], result[0]), *result[1:])
            return _written_into(args[0], result)
        return result

    return call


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
