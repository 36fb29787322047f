from pathlib import Path

import click

from grader.cli import options
from grader.cli.translated import TranslatedCommand


@click.command(cls=TranslatedCommand)
@click.argument("path", type=options.PATH, default=".")
@options.assignment
@click.option("--step", metavar="NAME", help="Get a hint for this step.")
@options.language
def hint(path: Path, assignment: str | None, step: str | None, lang: str | None) -> None:
    """Get one more hint for the step that you are on."""
    from grader.sandbox.launcher import launch

    with launch() as launcher:
        from grader.bank.store import bank_for
        from grader.judge.grade import grade
        from grader.student.folder import work_folder
        from grader.student.hints import next_hint
        from grader.workspace import open_workspace

        workspace = open_workspace(path, assignment, lang)
        report = grade(workspace.submission(), bank_for(workspace.exercise), launcher, only=step)
    click.echo(next_hint(report, workspace.exercise.assignment, work_folder(path)))
