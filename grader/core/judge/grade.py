"""One submission in, one report out. Every interface comes through here."""

import platform
import time
from collections.abc import Callable

import numpy as np

import grader
from grader.assignment import Check, Step
from grader.core.bank.model import Bank, Waypoint
from grader.core.errors import InputError
from grader.core.execution.executor import Executor
from grader.core.i18n import _
from grader.core.judge.explain import counterexample
from grader.core.judge.marking import StepVerdict, mark_steps
from grader.core.judge.notes import skipped_lines, step_notes
from grader.core.judge.runner import Runner, runner_for
from grader.core.judge.verdict import FailingCase
from grader.core.report.record import (
    BankInfo,
    CheckReport,
    Counterexample,
    Report,
    StepReport,
    SubmissionInfo,
)
from grader.core.report.wording import word
from grader.core.submission.source import Submission

# Finds a smaller failing case than the bank has, and the right path through it.
Shrink = Callable[[Step, FailingCase, Bank, Runner], tuple[FailingCase, list[Waypoint]]]


def grade(
    submission: Submission,
    bank: Bank,
    executor: Executor,
    *,
    only: str | None = None,
    shrink: Shrink | None = None,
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
    runner = runner_for(submission.modules, list(steps), executor)
    verdicts, runner = mark_steps(bank, runner, wanted, set() if proven is None else proven)
    first = _first_to_fix([verdicts[name] for name in wanted], asked=only is not None)
    records = [
        _step_report(
            verdicts[name], bank, runner, submission, shrink=shrink if name == first else None
        )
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
        skipped=skipped_lines(runner.compiled, submission),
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
    return word(report, bank.assignment)


def _first_to_fix(verdicts: list[StepVerdict], *, asked: bool) -> str | None:
    """A root cause before what follows from it; a bonus step only once it has been started."""
    expected = [
        verdict
        for verdict in verdicts
        if verdict.status != "passed"
        and (asked or verdict.status != "not_attempted" or not verdict.own.step.bonus)
    ]
    expected.sort(key=lambda m: (m.own.step.bonus, bool(m.blocked_by), m.status == "not_attempted"))
    return expected[0].own.step.name if expected else None


def _step_report(
    verdict: StepVerdict,
    bank: Bank,
    runner: Runner,
    submission: Submission,
    *,
    shrink: Shrink | None,
) -> StepReport:
    step = verdict.own.step
    examples: dict[str, Counterexample] = {}
    if verdict.status == "failed":
        examples = _counterexamples(verdict, bank, runner, submission, shrink=shrink)
    checks = [_check_report(step, check, verdict, bank, examples) for check in step.checks]
    return StepReport(
        name=step.name,
        parameters=list(step.parameters),
        status=verdict.status,
        score=sum(check.score for check in checks),
        max_score=step.points,
        bonus=step.bonus,
        carried_forward=verdict.carried is not None,
        blocked_by=verdict.blocked_by,
        diagnosis=verdict.diagnosis,
        notes=list(step_notes(verdict, runner.compiled, submission)),
        location=submission.locate(runner.compiled.place_of(step.name)),
        smallest=next(iter(examples), None),
        checks=checks,
    )


def _counterexamples(
    verdict: StepVerdict,
    bank: Bank,
    runner: Runner,
    submission: Submission,
    *,
    shrink: Shrink | None,
) -> dict[str, Counterexample]:
    """One for each failed check, smallest first."""
    step, examples = verdict.own.step, {}
    failing_cases = [
        failing
        for name, failing in verdict.own.failing_cases.items()
        if name not in verdict.counted.passed
    ]
    for place, failing in enumerate(sorted(failing_cases, key=lambda failing: failing.rank(step))):
        batch = bank.contents.steps[step.name].batches[failing.check.cases]
        path: list[Waypoint] | None = None
        if place == 0:
            unexplained = not (verdict.diagnosis or verdict.blocked_by)
            stored = unexplained and failing.index is not None and failing.index < len(batch.paths)
            path = batch.paths[failing.index or 0] if stored else []
            runs = not failing.failure or failing.failure.kind == "raised"
            if shrink and unexplained and runs:
                failing, path = shrink(step, failing, bank, runner)
        examples[failing.check.name] = counterexample(
            step, failing, batch, runner, submission, path
        )
    return examples


def _check_report(
    step: Step, check: Check, verdict: StepVerdict, bank: Bank, examples: dict[str, Counterexample]
) -> CheckReport:
    judged = verdict.status in ("passed", "failed")
    passed = judged and check.name in verdict.counted.passed
    return CheckReport(
        name=check.name,
        title=check.title,
        status="passed" if passed else verdict.status,
        score=verdict.counted.points(check) if judged else 0,
        max_score=check.points,
        examples=len(bank.contents.steps[step.name].batches[check.cases].cases),
        counterexample=examples.get(check.name),
    )
