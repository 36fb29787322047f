"""Plain facts about the source that may help where behaviour gives no diagnosis."""

from collections.abc import Iterator

from grader.core.execution.source.compiled import Compiled
from grader.core.judge.marking import StepVerdict
from grader.core.report.record import Location, Message, message
from grader.core.submission.source import Submission

_SKIPPED_SHOWN = 3


def step_notes(
    verdict: StepVerdict, program: Compiled, submission: Submission
) -> Iterator[Message]:
    step = verdict.own.step
    function = program.functions.get(step.name)
    if not function or verdict.status == "passed":
        return
    # In a notebook, a cell that is run again defines its function again.
    in_notebook = submission.files[function.place[0]].cell_starts
    if function.hides_another and (verdict.status == "not_attempted" or not in_notebook):
        yield message("defined-twice")
    if (
        verdict.status == "failed"
        and not (verdict.diagnosis or verdict.own.failures)
        and function.unused
    ):
        yield message("unused-parameter", name=function.unused[0][:80])


def skipped_lines(program: Compiled, submission: Submission) -> list[Location]:
    """Top-level lines that are not Python. They cost nothing, but the file will not run."""
    lines = filter(None, map(submission.locate, program.unreadable[: 4 * _SKIPPED_SHOWN]))
    return [line for line in lines if not line.text.startswith(("!", "%"))][:_SKIPPED_SHOWN]
