"""Checks, hints and plots inside a running notebook.

Results are printed as plain text, which no front end takes for HTML.
"""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display_png

from grader.bank.store import bank_for
from grader.errors import InputError
from grader.i18n import _
from grader.judge.grade import grade
from grader.report import terminal
from grader.sandbox.launcher import Launcher, launch
from grader.student.hints import next_hint
from grader.student.progress import practice_note
from grader.submission.notebook import from_cells
from grader.submission.read import MAIN_MODULE
from grader.submission.source import Submission
from grader.text import inert
from grader.workspace import open_workspace


class Notebook:
    """Works on the cells that have been run so far, in the order in which they were run."""

    def __init__(self, assignment: str, language: str | None = None) -> None:
        self._exercise = open_workspace(Path(), assignment, language).exercise
        self._bank = bank_for(self._exercise)
        self._start_launcher()

    def check(self, step: object = None) -> None:
        """Check every step, or the one that is named."""
        with self._working() as launcher:
            report = grade(self._cells(), self._bank, launcher, only=_name(step))
            note = [] if step else practice_note(report, self._exercise)
            print(terminal.render(report, verbose=step is not None), *note, sep="\n")

    def hint(self, step: object = None) -> None:
        """Give one more hint for the step to fix first, or for the one that is named."""
        with self._working() as launcher:
            report = grade(self._cells(), self._bank, launcher, only=_name(step))
            print(next_hint(report, self._exercise.assignment, Path()))

    def plot(self, name: str | None = None) -> None:
        """Draw what your code does: every plot, or the one that is named."""
        from grader.student.plots import pictures

        with self._working() as launcher:
            for picture in pictures(self._cells(), self._bank, launcher, name):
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
        return Submission(tuple(from_cells(f"{self._exercise.name}.ipynb", MAIN_MODULE, cells)))

    def _start_launcher(self) -> None:
        self._launcher = launch()
        self._close_launcher = weakref.finalize(self, self._launcher.close)

    @contextmanager
    def _working(self) -> Iterator[Launcher]:
        try:
            yield self._launcher
        except InputError as error:
            print(inert(str(error)))
        except BaseException:  # such as an interrupt, which may leave a launcher in mid-sentence
            self._close_launcher()
            self._start_launcher()
            raise


def _name(step: object) -> str | None:
    """A step may be given by its name, its number, or as the function itself."""
    return None if step is None else str(getattr(step, "__name__", step))
