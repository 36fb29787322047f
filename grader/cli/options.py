"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.core.i18n import LANGUAGES

if TYPE_CHECKING:
    from grader.core.assignments import AssignmentFolder

PATH = click.Path(path_type=Path)
SEED = click.IntRange(0, 2**53)

language = click.option(
    "--lang", type=click.Choice(LANGUAGES), help="The language of the messages."
)
assignment = click.option(
    "-a", "--assignment", metavar="NAME", help="An assignment's name or folder."
)
course = click.option(
    "--course", type=PATH, metavar="FILE", help="A course file: the scale, weights and rules."
)
unconfined = click.option(
    "--unconfined",
    is_flag=True,
    help="Run other people's code even if it can reach your files and the network.",
)


def under_course(folder: "AssignmentFolder", course: Path | None) -> "AssignmentFolder":
    if not course:
        return folder
    from grader.core.course_file import read_course

    return folder.under(read_course(course, folder.assignment))
