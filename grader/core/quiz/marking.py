"""Marking a filled-in table. The key and the part credit of the exports come from here too."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from grader.core.quiz.formula import blanks_in, evaluate
from grader.core.quiz.model import HandQuestion, Slip

Verdict = Literal["right", "followed", "slip", "wrong", "empty"]
CREDIT: dict[Verdict, float] = {"right": 1, "followed": 0.5, "slip": 0, "wrong": 0, "empty": 0}
_NUMBER = re.compile(r"[+-]?(\d{1,9}([.,]\d{0,12})?|[.,]\d{1,12})", re.ASCII)


class MarkedBlank(NamedTuple):
    verdict: Verdict  # "followed" is wrong, but worked rightly from an earlier wrong entry
    slip: Slip | None  # the known mistake that gives this entry


class Marked(NamedTuple):
    blanks: list[MarkedBlank]
    points: float  # out of `question.points`


def mark(question: HandQuestion, entries: Sequence[str | float]) -> Marked:
    """Mark what was written in each of `question.blanks`, as numbers or as the text typed."""
    values = [read_number(entry) if isinstance(entry, str) else entry for entry in entries]
    marked: list[MarkedBlank] = []
    for index, (blank, value) in enumerate(zip(question.blanks, values, strict=True)):
        if _same(value, blank.answer):
            marked.append(MarkedBlank("right", None))
        elif not str(entries[index]).strip():
            marked.append(MarkedBlank("empty", None))
        else:
            slip = _likeliest_slip(question.slips, values, index)
            if _follows(blank.formula, values, marked):
                # A chance likeness is not to be blamed for an error that began elsewhere.
                began = any(earlier.slip is slip for earlier in marked)
                marked.append(MarkedBlank("followed", slip if began else None))
            else:
                marked.append(MarkedBlank("slip" if slip else "wrong", slip))
    earned = zip(question.blanks, marked, strict=True)
    return Marked(marked, sum(blank.points * CREDIT[one.verdict] for blank, one in earned))


def read_number(text: str) -> float:
    """Either decimal mark, and any dash for a minus. Not a number, if it is none."""
    text = re.sub("[−–—‐‑]", "-", "".join(text.split()))
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan


def _same(first: float, second: float) -> bool:
    return abs(first - second) < 1e-6


def _likeliest_slip(slips: Sequence[Slip], values: Sequence[float], index: int) -> Slip | None:
    fitting = [slip for slip in slips if _same(slip.entries[index], values[index])]
    if len(fitting) < 2:
        return next(iter(fitting), None)
    return max(fitting, key=lambda slip: sum(map(_same, slip.entries, values)))


def _follows(formula: object, values: Sequence[float], earlier: Sequence[MarkedBlank]) -> bool:
    """A 0 from nowhere is not carried, or it would make the rest of the table free."""
    used = blanks_in(formula)
    if not used or any(
        math.isnan(values[i]) or (values[i] == 0 and earlier[i].verdict == "wrong") for i in used
    ):
        return False
    try:
        return _same(evaluate(formula, values), values[len(earlier)])
    except ArithmeticError:
        return False


class KnownEntry(NamedTuple):
    """A wrong number that known slips put in one blank."""

    value: float
    credit: float
    slips: list[Slip]


def known_entries(question: HandQuestion) -> list[list[KnownEntry]]:
    """For a system that marks each blank alone: what `mark` gives each slip, blank by blank.

    Where two slips give one number, it has both their names and the better credit.
    """
    found: list[dict[float, list[tuple[Slip, float]]]] = [
        defaultdict(list) for _ in question.blanks
    ]
    for slip in question.slips:
        marked = mark(question, slip.entries).blanks
        for known, value, one in zip(found, slip.entries, marked, strict=True):
            if one.verdict != "right":
                known[value].append((slip, CREDIT[one.verdict]))
    return [
        [
            KnownEntry(value, max(credit for _, credit in causes), [slip for slip, _ in causes])
            for value, causes in known.items()
        ]
        for known in found
    ]
