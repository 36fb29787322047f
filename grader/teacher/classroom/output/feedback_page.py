"""One student's page: the mark, what to fix, and the code that was graded."""

from collections.abc import Iterator

from grader.core.course import Scale
from grader.core.i18n import _
from grader.core.numbers import format_number
from grader.core.report import feedback
from grader.core.report.record import Report
from grader.core.report.wording import location_text, status_text
from grader.core.submission.source import Submission
from grader.teacher.classroom.output.listing import Listing
from grader.teacher.classroom.scoring.grade import Grade
from grader.teacher.classroom.scoring.late import extension_text
from grader.teacher.html import render


def render_feedback(
    name: str, report: Report, submission: Submission, grade: Grade, scale: Scale
) -> str:
    """`report` is on the course's scale already."""
    listing, first = Listing(submission), report.next_step
    faulty = [step for step in report.steps if step.has_own_fault]
    places = [step.faulty_line or step.location for step in faulty]
    return render(
        "feedback.html",
        name=name,
        report=report,
        grade=grade,
        scale=scale,
        account=list(_account(grade, scale)),
        parts=list(_parts(grade, scale)),
        to_fix=[*filter(None, [first]), *(step for step in faulty if step is not first)],
        listing=listing,
        marked={listing.anchor(place) for place in places if place},
        skipped={listing.anchor(place) for place in report.skipped},
        quoted=list(_quoted(report)),
        feedback=feedback,
        location_text=location_text,
        status_text=status_text,
    )


def _account(grade: Grade, scale: Scale) -> Iterator[str]:
    """How the checks' score became the mark."""
    raw, given = format_number(grade.raw or 0), grade.given
    if grade.is_earlier_attempt:
        yield _(
            "You handed in more than once. This is an earlier attempt, which gives you the better "
            "result."
        )
    if given.extension:
        yield _("You have an extension: {time}.").format(time=extension_text(given.extension))
    if grade.is_settled:
        final = grade.automatic if given.override is None else grade.mark
        text = _("The checks gave {raw}. Your instructor has set the score to {final}.")
        yield text.format(raw=raw, final=format_number(final or 0))
    elif grade.penalty:
        text = _("The checks gave {raw}. Handing in late cost {cost}.")
        yield text.format(raw=raw, cost=format_number(grade.penalty))
    exact = format_number((grade.automatic or 0) + sum(mark for __, mark in given.marks))
    if given.override is None and grade.mark is not None and format_number(grade.mark) != exact:
        text = _("{exact} is rounded to {mark}.")
        yield text.format(exact=exact, mark=format_number(grade.mark))


def _parts(grade: Grade, scale: Scale) -> Iterator[tuple[str, float | None, float]]:
    """Each part of the mark with its maximum, if people give some."""
    if scale.course.marks and grade.given.override is None:
        yield _("Automatic checks"), grade.automatic, scale.automatic
        given = dict(grade.given.marks)
        yield from ((name, given.get(name), most) for name, most in scale.course.marks.items())


def _quoted(report: Report) -> Iterator[str]:
    """The student's own text inside messages. A backtick there marks nothing."""
    for step in report.steps:
        notes = [*step.notes, *(step.counterexample.notes if step.counterexample else ())]
        yield from (text for note in notes for text in note.fields.values() if "`" in text)
