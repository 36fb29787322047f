"""Checks, hints and plots inside a running notebook.

Results are printed as plain text, which no front end takes for HTML.
"""

import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display_png

from grader.core.errors import InputError
from grader.core.execution.executor import Executor
from grader.core.i18n import _
from grader.core.judge.grade import grade
from grader.core.report import terminal
from grader.core.submission.notebook import from_cells
from grader.core.submission.read import MAIN_MODULE
from grader.core.submission.source import Submission
from grader.core.text import printable
from grader.sandbox import sandboxed
from grader.student.hints import next_hint
from grader.student.progress import practice_note
from grader.student.workspace import bank_for, open_workspace


class Notebook:
    """Works on the cells that have been run so far, in the order in which they were run."""

    def __init__(self, assignment: str, language: str | None = None) -> None:
        self._assignment_folder = open_workspace(Path(), assignment, language).assignment_folder
        self._bank = bank_for(self._assignment_folder)
        self._start_executor()

    def check(self, step: object = None) -> None:
        """Check every step, or the one that is named."""
        with self._working() as executor:
            report = grade(self._cells(), self._bank, executor, only=_name(step))
            note = [] if step else practice_note(report, self._assignment_folder)
            print(terminal.render(report, verbose=step is not None), *note, sep="\n")

    def hint(self, step: object = None) -> None:
        """Give one more hint for the step to fix first, or for the one that is named."""
        with self._working() as executor:
            report = grade(self._cells(), self._bank, executor, only=_name(step))
            print(next_hint(report, self._assignment_folder.assignment, Path()))

    def plot(self, name: str | None = None) -> None:
        """Draw what your code does: every plot, or the one that is named."""
        from grader.student.plots import pictures

        with self._working() as executor:
            for picture in pictures(self._cells(), self._bank, executor, name):
                if picture.png:
                    display_png(picture.png, raw=True)  # type: ignore[no-untyped-call]
                if picture.remark:
                    print(f"{picture.name}: {picture.remark}")

    def _cells(self) -> Submission:
        shell: Any = get_ipython()
        if shell is None:
            raise InputError(_("This works only in a notebook. Run `neurograde check`."))
        # Counted from 1, so a report's "code cell 7" is the one that is labelled [7].
        cells = shell.history_manager.input_hist_raw[1:]
        return Submission(
            tuple(from_cells(f"{self._assignment_folder.name}.ipynb", MAIN_MODULE, cells))
        )

    def _start_executor(self) -> None:
        stack = ExitStack()
        self._executor = stack.enter_context(sandboxed())
        self._close_executor = weakref.finalize(self, stack.close)

    @contextmanager
    def _working(self) -> Iterator[Executor]:
        try:
            yield self._executor
        except InputError as error:
            print(printable(str(error)))
        except (
            BaseException
        ):  # such as an interrupt, which may come between a request and its reply
            self._close_executor()
            self._start_executor()
            raise


def _name(step: object) -> str | None:
    """A step may be given by its name, its number, or as the function itself."""
    return None if step is None else str(getattr(step, "__name__", step))
