"""One submission in, one report out. Every interface comes through here."""

import platform
import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import grader
from grader.assignment import END_TO_END, Check
from grader.core.bank.model import Bank, StepBank
from grader.core.course import Scale
from grader.core.errors import InputError
from grader.core.execution.executor import Executor
from grader.core.execution.messages import Outline
from grader.core.i18n import _
from grader.core.judge import notes
from grader.core.judge.explain import Explainer, Shrink
from grader.core.judge.forbid import charge_forbidden_calls
from grader.core.judge.marking import Verdict, mark_steps
from grader.core.judge.runner import Runner
from grader.core.judge.survey import Survey, best_survey, survey
from grader.core.judge.trial import try_step, try_until_failure
from grader.core.report.record import (
    BankInfo,
    CheckReport,
    Counterexample,
    Location,
    Message,
    Report,
    Slip,
    Status,
    StepReport,
    SubmissionInfo,
    message,
    overall_status,
)
from grader.core.report.rubric import check_points, step_points
from grader.core.report.scaled import first_due, on_scale
from grader.core.report.wording import word
from grader.core.submission.source import Submission


class Correction(NamedTuple):
    """An edit that mends a step. It is for the instructor, and never goes into a report."""

    step: str
    location: Location
    before: str
    after: str


def grade(
    submission: Submission,
    bank: Bank,
    executor: Executor,
    *,
    only: str | None = None,
    shrink: Shrink | None = None,
) -> Report:
    """A report on the course's scale.

    `only` is a step's name or number. `shrink` minimises the first unexplained failure.
    """
    report, __ = grade_with_corrections(submission, bank, executor, only=only, shrink=shrink)
    return on_scale(report, bank.folder.scale)


def grade_with_corrections(
    submission: Submission,
    bank: Bank,
    executor: Executor,
    *,
    only: str | None = None,
    shrink: Shrink | None = None,
) -> tuple[Report, list[Correction]]:
    """A report in the author's points and with every step, so that any weights can follow."""
    started, assignment, scale = time.perf_counter(), bank.assignment, bank.folder.scale
    only = _step_named(only, scale)
    runner = Runner.of(submission, assignment, executor)
    outline = executor.outline(runner.program.source) or Outline()
    # A step that passes as it stands owes nothing to the others.
    if only not in assignment.steps or (written := survey(runner, bank, [only])).failing:
        written = best_survey(runner, outline, bank)
    stages = _stage_verdicts(written, bank) if only in (None, END_TO_END) else {}
    verdicts = mark_steps(written, outline, submission, bank)
    first = _first_to_fix(verdicts, only)
    if first and not only and notes.ignores_the_stub(outline, verdicts, assignment):
        first = next(iter(verdicts))
        advice = message("start-from-the-stub", name=assignment.name)
        verdicts[first] = replace(verdicts[first], diagnosis=advice)

    explainer = Explainer(written.runner, submission, outline, bank)
    remarks = notes.remarks_by_step(written, outline, submission)
    records = [
        _step_report(verdict, explainer, remarks[name], shrink if name == first else None)
        for name, verdict in verdicts.items()
        if only in (None, name)
    ]
    charged = charge_forbidden_calls(records, scale.course, runner, submission)
    if charged != records:
        records, first = charged, first_due(charged)
    if stages:
        kept = {name: verdict for name, verdict in verdicts.items() if name in scale.worth}
        records.append(_end_to_end_report(stages, kept, explainer))
        first = first or (END_TO_END if records[-1].status != "passed" else None)
    main, bonus = ([record for record in records if record.bonus == kind] for kind in (False, True))
    report = Report(
        schema_version=1,
        assignment=assignment.name,
        score=sum(record.score for record in main),
        max_score=sum(record.max_score for record in main),
        bonus=sum(record.score for record in bonus),
        max_bonus=sum(record.max_score for record in bonus),
        first_to_fix=first,
        steps=records,
        skipped=notes.skipped_lines(outline, submission),
        submission=SubmissionInfo(submission.files[0].name, submission.digest),
        bank=BankInfo(bank.digest, bank.contents.seed, bank.contents.official),
        versions={
            "neurograde": grader.__version__,
            "python": platform.python_version(),
            "numpy": np.__version__,
        },
        confinement=executor.confinement,
        language="en",
        seconds=round(time.perf_counter() - started, 3),
    )
    corrections = [
        Correction(name, location, change.before, change.after)
        for name, verdict in verdicts.items()
        for change in verdict.changes
        if (location := submission.locate(change.line))
    ]
    return word(report, assignment), corrections


def _step_named(name_or_number: str | None, scale: Scale) -> str | None:
    """A step keeps its number, which the stub gives, even if an earlier one is dropped."""
    names = list(scale.worth)
    numbered = {str(n): name for n, name in enumerate(scale.names, 1)}
    name = numbered.get(name_or_number or "", name_or_number)
    if name is not None and name not in names:
        text = _("There is no step {name}. The steps are: {names}.")
        raise InputError(text.format(name=name, names=", ".join(names)))
    return name


def _stage_verdicts(written: Survey, bank: Bank) -> dict[str, Verdict]:
    """The stages of `end_to_end`, by their names in the bank. Nothing is mended or substituted."""
    verdicts = {}
    for key, stage in bank.assignment.checked.items():
        if key not in bank.assignment.steps:
            cases, own = bank.contents.steps[key], written.trials[stage.name]
            if own.flawless:
                trial = try_step(stage, cases, written.runner)
            else:
                trial = try_until_failure(stage, cases, written.runner, brief=own.hung)
            status: Status = (
                "not_attempted" if trial.is_unwritten else "passed" if trial.flawless else "failed"
            )
            verdicts[key] = Verdict(status, trial, written.runner)
    return verdicts


def _first_to_fix(verdicts: dict[str, Verdict], only: str | None) -> str | None:
    """A root cause before what follows from it; a bonus step only once it has been started."""
    due = [
        verdict
        for name, verdict in verdicts.items()
        if verdict.status != "passed"
        and only in (None, name)
        and (only or verdict.status != "not_attempted" or not verdict.trial.step.bonus)
    ]
    due.sort(key=lambda v: (v.trial.step.bonus, bool(v.excused), v.status == "not_attempted"))
    return due[0].trial.step.name if due else None


def _step_report(
    verdict: Verdict, explainer: Explainer, remarks: list[Message], shrink: Shrink | None
) -> StepReport:
    step, submission, outline = verdict.trial.step, explainer.submission, explainer.outline
    cases = explainer.bank.contents.steps[step.name]
    explained = verdict.status == "failed" and not verdict.trial.is_unwritten
    examples = explainer.counterexamples(verdict, cases, shrink) if explained else {}
    judged = verdict.status in ("passed", "failed")
    slip = submission.locate(verdict.slip)
    return StepReport(
        name=step.name,
        parameters=list(step.parameters),
        status=verdict.status,
        score=step_points(step, verdict.trial.passed, verdict.mitigation) if judged else 0,
        max_score=step.points,
        bonus=step.bonus,
        carried_forward=judged and bool(verdict.excused),
        blocked_by=verdict.excused,
        diagnosis=verdict.diagnosis,
        notes=[*notes.step_notes(verdict, outline, submission), *remarks],
        location=submission.locate(outline.place_of(step.name)),
        smallest=next(iter(examples), None),
        checks=[_check_report(check, verdict, cases, examples) for check in step.checks],
        slip=Slip(slip) if slip else None,
    )


def _end_to_end_report(
    stages: dict[str, Verdict], verdicts: dict[str, Verdict], explainer: Explainer
) -> StepReport:
    """While a step is at fault, that is the thing to explain, and this is only the goal ahead."""
    faulty = [n for n, v in verdicts.items() if v.status != "passed" and not v.trial.step.bonus]
    checks, examples = [], dict[str, Counterexample]()
    for key, verdict in stages.items():
        cases = explainer.bank.contents.steps[key]
        if verdict.status == "failed" and not faulty:
            examples |= explainer.counterexamples(verdict, cases)
        checks.append(_check_report(verdict.trial.step.checks[0], verdict, cases, examples))
    status = overall_status(checks)
    return StepReport(
        name=END_TO_END,
        parameters=[],
        status=status,
        score=sum(check.score for check in checks),
        max_score=sum(check.max_score for check in checks),
        bonus=False,
        carried_forward=False,
        blocked_by=[n for n in faulty if verdicts[n].status != "waiting" and status != "passed"],
        diagnosis=None,
        notes=[],
        location=None,
        smallest=next(iter(examples), None),
        checks=checks,
    )


def _check_report(
    check: Check, verdict: Verdict, cases: StepBank, examples: dict[str, Counterexample]
) -> CheckReport:
    passed = verdict.trial.passed if verdict.status in ("passed", "failed") else set()
    return CheckReport(
        name=check.name,
        title=check.title,
        status="passed" if check.name in passed else verdict.status,
        score=check_points(verdict.trial.step, check, passed),
        max_score=check.points,
        examples=len(cases.batches[check.cases].cases),
        counterexample=examples.get(check.name),
    )
