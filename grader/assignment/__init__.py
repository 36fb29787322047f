"""What an author writes `checks.py` with. Stored banks hold such files, so this stays stable."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from grader.assignment.results import Array, Form, Many, Maybe, close, fits
from grader.assignment.values import Code, Int64, Plain, leaves, pack_call, unpack

__all__ = [
    "FAR_PAST_A_CAP",
    "Array",
    "Assignment",
    "Case",
    "Code",
    "Int64",
    "Loop",
    "Many",
    "Maybe",
    "Run",
    "Seen",
    "close",
    "fits",
    "is_bell_curve",
]

END_TO_END = "end_to_end"

Case = SimpleNamespace
# The step under test. `run(case, rate=1.0)` calls it with the case's fields, one replaced.
Run = Callable[..., Any]
Property = Callable[[Run, Case], object]


@dataclass(frozen=True)
class Seen:
    """One call, as a mistake's signature sees it."""

    case: Case
    gave: Any  # in the step's form; None if the call failed or gave another form
    raw: Plain  # whatever came back
    due: Plain
    endless: bool


Signature = Callable[[list[Seen]], bool]

FAR_PAST_A_CAP = 20  # a loop that runs this many times its cap is not just counting wrongly


def is_bell_curve(calls: list[Seen]) -> bool:
    """A signature: the results are the normal draws of the case's `rng`, stretched and shifted."""
    if any(call.gave is None for call in calls):
        return False
    samples = [(sorted(leaves(call.raw)), call.case.rng.value()) for call in calls]
    return all(
        np.corrcoef(numbers, np.sort(rng.normal(size=len(numbers))))[0, 1] > 1 - 1e-9
        for numbers, rng in samples
        if len(numbers) > 2
    )


@dataclass(frozen=True)
class Loop:
    """Names the arguments of a training loop, so that feedback can say where it goes astray."""

    state: str  # comes back as the first result
    cards: tuple[str, ...]
    epochs: str | None = None


@dataclass(frozen=True)
class Check:
    name: str
    title: str
    cases: str
    points: int
    invariant: bool  # doing nothing would pass it, so it pays only beside a check that is not one
    body: Property | None  # None compares with the reference


@dataclass
class Step:
    name: str
    parameters: tuple[str, ...]
    returns: Form
    hints: Sequence[str]
    bonus: bool
    loop: Loop | None
    checks: list[Check] = field(default_factory=list)
    mistakes: dict[str, str] = field(default_factory=dict)
    signatures: dict[str, Signature] = field(default_factory=dict)

    def agrees(self, cases: str, title: str, *, points: int, invariant: bool = False) -> None:
        """Add a check that the step gives the reference's answers on `cases`."""
        self._add(Check(f"agrees_on_{cases}", title, cases, points, invariant, None))

    def check(
        self, cases: str, *, points: int, invariant: bool = False
    ) -> Callable[[Property], Property]:
        """Add a property. Its docstring is the line that the student sees."""

        def add(body: Property) -> Property:
            title = " ".join((inspect.getdoc(body) or "").split())
            self._add(Check(body.__name__, title, cases, points, invariant, body))
            return body

        return add

    def _add(self, check: Check) -> None:
        if type(check.points) is not int or check.points < 0:
            raise ValueError("points are whole numbers, 0 or more")
        if any(other.name == check.name for other in self.checks):
            raise ValueError(f"{self.name} already has a check {check.name}; rename or remove one")
        self.checks.append(check)

    def mistake(self, id: str, message: str, *, signature: Signature | None = None) -> None:
        """Word a known mistake. Random or endless ones are recognised by a `signature`."""
        self.mistakes[id] = message
        if signature:
            self.signatures[id] = signature

    @property
    def points(self) -> int:
        return sum(check.points for check in self.checks)

    @property
    def case_sets(self) -> list[str]:
        return list(dict.fromkeys(check.cases for check in self.checks))

    def call(self, case: Case, **changes: Any) -> bytes:
        if unknown := changes.keys() - self.parameters:
            raise TypeError(f"{self.name} has no parameter `{min(unknown)}`")
        fields = vars(case) | changes
        return pack_call([fields[name] for name in self.parameters])

    def arguments(self, call: bytes) -> Case:
        return Case(**dict(zip(self.parameters, unpack(call), strict=True)))

    def form(self, call: bytes) -> Form:
        if isinstance(self.returns, FunctionType):
            return self.returns(self.arguments(call))
        return self.returns


@dataclass
class Assignment:
    name: str
    steps: dict[str, Step] = field(default_factory=dict)
    # The stages of `end_to_end`. Each is one of the steps again, with a single check.
    stages: dict[str, Step] = field(default_factory=dict)

    @property
    def max_score(self) -> int:
        """The points for a flawless submission, without its bonus steps."""
        return sum(self.main_points.values())

    @property
    def checked(self) -> dict[str, Step]:
        """The steps and the stages, by the names that a bank keeps their cases under."""
        return self.steps | {f"{END_TO_END} {name}": step for name, step in self.stages.items()}

    @property
    def graded_names(self) -> list[str]:
        """The names of a report's step records, in order."""
        return [*self.steps, *[END_TO_END] * bool(self.stages)]

    @property
    def main_points(self) -> dict[str, int]:
        """What each of those is worth, without the bonus steps."""
        points = {name: step.points for name, step in self.steps.items() if not step.bonus}
        stages = sum(stage.points for stage in self.stages.values())
        return points | ({END_TO_END: stages} if self.stages else {})

    def step(
        self,
        name: str,
        parameters: str,
        *,
        returns: Form | Callable[[Case], Form],
        hints: Sequence[str] = (),
        bonus: bool = False,
        loop: Loop | None = None,
    ) -> Step:
        """Add a function for the student to write. `returns` may depend on the arguments."""
        if not isinstance(parameters, str):
            raise TypeError('give the parameters as one string, such as "weights, x"')
        if isinstance(hints, str):
            raise TypeError("give the hints as a list, even if there is only one")
        if name == END_TO_END:
            raise ValueError(f"the name {END_TO_END} is taken; see `Assignment.end_to_end`")
        names = tuple(parameters.replace(",", " ").split())
        self.steps[name] = Step(name, names, returns, hints, bonus, loop)
        return self.steps[name]

    def end_to_end(self, step: Step, cases: str, *, points: int) -> Callable[[Property], Property]:
        """Add a headline property, which is judged on the code as it stands, with nothing mended.

        It gets the step's result in whatever form that came, so that it can be lenient.
        """

        def add(body: Property) -> Property:
            if body.__name__ in self.stages:
                raise ValueError(f"{END_TO_END} already has a check {body.__name__}; rename one")
            stage = self.stages[body.__name__] = Step(
                step.name, step.parameters, object, (), False, None
            )
            return stage.check(cases, points=points)(body)

        return add
