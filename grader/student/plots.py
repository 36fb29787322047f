"""Figures of what a student's own code does."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.assignment import Step
from grader.assignment.results import fits
from grader.assignment.values import Plain
from grader.core.assignments import AssignmentFolder
from grader.core.bank.model import Bank
from grader.core.errors import InputError
from grader.core.execution.executor import Executor
from grader.core.i18n import _
from grader.core.judge.grade import grade
from grader.core.judge.runner import Runner
from grader.core.judge.survey import best_survey
from grader.core.submission.source import Submission
from grader.plotting import Plot
from grader.student import experiments, figures


class Picture(NamedTuple):
    name: str
    png: bytes | None
    remark: str  # why there is no picture, or why it may mislead


class _NoAnswerError(InputError):
    """Names a step whose call failed, or gave a result of another form."""


def pictures(
    submission: Submission, bank: Bank, executor: Executor, only: str | None
) -> Iterator[Picture]:
    wanted = _wanted(bank.folder, only)
    report = grade(submission, bank, executor)
    runner = Runner.of(submission, bank.assignment, executor)
    if outline := executor.outline(runner.program.source):
        runner = best_survey(runner, outline, bank).runner
    for plot in wanted:
        yield _picture(plot, bank.folder, runner, experiments.to_fix(plot.needs, report))


def _wanted(assignment_folder: AssignmentFolder, only: str | None) -> list[Plot]:
    plots = figures.for_students(assignment_folder)
    if not plots:
        raise InputError(
            _("The assignment {name} has no plots.").format(name=assignment_folder.name)
        )
    if only is not None and only not in plots:
        text = _("There is no plot {name}. The plots are: {names}.")
        raise InputError(text.format(name=only, names=", ".join(plots)))
    return [plots[only]] if only else list(plots.values())


def _picture(
    plot: Plot, assignment_folder: AssignmentFolder, runner: Runner, to_fix: list[str]
) -> Picture:
    def answer(step: Step, call: bytes) -> Plain:
        [reply] = runner.run(step.name, [call])
        if reply.failure or not fits(reply.value, step.form(call)):
            raise _NoAnswerError(step.name)
        return reply.value

    steps = ", ".join(to_fix)
    try:
        with assignment_folder.author_errors():
            png = figures.draw(plot, assignment_folder, answer)
    except Exception as error:
        if to_fix:  # which also excuses a figure that chokes on wrong answers
            text = _("Not drawn. First get these steps to pass: {steps}")
            return Picture(plot.name, None, text.format(steps=steps))
        if isinstance(error, _NoAnswerError):
            text = _("Not drawn: `{step}` passes its checks, but fails on this plot's data.")
            return Picture(plot.name, None, text.format(step=error))
        raise
    text = _("It may look wrong until these steps pass: {steps}")
    return Picture(plot.name, png, text.format(steps=steps) if to_fix else "")
