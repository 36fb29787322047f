"""Calls that can be worked by hand: the shapes of a bank's cases, filled with small whole numbers.

The bank's own cases would not do. Few of them are whole, and a class would share those few.
"""

import math
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from random import Random
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from grader.assignment import Step
from grader.assignment.values import Code, Plain, fresh_arguments, leaves, literal, pack_call, plain
from grader.core.bank.model import Bank

NUMPY = "__import__('numpy')."  # for `np.`, after a file that has no name for NumPy
_LARGEST_ARGUMENT = 3
_LARGEST_ANSWER = 30
_MOST_NUMBERS = 12  # in a call, and in its answer
_LONGEST_SIDE = 3
_MOST_LINES = 45  # that the reference runs


class HandCase(NamedTuple):
    arguments: list[Any]
    answer: Plain  # the reference's
    is_trivial: bool

    @property
    def call(self) -> bytes:
        return pack_call(self.arguments)


class HandCases:
    """Draws them for one step."""

    def __init__(self, step: Step, bank: Bank, reference: Callable[..., Any]) -> None:
        self._reference = reference
        examples = list(bank.examples(step.name))
        self.is_guessable = len({repr(example.answer) for example in examples}) <= 3
        calls = [list(vars(example.arguments).values()) for example in examples]
        calls = [call for call in calls if all(map(_is_workable, call))]
        calls = [call for call in calls if len(_numbers(call)) <= _MOST_NUMBERS]
        self._choices = [
            _whole_values(_numbers(list(values))) for values in zip(*calls, strict=True)
        ]
        shapes = {literal(_filled(call, lambda: 0)): call for call in calls}.values()
        # With one number for each argument, there is nothing to pair or to add up.
        self._shapes = [call for call in shapes if len(_numbers(call)) > len(call)] or list(shapes)
        self._weights = [1 + len(_numbers(call)) for call in self._shapes]

    def draw(self, rng: Random, attempts: int) -> Iterator[HandCase]:
        seen = set()
        for shape in rng.choices(self._shapes, self._weights, k=attempts) if self._shapes else ():
            arguments = [
                _filled(value, partial(rng.choice, choices))
                for value, choices in zip(shape, self._choices, strict=True)
            ]
            if (call := pack_call(arguments)) not in seen:
                seen.add(call)
                with suppress(Exception):  # the numbers do not suit the step, or it takes too long
                    answer = self._answer(call)
                    if is_hand_sized(answer):
                        is_trivial = not self.is_guessable and is_plain_to_see(answer, arguments)
                        yield HandCase(arguments, answer, is_trivial)

    def _answer(self, call: bytes) -> Plain:
        arguments, own, lines = fresh_arguments(call), self._reference.__globals__, count(1)

        def count_lines(frame: FrameType, event: str, argument: Any) -> Any:
            if event == "line" and next(lines) > _MOST_LINES:
                raise OverflowError
            return count_lines if frame.f_globals is own else None

        outer = sys.gettrace()
        sys.settrace(count_lines)
        try:
            with np.errstate(all="ignore"):
                result = self._reference(*arguments)
        finally:
            sys.settrace(outer)
        return plain(result)


def is_hand_sized(answer: Plain, decimals: int = 0) -> bool:
    def is_simple(leaf: Plain) -> bool:
        is_small = isinstance(leaf, int | float) and abs(leaf) <= _LARGEST_ANSWER
        return leaf is None or (is_small and math.isclose(leaf, round(leaf, decimals)))

    parts = list(leaves(answer))
    return len(parts) <= _MOST_NUMBERS and all(map(is_simple, parts))


def is_plain_to_see(answer: Plain, arguments: list[Any]) -> bool:
    """Whether an array is all zeros, or the answer holds only zeros and copies of the arrays."""
    arrays = [plain(value) for value in arguments if isinstance(value, np.ndarray | list)]
    listed = (item for value in arguments if isinstance(value, list) for item in value)
    given = arrays + [plain(item) for item in listed if isinstance(item, np.ndarray)]

    def is_new(part: Plain) -> bool:
        return part not in arrays and (any(map(is_new, part)) if type(part) is list else bool(part))

    # Where arrays come back with a count or a flag, the arrays are the point.
    parts = [part for part in answer if type(part) is list] if type(answer) is list else []
    return not is_new(parts or answer) or not all(any(leaves(array)) for array in given)


def spellings(step: str, arguments: list[Any], numpy: str) -> list[str]:
    """The call with lists, which are easier to read, and with the arrays that grading passes.

    `numpy` is written in the place of `np.`.
    """
    calls = (f"{step}({', '.join(map(spell, arguments))})" for spell in (written, literal))
    return list(dict.fromkeys(re.sub(r"\bnp\.", numpy, call) for call in calls))


def written(value: Any) -> str:
    """A value as one would write it on paper, which is still Python."""
    if isinstance(value, np.ndarray | list):
        return f"[{', '.join(map(written, plain(value)))}]"
    return f"{value + 0.0:.10g}" if isinstance(value, float) else literal(value)


def _is_workable(value: Any) -> bool:
    if isinstance(value, Code):  # not a random generator, nor a function that needs a calculator
        with suppress(Exception):
            return is_hand_sized(plain(value.value()(np.arange(-2.0, 3.0))))
        return False
    if isinstance(value, list):
        return len(value) <= _LONGEST_SIDE and all(map(_is_workable, value))
    return max(getattr(value, "shape", ()), default=0) <= _LONGEST_SIDE


def _numbers(values: list[Any]) -> list[float]:
    return [leaf for leaf in leaves(plain(values, 8)) if isinstance(leaf, int | float)]


def _whole_values(seen: list[float]) -> list[int]:
    """What a parameter may be, given the values that it has in the bank."""
    small = range(-_LARGEST_ARGUMENT, _LARGEST_ARGUMENT + 1)
    if all(value % 1 == 0 for value in seen) and (same := [n for n in small if n in seen]):
        return same
    return [n for n in small if n > 0 or min(seen, default=0) < 0 or n in seen]


def _filled(value: Any, pick: Callable[[], int]) -> Any:
    """`value` with a pick in the place of each number."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return np.array([pick() for _ in range(value.size)], value.dtype).reshape(value.shape)
    if isinstance(value, list):
        return [_filled(item, pick) for item in value]
    if type(value) in (bool, float):
        return type(value)(pick())
    return pick() if isinstance(value, int) else value
