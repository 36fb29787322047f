from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from grader.cli import GRADER_FAULT, complain, options

if TYPE_CHECKING:
    from grader.teacher.classroom.run.request import Request


@click.command()
@click.argument("sources", type=options.PATH, nargs=-1, metavar="[SOURCE]...")
@options.assignment
@options.course
@click.option("--out", type=options.PATH, required=True, metavar="DIR", help="The results folder.")
@click.option(
    "--gradebook",
    "gradebooks",
    type=options.PATH,
    multiple=True,
    metavar="FILE",
    help="A Moodle grading worksheet or Canvas gradebook to fill in. May be repeated.",
)
@click.option("--column", metavar="TITLE", help="Which assignment of a Canvas gradebook to fill.")
@click.option("--deadline", metavar="TIME", help='Like "2027-01-11 23:59 Europe/Kyiv", or none.')
@click.option(
    "--late-penalty", metavar="RULE", help='Like 20%, 10/day, "5%/hour max 50%", or none.'
)
@click.option(
    "--groups/--no-groups",
    default=None,
    help="SOURCE has a folder for each group, with the students inside those.",
)
@click.option(
    "--keep",
    type=click.Choice(["best", "latest"]),
    help="Which of a student's attempts counts. The default is the best, after penalties.",
)
@click.option("--regrade", is_flag=True, help="Mark all stored work afresh, and list what changes.")
@click.option("--same-people", is_flag=True, help="The names in SOURCE are people already in DIR.")
@click.option(
    "--current", is_flag=True, help="SOURCE is the latest work, even if it or its date came before."
)
@click.option("--update", is_flag=True, hidden=True)  # the first release's name for both together
@click.option(
    "--compare",
    type=options.PATH,
    multiple=True,
    metavar="DIR",
    help="Another results folder, such as last year's, to look for the same code in.",
)
@click.option(
    "--semicolons/--commas",
    default=None,
    help="How grades.csv is separated. Semicolons come with decimal commas.",
)
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Use N cores, not all.")
@click.option("--seed", type=options.SEED, metavar="N", help="Fix the cases. Keep it secret.")
@options.language
@options.unconfined
def grade(
    lang: str | None,
    semicolons: bool | None,
    deadline: str | None,
    late_penalty: str | None,
    keep: str | None,
    update: bool,
    **others: Any,
) -> None:
    """Grade a class, from the download to the gradebook.

    A SOURCE is a zip or a folder: from Moodle, Canvas, Gradescope, Blackboard or Teams, or with a
    folder or a file for each student.

    DIR remembers the class, the course, the gradebooks and the options. Run this again to add a
    download, or with only --out to resume or to apply adjustments.csv and marks/.
    """
    from grader.teacher.classroom.run.request import Request

    given = dict(language=lang, semicolons=semicolons, deadline=deadline, late_penalty=late_penalty)
    chosen = {name: _or_nothing(value) for name, value in given.items() if value is not None}
    if update:
        others |= {"same_people": True, "current": True}
    run(Request(options=chosen | ({"keep": keep} if keep else {}), **others))


def _or_nothing(value: str | bool) -> str | bool:
    return "" if str(value).lower() == "none" else value


def run(request: "Request", say: Callable[[str], None] = click.echo) -> None:
    """`say` is told how each source was read."""
    from grader.core.text import printable
    from grader.teacher.classroom.run.grade_class import grade_class

    try:
        results, lines = grade_class(request, lambda line: say(printable(line)))
    except KeyboardInterrupt:
        complain("Stopped. What was graded is kept; run the same command to go on.")
        raise
    click.echo(printable("\n".join(lines)))
    if results.faulted:
        raise SystemExit(GRADER_FAULT)
