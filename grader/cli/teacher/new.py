from pathlib import Path

import click

from grader.cli import options


@click.command()
@click.argument("folder", metavar="NAME", type=options.PATH)
def new(folder: Path) -> None:
    """Start an assignment of your own, in a new folder."""
    from grader.teacher.authoring.scaffold import scaffold

    for path in scaffold(folder):
        click.echo(f"wrote {path}")
    click.echo(f"It works as it stands. Change it, then run: neurograde audit {folder}")
