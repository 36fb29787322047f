from pathlib import Path

import click

from grader.cli import options


@click.command()
@click.argument("folder", metavar="NAME", type=options.PATH)
@click.option(
    "--from", "original", metavar="ASSIGNMENT", help="Copy this assignment: a name or a folder."
)
def new(folder: Path, original: str | None) -> None:
    """Start an assignment of your own, in a new folder."""
    from grader.core.assignments import find
    from grader.teacher.authoring.scaffold import scaffold

    for path in scaffold(folder, find(original) if original else None):
        click.echo(f"wrote {path}")
    click.echo(f"It works as it stands. Change it, then run: neurograde audit {folder}")
