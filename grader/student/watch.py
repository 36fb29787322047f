"""Checking again on every save."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

import click
import watchfiles

from grader.core.bank.model import Bank
from grader.core.errors import InputError
from grader.core.execution.executor import Executor
from grader.core.i18n import _
from grader.core.judge.grade import grade
from grader.core.report import terminal
from grader.core.report.record import Report
from grader.core.submission.filenames import may_be_code
from grader.core.submission.source import Submission
from grader.core.text import printable
from grader.student.progress import file_checked, for_stdout, nothing_to_fix, progress_bar
from grader.student.workspace import Workspace, work_folder

_QUIET_MS = 15  # an editor's save is several events in a burst
_POLL_MS = 1000  # for subfolders, and for shared drives that send no events


def watch(
    workspace: Workspace, bank: Bank, executor: Executor, step: str | None, verbose: bool
) -> NoReturn:
    # A wrong path is a wrong call now, while later on it may be a save in progress.
    work = _work(workspace) if workspace.path.exists() else workspace.submission()
    saves = _saves(work_folder(workspace.path))
    try:
        while True:
            if isinstance(work, str):
                _show([work, _("Waiting for a save. Ctrl-C stops.")])
            else:
                _announce()
                report = grade(work, bank, executor, only=step)
                _show(_screen(report, verbose=verbose or step is not None))
            for saved in saves:
                shown, work = work, _work(workspace)
                if saved or work != shown:
                    break
    finally:
        click.echo()  # the shell's prompt gets a line of its own


def _work(workspace: Workspace) -> Submission | str:
    """The submission, or why there is none just now."""
    try:
        return workspace.submission()
    except InputError as error:
        return printable(str(error))


def _saves(folder: Path) -> Iterator[bool]:
    """True after a save, and False when it is time to look anyway."""
    # The folder and not the file, which many editors replace; and not a .venv below it.
    batches = watchfiles.watch(
        folder,
        watch_filter=lambda change, path: may_be_code(path),
        recursive=False,
        step=_QUIET_MS,
        debounce=10 * _QUIET_MS,
        rust_timeout=_POLL_MS,
        yield_on_timeout=True,
        poll_delay_ms=100,
    )
    return map(bool, batches)


def _screen(report: Report, *, verbose: bool) -> list[str]:
    lines = [for_stdout(report, verbose=verbose)]
    if not report.next_step:
        lines += nothing_to_fix(report)
    status = _("{file} at {time}. Ctrl-C stops.").format(
        file=file_checked(report), time=time.strftime("%H:%M:%S")
    )
    return [*lines, f"{click.style(progress_bar(report), fg='green')}  {status}"]


def _announce() -> None:
    """A check can take a second or two, and the old screen must not pass for the new."""
    if sys.stdout.isatty():
        click.echo("\r" + _("Checking...").ljust(terminal.WIDTH), nl=False)


def _show(lines: list[str]) -> None:
    click.clear()
    # On a terminal, a last line break would cost one of its 24 rows.
    click.echo("\n".join(lines) + ("" if sys.stdout.isatty() else "\n\n"), nl=False)
