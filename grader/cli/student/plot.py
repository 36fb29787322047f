from pathlib import Path

import click

from grader.cli import options
from grader.cli.student.translated import TranslatedCommand
from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.i18n import _


@click.command(cls=TranslatedCommand)
@click.argument("name", required=False)
@click.option("--path", type=options.PATH, default=".", help="Your file, notebook or folder.")
@options.assignment
@click.option("--out", type=options.PATH, metavar="DIR", help="Where to write the pictures.")
@options.language
def plot(
    name: str | None, path: Path, assignment: str | None, out: Path | None, lang: str | None
) -> None:
    """Draw what your code does: every plot, or the one called NAME."""
    from grader.sandbox import sandboxed

    with sandboxed() as executor:
        from grader.student.plots import pictures
        from grader.student.workspace import bank_for, open_workspace, work_folder

        workspace = open_workspace(path, assignment, lang)
        drawn = list(
            pictures(workspace.submission(), bank_for(workspace.assignment_folder), executor, name)
        )
    for picture in drawn:
        if picture.png:
            file = (out or work_folder(path) / "plots") / f"{picture.name}.png"
            _write(file, picture.png)
            click.echo(f"{picture.name}: {click.format_filename(file)}")
        if picture.remark:
            click.echo(f"{picture.name}: {picture.remark}")
    raise SystemExit(0 if all(picture.png for picture in drawn) else 1)


def _write(file: Path, png: bytes) -> None:
    try:
        write_atomically(file, png)
    except OSError as error:
        text = _("{name} cannot be written: {cause}")
        raise InputError(text.format(name=file, cause=error.strerror)) from None
