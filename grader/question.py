"""What an author writes `questions.py` with."""

import math
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from grader.assignment import Case

__all__ = [
    "N_",
    "Dice",
    "Drawing",
    "Quiz",
    "Sheet",
    "Slip",
    "Term",
    "dot",
    "indexed",
    "largest",
    "names",
    "term",
    "total",
]

Item = TypeVar("Item")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Words(str):
    """Text in a table or a label that is translated, unlike a symbol."""


def N_(words: str) -> Words:
    """Mark words in a table or a label. The rest of a question needs no mark."""
    return Words(words)


def indexed(letter: str, *indices: int) -> str:
    """A symbol numbered from 1: `indexed("W", 0, 1)` is W₁₂."""
    return letter + "".join([str(index + 1) for index in indices]).translate(_SUBSCRIPTS)


def names(letter: str, count: int) -> list[str]:
    return [indexed(letter, index) for index in range(count)]


class Dice:
    """Random choices. They use only `random()`, which Python keeps the same in every version."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed).random

    def pick(self, options: Sequence[Item]) -> Item:
        return options[int(self._random() * len(options))]

    def number(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, but never 0."""
        while not (number := low + int(self._random() * (high - low + 1))):
            if low == high:
                raise ValueError("there is no number but 0 to draw")
        return number

    def numbers(self, low: int, high: int, *shape: int) -> NDArray[np.float64]:
        drawn = [self.number(low, high) for _ in range(math.prod(shape))]
        return np.array(drawn, dtype=float).reshape(shape)

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._random())


def _operator(sign: str, *, reflected: bool = False) -> Callable[["Term", Any], "Term"]:
    def apply(self: "Term", other: Any) -> "Term":
        theirs = other.formula if isinstance(other, Term) else float(other)
        return Term([sign, theirs, self.formula] if reflected else [sign, self.formula, theirs])

    return apply


class Term:
    """Arithmetic that is written down instead of done. A comparison gives 1 or 0."""

    __slots__ = ("formula",)
    __array_ufunc__ = None  # so that NumPy's numbers leave the operation to us

    def __init__(self, formula: Any) -> None:
        self.formula = formula

    __add__, __radd__ = _operator("+"), _operator("+", reflected=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", reflected=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", reflected=True)
    __ge__, __le__ = _operator(">="), _operator("<=")

    def __abs__(self) -> "Term":
        return Term(["abs", self.formula])

    def __ceil__(self) -> "Term":
        return Term(["ceil", self.formula])

    def __bool__(self) -> bool:
        raise TypeError("a formula has no value yet; test the number that it stands for")


def term(value: Any) -> Term:
    """A number that the worked solution shows as it is: `term(2) * 3` reads 2·3."""
    return value if isinstance(value, Term) else Term(float(value))


def total(values: Iterable[Any]) -> Term:
    first, *others = map(term, values)
    return sum(others, first)


def dot(left: Iterable[Any], right: Iterable[Any]) -> Term:
    return total(term(a) * b for a, b in zip(left, right, strict=True))


def largest(*values: Any) -> Term:
    return Term(["max", *(term(value).formula for value in values)])


@dataclass(frozen=True)
class Slip:
    """One of the wrong programs of `mistakes.py`, worded for a person who works by hand."""

    step: str
    id: str
    message: str


@dataclass(frozen=True)
class Drawing:
    """Columns of labelled circles, each joined by arrows to every circle of the next column."""

    columns: Sequence[Sequence[str]]
    # For each gap between columns, a label for each arrow, or one label for them all.
    arrows: Sequence[Sequence[str]] = ()


class Unsuitable(Exception):
    """These numbers make a poor question, so others are drawn."""


Grid = tuple[Sequence[Any], Sequence[Sequence[Any]]]


@dataclass
class Sheet:
    """What a question puts on the page.

    It is filled in once with the reference, and once more for each slip.
    """

    with_reference: bool
    asked: list[tuple[str, float, Term | None, int]] = field(default_factory=list)
    tables: list[Grid] = field(default_factory=list)

    def ask(self, label: str, value: Any, formula: Term | None = None, *, points: int = 2) -> Term:
        """Add a blank, whose `value` comes from the code. Use the result in tables and formulas.

        `formula` is how a person gets that value, from given numbers and earlier blanks. It is
        shown in the worked solution, and carries an earlier error forward.
        """
        self.asked.append((label, float(value), formula, points))
        return Term(["blank", len(self.asked) - 1])

    def table(self, header: Sequence[Any], *rows: Sequence[Any]) -> None:
        """Add a table of words, numbers, vectors and blanks. Blanks in no table get their own."""
        self.tables.append((header, rows))

    def require(self, condition: Any) -> None:
        """Refuse a variant that would be trivial, or easier or harder than the others."""
        if self.with_reference and not condition:
            raise Unsuitable


# `code` has the assignment's steps: the reference's, or those with one slip in them.
Fill = Callable[[Sheet, Any, Case], None]


@dataclass(frozen=True)
class ByHand:
    id: str
    step: str
    title: str
    text: str
    cases: Callable[[Dice], Mapping[str, Any]]
    fill: Fill
    rules: Sequence[str]
    slips: Sequence[Slip]
    fewest_slips: int
    drawing: Drawing | None
    working: Callable[[Any, Case], Grid] | None


@dataclass(frozen=True)
class Idea:
    id: str
    step: str | None
    text: str
    right: str
    wrong: Mapping[str, str]
    why: str


@dataclass
class Quiz:
    title: str
    questions: dict[str, ByHand | Idea] = field(default_factory=dict)

    def by_hand(
        self,
        step: str,
        title: str,
        text: str,
        *,
        cases: Callable[[Dice], Mapping[str, Any]],
        slips: Sequence[Slip] = (),
        fewest_slips: int | None = None,
        rules: Sequence[str] = (),
        drawing: Drawing | None = None,
        working: Callable[[Any, Case], Grid] | None = None,
    ) -> Callable[[Fill], Fill]:
        """Add a question, named after the function that fills in its sheet.

        `cases` draws the step's arguments, which `text` may show as `{fields}`. A variant must
        tell all the `slips` apart, or `fewest_slips` of them. `working` gives a table for the
        worked solution, in place of the formulas.
        """
        if isinstance(rules, str):
            raise TypeError("give the rules as a list, even if there is only one")
        fewest = len(slips) if fewest_slips is None else fewest_slips

        def add(fill: Fill) -> Fill:
            id = fill.__name__
            self._add(
                ByHand(id, step, title, text, cases, fill, rules, slips, fewest, drawing, working)
            )
            return fill

        return add

    def idea(
        self,
        id: str,
        text: str,
        *,
        right: str,
        wrong: Mapping[str, str],
        why: str,
        step: str | None = None,
    ) -> None:
        """Add a question with options. `wrong` says of each wrong option why it is wrong.

        A course that drops `step` drops the question.
        """
        if not isinstance(wrong, Mapping) or not 0 < len(wrong) < 8 or right in wrong:
            raise ValueError("give 1 to 7 wrong options, as {option: why it is wrong}")
        self._add(Idea(id, step, text, right, wrong, why))

    def _add(self, question: ByHand | Idea) -> None:
        if not question.id.isidentifier():
            raise ValueError(f"name the question `{question.id}` with letters, digits and _")
        if question.id in self.questions:
            raise ValueError(f"there is already a question {question.id}; rename one")
        self.questions[question.id] = question
