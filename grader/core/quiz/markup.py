"""A question's parts as HTML, for paper, for a course's site and for the practice page."""

import html
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise, product

from grader.core.i18n import _
from grader.core.quiz.formula import number, worked
from grader.core.quiz.model import Drawing, HandQuestion, Table
from grader.core.text import printable

Box = Callable[[int], str]  # the HTML that stands in a blank, from the blank's index
_RULED = (
    ' border="1" cellpadding="6" style="border-collapse:collapse;margin:8px 0;text-align:center"'
)

_RADIUS, _ROW, _COLUMN = 12, 27, 68


def escape(text: str) -> str:
    """Also hides the brackets that Moodle and Canvas would take for the start of a blank."""
    safe = text if text.isprintable() else printable(text)
    return html.escape(safe, quote=False).replace("{", "&#123;").replace("[", "&#91;")


def table(content: Table, box: Box = str, attributes: str = "") -> str:
    def cell(item: str | int) -> str:
        if isinstance(item, int):
            return f'<td class="blank">{box(item)}</td>'
        return f"<td>{escape(item)}</td>"

    header = "".join([f"<th>{escape(title)}</th>" for title in content.header])
    rows = "".join([f"<tr>{''.join(map(cell, row))}</tr>" for row in content.rows])
    return f"<table{attributes}><tr>{header}</tr>{rows}</table>"


def on_a_site(question: HandQuestion, box: Box) -> str:
    """The whole question, for a site that shows each alone and with no styles of ours."""
    request = _("Write a whole number in each box.")
    paragraphs = (" ".join(question.rules), f"{question.text} {request}")
    return "".join(
        [
            f"<p><strong>{escape(question.title)}</strong></p>",
            *(f"<p>{escape(text)}</p>" for text in paragraphs if text),
            *(table(content, box, _RULED) for content in question.tables),
        ]
    )


def solution(question: HandQuestion, attributes: str = "") -> str:
    """The worked solution. `attributes` are for its table, if it has one."""
    if question.working:
        return table(question.working, attributes=attributes)
    answers = [blank.answer for blank in question.blanks]
    lines = (worked(b.label, b.formula, answers, b.answer) for b in question.blanks)
    return f"<p>{'<br>'.join(map(escape, lines))}</p>"


def solution_on_a_site(question: HandQuestion) -> str:
    """A table of working does not say which of its numbers were asked for."""
    answers = ", ".join(f"{blank.label} = {number(blank.answer)}" for blank in question.blanks)
    return solution(question, _RULED) + (f"<p>{escape(answers)}</p>" if question.working else "")


def differences(question: HandQuestion, entries: list[int | float]) -> str:
    """The entries that are not the answer, as text."""
    pairs = zip(question.blanks, entries, strict=True)
    return ", ".join([f"{b.label} = {number(value)}" for b, value in pairs if value != b.answer])


@cache
def svg(drawing: Drawing) -> str:
    height = _ROW * max(map(len, drawing.columns))
    width = _COLUMN * (len(drawing.columns) - 1) + _ROW
    centres = [
        [
            complex(_ROW / 2 + _COLUMN * across, height / 2 + _ROW * (down - (len(column) - 1) / 2))
            for down in range(len(column))
        ]
        for across, column in enumerate(drawing.columns)
    ]
    lines: list[str] = []
    labels: list[tuple[complex, str]] = []
    for gap, (senders, receivers) in enumerate(pairwise(centres)):
        arrows = list(product(senders, receivers))
        lines += [_arrow(start, end) for start, end in arrows]
        labels += _arrow_labels(arrows, drawing.arrows[gap] if gap < len(drawing.arrows) else ())
    circles = []
    for column, places in zip(drawing.columns, centres, strict=True):
        circles += [f'<circle cx="{at.real:g}" cy="{at.imag:g}" r="{_RADIUS}"/>' for at in places]
        labels += zip(places, column, strict=True)
    texts = (
        f'<text x="{at.real:.0f}" y="{at.imag + 4:.0f}">{escape(label)}</text>'
        for at, label in labels
    )
    return (
        f'<svg viewBox="0 -8 {width} {height + 8}" width="{0.8 * width:.0f}" aria-hidden="true">'
        f'<g fill="none" stroke="currentColor"><path d="{"".join(lines)}"/>{"".join(circles)}</g>'
        f'<g fill="currentColor" font-size="12" text-anchor="middle">{"".join(texts)}</g></svg>'
    )


def _arrow(start: complex, end: complex) -> str:
    along = (end - start) / abs(end - start)
    tail, tip = start + _RADIUS * along, end - _RADIUS * along
    corners = (tail, tip, tip - (5 + 2j) * along, tip, tip - (5 - 2j) * along)
    return "M" + "L".join(f"{at.real:.1f} {at.imag:.1f}" for at in corners)


def _arrow_labels(
    arrows: list[tuple[complex, complex]], labels: tuple[str, ...]
) -> Iterator[tuple[complex, str]]:
    """Each above its arrow: near the start if all have one, and otherwise in the middle."""
    share = 0.4 if len(labels) > 1 else 0.5
    for (start, end), label in zip(arrows, labels, strict=False):
        yield start + share * (end - start) - 9j, label
