"""One student's page: the score, what to fix, and the code that was graded."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from grader.core.i18n import _
from grader.core.report.feedback import free_notes, remark, step_feedback
from grader.core.report.record import Report
from grader.core.report.wording import location_text, status_text
from grader.core.submission.source import SourceFile, Submission
from grader.teacher.classroom.output.html import render
from grader.teacher.classroom.scoring.adjustments import Grade

MAX_CHARACTERS = 100_000  # of all the code shown
MAX_LINES = 3000


class _Listing(NamedTuple):
    title: str
    lines: list[tuple[str, bool]]  # each with whether a failed step points to it


def render_feedback(name: str, report: Report, submission: Submission, grade: Grade) -> str:
    listings, cut = _listings(report, submission)
    first = report.next_step
    others = [step for step in report.steps if step.has_own_fault and step is not first]
    return render(
        "feedback.html",
        name=name,
        report=report,
        grade=grade,
        to_fix=[first, *others] if first else others,
        listings=listings,
        cut=cut,
        remark=remark,
        free_notes=free_notes,
        step_feedback=step_feedback,
        location_text=location_text,
        status_text=status_text,
    )


def _listings(report: Report, submission: Submission) -> tuple[list[_Listing], bool]:
    """The code, and whether some of it had to be left out."""
    places = [step.faulty_line or step.location for step in report.steps if step.has_own_fault]
    marked = {(place.file, place.cell, place.line) for place in places if place}
    listings, characters, lines_left = list[_Listing](), MAX_CHARACTERS, MAX_LINES
    for file in submission.files:
        for cell, title, lines in _parts(file):
            listings.append(_Listing(title, []))
            for number, line in enumerate(lines, 1):
                if characters <= 0 or not lines_left:
                    return listings, True
                listings[-1].lines.append((line[:characters], (file.name, cell, number) in marked))
                characters, lines_left = characters - len(line), lines_left - 1
    return listings, characters < 0


def _parts(file: SourceFile) -> Iterator[tuple[int | None, str, list[str]]]:
    """A notebook's lines are counted from the top of each cell, as in the feedback."""
    lines = file.text.removesuffix("\n").split("\n")
    if not file.cell_starts:
        yield None, file.name, lines
    for cell, (start, end) in enumerate(pairwise([*file.cell_starts, len(lines) + 1]), 1):
        title = _("{file}, code cell {cell}").format(file=file.name, cell=cell)
        yield cell, title, lines[start - 1 : end - 1]
