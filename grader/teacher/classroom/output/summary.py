"""What a run says in the terminal when it is done."""

from collections.abc import Iterator
from statistics import median

import grader
from grader.core.i18n import _
from grader.core.report.feedback import out_of
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.output.concerns import KINDS
from grader.teacher.classroom.output.standing import ClassResults

_LISTED = 10


def summary(
    results: ClassResults, graded_now: int, uploading: list[str], folder: ResultsFolder
) -> Iterator[str]:
    standings = results.standings
    scores = [score for s in standings if (score := results.score(s.grade)) is not None]
    if results.ledger.synthetic:
        text = _("{graded} of {count} synthetic students graded ({now} in this run).")
    else:
        text = _("{graded} of {count} students graded ({now} in this run).")
    graded = sum(s.status == "graded" for s in standings)
    counts = text.format(graded=graded, count=len(standings), now=graded_now)
    yield f"{results.assignment.name}: {counts}"
    if scores:
        yield out_of(median_text(results), median(scores), results.score_maximum)
    if results.ledger.marking < grader.MARKING:
        yield _("These grades are an earlier release's. `grade --regrade` marks everybody afresh.")
    if results.policy_text:
        late = _("Late: {count}.").format(count=sum(bool(s.grade.late) for s in standings))
        yield f"{results.policy_text} {late}"
    yield from _concerns(results)
    yield from _listed(_("Files that are nobody's work"), results.ignored)
    if results.faulted:
        yield from ["", _("The first fault in full:"), results.faulted[0].outcome.fault.rstrip()]
    yield ""
    if uploading:
        yield from [*uploading, ""]
    places = {_("Grades:"): folder.grades, _("Adjustments:"): folder.adjustments}
    if results.scale.course.marks:
        places[_("Assistants' marks:")] = folder.marks
    places[_("Class page:")] = folder.index
    yield from (f"{title:{max(map(len, places))}} {path}" for title, path in places.items())


def median_text(results: ClassResults) -> str:
    if results.scale.course.marks:
        return _("Median of the automatic part: {score} of {maximum}.")
    return _("Median score: {score} of {maximum}.")


def _concerns(results: ClassResults) -> Iterator[str]:
    """What bears on a grade, by name; the rest only as a count."""
    lines: dict[str, list[str]] = {kind: [] for kind in KINDS}
    for standing in results.standings:
        own = results.open_concerns(standing)
        for kind in dict.fromkeys(concern.kind for concern in own):
            texts = "; ".join(concern.text for concern in own if concern.kind == kind)
            lines[kind].append(f"{standing.student.label}: {texts}")
    counts = []
    for name, kind_of in KINDS.items():
        if kind_of.bears_on_grade:
            yield from _listed(_(kind_of.title), lines[name])
        elif lines[name]:
            counts.append(f"  {_(kind_of.title)}: {len(lines[name])}")
    if counts:
        yield from ["\n" + _("On the class page:"), *counts]


def _listed(title: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield f"\n{title} ({len(lines)}):"
        yield from (f"  {' '.join(line.split())}" for line in lines[:_LISTED])
    if len(lines) > _LISTED:
        yield "  ... " + _("the class page lists the rest.")
