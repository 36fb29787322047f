"""Plain facts about the source that may help where behaviour gives no diagnosis."""

from collections.abc import Iterator

from grader.judge.marking import Mark
from grader.program.compiled import Program
from grader.report.record import Location, Message, message
from grader.submission.source import Submission

_SKIPPED_SHOWN = 3


def step_notes(mark: Mark, program: Program, submission: Submission) -> Iterator[Message]:
    step = mark.own.step
    function = program.functions.get(step.name)
    if not function or mark.status == "passed":
        return
    # In a notebook, a cell that is run again defines its function again.
    in_notebook = submission.files[function.place[0]].cell_starts
    if function.hides_another and (mark.status == "not_attempted" or not in_notebook):
        yield message("defined-twice")
    if mark.status == "failed" and not (mark.diagnosis or mark.own.failures) and function.unused:
        yield message("unused-parameter", name=function.unused[0][:80])


def skipped_lines(program: Program, submission: Submission) -> list[Location]:
    """Top-level lines that are not Python. They cost nothing, but the file will not run."""
    lines = filter(None, map(submission.locate, program.unreadable[: 4 * _SKIPPED_SHOWN]))
    return [line for line in lines if not line.text.startswith(("!", "%"))][:_SKIPPED_SHOWN]
