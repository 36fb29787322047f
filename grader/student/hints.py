"""A step's hints, one more each time."""

import hashlib
import textwrap
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grader.assignment import Assignment, Step
from grader.core.files import cache_folder, write_atomically
from grader.core.i18n import _
from grader.core.report.feedback import step_feedback, step_text
from grader.core.report.record import Report
from grader.core.report.wording import location_text
from grader.core.text import printable
from grader.student.progress import nothing_to_fix


class Hint(NamedTuple):
    label: str
    text: str
    advice: str  # what to do while this is the last one given


def worded_hints(step: Step) -> list[Hint]:
    total = len(step.hints)
    return [
        Hint(f"{number}/{total}", _(text), _advice(step, is_last=number == total))
        for number, text in enumerate(step.hints, start=1)
    ]


def _advice(step: Step, *, is_last: bool) -> str:
    if not is_last:
        return _("Try it. If you are still stuck, ask for a hint again.")
    text = _("There are no more hints. Work through the example under `{step}` by hand.")
    return text.format(step=step.name)


def next_hint(report: Report, assignment: Assignment, folder: Path) -> str:
    """For the step to fix first: its diagnosis, the hints given in `folder`, and one more."""
    from click import style  # the browser page has no terminal, and no Click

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
    own = assignment.steps[step.name]
    hints = worded_hints(own)
    count = _count_one_more(f"{folder.resolve()} {assignment.name} {step.name}", len(hints))
    lines += [_filled(hint.text, label=f"{hint.label}  ") for hint in hints[:count]]
    lines.append(_filled(_advice(own, is_last=count == len(hints))))
    return "\n".join(lines)


def _filled(text: str, label: str = "") -> str:
    from grader.core.report.terminal import WIDTH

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
