"""Options that several commands share."""

from pathlib import Path

import click

from grader.core.i18n import LANGUAGES

PATH = click.Path(path_type=Path)
SEED = click.IntRange(0, 2**53)

language = click.option(
    "--lang", type=click.Choice(LANGUAGES), help="The language of the messages."
)
assignment = click.option(
    "-a", "--assignment", metavar="NAME", help="An assignment's name or folder."
)
unconfined = click.option(
    "--unconfined",
    is_flag=True,
    help="Run other people's code even if it can reach your files and the network.",
)
