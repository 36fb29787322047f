"""One run: take in the class, grade what needs it, and write everything out."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache

import click
from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.sandbox import sandboxed
from grader.sandbox.safety import require_safety
from grader.teacher.classroom.folder import Ledger, ResultsFolder
from grader.teacher.classroom.outcome import Outcome
from grader.teacher.classroom.output.index_page import render_index
from grader.teacher.classroom.output.standing import ClassResults, Standing
from grader.teacher.classroom.output.summary import summary
from grader.teacher.classroom.output.tables import write_tables
from grader.teacher.classroom.run.admit import admit
from grader.teacher.classroom.run.job import Job, Terms, job_for
from grader.teacher.classroom.run.official_bank import ensure_bank, settle_assignment
from grader.teacher.classroom.run.pool import working_on
from grader.teacher.classroom.run.request import Request
from grader.teacher.classroom.scoring.adjustments import (
    Adjustment,
    read_adjustments,
    start_adjustments,
)
from grader.teacher.classroom.scoring.late import parse_policy


def grade_class(request: Request) -> tuple[ClassResults, list[str]]:
    """The results, and the lines to print."""
    folder = ResultsFolder(request.out)
    if not request.sources and not folder.has_class:
        raise InputError(f"{folder.path} holds no class yet. Name the download to grade.")
    if request.sources:
        _require_safety(request.unconfined)
    try:
        with folder.claimed():
            return _run(request, folder)
    except OSError as error:
        raise InputError(
            f"{error.filename2 or error.filename or folder.path}: {error.strerror or error}. "
            "Nothing that was graded is lost; mend that, and run this again."
        ) from error


def _run(request: Request, folder: ResultsFolder) -> tuple[ClassResults, list[str]]:
    with _all_or_nothing(request):
        assignment_folder, warnings = settle_assignment(request, folder)
        assignment = assignment_folder.assignment
        admission = admit(request, folder, assignment)
        ledger, settings = admission.ledger, admission.ledger.settings
        policy = parse_policy(settings.deadline, settings.late_penalty)
        terms = Terms(folder, settings.language, policy, assignment.max_score)
        adjustments = _adjustments(ledger, terms)
        ensure_bank(assignment_folder, request.seed, folder)
        folder.write_ledger(ledger)
    for id in admission.departed:
        folder.forget(id)

    outcomes, graded = _outcomes(request, ledger, adjustments, terms)
    standings = []
    for student in ledger.roster:
        outcome = outcomes.get(student.id) or Outcome(digest=student.digest)
        grade = terms.grade(student, outcome.score, adjustments[student.id])
        standings.append(Standing(student, outcome, grade))
    results = ClassResults(assignment, terms.max_score, ledger, standings, admission.ignored)

    write_atomically(folder.index, render_index(results).encode())
    instructions = write_tables(results, admission.gradebooks, admission.superseded, folder)
    return results, [*warnings, *summary(results, graded, instructions, folder)]


@contextmanager
def _all_or_nothing(request: Request) -> Iterator[None]:
    """The folder remembers so much that one would expect it to remember a refused run too."""
    try:
        yield
    except InputError as error:
        given = [str(path) for path in (*request.sources, *request.gradebooks)]
        given += ["the options"] if request.settings else []
        if not given:
            raise
        raise InputError(
            f"{error}\nNothing from this command was added to {request.out}. "
            f"Give again whatever of it you still want: {', '.join(given)}."
        ) from error


@cache
def _require_safety(unconfined: bool) -> None:
    if not unconfined:
        with sandboxed() as executor:
            require_safety(executor)


def _adjustments(ledger: Ledger, terms: Terms) -> dict[str, Adjustment]:
    """Also refuses a deadline that cannot be applied, before any time goes into grading."""
    path = terms.folder.adjustments
    start_adjustments(path, ledger.roster, semicolons=ledger.settings.semicolons)
    adjustments = read_adjustments(path, ledger.roster)
    for student in ledger.roster:
        if not student.problem:
            terms.grade(student, 0, adjustments[student.id])
    return adjustments


def _outcomes(
    request: Request, ledger: Ledger, adjustments: Mapping[str, Adjustment], terms: Terms
) -> tuple[dict[str, Outcome], int]:
    """An outcome for everybody with files to grade, and how many were graded in this run."""
    outcomes, jobs = {}, []
    for student in ledger.roster:
        if not student.problem:
            if last := terms.folder.read_outcome(student.id):
                outcomes[student.id] = last
            if job := job_for(student, adjustments[student.id], last, terms):
                jobs.append(job)
    regraded = [job.student.id for job in jobs if job.regrade]
    if regraded:
        _require_safety(request.unconfined)
    if jobs:
        _work(jobs, terms, request.jobs, outcomes)
    return outcomes, sum(outcomes[id].score is not None for id in regraded)


def _work(
    jobs: Sequence[Job], terms: Terms, processes: int | None, outcomes: dict[str, Outcome]
) -> None:
    hidden = not sys.stderr.isatty()
    with (
        working_on(jobs, terms, processes) as finished,
        click.progressbar(
            finished, len(jobs), "Grading", hidden=hidden, show_pos=True, file=sys.stderr
        ) as progress,
    ):
        for job, outcome in progress:
            id = job.student.id
            outcomes[id] = replace(outcome, earlier_score=_earlier_score(outcomes.get(id), outcome))
            terms.folder.write_outcome(id, outcomes[id])


def _earlier_score(last: Outcome | None, new: Outcome) -> int | None:
    if last and last.digest != new.digest and last.score is not None:
        return last.score
    return last.earlier_score if last else None
