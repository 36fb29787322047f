import gc
import json
import textwrap
from pathlib import Path

import click

from grader.cli import options

_VARIANTS = 30


def _print_schema(context: click.Context, option: click.Parameter, wanted: bool) -> None:
    if wanted:
        from grader.core.quiz.model import schema

        click.echo(json.dumps(schema(), indent=2))
        context.exit()


@click.command()
@click.argument("assignments", metavar="ASSIGNMENT...", nargs=-1, required=True)
@click.option("--out", type=options.PATH, metavar="DIR", required=True, help="Where to write.")
@click.option(
    "--variants",
    type=click.IntRange(1, 2000),
    metavar="N",
    help=f"How many numbered variants.  [default: {_VARIANTS}]",
)
@click.option(
    "--students",
    type=options.PATH,
    metavar="RESULTS-OR-GRADEBOOK",
    help="A variant for each student of a results folder or a CSV file.",
)
@click.option(
    "--seed",
    type=options.SEED,
    metavar="N",
    help="The same seed gives the same variants.  [default: that of DIR, or a secret one]",
)
@click.option("--only", metavar="NAMES", multiple=True, help="Just these questions, with commas.")
@options.course
@options.language
@click.option(
    "--schema",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_schema,
    help="Print the JSON Schema of questions.json, and exit.",
)
def quiz(
    assignments: tuple[str, ...],
    out: Path,
    variants: int | None,
    students: Path | None,
    seed: int | None,
    only: tuple[str, ...],
    course: Path | None,
    lang: str | None,
) -> None:
    """Write a test to work by hand: papers, a key, and files for Moodle and Canvas."""
    from grader.core import i18n
    from grader.core.assignments import find
    from grader.core.text import printable
    from grader.teacher.quiz.compose import compose, under_course
    from grader.teacher.quiz.folder import QuizFolder
    from grader.teacher.quiz.students import numbered, read_students

    if variants and students:
        raise click.UsageError("Give --variants or --students, not both.")
    gc.disable()  # nearly all that is made stays until the end, so searching it is wasted time
    folder = QuizFolder(out)
    sitting = read_students(students) if students else numbered(variants or _VARIANTS)
    remembered = folder.earlier.language if folder.earlier else sitting.language
    i18n.use(lang or remembered or i18n.system_language())
    test = compose(
        under_course([find(name) for name in assignments], course, sitting.courses),
        sitting.candidates,
        seed=folder.default_seed() if seed is None else seed,
        language=i18n.language(),
        only=" ".join(only).replace(",", " ").split(),
    )
    for line in map(printable, folder.write(test)):
        is_listed = line.startswith(" ")
        click.echo(textwrap.fill(line, 99, subsequent_indent=" " * 18) if is_listed else line)
