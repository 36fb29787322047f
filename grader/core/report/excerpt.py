"""One step of a report on its own, for services that show each step apart."""

import textwrap

from grader.core.report.feedback import remark, step_feedback
from grader.core.report.record import Location, StepReport
from grader.core.report.wording import location_text
from grader.core.text import printable

_WIDTH = 100  # these services show text as it is, with no wrapping


def place_of(step: StepReport) -> Location | None:
    """The line that went wrong if that is known, and otherwise the function's first."""
    return step.faulty_line or step.location


def explanation(step: StepReport) -> str:
    """Plain text, with no control characters."""
    if step.status == "passed":
        return remark(step)
    lines = [printable(location_text(step.location))] if step.location else []
    lines += [remark(step)] if step.carried_forward else []
    lines += [
        textwrap.fill(text, _WIDTH) if role in ("diagnosis", "prose") else text
        for role, text, __ in step_feedback(step)
    ]
    return "\n".join(lines)
