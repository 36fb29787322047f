import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import complain, has_teachers_commands, options
from grader.cli.student.translated import TranslatedCommand
from grader.core.errors import InputError

if TYPE_CHECKING:
    from grader.core.assignments import AssignmentFolder
    from grader.core.report.record import Report
    from grader.core.submission.source import Submission
    from grader.student.workspace import Workspace

_STDOUT = Path("-")


def _report_file(name: str) -> Path:
    path = Path(name)
    if path.suffix.lower() in (".py", ".ipynb"):  # as in `check --json hebb.py`
        raise click.BadParameter(f"the report would be written over {name}.")
    return _STDOUT if _is_stdout(path) else path


def _is_stdout(path: Path) -> bool:
    try:
        found = path.stat()  # on Windows every device has the number 0, `nul` too
        return bool(found.st_ino) and os.path.samestat(found, os.fstat(1))
    except OSError:
        return False


@click.command(cls=TranslatedCommand)
@click.argument("path", type=options.PATH, default=".")
@options.assignment
@click.option("--step", metavar="NAME", help="Check one step only.")
@click.option("-v", "--verbose", is_flag=True, help="List every check, and explain every failure.")
@click.option("--seed", type=options.SEED, metavar="N", help="Use other test cases.")
@click.option("--bank", type=options.PATH, metavar="DIR", help="Use a results folder's cases.")
@click.option("--student", metavar="ID", help="With --bank: check this student's stored work.")
@click.option(
    "--json", "json_path", type=_report_file, metavar="FILE", help="Write the report; - prints it."
)
@click.option("--junit", type=_report_file, metavar="FILE", help="Write the report as JUnit XML.")
@click.option("--min-score", type=click.FloatRange(0), metavar="N", help="The pass mark.")
@click.option("--watch", is_flag=True, help="Check again whenever the file is saved.")
@options.course
@options.language
@options.unconfined
def check(
    path: Path,
    assignment: str | None,
    step: str | None,
    verbose: bool,
    seed: int | None,
    bank: Path | None,
    student: str | None,
    json_path: Path | None,
    junit: Path | None,
    min_score: float | None,
    watch: bool,
    course: Path | None,
    lang: str | None,
    unconfined: bool,
) -> None:
    """Grade one submission: a file, a notebook or a folder."""
    if bank and seed is not None:
        raise click.UsageError("--seed and --bank cannot be used together.")
    if student is not None and not bank:
        raise click.UsageError("--student needs --bank, with the results folder.")
    if watch and bank:
        raise click.UsageError("--watch and --bank cannot be used together.")
    if json_path and json_path == junit:
        raise click.UsageError("--json and --junit cannot go to the same place.")
    if watch and (json_path or junit):
        raise click.UsageError("--watch cannot be used with --json or --junit.")
    from grader.sandbox import confined, sandboxed

    # First, so that it starts up while we import the rest.
    with confined() if bank and not unconfined else sandboxed() as executor:
        from grader.core.judge.grade import grade
        from grader.student.workspace import bank_for, open_workspace, shrinker, work_folder

        if on_github := os.environ.get("GITHUB_ACTIONS") == "true":
            from grader.student.ci import github

            github.defuse_streams()
        workspace = open_workspace(path, assignment, lang, bank)
        coursed = _as_graded(workspace, bank) if bank else workspace.assignment_folder
        workspace = replace(workspace, assignment_folder=options.under_course(coursed, course))
        if watch:
            from grader.student.watch import watch as watch_for_saves

            watch_for_saves(
                workspace, bank_for(workspace.assignment_folder, seed), executor, step, verbose
            )
        cases = bank_for(workspace.assignment_folder, seed)
        submission = _appealed(workspace, bank, student) if bank else workspace.submission()
        report = grade(submission, cases, executor, only=step, shrink=shrinker(cases))
    passed, folder = passes(report, min_score), work_folder(path)
    stdout_is_taken = _STDOUT in (json_path, junit)
    if not stdout_is_taken:
        from grader.student.progress import for_stdout, practice_note

        shown = for_stdout(report, verbose=verbose or step is not None)
        click.echo("\n".join([shown, *practice_note(report, workspace.assignment_folder)]))
    if json_path:
        from grader.core.report.storage import to_json
        from grader.student.ci.escaping import defused_json

        _write(defused_json(to_json(report)), json_path)
    if junit:
        from grader.student.ci.junit import render

        _write(render(report, folder), junit)
    if on_github:
        github.announce(
            report, folder, sys.stderr if stdout_is_taken else sys.stdout, passed=passed
        )
    raise SystemExit(0 if passed else 1)


def _as_graded(workspace: "Workspace", bank: Path) -> "AssignmentFolder":
    """The assignment under the course that the results folder remembers."""
    from grader.core.submission.disk import is_results_folder

    if not (is_results_folder(bank) and has_teachers_commands()):
        return workspace.assignment_folder
    from grader.teacher.classroom.appeal import course_of

    return workspace.assignment_folder.under(course_of(bank))


def _appealed(workspace: "Workspace", bank: Path, student: str | None) -> "Submission":
    """The work for `--bank`. Its file may lie among classmates' files, which are not helpers."""
    from grader.core.submission.disk import is_results_folder
    from grader.core.submission.load import require_own_steps

    if is_results_folder(bank) and has_teachers_commands():
        from grader.teacher.classroom.appeal import appealed

        return appealed(bank, workspace.path, student, workspace.assignment_folder, complain)
    if student is not None:
        raise InputError(f"--student needs a results folder and the full kit; {bank} is a bank.")
    submission = workspace.submission()
    if not workspace.path.is_dir():
        require_own_steps(submission, workspace.assignment_folder.assignment.steps)
    return submission


def passes(report: "Report", min_score: float | None) -> bool:
    if min_score is not None:
        return round(report.earned, 2) >= min_score
    return report.earned >= report.max_score if report.max_score else report.first_to_fix is None


def _write(data: bytes, path: Path) -> None:
    from grader.core.files import write_atomically

    if path == _STDOUT:
        sys.stdout.buffer.write(data)
        return
    try:
        # A pipe, a device or /dev/stderr is there to be written to, and must not be replaced.
        if path.is_relative_to("/dev") or (path.exists() and not path.is_file()):
            path.write_bytes(data)
        else:
            write_atomically(path, data)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
