"""What a bank holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import Raw, Struct, field
from msgspec.structs import replace

from grader.assignment import Assignment, Case
from grader.assignment.values import Plain, leaves, literal, unpack
from grader.core.assignments import AssignmentFolder

FORMAT = 1
SMALL_SIDE = 3  # arrays up to this long are all equally easy to work by hand
BROKEN = "broken"  # stands for a wrong program's answer where it raises


class Waypoint(Struct, array_like=True):
    """A training run cut short: after an epoch, or after a card within that epoch."""

    epoch: int | None
    card: int | None
    call: bytes
    answer: Plain


class Batch(Struct, dict=True):
    """One step on one set of cases, smallest first."""

    cases: list[bytes]
    starts: list[int]  # case i makes calls[starts[i] : starts[i + 1]], its own call first
    calls: list[bytes]
    answers: list[Plain]
    # These checks also make calls that depend on earlier replies, which cannot be stored.
    adaptive_checks: list[str] = field(name="live")
    # Only failures need these two, so they stay packed until then.
    packed_deviations: Raw
    packed_paths: Raw

    def case(self, index: int) -> Case:
        return Case(**unpack(self.cases[index]))

    def calls_of(self, index: int) -> list[bytes]:
        return self.calls[self.starts[index] : self.starts[index + 1]]

    def smallest(self, count: int) -> "Batch":
        starts = self.starts[: count + 1]
        calls, answers = self.calls[: starts[-1]], self.answers[: starts[-1]]
        return replace(self, cases=self.cases[:count], starts=starts, calls=calls, answers=answers)

    @cached_property
    def deviations(self) -> list[dict[int, Plain]]:
        """For each wrong program, its answers to the calls that it gets wrong."""
        return msgspec.msgpack.decode(self.packed_deviations, type=list[dict[int, Any]])

    @cached_property
    def paths(self) -> list[list[Waypoint]]:
        """The right path through each of the smallest cases."""
        return msgspec.msgpack.decode(self.packed_paths, type=list[list[Waypoint]])


class StepBank(Struct):
    batches: dict[str, Batch]
    mistakes: list[str]  # the id of each wrong program


class Contents(Struct):
    seed: int
    official: bool
    checks_digest: str
    steps: dict[str, StepBank]


class Example(NamedTuple):
    """One call of a step, with what the reference and each known mistake make of it."""

    arguments: Case
    answer: Plain
    wrong: list[tuple[str, Plain]]  # the id and the answer of each mistake that gives another


@dataclass(frozen=True)
class Bank:
    folder: AssignmentFolder
    contents: Contents
    digest: str

    @property
    def assignment(self) -> Assignment:
        return self.folder.assignment

    def examples(self, step: str) -> Iterator[Example]:
        """Every case of a step, set by set, and smallest first within a set."""
        stored = self.contents.steps[step]
        for batch in stored.batches.values():
            for index in batch.starts[:-1]:
                wrong = [
                    (id, answers[index])
                    for id, answers in zip(stored.mistakes, batch.deviations, strict=True)
                    if answers.get(index, BROKEN) != BROKEN
                ]
                arguments = self.assignment.steps[step].arguments(batch.calls[index])
                yield Example(arguments, batch.answers[index], wrong)


def size(call: bytes, answer: Plain) -> tuple[int, int]:
    """How hard a call is to work by hand: its longest side first, then the writing and counting."""
    arguments = unpack(call)
    parts = [part for item in arguments for part in (item if isinstance(item, list) else [item])]
    shapes = [part.shape for part in parts if isinstance(part, np.ndarray)]
    # Rows are cards or patterns, and one more of those is no harder than one more column.
    side = max((n - (axis < len(s) - 1) for s in shapes for axis, n in enumerate(s)), default=0)
    side = max([side, *(len(item) - 1 for item in arguments if isinstance(item, list))])
    counts = sum(abs(leaf) for leaf in leaves(answer) if type(leaf) is int)
    return max(side, SMALL_SIDE), len(literal(arguments)) + len(repr(answer)) + 3 * counts
