"""A report for an 80-column terminal. Colour and symbols add nothing that the words do not say."""

import re
import textwrap
from collections.abc import Iterator, Mapping

from click import style

from grader.core.i18n import _
from grader.core.report.feedback import (
    Line,
    free_notes,
    mark_notes,
    points_text,
    remark,
    score_text,
    step_feedback,
)
from grader.core.report.record import Report, Status, StepReport
from grader.core.report.wording import location_text
from grader.core.text import printable

WIDTH = 79
_COLOURS: dict[Status, str | None] = {
    "passed": "green", "failed": "red", "waiting": "yellow", "not_attempted": None,
}  # fmt: skip
_SYMBOLS = dict(zip(_COLOURS, "✓✗…·", strict=True))
_ASCII = dict(zip(_COLOURS, "+x~-", strict=True))
_VALUE_LINES = 2
_CALL_LINES = 6
# No one colour of text has a contrast of 4.5:1 with both white and black. So the marks bring their
# own background, and words keep the colour that the theme gives them.
_IN_ANY_THEME = {
    "31": "38;2;255;255;255;48;2;190;40;40",  # red: white on dark red
    "32": "38;2;255;255;255;48;2;20;115;55",  # green: white on dark green
    "33": "1",  # yellow: bold
    "1": "1",
}


def render(
    report: Report, *, unicode: bool = True, verbose: bool = False, remarks: Mapping[str, str] = {}
) -> str:
    """With `verbose`, every check is listed and every failed step is explained.

    `remarks` go beside these steps' scores, in place of the usual words.
    """
    marks = _SYMBOLS if unicode else _ASCII
    lines = [
        line
        for step in report.steps
        for line in _step_lines(
            report, step, marks, verbose, remarks.get(step.name) or remark(step)
        )
    ]
    lines.append(style(score_text(report), bold=True))
    lines += [textwrap.fill(text, WIDTH) for text in mark_notes(report)]
    lines += [textwrap.fill(text, WIDTH) for text in free_notes(report)[: None if verbose else 2]]
    first = report.next_step
    others = [s for s in report.steps if verbose and s.has_own_fault and s is not first]
    for step in filter(None, [first, *others]):
        lines += ["", _heading(step, first=step is first)]
        lines += [row for line in step_feedback(step) for row in _wrapped(line, whole=verbose)]
    return "\n".join(lines)


def for_any_theme(text: str) -> str:
    """Styled text for a notebook, whose colours stay the same on a light and on a dark page."""
    return re.sub(r"\x1b\[(\d+)m", lambda code: f"\x1b[{_IN_ANY_THEME.get(code[1], 0)}m", text)


def _step_lines(
    report: Report, step: StepReport, marks: dict[Status, str], verbose: bool, aside: str
) -> Iterator[str]:
    width = max(len(other.name) for other in report.steps)
    digits = max(6, *(len(points_text(other)) for other in report.steps))
    start = f" {step.name:{width}} {points_text(step):>{digits}}  "
    aside = textwrap.shorten(aside, max(WIDTH - len(start) - 1, 12), placeholder=" ...")
    yield (style(marks[step.status], fg=_COLOURS[step.status]) + start + aside).rstrip()
    for check in step.checks if verbose else ():
        text = f"{check.title} ({points_text(check)})"
        if check.status == "passed" and check.score < check.max_score:
            text += " " + _("It pays once another check passes.")
        body = textwrap.fill(text, WIDTH, initial_indent=" " * 6, subsequent_indent=" " * 6)
        yield f"    {style(marks[check.status], fg=_COLOURS[check.status])} {body.lstrip()}"


def _heading(step: StepReport, *, first: bool) -> str:
    if step.status == "not_attempted":
        text = _("Next step: {step}")
    else:
        text = _("Fix first: {step}") if first else _("Then: {step}")
    place = f" ({printable(location_text(step.location))})" if step.location else ""
    return style(text.format(step=step.name), bold=True) + place.replace("\n", " ")


def _wrapped(line: Line, *, whole: bool) -> list[str]:
    if line.role == "code":
        rows = _wrapped_call(line.text)
        if len(rows) > _CALL_LINES and not whole:
            rows[2:] = ["    ...  # " + _("too long for this screen; --verbose shows it whole")]
        return [style(row, fg="cyan") for row in rows]
    if line.role == "slip":
        return [style(row, bold=True) for row in textwrap.wrap(line.text, WIDTH, max_lines=2)]
    if line.role == "comment":
        rows = textwrap.wrap(line.text, WIDTH, subsequent_indent="#     ")
        return [style(row, dim=True) for row in rows]
    if line.role in ("diagnosis", "prose"):
        rows = textwrap.wrap(line.text, WIDTH, break_on_hyphens=False)
        return [style(row, fg="yellow") for row in rows] if line.role == "diagnosis" else rows
    rows = textwrap.wrap(
        line.text, WIDTH, subsequent_indent="    ", max_lines=_VALUE_LINES, placeholder=" ..."
    )
    return [style(row, dim=True) for row in rows] if line.role == "quote" else rows


def _wrapped_call(call: str) -> list[str]:
    """Broken only after commas, inside the call's brackets, so that it can still be pasted."""
    rows = [""]
    for piece in re.split(r"(?<=,) ", call):
        if rows[-1] and len(rows[-1]) + len(piece) >= WIDTH:
            rows.append("   ")
        rows[-1] += f" {piece}" if rows[-1] else piece
    return rows
