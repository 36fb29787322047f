"""A step's hints, one more each time."""

import hashlib
import textwrap
from contextlib import suppress
from pathlib import Path

from click import style

from grader.assignment import Assignment
from grader.core.files import cache_folder, write_atomically
from grader.core.i18n import _
from grader.core.report.feedback import step_feedback, step_text
from grader.core.report.record import Report
from grader.core.report.terminal import WIDTH
from grader.core.report.wording import location_text
from grader.core.text import printable
from grader.student.progress import nothing_to_fix


def next_hint(report: Report, assignment: Assignment, folder: Path) -> str:
    """For the step to fix first: its diagnosis, the hints given in `folder`, and one more."""
    if not (step := report.next_step):
        return "\n".join(nothing_to_fix(report))
    lines = [style(_("Hints for {step}").format(step=step.name), bold=True)]
    place, crashed = step.faulty_line, step.counterexample and step.counterexample.location
    for role, text, __ in step_feedback(step):
        if role == "diagnosis" or step.status == "waiting" or (crashed and role == "prose"):
            lines.append(style(_filled(text), fg="yellow"))
    if place:
        lines.append(printable(f"{location_text(place)}: {place.text}"))
    if step.name not in assignment.steps:  # `end_to_end` has no hints of its own
        return "\n".join([*lines, step_text(step)])
    hints = assignment.steps[step.name].hints
    count = _count_one_more(f"{folder.resolve()} {assignment.name} {step.name}", len(hints))
    for number, hint in enumerate(hints[:count], start=1):
        lines.append(_filled(_(hint), label=f"{number}/{len(hints)}  "))
    if count < len(hints):
        lines.append(_filled(_("Try it. If you are still stuck, ask for a hint again.")))
    else:
        text = _("There are no more hints. Work through the example under `{step}` by hand.")
        lines.append(_filled(text.format(step=step.name)))
    return "\n".join(lines)


def _filled(text: str, label: str = "") -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_on_hyphens=False,
    )


def _count_one_more(key: str, total: int) -> int:
    path = cache_folder() / "hints" / hashlib.sha256(ascii(key).encode()).hexdigest()[:20]
    count = 1
    with suppress(OSError, ValueError):
        count += int(path.read_bytes())
    try:
        write_atomically(path, b"%d" % count)
    except OSError:  # with no memory, the later hints would be out of reach
        return total
    return min(count, total)
