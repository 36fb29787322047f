"""A check of the work, in the words that the page shows."""

from functools import partial
from typing import Any

from grader.core.i18n import _
from grader.core.judge.grade import grade
from grader.core.report.feedback import (
    free_notes,
    mark_notes,
    points_text,
    remark,
    score_text,
    step_feedback,
)
from grader.core.report.record import Report, StepReport
from grader.core.report.wording import status_text
from grader.student.hints import worded_hints
from grader.student.page.draft import with_draft
from grader.student.page.lab import Lab
from grader.student.progress import nothing_to_fix


def check(lab: Lab) -> dict[str, Any]:
    def show_draft(report: Report) -> None:
        # Points, and how the other steps stand, depend on the slip that is still being sought.
        if step := report.next_step:
            lab.show_draft(_step(step, report, lab))

    report = with_draft(partial(grade, lab.submission, lab.bank), lab.executor, show_draft)
    return {
        "report": report,
        "score": score_text(report),
        "notes": [*mark_notes(report), *free_notes(report)],
        "done": [] if report.next_step else nothing_to_fix(report),
        "skipped": [line for place in report.skipped if (line := lab.work.line_of(place))],
        "steps": [_step(step, report, lab) for step in report.steps],
    }


def _step(step: StepReport, report: Report, lab: Lab) -> dict[str, Any]:
    line_of, own = lab.work.line_of, lab.bank.assignment.steps.get(step.name)
    example = step.counterexample
    return {
        "name": step.name,
        "status": "ahead" if step.is_goal_ahead else step.status,
        "heading": _heading(step, report).format(step=f"`{step.name}`"),
        "points": points_text(step),
        "remark": remark(step) or status_text(step.status),
        "line": line_of(step.location),
        "faultyLine": line_of(step.faulty_line) if step.has_own_fault else None,
        "feedback": [
            {"role": line.role, "text": line.text, "line": line_of(line.place)}
            for line in step_feedback(step)
        ],
        "call": example and "; ".join(filter(None, [example.setup, *_calls(step)])),
        "checks": [
            {"title": check.title, "status": check.status, "points": points_text(check)}
            for check in step.checks
        ],
        "hints": worded_hints(own) if own else [],
    }


def _calls(step: StepReport) -> list[str]:
    return [call.call for call in step.counterexample.calls] if step.counterexample else []


def _heading(step: StepReport, report: Report) -> str:
    if step is not report.next_step:
        return "{step}"
    return _("Next step: {step}") if step.status == "not_attempted" else _("Fix first: {step}")
