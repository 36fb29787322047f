"""One submission in, one report out. Every interface comes through here."""

import platform
import time

import numpy as np

import grader
from grader.assignment import Check, Step
from grader.bank.model import Bank, Waypoint
from grader.errors import InputError
from grader.i18n import _
from grader.judge.explain import counterexample
from grader.judge.marking import Mark, mark_steps
from grader.judge.notes import skipped_lines, step_notes
from grader.report.record import (
    BankInfo,
    CheckReport,
    Counterexample,
    Report,
    StepReport,
    SubmissionInfo,
)
from grader.report.wording import word
from grader.sandbox.launcher import Launcher
from grader.sandbox.session import Session
from grader.submission.source import Submission


def grade(
    submission: Submission,
    bank: Bank,
    launcher: Launcher,
    *,
    only: str | None = None,
    shrink: bool = False,
    proven: set[bytes] | None = None,
) -> Report:
    """`shrink` has Hypothesis minimise the first failure, if that has no diagnosis.

    `proven` collects the versions of steps that pass on this bank, and those are not run again.
    """
    started, steps = time.perf_counter(), bank.assignment.steps
    only = {str(number): name for number, name in enumerate(steps, 1)}.get(only or "", only)
    if only is not None and only not in steps:
        text = _("There is no step {name}. The steps are: {names}.")
        raise InputError(text.format(name=only, names=", ".join(steps)))
    wanted = [only] if only else list(steps)
    with Session(launcher, submission.modules, list(steps)) as session:
        marks = mark_steps(bank, session, wanted, set() if proven is None else proven)
        first = _first_to_fix([marks[name] for name in wanted], asked=only is not None)
        session.reset()
        records = [
            _step_report(marks[name], bank, session, submission, shrink=shrink and name == first)
            for name in wanted
        ]
    main, bonus = ([r for r in records if r.bonus == kind] for kind in (False, True))
    report = Report(
        schema_version=1,
        assignment=bank.assignment.name,
        score=sum(record.score for record in main),
        max_score=sum(record.max_score for record in main),
        bonus=sum(record.score for record in bonus),
        max_bonus=sum(record.max_score for record in bonus),
        first_to_fix=first,
        steps=records,
        skipped=skipped_lines(session.program, submission),
        submission=SubmissionInfo(submission.files[0].name, submission.digest),
        bank=BankInfo(bank.digest, bank.contents.seed, bank.contents.official),
        versions={
            "neurograde": grader.__version__,
            "python": platform.python_version(),
            "numpy": np.__version__,
        },
        confinement=session.confinement,
        language="en",
        seconds=round(time.perf_counter() - started, 3),
    )
    return word(report, bank.assignment)


def _first_to_fix(marks: list[Mark], *, asked: bool) -> str | None:
    """A root cause before what follows from it; a bonus step only once it has been started."""
    due = [
        mark
        for mark in marks
        if mark.status != "passed"
        and (asked or mark.status != "not_attempted" or not mark.own.step.bonus)
    ]
    due.sort(key=lambda m: (m.own.step.bonus, bool(m.blocked_by), m.status == "not_attempted"))
    return due[0].own.step.name if due else None


def _step_report(
    mark: Mark, bank: Bank, session: Session, submission: Submission, *, shrink: bool
) -> StepReport:
    step = mark.own.step
    examples: dict[str, Counterexample] = {}
    if mark.status == "failed":
        examples = _counterexamples(mark, bank, session, submission, shrink=shrink)
    checks = [_check_report(step, check, mark, bank, examples) for check in step.checks]
    return StepReport(
        name=step.name,
        parameters=list(step.parameters),
        status=mark.status,
        score=sum(check.score for check in checks),
        max_score=step.points,
        bonus=step.bonus,
        carried_forward=mark.carried is not None,
        blocked_by=mark.blocked_by,
        diagnosis=mark.diagnosis,
        notes=list(step_notes(mark, session.program, submission)),
        location=submission.locate(session.program.place_of(step.name)),
        smallest=next(iter(examples), None),
        checks=checks,
    )


def _counterexamples(
    mark: Mark, bank: Bank, session: Session, submission: Submission, *, shrink: bool
) -> dict[str, Counterexample]:
    """One for each failed check, smallest first."""
    step, examples = mark.own.step, {}
    misses = [miss for name, miss in mark.own.misses.items() if name not in mark.counted.passed]
    for place, miss in enumerate(sorted(misses, key=lambda miss: miss.rank(step))):
        batch = bank.contents.steps[step.name].batches[miss.check.cases]
        path: list[Waypoint] | None = None
        if place == 0:
            unexplained = not (mark.diagnosis or mark.blocked_by)
            stored = unexplained and miss.index is not None and miss.index < len(batch.paths)
            path = batch.paths[miss.index or 0] if stored else []
            runs = not miss.failure or miss.failure.kind == "raised"
            if shrink and unexplained and runs and not bank.exercise.stored_bank:
                from grader.judge.shrink import shrink as shrunk

                miss, path = shrunk(step, miss, bank, session)
        examples[miss.check.name] = counterexample(step, miss, batch, session, submission, path)
    return examples


def _check_report(
    step: Step, check: Check, mark: Mark, bank: Bank, examples: dict[str, Counterexample]
) -> CheckReport:
    judged = mark.status in ("passed", "failed")
    passed = judged and check.name in mark.counted.passed
    return CheckReport(
        name=check.name,
        title=check.title,
        status="passed" if passed else mark.status,
        score=mark.counted.points(check) if judged else 0,
        max_score=check.points,
        examples=len(bank.contents.steps[step.name].batches[check.cases].cases),
        counterexample=examples.get(check.name),
    )
