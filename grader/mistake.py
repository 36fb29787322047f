"""What an author marks wrong programs with."""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Mistake:
    step: str
    id: str
    function: Callable[..., Any]
    inlined_in: tuple[str, ...]


def mistake(step: str, id: str, *, inlined_in: str = "") -> Callable[[Function], Function]:
    """Mark a wrong version of `step`.

    `inlined_in` lists later steps where a student may write the same slip out again in place of
    calling this step.
    """

    def mark(function: Function) -> Function:
        marks = vars(function).setdefault("mistakes", [])
        marks.append(Mistake(step, id, function, tuple(inlined_in.split())))
        return function

    return mark


def mistakes_in(module: ModuleType) -> list[Mistake]:
    functions = [value for value in vars(module).values() if callable(value)]
    return [mark for function in functions for mark in getattr(function, "mistakes", [])]
