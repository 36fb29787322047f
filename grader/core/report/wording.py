"""Words for message ids. An assignment's own mistakes are worded in its `checks.py`."""

from grader.assignment import Assignment
from grader.core import i18n
from grader.core.i18n import N_, _
from grader.core.report.record import Location, Report, Status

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


def word(report: Report, assignment: Assignment) -> Report:
    """Word every message of `report`, in place, in the current language."""
    everywhere = {k: v for step in assignment.steps.values() for k, v in step.mistakes.items()}
    for record in report.steps:
        step = assignment.steps[record.name]
        if found := record.diagnosis:
            own = step.mistakes.get(found.id) or everywhere.get(found.id)
            found.message = _(own) if own else _(DIAGNOSES[found.id]).format_map(found.fields)
        for note in record.notes:
            note.message = _(NOTES[note.id]).format_map(note.fields)
        for result, check in zip(record.checks, step.checks, strict=True):
            result.title = _(check.title)
            for note in result.counterexample.notes if result.counterexample else ():
                note.message = _(NOTES[note.id]).format_map(note.fields | {"title": result.title})
    report.language = i18n.language()
    return report


def status_text(status: Status) -> str:
    return _(_STATUSES[status])


def location_text(location: Location) -> str:
    if location.cell:
        template = _("{file}, code cell {cell}, line {line}")
    else:
        template = _("{file}, line {line}")
    return template.format(file=location.file, cell=location.cell, line=location.line)
