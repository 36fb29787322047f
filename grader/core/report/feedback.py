"""Feedback as lines of text, each with a role. Every renderer starts from these."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from grader.core.i18n import _
from grader.core.numbers import format_number
from grader.core.report.record import Call, CheckReport, Location, Report, StepReport
from grader.core.report.wording import REMARKS, location_text, status_text
from grader.core.text import printable

_PRINTED_LINES = 4


class Line(NamedTuple):
    role: Literal["diagnosis", "slip", "prose", "comment", "code", "value", "quote"]
    text: str
    place: Location | None = None  # that the text names


def step_feedback(step: StepReport) -> list[Line]:
    """What is wrong with a step, most useful first. No control character survives in it."""
    return [line._replace(text=printable(line.text)) for line in _lines(step)]


def step_text(step: StepReport) -> str:
    return "\n".join(line.text for line in step_feedback(step))


def remark(step: StepReport) -> str:
    """A few words to go beside a step's score."""
    names = ", ".join(step.blocked_by)
    if step.is_goal_ahead:
        return _("the goal ahead")
    if step.status == "waiting":
        return _("waiting for {steps}").format(steps=names)
    if step.carried_forward:
        return _("not charged for {steps}").format(steps=names)
    if step.status == "not_attempted" and step.bonus:
        return _("optional")
    return "" if step.status == "passed" else status_text(step.status)


def points_text(record: StepReport | CheckReport) -> str:
    sign = "+" * (isinstance(record, StepReport) and record.bonus)
    return f"{sign}{format_number(record.score)}/{format_number(record.max_score)}"


def out_of(template: str, score: float, maximum: float) -> str:
    return template.format(score=format_number(score), maximum=format_number(maximum))


def bonus_text(report: Report) -> str:
    text = out_of(_("bonus: {score} of {maximum}"), report.bonus, report.max_bonus)
    return text + " " + _("(counted in)") if report.earned - report.score > 0.005 else text


def score_text(report: Report) -> str:
    text = out_of(_("Score: {score} of {maximum}"), report.earned, report.max_score)
    bonus = bonus_text(report)
    if not report.max_score:
        return bonus.capitalize()
    if waiting := sum(s.max_score for s in report.steps if s.status == "waiting" and not s.bonus):
        text += " " + _("({points} more are waiting)").format(points=format_number(waiting))
    return f"{text}, {bonus}" if report.bonus else text


def mark_notes(report: Report) -> list[str]:
    """How the score becomes the course's mark, unless it is the mark already."""
    if not (mark := report.mark) or mark.value == round(mark.automatic, 2):
        return []
    if mark.value is not None:
        return [out_of(_("Rounded, that is {score} of {maximum}."), mark.value, mark.out_of)]
    parts = ", ".join(f"{name} ({format_number(most)})" for name, most in mark.people.items())
    text = _("The whole mark is out of {maximum}. Your teachers give the rest: {parts}.")
    return [printable(text.format(maximum=format_number(mark.out_of), parts=parts))]


def free_notes(report: Report) -> list[str]:
    """What the student should know about the file, although it costs nothing."""
    remarks = [note for step in report.steps for note in step.notes if note.id in REMARKS]
    covered = {(note.fields["cell"], note.fields["line"]) for note in remarks}
    skipped = [p for p in report.skipped if (str(p.cell or ""), str(p.line)) not in covered]
    text = _("Python cannot read {place}. That line was skipped, and costs nothing.")
    texts = [text.format(place=location_text(place)) for place in skipped]
    return [printable(text) for text in (*(note.message for note in remarks), *texts)]


def _lines(step: StepReport) -> Iterator[Line]:
    if step.is_goal_ahead:
        text = _("This is your whole program at work. It passes once its steps do: {steps}.")
        yield Line("prose", text.format(steps=", ".join(step.blocked_by)))
    elif step.status == "not_attempted" and not step.diagnosis:
        yield Line("prose", _("Write `{step}`.").format(step=step.name))
    elif step.status == "waiting":
        text = _("This step calls {steps}. Start there.")
        yield Line("prose", text.format(steps=", ".join(step.blocked_by)))
    if step.diagnosis:
        yield Line("diagnosis", step.diagnosis.message)
    if step.slip:
        place = step.slip.location
        yield Line("slip", _("The slip is in {place}:").format(place=location_text(place)), place)
        yield Line("slip", f"    {step.slip.location.text}")
    yield from (Line("prose", note.message) for note in step.notes if note.id not in REMARKS)
    if not (example := step.counterexample):
        return
    if example.setup:
        yield Line("code", example.setup)
    if example.calls and step.parameters:
        yield Line("comment", f"# {step.name}({', '.join(step.parameters)})")
    for call in example.calls:
        yield from _call_lines(call)
    for note in example.notes:
        if (
            not step.diagnosis
            or example.location
            or note.id in ("broken-property", "others-mended")
        ):
            yield Line("prose", note.message)
    if example.location and not (step.slip and step.slip.location == example.location):
        place = example.location
        yield Line("value", f"{location_text(place)}: {place.text}", place)


def _call_lines(call: Call) -> Iterator[Line]:
    yield Line("code", call.call)
    labels = [_("gave:"), _("expected:"), _("printed:")]
    width = max(map(len, labels[: 3 if call.printed else 2]))
    for label, value in zip(labels, (call.actual, call.expected), strict=False):
        if value is not None:
            yield Line("value", f"{label:{width}} {value}")
    printed = call.printed.splitlines()
    if len(printed) > _PRINTED_LINES:
        printed[_PRINTED_LINES - 1 :] = ["..."]
    for number, line in enumerate(printed):
        yield Line("quote", f"{'' if number else labels[2]:{width}} | {line}")
