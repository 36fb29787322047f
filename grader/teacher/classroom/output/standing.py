"""Where each student stands after a run. Every output is made from this."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grader.assignment import Assignment
from grader.teacher.classroom.ledger import Ledger
from grader.teacher.classroom.outcome import Outcome
from grader.teacher.classroom.scoring.adjustments import Grade
from grader.teacher.classroom.students import Student

_NAMES_SHOWN = 3

# Most urgent first.
CONCERNS = {
    "fault": "The grader failed; the next run tries again",
    "unusable": "Handed in, but could not be graded",
    "missing": "Nothing handed in",
    "adjustment": "Look again at adjustments.csv",
    "note": "Worth checking",
    "attempts": "Handed in more than once",
    "incident": "Did not run to the end",
    "lookalike": "Same mistake, same code but for comments and names",
}


class Concern(NamedTuple):
    kind: str  # a key of CONCERNS
    text: str


@dataclass(frozen=True)
class Standing:
    student: Student
    outcome: Outcome
    grade: Grade
    warnings: tuple[Concern, ...] = ()  # what the run itself has found

    @property
    def obstacle(self) -> Concern | None:
        """Why there is no raw score."""
        if self.outcome.fault:
            return Concern("fault", f"grader fault: {self.outcome.fault.strip().splitlines()[-1]}")
        if problem := self.student.problem:
            return Concern("missing" if problem.kind == "absent" else "unusable", str(problem))
        return Concern("unusable", self.outcome.problem) if self.outcome.problem else None

    @property
    def status(self) -> str:
        return self.obstacle.kind if self.obstacle else "graded"

    def history(self) -> str:
        """What became of each attempt, if there are several."""
        attempts, scores = self.student.attempts, self.outcome.attempts
        if len(attempts) < 2:
            return ""
        if self.outcome.earlier_score is not None:
            scores = {attempts[-2].digest: self.outcome.earlier_score} | scores
        parts = []
        for attempt in attempts:
            result = attempt.problem or scores.get(attempt.digest, "not graded")
            text = f"raw score {result}" if isinstance(result, int) else str(result)
            if attempt.digest == self.outcome.digest and self.outcome.score is not None:
                is_undated = self.student.lms == "moodle" and not attempt.worksheet_date
                text += ", counts" + ", as late as it can have been" * bool(
                    is_undated and self.late
                )
            parts.append(f"{attempt.origin.rpartition('/')[2]} ({text})")
        return f"attempts: {', then '.join(parts)}"

    @property
    def late(self) -> str:
        return str(self.grade.late or "")


@dataclass(frozen=True)
class ClassResults:
    assignment: Assignment
    max_score: int
    ledger: Ledger
    standings: list[Standing]
    ignored: list[str]

    @cached_property
    def steps(self) -> dict[str, bool]:
        """The steps of every table and page, each with whether it is a bonus.

        They are those of the reports, which may have more than the assignment declares.
        """
        declared = self.assignment.steps
        names = [name for standing in self.standings for name in standing.outcome.steps]
        return {name: name in declared and declared[name].bonus for name in names or declared}

    @property
    def faulted(self) -> list[Standing]:
        return [standing for standing in self.standings if standing.outcome.fault]

    @property
    def policy_text(self) -> str:
        options = self.ledger.options
        parts = {"Deadline": options.deadline, "Late penalty": options.late_penalty}
        return " ".join(f"{title}: {value}." for title, value in parts.items() if value)

    @cached_property
    def concerns(self) -> dict[str, list[Concern]]:
        """What needs a human's attention, by id."""
        concerns = {s.student.id: list(self._own_concerns(s)) for s in self.standings}
        for alike in self._lookalikes():
            for student in alike:
                others = [
                    other.label for other in alike[: _NAMES_SHOWN + 1] if other is not student
                ]
                names = ", ".join(others[:_NAMES_SHOWN])
                more = len(alike) - 1 - _NAMES_SHOWN
                text = f"looks like the work of {names}" + (f" and {more} more" if more > 0 else "")
                concerns[student.id].append(Concern("lookalike", text))
        return concerns

    def _own_concerns(self, standing: Standing) -> Iterator[Concern]:
        outcome, grade = standing.outcome, standing.grade
        if standing.obstacle:
            yield standing.obstacle
        yield from standing.warnings
        student = standing.student
        notes = [*student.notes, *(student.attempts[-1].notes if student.attempts else ())]
        yield from (Concern("note", str(note)) for note in notes)
        if history := standing.history():
            yield Concern("attempts", history)
        if (grade.final or 0) > self.max_score:
            yield Concern("adjustment", f"the override is above the maximum of {self.max_score}")
        if grade.comment and grade.final is None:
            yield Concern("adjustment", "with no score or override, the comment is not uploaded")
        yield from (Concern("note", text) for text in outcome.remarks)
        yield from (Concern("incident", text) for text in outcome.incidents)

    def _lookalikes(self) -> list[list[Student]]:
        groups = defaultdict(list)
        for standing in self.standings:
            if shape := standing.outcome.shape:
                steps = tuple((s.status, s.mistake) for s in standing.outcome.steps.values())
                groups[shape, steps].append(standing.student)
        return [students for students in groups.values() if len(students) > 1]
