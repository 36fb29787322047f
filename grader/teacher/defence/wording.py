"""Each kind of question: what the student reads, and what the examiner's key says of it."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from grader.assignment import Assignment, Step
from grader.assignment.values import Plain
from grader.core.execution.messages import Failure
from grader.core.i18n import _
from grader.core.report.record import Location, StepReport
from grader.core.report.wording import location_text
from grader.teacher.classroom.outcome import Mended
from grader.teacher.defence.cases import written
from grader.teacher.defence.paste import NewLine, is_endless
from grader.teacher.defence.sheet import Note, Question


def call(step: str, call: str, answer: Plain) -> Question:
    prompt = _("What does this call return? Follow your code, line by line.")
    return Question("call", step, prompt, [_answer(answer)], call, answer)


def suppose(
    assignment: Assignment,
    step: str,
    call: str,
    answer: Plain,
    unchanged: Plain,
    new: NewLine,
    location: Location,
    mistake: str,
) -> Question:
    if location.cell:
        prompt = _("Suppose that line {line} of code cell {cell} read as below.")
    else:
        prompt = _("Suppose that line {line} read as below.")
    prompt = prompt.format(line=location.line, cell=location.cell)
    prompt += " " + _("What would the call return then?")
    notes = [_answer(answer), Note(_("With the line as it was written:"), written(unchanged))]
    if symptom := _symptom(assignment, step, mistake):
        notes.append(Note(_("The change makes a known mistake.") + f" {symptom}"))
    question = Question("suppose", step, prompt, notes, call, answer, mistake=mistake)
    return replace(question, line=new.place[1], text=new.text, location=location)


def which_line(
    assignment: Assignment, step: str, mistake: str, text: str, places: Sequence[Location]
) -> Question:
    prompt = _(
        "One changed line would give your `{step}` this fault: “{symptom}” "
        "Which line, and what change?"
    ).format(step=step, symptom=_symptom(assignment, step, mistake))
    notes = [Note(f"{location_text(places[0])}:", text.strip())]
    if others := "; ".join(map(location_text, places[1:])):
        notes.append(Note(_("Also possible: {places}.").format(places=others)))
    return Question("which-line", step, prompt, notes, mistake=mistake)


def fault(step: StepReport, mended: Sequence[Mended]) -> Question:
    """Where no small call shows the fault, the key has the one from the student's feedback."""
    prompt = _("Your `{step}` lost points. What is wrong with it, and on which line?")
    notes = _cause(step, mended)
    for shown in step.counterexample.calls if step.counterexample else ():
        gave = "" if shown.actual is None else f"  →  {shown.actual}"
        notes.append(Note(_("From the feedback:"), f"{shown.call}{gave}"[:300]))
    mistake = step.diagnosis.id if step.diagnosis else ""
    return Question("fault", step.name, prompt.format(step=step.name), notes, mistake=mistake)


def wrong_answer(
    step: StepReport, mended: Sequence[Mended], call: str, answer: Plain, right: Plain
) -> Question:
    return replace(_on_a_call(step, mended, _answer(answer), right), call=call, answer=answer)


def no_answer(
    step: StepReport, mended: Sequence[Mended], call: str, failure: Failure, right: Plain
) -> Question:
    if is_endless(failure) or failure.kind in ("timeout", "stuck"):
        what = Note(_("The call goes on and on, and had to be stopped."))
    else:
        what = Note(_("The call fails:"), failure.detail or failure.kind)
    return replace(_on_a_call(step, mended, what, right), failing_call=call)


def explain(step: str) -> Question:
    prompt = _("Explain your `{step}` line by line. What does each variable hold?")
    notes = [Note(_("There is no single answer. Follow along on the student's sheet."))]
    return Question("explain", step, prompt.format(step=step), notes)


def plan(step: Step) -> Question:
    prompt = _("You have not written `{step}`. Say in words how it would work.")
    notes = [Note(_(hint)) for hint in step.hints[-1:]]
    return Question("plan", step.name, prompt.format(step=step.name), notes)


def _on_a_call(step: StepReport, mended: Sequence[Mended], what: Note, right: Plain) -> Question:
    prompt = _(
        "Your `{step}` lost points. What does it do with this call, what should it return, "
        "and which line makes the difference?"
    )
    notes = [what, Note(_("It should return:"), written(right)), *_cause(step, mended)]
    return replace(fault(step, mended), prompt=prompt.format(step=step.name), notes=notes)


def _answer(answer: Plain) -> Note:
    return Note(_("It returns:"), written(answer))


def _cause(step: StepReport, mended: Sequence[Mended]) -> list[Note]:
    notes = [Note(step.diagnosis.message)] if step.diagnosis else []
    for mend in mended:
        text = _("{place}, corrected:").format(place=location_text(mend.location))
        notes.append(Note(text, mend.after or "pass"))
    if not mended and (place := step.faulty_line):
        notes.append(Note(f"{location_text(place)}:", place.text))
    return notes


def _symptom(assignment: Assignment, step: str, mistake: str) -> str:
    """A message's first sentence says what goes wrong. The rest hints at where, so it is cut."""
    steps = (assignment.steps[step], *assignment.steps.values())
    message = next((each.mistakes[mistake] for each in steps if mistake in each.mistakes), "")
    return re.split(r"(?<=[.?!]) ", _(message))[0]
