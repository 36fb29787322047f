"""Where a student stands, in words."""

from grader.assignment import END_TO_END
from grader.core.assignments import HANDED_OUT, AssignmentFolder
from grader.core.i18n import _
from grader.core.report.record import Report
from grader.core.streams import SHOWS_SYMBOLS
from grader.core.text import printable

_BAR_WIDTH = 20


def for_stdout(report: Report, *, verbose: bool) -> str:
    from grader.core.report import terminal  # the browser page has no Click

    return terminal.render(report, unicode=SHOWS_SYMBOLS, verbose=verbose)


def practice_note(report: Report, assignment_folder: AssignmentFolder) -> list[str]:
    """A line for a hand-out's checker, and none for the instructor's."""
    if assignment_folder.path.parent != HANDED_OUT:
        return []
    text = _("{file} was checked on practice cases. The official cases differ.")
    return [text.format(file=file_checked(report))]


def file_checked(report: Report) -> str:
    return printable(report.submission.file).replace("\n", " ")


def progress_bar(report: Report) -> str:
    steps = [s for s in report.steps if not s.bonus and s.name != END_TO_END] or report.steps
    passed = sum(step.status == "passed" for step in steps)
    bar = "#" * (_BAR_WIDTH * passed // len(steps))
    return f"[{bar:-<{_BAR_WIDTH}}] {passed}/{len(steps)}"


def nothing_to_fix(report: Report) -> list[str]:
    lines = [_("There is nothing to fix.")]
    if left := [step.name for step in report.steps if step.status != "passed"]:
        lines.append(_("Optional steps that are left: {steps}").format(steps=", ".join(left)))
    return lines
