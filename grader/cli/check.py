import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import options
from grader.errors import InputError

if TYPE_CHECKING:
    from grader.report.record import Report


@click.command()
@click.argument("path", type=options.PATH, default=".")
@options.assignment
@click.option("--step", metavar="NAME", help="Check one step only.")
@click.option("-v", "--verbose", is_flag=True, help="List every check, and explain every failure.")
@click.option("--seed", type=click.IntRange(0, 2**53), metavar="N", help="Use other test cases.")
@click.option("--bank", type=options.PATH, metavar="DIR", help="Use a results folder's cases.")
@click.option("--json", "json_path", metavar="FILE", help="Write the report; - prints it.")
@click.option("--min-score", type=click.FloatRange(0), metavar="N", help="The pass mark.")
@click.option("--watch", is_flag=True, help="Check again whenever the file is saved.")
@options.language
@options.unconfined
def check(
    path: Path,
    assignment: str | None,
    step: str | None,
    verbose: bool,
    seed: int | None,
    bank: Path | None,
    json_path: str | None,
    min_score: float | None,
    watch: bool,
    lang: str | None,
    unconfined: bool,
) -> None:
    """Grade one submission: a file, a notebook or a folder."""
    if bank and seed is not None:
        raise click.UsageError("--seed and --bank cannot be used together.")
    from grader.sandbox.launcher import launch

    with launch() as launcher:  # first, so that it starts up while we import the rest
        from grader.bank.store import bank_for
        from grader.judge.grade import grade
        from grader.sandbox.safety import require_safety
        from grader.workspace import open_workspace

        workspace = open_workspace(path, assignment, lang, bank)
        if bank and not unconfined:
            require_safety(launcher)
        if watch:
            from grader.student.watch import watch as watch_for_saves

            watch_for_saves(workspace, bank_for(workspace.exercise, seed), launcher, step, verbose)
        submission = workspace.submission()
        report = grade(
            submission, bank_for(workspace.exercise, seed), launcher, only=step, shrink=True
        )
    if json_path != "-":
        show(report, verbose=verbose or step is not None)
    if json_path:
        _write_json(report, json_path)
    raise SystemExit(0 if passes(report, min_score) else 1)


def show(report: "Report", *, verbose: bool) -> None:
    from grader.report import terminal

    unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    click.echo(terminal.render(report, unicode=unicode, verbose=verbose))


def passes(report: "Report", min_score: float | None) -> bool:
    if min_score is not None:
        return report.score >= min_score
    return report.score == report.max_score if report.max_score else report.first_to_fix is None


def _write_json(report: "Report", destination: str) -> None:
    from grader.report import storage

    if destination == "-":
        sys.stdout.buffer.write(storage.to_json(report))
        return
    try:
        storage.write(report, Path(destination))
    except OSError as error:
        raise InputError(f"{destination} cannot be written: {error.strerror}") from None
