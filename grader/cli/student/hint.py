from pathlib import Path

import click

from grader.cli import options
from grader.cli.student.translated import TranslatedCommand


@click.command(cls=TranslatedCommand)
@click.argument("path", type=options.PATH, default=".")
@options.assignment
@click.option("--step", metavar="NAME", help="Get a hint for this step.")
@options.language
def hint(path: Path, assignment: str | None, step: str | None, lang: str | None) -> None:
    """Get one more hint for the step that you are on."""
    from grader.sandbox import sandboxed

    with sandboxed() as executor:
        from grader.core.judge.grade import grade
        from grader.student.hints import next_hint
        from grader.student.workspace import bank_for, open_workspace, work_folder

        workspace = open_workspace(path, assignment, lang)
        report = grade(
            workspace.submission(), bank_for(workspace.assignment_folder), executor, only=step
        )
    click.echo(next_hint(report, workspace.assignment_folder.assignment, work_folder(path)))
