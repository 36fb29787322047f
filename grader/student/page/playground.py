"""Running one of the assignment's experiments on the code in the editor."""

import gc
import reprlib
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec

from grader.assignment import Step
from grader.assignment.results import fits
from grader.assignment.values import Plain, leaves, literal, unpack
from grader.core.assignments import AssignmentFolder
from grader.core.errors import GraderError, InputError
from grader.core.execution import limits
from grader.core.execution.messages import Calls, Failure, Load, Open, Program, Reply
from grader.core.execution.runtime.interpreter import Interpreter
from grader.core.i18n import _
from grader.core.judge.grade import grade
from grader.core.judge.runner import Runner
from grader.core.judge.survey import best_survey
from grader.core.report.record import Report, StepReport
from grader.core.report.wording import NOTES, location_text
from grader.core.text import printable
from grader.plotting import Experiment, Frame
from grader.student import experiments
from grader.student.page.clock import Stopped
from grader.student.page.executor import PageExecutor
from grader.student.page.lab import Lab
from grader.student.page.own_call import failure_lines

Line = dict[str, Any]
_UNWRITTEN = ("stub", "undefined", "unfinished")
_LONGEST_CALL = 400


class _NoAnswer(BaseException):
    """Not an Exception, so that it is never taken for an error in the author's file."""


def play(lab: Lab, name: str, settings: dict[str, Any], report: Any) -> dict[str, Any]:
    """The frames, and lines that say why they stop short or may mislead.

    `report` is that of the newest check, unless that ended in an error.
    """
    experiment = _declared(lab.executor, lab.bank.folder)[name]
    checked = (
        msgspec.convert(report, Report) if report else grade(lab.submission, lab.bank, lab.executor)
    )
    to_fix = experiments.to_fix(experiment.needs, checked)
    runner = Runner.of(lab.submission, lab.bank.assignment, lab.executor)
    run = _Run(lab, experiment, settings, runner.program)
    # Steps that pass may do so only with more of the file's top level run, or without its prints.
    if run.reply and not to_fix and (outline := lab.executor.outline(runner.program.source)):
        best = best_survey(runner, outline, lab.bank).runner
        if best != runner:
            run = _Run(lab, experiment, settings, best.program)
    steps = [step for step in checked.steps if step.name in to_fix]
    return {
        "frames": experiments.as_json(run.frames),
        "lines": list(_lines(run, steps, lab)),
    }


@cache
def _declared(executor: PageExecutor, folder: AssignmentFolder) -> dict[str, Experiment]:
    """Under guard, so that the student's code does not find what this file has imported."""
    return executor.guarded(limits.COMPILE_SECONDS, lambda: experiments.playground(folder))


class _Run:
    """All its calls go to one loaded program: there are hundreds, each waiting for the last."""

    def __init__(
        self, lab: Lab, experiment: Experiment, settings: dict[str, Any], program: Program
    ) -> None:
        self.frames: list[Frame] = []
        self.step, self.call = "", b""  # the last that was called
        self.reply: Reply | None = None  # its reply, if that ended the run
        self.error = ""  # in the author's file
        self._replies: list[Any] = []

        def run() -> None:
            self._interpreter = Interpreter(self._replies.append, lab.executor.clock.allow)
            self._interpreter.answer(Open(program.source, describe=False))
            self._interpreter.answer(Load(program.loading, []))
            with lab.bank.folder.author_errors():
                for frame in experiments.frames(experiment, lab.bank.folder, settings, self._ask):
                    self.frames.append(frame)

        try:
            lab.executor.guarded(limits.COMPILE_SECONDS, run)
        except _NoAnswer:
            self.reply = self._replies.pop()
        except Stopped as stop:
            self.reply = Reply(None, Failure(stop.kind, place=stop.place))
        except MemoryError:
            self.reply = Reply(None, Failure("memory"))
        except InputError as error:
            self.error = str(error)
        vars(self).pop("_interpreter", None)
        if self.reply and self.reply.failure and self.reply.failure.kind == "memory":
            gc.collect()

    def _ask(self, step: Step, call: bytes) -> Plain:
        self.step, self.call = step.name, call
        self._interpreter.answer(Calls(step.name, [call]))
        reply = self._replies[-1]
        if reply.failure or not fits(reply.value, step.form(call)):
            raise _NoAnswer
        return self._replies.pop().value


def _lines(run: _Run, to_fix: list[StepReport], lab: Lab) -> Iterator[Line]:
    failure, names = run.reply and run.reply.failure, [step.name for step in to_fix]
    unwritten = [step.name for step in to_fix if step.status == "not_attempted"]
    if failure and failure.kind in _UNWRITTEN and unwritten:
        yield _line("prose", _("To run this, first write: {steps}"), unwritten)
    elif run.reply:
        yield from _stop_lines(
            run, run.reply, next((s for s in to_fix if s.has_own_fault), None), lab
        )
    elif run.error and to_fix:  # which excuses an experiment that chokes on wrong answers
        yield _line("diagnosis", _("Not drawn. First get these steps to pass: {steps}"), names)
    elif run.error:
        raise GraderError(run.error)
    elif to_fix:
        yield _line("note", _("It may look wrong until these steps pass: {steps}"), names)


def _stop_lines(run: _Run, reply: Reply, faulty: StepReport | None, lab: Lab) -> Iterator[Line]:
    """An error inside another step is placed only at its call, so the check's line is better."""
    place = faulty and faulty.faulty_line
    if run.step:
        yield _line("prose", _("The run stopped at a call of {steps}."), [run.step])
    if failure := reply.failure:
        yield from failure_lines(failure, lab)[: 1 if place else None]
    else:
        yield {"role": "diagnosis", "text": _(NOTES[_misfit(reply.value)])}
    if run.step and not faulty:  # otherwise the check has a smaller one
        call = f"{run.step}({literal(unpack(run.call))[1:-1]})"
        yield {"role": "code", "text": call[:_LONGEST_CALL] + "…" * (len(call) > _LONGEST_CALL)}
    if not reply.failure:
        yield {"role": "value", "text": _("gave:") + " " + printable(reprlib.repr(reply.value))}
    if faulty:
        yield {"role": "prose", "text": _("Fix first: {step}").format(step=f"`{faulty.name}`")}
    if place:
        text = printable(f"{location_text(place)}: {place.text}")
        yield {"role": "value", "text": text, "line": lab.work.line_of(place)}


def _misfit(value: Plain) -> str:
    """The id of the note on a result that does not have its step's form."""
    if None in leaves(value):
        return "gave-none"
    return "malformed" if all(fits(leaf, float) for leaf in leaves(value)) else "not-numbers"


def _line(role: str, text: str, steps: list[str]) -> Line:
    return {"role": role, "text": text.format(steps=", ".join(f"`{step}`" for step in steps))}
