"""What a run says in the terminal when it is done."""

from collections.abc import Iterator
from statistics import median

import grader
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.output.standing import CONCERNS, ClassResults
from grader.teacher.platforms.common.spreadsheet import format_number

_LISTED = 10


def summary(
    results: ClassResults, graded_now: int, uploading: list[str], folder: ResultsFolder
) -> Iterator[str]:
    standings = results.standings
    finals = [s.grade.final for s in standings if s.grade.final is not None]
    graded = sum(s.status == "graded" for s in standings)
    kind = " synthetic" if results.ledger.synthetic else ""
    yield (
        f"{results.assignment.name}: {graded} of {len(standings)}{kind} students graded "
        f"({graded_now} in this run)."
    )
    if finals:
        yield f"Median score: {format_number(median(finals))} of {results.max_score}."
    if results.ledger.marking < grader.MARKING:
        yield "These grades are an earlier release's. `grade --regrade` marks everybody afresh."
    if results.policy_text:
        yield f"{results.policy_text} Late: {sum(bool(s.late) for s in standings)}."
    yield from _concerns(results)
    yield from _listed("Files that are nobody's work", results.ignored)
    if results.faulted:
        yield f"\nThe first fault in full:\n{results.faulted[0].outcome.fault.rstrip()}"
    yield ""
    if uploading:
        yield from [*uploading, ""]
    yield f"Grades:      {folder.grades}"
    yield f"Adjustments: {folder.adjustments}"
    yield f"Class page:  {folder.index}"


def _concerns(results: ClassResults) -> Iterator[str]:
    """What bears on a grade, by name; the rest only as a count."""
    named: dict[str, list[str]] = {kind: [] for kind in CONCERNS}
    others = set()
    for standing in results.standings:
        student = standing.student
        for concern in results.concerns[student.id]:
            if concern.kind in ("incident", "lookalike"):
                others.add(student.id)
            else:
                named[concern.kind].append(f"{student.label}: {concern.text}")
    for kind, lines in named.items():
        yield from _listed(CONCERNS[kind], lines)
    if others:
        yield f"\nGraded, with a note on the class page: {len(others)}."


def _listed(title: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield f"\n{title} ({len(lines)}):"
        yield from (f"  {' '.join(line.split())}" for line in lines[:_LISTED])
    if len(lines) > _LISTED:
        yield "  ... the class page lists the rest."
