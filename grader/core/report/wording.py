"""Words for message ids. An assignment's own mistakes are worded in its `checks.py`."""

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.core import i18n
from grader.core.i18n import N_, _
from grader.core.report.record import CheckReport, Location, Message, Report, Status, StepReport

DIAGNOSES = {
    "forgot-return": N_(
        "The function gives back None. Does every path through it end in `return`?"
    ),
    "prints-not-returns": N_(
        "The function prints its answer but does not return it, so its caller gets None."
    ),
    "wrong-shape": N_(
        "The numbers are right, but they come in the wrong shape. Compare the brackets in the two "
        "results."
    ),
    "results-swapped": N_("The results are right, but they come back in the wrong order."),
    "wrong-signature": N_(
        "The function takes ({found}), but it is called with ({expected}), in that order."
    ),
    "misspelt-name": N_("There is no `{expected}`, but there is `{found}`. Is the name misspelt?"),
    "missing-package": N_(
        "The function needs `{package}`, which is not here. Use only NumPy, the standard library, "
        "and files of your own that you hand in."
    ),
    "state-kept": N_(
        "The answer depends on earlier calls. Is something kept between them, in a global variable "
        "or a default argument?"
    ),
    "rounded": N_("The numbers are rounded. Return them as they are, and round only to print."),
    "look-alike-letter": N_(
        "A name has a Cyrillic or Greek letter in it that looks like a Latin one. To Python it is "
        "another name. Type it again, with the English keyboard layout."
    ),
    "math-on-array": N_(
        "A function of `math` is given a whole array, but takes only one number. NumPy's functions "
        "take either."
    ),
    "array-as-number": N_(
        "An array is used as if it were one number. From version 2.4, NumPy refuses that even for "
        "an array of one element, so it fails here with every version."
    ),
    "shared-rows": N_(
        "All the rows are one and the same list, so a change to one shows in all. Multiplying a "
        "list repeats its items, and does not copy them."
    ),
    "list-for-array": N_(
        "A list is used as if it were an array. Does one of your functions return a list, and the "
        "next expect an array? With a list, `+` joins and `*` repeats."
    ),
    "numpy-integer": N_(
        "The code works for Python's own whole numbers, but not for NumPy's, which are what comes "
        "out of an array."
    ),
    "is-for-equals": N_(
        "`is` asks whether two things are the same object, and not whether they are equal. A 1 "
        "from an array is not the same object as Python's 1."
    ),
    "method-of-a-class": N_(
        "`{step}` is a method of the class `{owner}`, but the checks call a plain function. Move "
        "it out of the class, to the left margin, and remove `self`; or add a function `{step}` "
        "that calls the method."
    ),
    "inside-a-function": N_(
        "`{step}` is defined inside `{owner}`, where nothing else can call it. Move it out, so "
        "that its `def` is at the left margin."
    ),
    "in-a-text-cell": N_(
        "`{step}` is in a text (Markdown) cell, which is never run. Change that cell's type to "
        "Code."
    ),
    "forbidden-call": N_(
        "This course does not allow `{call}`, so the step earns nothing until it does without. "
        "The steps that call this one lose nothing."
    ),
    "start-from-the-stub": N_(
        "The file has none of this assignment's functions. Start from the stub `{name}.py` in your "
        "hand-out: keep its function names and parameters, and put your code into them."
    ),
}

NOTES = {
    "raised": N_("The call ended with an error: {detail}"),
    "syntax": N_("Python cannot read this code: {detail}"),
    "signature": N_("The function does not accept these arguments."),
    "missing-package": N_("The package `{detail}` cannot be imported."),
    "unloaded": N_("The function needs a name from a top-level line that failed: {detail}"),
    "input": N_("The function waits for keyboard input. All that it needs is in its arguments."),
    "exit": N_("The function ends the whole program. Use `return` to leave it."),
    "forbidden": N_("The function does something that graded code may not do: {detail}"),
    "unfinished": N_("The call reached `raise NotImplementedError`. Replace that line."),
    "stub": N_("The function is not written yet."),
    "undefined": N_("The file has no function of this name."),
    "recursion": N_("The calls go deeper and deeper without end. What should stop the recursion?"),
    "timeout": N_("The call did not finish in time. Is there a loop that never ends?"),
    "stuck": N_("The call stopped and waited for something that never came."),
    "memory": N_("The call ran out of memory. Does something grow without end?"),
    "crash": N_("The call crashed Python."),
    "disk": N_("The call wrote too much to disk."),
    "bad-reply": N_("The call interfered with its connection to the grader."),
    "too-big": N_("The result is far too large."),
    "uncompilable": N_("The file is too large or too deeply nested for Python to compile."),
    "differs": N_("First difference: result{index} is {gave}, and should be {due}."),
    "malformed": N_("The result has the wrong form. Look at its brackets and its length."),
    "gave-none": N_("A value is None. Does every path through the function return one?"),
    "not-numbers": N_("The result holds something that is not an ordinary, finite number."),
    "nearly": N_("That is very close. Is something rounded, or a constant cut short?"),
    "defined-twice": N_("The function is defined more than once, and only the last one counts."),
    "unused-parameter": N_("The parameter `{name}` is never used."),
    "gave-other": N_("The function gives something else."),
    "others-mended": N_(
        "This is what the call does once the faults in your other steps are mended."
    ),
    "one-of-these-lines": N_("One small change would mend this step, in one of the lines {lines}."),
    "missing-statement": N_("{place}: a statement seems to be missing near here."),
    "several-slips": N_("This step has more than one slip. Mend this one, and check again."),
    "same-slip": N_(
        "This is the same slip as in an earlier step, so it costs only one point here."
    ),
    "showing-failed": N_(
        "{place}: this only shows or saves something, so its failure costs nothing. {detail}"
    ),
    "deprecated": N_(
        "{place}: this works here, but will fail with a newer Python or NumPy. {detail}"
    ),
    "newer-python": N_(
        "{place}: this syntax needs Python {detail} or newer, and the grader's is older. That "
        "costs nothing."
    ),
    "earlier-cell-counts": N_(
        "{place}: Python cannot read this, so the cell replaces nothing. The earlier `{detail}` "
        "was graded."
    ),
    "broken-property": N_("This should hold, and does not: {title}"),
    "after-others": N_("This call goes wrong only after other calls."),
    "strays-in-epoch": N_("Training first leaves the right path in epoch {epoch}."),
    "strays-at-card": N_("Learning first leaves the right path at row {card}, counting from 1."),
    "strays-in-epoch-at-card": N_(
        "Training first leaves the right path in epoch {epoch}, at row {card}, counting from 1."
    ),
}

_STATUSES: dict[Status, str] = {
    "passed": N_("passed"),
    "failed": N_("failed"),
    "not_attempted": N_("not written yet"),
    "waiting": N_("waiting"),
}

# These notes cost nothing, and are shown even for a step that passes.
REMARKS = ("showing-failed", "deprecated", "newer-python", "earlier-cell-counts")


def word(report: Report, assignment: Assignment) -> Report:
    """`report` with every message in the current language."""
    everywhere = {k: v for step in assignment.steps.values() for k, v in step.mistakes.items()}

    def worded(record: StepReport) -> StepReport:
        step, diagnosis = assignment.steps.get(record.name), record.diagnosis
        if step and diagnosis:
            own = step.mistakes.get(diagnosis.id) or everywhere.get(diagnosis.id)
            text = _(own) if own else _(DIAGNOSES[diagnosis.id]).format_map(diagnosis.fields)
            diagnosis = replace(diagnosis, message=text)
        checks = step.checks if step else [stage.checks[0] for stage in assignment.stages.values()]
        results = [
            _check(r, _(check.title)) for r, check in zip(record.checks, checks, strict=True)
        ]
        return replace(record, diagnosis=diagnosis, notes=_notes(record.notes), checks=results)

    return replace(report, steps=list(map(worded, report.steps)), language=i18n.language())


def _check(result: CheckReport, title: str) -> CheckReport:
    example = result.counterexample
    example = example and replace(example, notes=_notes(example.notes, title))
    return replace(result, title=title, counterexample=example)


def _notes(notes: list[Message], title: str = "") -> list[Message]:
    def text(note: Message) -> str:
        fields = note.fields | {"title": title}
        if "line" in fields:
            place = Location(fields["file"], int(fields["cell"] or 0), int(fields["line"]), "")
            fields["place"] = location_text(place)
        return _(NOTES[note.id]).format_map(fields)

    return [replace(note, message=text(note)) for note in notes]


def status_text(status: Status) -> str:
    return _(_STATUSES[status])


def location_text(location: Location) -> str:
    if location.cell:
        template = _("{file}, code cell {cell}, line {line}")
    else:
        template = _("{file}, line {line}")
    return template.format(file=location.file, cell=location.cell, line=location.line)
