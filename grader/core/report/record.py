"""The report. Its JSON Schema is generated from these classes."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from grader.assignment import END_TO_END
from grader.core.execution.messages import Confinement

Count = Annotated[int, Meta(ge=0)]
Points = Count | Annotated[float, Meta(ge=0)]  # whole, unless a course has its own scale
Status = Literal["passed", "failed", "not_attempted", "waiting"]


class Message(Struct):
    """`id` and `fields` are the same in every language; `message` is their wording."""

    id: str
    fields: dict[str, str]
    message: str


class Location(Struct):
    """A line of the submission. In a notebook, `line` counts from the top of code cell `cell`."""

    file: str
    cell: int | None
    line: int
    text: str


class Call(Struct):
    """One call, as Python that can be pasted. `gave` is null if it did not return."""

    call: str
    actual: str | None = field(name="gave")
    expected: str | None = field(name="due")
    printed: str


class Counterexample(Struct):
    """The calls that show a failure, in order, and what is wrong with their results.

    `setup` is a line that the calls need and the submission lacks, or empty.
    """

    setup: str
    calls: list[Call]
    notes: list[Message]
    location: Location | None


class CheckReport(Struct):
    """One property, tried on `examples` cases. Its points are all or nothing."""

    name: str
    title: str
    status: Status
    score: Points
    max_score: Points
    examples: Count
    counterexample: Counterexample | None


class Slip(Struct):
    """The line on which a small change would mend the step."""

    location: Location


class StepReport(Struct):
    """One function, or `end_to_end`. `smallest` names the check to show first."""

    name: str
    parameters: list[str]
    status: Status
    score: Points
    max_score: Points
    bonus: bool
    carried_forward: bool
    blocked_by: list[str]
    diagnosis: Message | None
    notes: list[Message]
    location: Location | None
    smallest: str | None
    checks: list[CheckReport]
    slip: Slip | None = None

    @property
    def counterexample(self) -> Counterexample | None:
        return next((c.counterexample for c in self.checks if c.name == self.smallest), None)

    @property
    def is_goal_ahead(self) -> bool:
        """Whether this is `end_to_end`, and fails for no more reason than that a step does."""
        return self.name == END_TO_END and bool(self.blocked_by)

    @property
    def has_own_fault(self) -> bool:
        return self.status == "failed" and not self.is_goal_ahead

    @property
    def faulty_line(self) -> Location | None:
        """The slip's line if that was found, or else where the step broke down, if it did."""
        found = self.slip or self.counterexample
        return found.location if found else None


class SubmissionInfo(Struct):
    """The main file's name, and a hash of the code that was graded."""

    file: str
    sha256: str


class BankInfo(Struct):
    """The cases that were used."""

    digest: str
    seed: int
    official: bool


class Mark(Struct):
    """What a course makes of the score. `value` is null if people give a part of the mark."""

    automatic: float  # the score, with the bonus if that counts
    value: float | None
    out_of: float
    people: dict[str, float]  # the most that each of their marks can be


class Report(Struct, omit_defaults=True):
    """One submission, graded. `score` leaves out bonus steps."""

    schema_version: Literal[1]
    assignment: str
    score: Points
    max_score: Points
    bonus: Points
    max_bonus: Points
    first_to_fix: str | None
    steps: list[StepReport]
    skipped: list[Location]
    submission: SubmissionInfo
    bank: BankInfo
    versions: dict[str, str]
    confinement: Confinement
    language: str
    seconds: float
    mark: Mark | None = None

    @property
    def earned(self) -> float:
        """What the checks give towards the mark."""
        return self.mark.automatic if self.mark else self.score

    @property
    def next_step(self) -> StepReport | None:
        return next((step for step in self.steps if step.name == self.first_to_fix), None)


def overall_status(checks: list[CheckReport]) -> Status:
    worst: tuple[Status, ...] = ("failed", "not_attempted")
    return next((s for s in worst if any(check.status == s for check in checks)), "passed")


def message(id: str, **fields: object) -> Message:
    """A message that is not worded yet."""
    return Message(id, {name: str(value) for name, value in fields.items()}, "")
