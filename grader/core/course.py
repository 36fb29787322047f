"""What a course makes of an assignment: its scale, its weights, and people's marks."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct

if TYPE_CHECKING:
    from grader.assignment import Assignment

_Amount = Annotated[float, Meta(ge=0.01, le=10**6)]
_Weight = Annotated[float, Meta(ge=0, le=10**6)]


class Course(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A course file. Every key is optional."""

    out_of: _Amount | None = None
    round: _Amount | None = None
    bonus: bool = False
    forbid: tuple[str, ...] = ()
    keep: Literal["best", "latest"] | None = None
    weights: dict[str, _Weight] = {}
    marks: dict[str, _Amount] = {}

    @property
    def dropped(self) -> set[str]:
        return {name for name, weight in self.weights.items() if not weight}


class Scale:
    """A course applied to one assignment.

    A *part* is a step or a stage of `end_to_end`, under its name in `Assignment.checked`.
    """

    def __init__(self, course: Course, assignment: "Assignment") -> None:
        self.course, self.total = course, assignment.max_score
        self.names, self.main = assignment.graded_names, set(assignment.main_points)
        self.out_of = course.out_of or assignment.max_score
        self.automatic = round(self.out_of - sum(course.marks.values()), 6)
        # A stage goes when its step does, and the remaining stages share the weight.
        kept = {k: s for k, s in assignment.checked.items() if s.name not in course.dropped}
        self._parts = {k: s.points for k, s in kept.items() if step_of(k) not in course.dropped}
        own = assignment.main_points | {n: step.points for n, step in assignment.steps.items()}
        self._points = dict.fromkeys(map(step_of, self._parts), 0)
        for key, points in self._parts.items():
            self._points[step_of(key)] += points
        weights = {name: course.weights.get(name, own[name]) for name in self._points}
        total = sum(weight for name, weight in weights.items() if name in self.main)
        # The steps that the course keeps, each with what it is worth on the course's scale.
        self.worth = {name: self.automatic * w / (total or 1) for name, w in weights.items()}

    def keeps(self, part: str) -> bool:
        return part in self._parts

    def factor(self, step: str) -> float:
        """What one of the author's points in a step is worth."""
        return self.worth[step] / (self._points[step] or 1)

    def by_step(self, points: Mapping[str, float]) -> dict[str, float]:
        """Each kept step's score, from the author's points for each part."""
        scores = dict.fromkeys(self.worth, 0.0)
        for key in self._parts:
            scores[step_of(key)] += points.get(key, 0) * self.factor(step_of(key))
        return scores

    def earned(self, points: Mapping[str, float]) -> float:
        """The automatic part of the mark."""
        counts = self.worth if self.course.bonus else self.main
        total = sum(score for name, score in self.by_step(points).items() if name in counts)
        return round(min(total, self.automatic), 6)

    def from_total(self, score: float) -> float:
        """The automatic part, from a score out of the assignment's own total."""
        return round(score * self.automatic / (self.total or 1), 6)

    def to_total(self, automatic: float) -> float:
        return automatic * self.total / (self.automatic or 1)

    def rounded(self, mark: float) -> float:
        """Halves go up. Full marks stay full, whether or not they are a multiple of the unit."""
        if mark >= self.out_of:
            return round(mark, 2)
        unit = self.course.round or 0.01
        return round(min(math.floor(round(mark / unit, 4) + 0.5) * unit, self.out_of), 2)


def step_of(part: str) -> str:
    return part.partition(" ")[0]
