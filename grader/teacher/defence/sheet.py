"""One student's questions. `defence.json` is a list of these."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from grader.core.report.record import Location

LONGEST_LINE = 240  # of code that a sheet shows in full
Kind = Literal["call", "suppose", "which-line", "fault", "explain", "plan"]  # in a sheet's order


class Note(Struct, omit_defaults=True):
    """A line of the examiner's key."""

    text: str
    code: str = ""


class Question(Struct, omit_defaults=True):
    kind: Kind
    step: str
    prompt: str
    notes: list[Note]
    call: str | UnsetType = UNSET  # to evaluate after the submission
    answer: Any = UNSET
    failing_call: str | UnsetType = UNSET  # in the place of those two, if it gives no answer
    line: int | UnsetType = UNSET  # of the main file; in a notebook, counted through its code cells
    text: str | UnsetType = UNSET  # that is supposed to stand there
    location: Location | UnsetType = UNSET  # of that line, as the sheet numbers it
    mistake: str = ""


class Excerpt(Struct):
    """Some lines of one file or notebook cell."""

    file: str
    cell: int | None
    lines: list[tuple[int, str]]


class Sheet(Struct, omit_defaults=True):
    id: str
    name: str
    group: str
    questions: list[Question]
    code: list[Excerpt] = []
    obstacles: list[Location] = []  # lines at which the file fails or runs long, when it is pasted
    problem: str = ""  # why there are no questions
    fault: str = ""  # the grader's

    @property
    def label(self) -> str:
        return self.name if self.name == self.id else f"{self.name} ({self.id})"
