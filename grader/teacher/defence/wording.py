"""Each kind of question: what the student reads, and what the examiner's key says of it."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.assignment import Assignment, Step
from grader.assignment.results import agree
from grader.core.i18n import _
from grader.core.judge.trial import HANGS
from grader.core.report.record import Location, StepReport
from grader.core.report.wording import location_text
from grader.teacher.classroom.outcome import Mended
from grader.teacher.defence.cases import written
from grader.teacher.defence.paste import NewLine, is_endless
from grader.teacher.defence.proofs import Proof
from grader.teacher.defence.sheet import Note, Question

_LONGEST_CALL = 300


def call(step: str, proof: Proof) -> Question:
    prompt = _("What does this call return? Follow your code, line by line.")
    notes = [_outcome(proof)]
    if not agree(proof.answer, proof.right):
        notes.append(Note(_("It should return:"), written(proof.right)))
    return Question("call", step, prompt, notes, proof.call, proof.answer)


def suppose(
    assignment: Assignment, step: str, proof: Proof, new: NewLine, location: Location, mistake: str
) -> Question:
    if location.cell:
        prompt = _("Suppose that line {line} of code cell {cell} read as below.")
    else:
        prompt = _("Suppose that line {line} read as below.")
    prompt = prompt.format(line=location.line, cell=location.cell)
    prompt += " " + _("What would the call return then?")
    notes = [
        _outcome(proof),
        Note(_("The student's line is:"), location.text),
        Note(_("With that, it returns:"), written(proof.right)),
    ]
    if symptom := _symptom(assignment, step, mistake):
        notes.append(Note(_("The change makes a known mistake.") + f" {symptom}"))
    question = Question("suppose", step, prompt, notes, proof.call, proof.answer, mistake=mistake)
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


def fault(step: StepReport, mended: Sequence[Mended], proof: Proof | None) -> Question:
    """With no `proof`, no small call shows the fault, and the key has the feedback's calls."""
    if proof:
        prompt = _(
            "Your `{step}` lost points. What does it do with this call, what should it return, "
            "and which line makes the difference?"
        )
        right = Note(_("It should return:"), written(proof.right))
        notes = [_outcome(proof), right, *_cause(step, mended)]
    else:
        prompt = _("Your `{step}` lost points. What is wrong with it, and on which line?")
        notes = [*_cause(step, mended), *_feedback(step)]
    mistake = step.diagnosis.id if step.diagnosis else ""
    question = Question("fault", step.name, prompt.format(step=step.name), notes, mistake=mistake)
    if proof and proof.failure:
        return replace(question, failing_call=proof.call)
    return replace(question, call=proof.call, answer=proof.answer) if proof else question


def explain(step: str) -> Question:
    prompt = _("Explain your `{step}` line by line. What does each variable hold?")
    notes = [Note(_("There is no single answer. Follow along on the student's sheet."))]
    return Question("explain", step, prompt.format(step=step), notes)


def plan(step: Step) -> Question:
    prompt = _("You have not written `{step}`. Say in words how it would work.")
    notes = [Note(_(hint)) for hint in step.hints[-1:]]
    return Question("plan", step.name, prompt.format(step=step.name), notes)


def _outcome(proof: Proof) -> Note:
    if not (failure := proof.failure):
        return Note(_("It returns:"), written(proof.answer))
    if is_endless(failure) or failure.kind in HANGS:
        return Note(_("The call goes on and on, and had to be stopped."))
    return Note(_("The call fails:"), failure.detail or failure.kind)


def _feedback(step: StepReport) -> Iterator[Note]:
    if example := step.counterexample:
        for shown in example.calls:
            yield Note(_("The feedback shows this call:"), shown.call[:_LONGEST_CALL])
            if shown.actual is not None:
                yield Note(_("It returns:"), shown.actual[:_LONGEST_CALL])
            if shown.expected is not None:
                yield Note(_("It should return:"), shown.expected[:_LONGEST_CALL])
        yield from (Note(note.message) for note in example.notes)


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
