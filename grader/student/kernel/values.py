"""Looking at a kernel's values, without calling any of the student's functions."""

import ast
import io
import pickle
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_SCALARS = (type(None), bool, int, float, complex, str, bytes)
_MAX_PARTS = 2000  # of one value; it is looked at after every cell
_MAX_BYTES = 1_000_000


def contents(value: object, own_modules: Container[str]) -> list[object]:
    """A record of all that is inside a value, to tell later whether it was changed in place."""
    found, seen = [value], set()
    for part in found:  # which grows
        if id(part) not in seen:
            seen.add(id(part))
            found += islice(_parts(part, own_modules), _MAX_PARTS - len(found))
    return [_mark(part) for part in found[1:]]


def is_opaque(value: object, own_modules: Container[str]) -> bool:
    """Whether it is a library's object, which may change with no sign in its `contents`."""
    known = type(value) in (*_SCALARS, dict, list, tuple, set, np.ndarray, ModuleType)
    return not (known or callable(value) or type(value).__module__ in own_modules)


def _mark(part: Any) -> object:
    if type(part) is np.ndarray and part.nbytes < _MAX_BYTES:
        return hash(part.tobytes())
    return (type(part), part) if type(part) in _SCALARS else id(part)


def _parts(value: Any, own_modules: Container[str]) -> Iterable[object]:
    kind = type(value)
    if issubclass(kind, dict):
        return chain.from_iterable(dict.items(value))
    if kind in (list, tuple, set):
        return islice(value, _MAX_PARTS)
    if kind is np.ndarray:
        return [value]
    if kind is MethodType:
        return [value.__self__, value.__func__]
    if kind is ModuleType:
        return _attributes(value) if vars(value).get("__name__") in own_modules else []
    if kind is FunctionType:
        return chain(_attributes(value), value.__defaults__ or (), _closure(value))
    if kind is partial:
        return [value.func, value.args, value.keywords]
    if issubclass(kind, type):
        return [*_attributes(value), *value.__bases__] if value.__module__ in own_modules else []
    return [*_attributes(value), kind] if kind.__module__ in own_modules else []


def _attributes(value: object) -> list[object]:
    with suppress(AttributeError):
        attributes = object.__getattribute__(value, "__dict__")
        return [part for name, part in attributes.items() if not name.startswith("__")]
    return []


def _closure(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # the variable has no value yet
            yield cell.cell_contents


def as_expression(value: object, own_modules: Container[str]) -> str | None:
    """Python that gives an equal value; None if it is large, or has the student's code in it."""

    class DataPickler(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if type(part).__module__ in own_modules or (
                callable(part) and part.__module__ in own_modules
            ):
                raise pickle.PicklingError
            return NotImplemented

    if callable(value):
        return None
    try:
        DataPickler(data := io.BytesIO()).dump(value)
    except Exception:  # a library's objects may refuse in any way
        return None
    if data.tell() > _MAX_BYTES:
        return None
    with suppress(ValueError, SyntaxError, RecursionError):
        if type(ast.literal_eval(text := repr(value))) is type(value):
            return text
    return f'__import__("pickle").loads({data.getvalue()!r})'
