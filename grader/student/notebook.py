"""Checks, hints and plots inside a running notebook.

Results are printed as plain text, which no front end takes for HTML.
"""

import os
import textwrap
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display_png
from msgspec import structs

from grader.assignment import END_TO_END
from grader.core.errors import InputError
from grader.core.execution.executor import Executor
from grader.core.i18n import _
from grader.core.judge.grade import grade
from grader.core.report import terminal
from grader.core.report.feedback import out_of
from grader.core.report.record import Message, Report, StepReport
from grader.core.submission.choose import Candidate
from grader.core.submission.load import load
from grader.core.text import printable
from grader.sandbox import sandboxed
from grader.student.hints import next_hint
from grader.student.kernel.journal import journal_of
from grader.student.kernel.program import KernelProgram, program_of
from grader.student.progress import practice_note
from grader.student.workspace import bank_for, open_workspace


class Interrupted(KeyboardInterrupt):
    """Stops the cells that are waiting, as any interrupt does, but IPython shows only its text."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Notebook:
    """Works on the functions as they now are in the kernel."""

    def __init__(self, assignment: str, language: str | None = None) -> None:
        self._shell: Any = get_ipython()
        if self._shell:
            journal_of(self._shell)  # which watches the kernel from now on
        self._folder = Path.cwd()
        self._assignment_folder = open_workspace(Path(), assignment, language).assignment_folder
        self._bank = bank_for(self._assignment_folder)
        self._saved_reports: dict[tuple[str, str | None], Report] = {}
        self._start_executor()

    def check(self, step: object = None) -> None:
        """Check every step and the saved file, or only the step that is named."""
        with self._working():
            report, unrun = self._report(step)
            remarks = dict.fromkeys(unrun, _("not run yet"))
            _show(terminal.render(report, verbose=step is not None, remarks=remarks))
            if step is None:
                print()
                _say(self._about_saved_file(report))
                if practice_note(report, self._assignment_folder):
                    _say(_("These are practice cases. The official cases differ."))

    def hint(self, step: object = None) -> None:
        """Give one more hint for the step to fix first, or for the one that is named."""
        with self._working():
            report, unrun = self._report(step)
            if report.first_to_fix in unrun:
                _say(_run_its_cell(report.first_to_fix))
            else:
                _show(next_hint(report, self._assignment_folder.assignment, self._folder))

    def plot(self, name: str | None = None) -> None:
        """Draw what your code does: every plot, or the one that is named."""
        with self._working():
            from grader.student.plots import pictures

            for picture in pictures(self._program(), self._bank, self._executor, name):
                if picture.png:
                    display_png(picture.png, raw=True)  # type: ignore[no-untyped-call]
                if picture.remark:
                    _say(f"{picture.name}: {picture.remark}")

    def _program(self) -> KernelProgram:
        if not self._shell:
            raise InputError(_("This works only in a notebook. Run `neurograde check`."))
        steps = self._assignment_folder.assignment.steps
        program = program_of(journal_of(self._shell), steps, self._path().name)
        for file in program.stale:
            text = _(
                "{file} has changed since the kernel took its code. Restart the kernel and run "
                "all the cells."
            )
            _say(text.format(file=file))
        for name in program.untraced:
            text = _(
                "The check cannot tell which code made `{name}`. Define it in a cell, or import it."
            )
            _say(text.format(name=name))
        return program

    def _report(self, step: object) -> tuple[Report, list[str]]:
        """The kernel's report, and the steps that seem unwritten only because no cell was run."""
        program, names = self._program(), self._shell.user_ns
        only = None if step is None else self._name_of(step)
        report = grade(program, self._bank, self._executor, only=only)
        absent = [
            step
            for step in report.steps
            if step.name != END_TO_END
            and (step.status == "not_attempted" or step.name not in names)
        ]
        try:
            saved = self._saved_report(only).steps if absent else []
            written = {step.name for step in saved if step.status != "not_attempted"}
            unrun = [s.name for s in absent if s.name in written and not _is_misplaced(s, saved)]
        except InputError:
            unrun = [s.name for s in absent if s.name not in names and not _diagnosed(s)]
        steps = [_advised(step, is_unrun=step.name in unrun) for step in report.steps]
        return structs.replace(report, steps=steps), unrun

    def _name_of(self, step: object) -> str:
        """A step may be given by its name, its number, or as the function itself."""
        steps, names = self._assignment_folder.assignment.steps, self._shell.user_ns
        bound_to = (name for name in steps if names.get(name) is step)
        return next(bound_to, None) or str(getattr(step, "__name__", step))

    def _told_path(self) -> str | None:
        """VS Code sets a variable in the kernel, and Jupyter one in its environment."""
        return self._shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")

    def _path(self) -> Path:
        """Where the editor says that the notebook is, or else where the hand-out has it."""
        path = Path(self._told_path() or f"{self._assignment_folder.name}.ipynb")
        return path if path.is_absolute() else self._folder / path.name

    def _saved_report(self, only: str | None) -> Report:
        """Raises InputError if the notebook cannot be found or read."""
        submission = load(self._path(), self._assignment_folder)
        assignment = self._assignment_folder.assignment
        # Colab keeps the notebook elsewhere, and what is here is then the hand-out's blank copy.
        if not (
            self._told_path() or Candidate(submission, assignment.name, assignment.steps).started
        ):
            raise InputError("")
        if (key := (submission.digest, only)) not in self._saved_reports:
            self._saved_reports[key] = grade(submission, self._bank, self._executor, only=only)
        return self._saved_reports[key]

    def _about_saved_file(self, report: Report) -> str:
        file = self._path().name
        try:
            saved = self._saved_report(None)
        except InputError as error:
            text = _(
                "This is the score of the code in the kernel. The saved notebook was not checked, "
                "so before you hand it in, restart the kernel and run all the cells."
            )
            return f"{text} {error}" if self._path().exists() else text
        different = [
            ours.name
            for ours, theirs in zip(report.steps, saved.steps, strict=True)
            if ours.score != theirs.score
            or (ours.status == "passed") != (theirs.status == "passed")
        ]
        if not different:
            return _("The saved file {file} gets the same score.").format(file=file)
        text = _(
            "The saved file {file} differs from the kernel in: {steps}. Only what is saved will "
            "be graded, and the file gets {score}. Save the notebook and check again. If they "
            "still differ, look for a cell that was deleted, or was not run after a change."
        )
        score = out_of(_("{score} of {maximum}"), saved.earned, saved.max_score)
        return text.format(file=file, steps=", ".join(different), score=score)

    def _start_executor(self) -> None:
        stack = ExitStack()
        self._executor: Executor = stack.enter_context(sandboxed())
        self._close_executor = weakref.finalize(self, stack.close)

    @contextmanager
    def _working(self) -> Iterator[None]:
        try:
            if not self._close_executor.alive:
                self._start_executor()
            yield
        except InputError as error:
            _say(str(error))
        except BaseException as error:
            self._close_executor()  # it may be between a request and its reply
            if isinstance(error, KeyboardInterrupt):
                raise Interrupted(_("Stopped.")) from None
            raise


def _advised(step: StepReport, *, is_unrun: bool) -> StepReport:
    if is_unrun:
        advice = Message("run-its-cell", {}, _run_its_cell(step.name))
        return structs.replace(step, diagnosis=advice, notes=[], smallest=None)
    return step if _diagnosed(step) else structs.replace(step, diagnosis=None)


def _diagnosed(step: StepReport) -> bool:
    """A kernel with none of the steps has just started; that is no sign of the wrong file."""
    return bool(step.diagnosis and step.diagnosis.id != "start-from-the-stub")


def _is_misplaced(step: StepReport, saved: list[StepReport]) -> bool:
    """Whether the file has the same fault, such as a misspelt name, which no run would cure."""
    return _diagnosed(step) and any(
        s.name == step.name and s.diagnosis == step.diagnosis for s in saved
    )


def _run_its_cell(step: str) -> str:
    text = _(
        "The kernel does not have your `{step}`. If you have written it, run its cell, and mend "
        "any error that it shows. After a restart, run all the cells."
    )
    return text.format(step=step)


def _say(text: str) -> None:
    print(textwrap.fill(printable(text), terminal.WIDTH, break_on_hyphens=False))


def _show(styled: str) -> None:
    print(terminal.for_any_theme(styled))
