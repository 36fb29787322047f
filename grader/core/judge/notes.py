"""Plain facts about a submission that cost nothing, but that its author should hear."""

from collections.abc import Iterator, Mapping

from grader.assignment import Assignment
from grader.core.execution.messages import Outline, Remark
from grader.core.judge.marking import Verdict
from grader.core.judge.survey import Survey
from grader.core.report.record import Location, Message, message
from grader.core.submission.source import Submission

_SHOWN = 3


def step_notes(verdict: Verdict, outline: Outline, submission: Submission) -> Iterator[Message]:
    step = verdict.trial.step
    lines = [change.line for change in verdict.changes]
    if verdict.rivals:
        places = filter(None, map(submission.locate, sorted({lines[-1], *verdict.rivals})))
        yield message("one-of-these-lines", lines=", ".join(str(place.line) for place in places))
    elif lines and not verdict.slip and (place := submission.locate(lines[0])):
        yield message("missing-statement", **_fields(place))
    elif len(lines) > 1:
        yield message("several-slips")
    if verdict.mitigation == "repeat":
        yield message("same-slip")
    function = outline.functions.get(step.name)
    if not function or verdict.status == "passed":
        return
    # In a notebook, a cell that is run again defines its function again.
    in_notebook = submission.files[function.place[0]].cell_starts
    if function.hides_another and (verdict.status == "not_attempted" or not in_notebook):
        yield message("defined-twice")
    unexplained = not (verdict.diagnosis or verdict.trial.failures)
    if verdict.status == "failed" and unexplained and function.unused:
        yield message("unused-parameter", name=function.unused[0][:80])


def remarks_by_step(
    written: Survey, outline: Outline, submission: Submission
) -> Mapping[str, list[Message]]:
    """Each remark once, with the step that it is in or the first that ran into it."""
    found: dict[Remark, str] = {}
    for remark in outline.remarks[:_SHOWN]:
        found[remark] = next(
            (name for name in written.trials if _is_in(remark, name, outline)),
            next(iter(written.trials)),
        )
    for name, trial in written.trials.items():
        for reply in (reply for replies in trial.replies.values() for reply in replies):
            if (met := reply.remark) and all(met.place != known.place for known in found):
                found |= {met: name} if len(found) < 2 * _SHOWN else {}
    notes: dict[str, list[Message]] = {name: [] for name in written.trials}
    for remark, name in found.items():
        if place := submission.locate(remark.place):
            notes[name].append(message(remark.kind, detail=remark.detail, **_fields(place)))
    return notes


def _fields(place: Location) -> dict[str, object]:
    return {"file": place.file, "cell": place.cell or "", "line": place.line}


def _is_in(remark: Remark, step: str, outline: Outline) -> bool:
    function = outline.functions.get(step)
    if remark.detail == step or not function:
        return remark.detail == step
    file, first = function.place
    return remark.place[0] == file and first <= remark.place[1] <= function.last_line


def ignores_the_stub(
    outline: Outline, verdicts: Mapping[str, Verdict], assignment: Assignment
) -> bool:
    """Whether nothing in the file even looks like one of the steps."""
    for name, verdict in verdicts.items():
        function, obstacle = outline.functions.get(name), verdict.trial.obstacle
        if not obstacle or verdict.changes or obstacle.kind in ("stub", "uncompilable"):
            return False
        if function and len(function.parameters) - function.is_method == len(
            assignment.steps[name].parameters
        ):
            return False
        if not function and verdict.diagnosis:
            return False
    return True


def skipped_lines(outline: Outline, submission: Submission) -> list[Location]:
    """Lines that are not Python. No step needs them, but they keep the file from running."""
    lines = filter(None, map(submission.locate, outline.unreadable))
    return [line for line in lines if not line.text.startswith(("!", "%"))][:_SHOWN]
