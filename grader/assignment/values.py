"""Arguments and results as data: packed for a bank or a pipe, and written out as Python."""

import numbers
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any

import msgspec
import numpy as np

MAX_DEPTH = 5
_MAX_LENGTH = 10**6
Plain = Any  # None, numbers, and lists of those; a string describes anything else

_ARRAY, _CODE, _INT64 = 1, 2, 3


@dataclass(frozen=True)
class Code:
    """An argument that is not data, such as a function: an expression with `np` in scope."""

    source: str

    def value(self) -> Any:
        return eval(_compiled(self.source), {"np": np})


class Int64(int):
    """An argument that reaches the step as a `np.int64`, as an item of an integer array would."""

    def value(self) -> np.int64:
        return np.int64(self)

    def __repr__(self) -> str:
        return f"np.int64({int(self)})"


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<argument>", "eval")


def _to_extension(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return msgspec.msgpack.Ext(_ARRAY, pack((value.dtype.str, value.shape, value.tobytes())))
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Int64):
        return msgspec.msgpack.Ext(_INT64, pack(int(value)))
    raise TypeError(f"a {type(value).__name__} is not data; pass it as Code('...')")


def _from_extension(code: int, data: memoryview) -> Any:
    if code == _CODE:
        return Code(str(data, "utf-8"))
    if code == _INT64:
        return Int64(unpack(data))
    dtype, shape, content = unpack(data)
    return np.ndarray(shape, dtype, content).copy()


def _tagged(value: Any) -> Any:
    return msgspec.msgpack.Ext(_CODE, value.source.encode()) if isinstance(value, Code) else value


pack = msgspec.msgpack.Encoder(enc_hook=_to_extension).encode
unpack = msgspec.msgpack.Decoder(ext_hook=_from_extension).decode


def pack_call(arguments: Sequence[Any]) -> bytes:
    return pack([_tagged(argument) for argument in arguments])


def pack_case(case: dict[str, Any]) -> bytes:
    return pack({name: _tagged(value) for name, value in sorted(case.items())})


def fresh_arguments(call: bytes) -> list[Any]:
    """New objects for one call, which the function may change as it likes."""
    return [item.value() if type(item) in (Code, Int64) else item for item in unpack(call)]


def plain(value: Any, depth: int = MAX_DEPTH) -> Plain:
    """`value` with its style removed: any sequence becomes a list, any number a built-in one."""
    kind = type(value)
    if value is None or kind is float or kind is bool:
        return value
    if kind is int:
        return value if abs(value) < 2**63 else _huge(value)
    if isinstance(value, np.ndarray | np.generic):
        usual = value.dtype.char in "dl?" and value.ndim <= depth
        if usual or value.dtype.char == "g":
            return (value if usual else value.astype(float)).tolist()
        return plain(value.tolist(), depth)
    if isinstance(value, str | bytes):
        return ascii(value[:80])
    if kind is list or kind is tuple or isinstance(value, Sequence) or hasattr(value, "typecode"):
        within = depth and len(value) <= _MAX_LENGTH
        return [plain(item, depth - 1) for item in value] if within else "[...]"
    if isinstance(value, numbers.Integral):
        return plain(int(value))
    if isinstance(value, numbers.Number) and not isinstance(value, complex):
        return float(value)  # type: ignore[arg-type]
    return f"<{kind.__name__[:60]} object>"


def _huge(value: int) -> Plain:
    return float(value) if value.bit_length() < 1000 else "<a huge integer>"


def leaves(value: Plain) -> Iterator[Plain]:
    if isinstance(value, list):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def literal(value: Any) -> str:
    """An argument as Python that can be pasted."""
    if isinstance(value, Code):
        return value.source
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return repr(value)
