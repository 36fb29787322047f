from pathlib import Path

import click

from grader.cli import options
from grader.core.errors import InputError


@click.command()
@click.argument("service", type=click.Choice(["gradescope", "classroom50"]))
@click.argument("assignment")
@click.argument("out", type=options.PATH)
@click.option("--seed", type=options.SEED, metavar="N", help="Choose the test cases.")
@click.option(
    "--show-official",
    is_flag=True,
    help="On Gradescope, show the official score and cases before grades are published.",
)
@options.course
@options.language
def package(
    service: str,
    assignment: str,
    out: Path,
    seed: int | None,
    show_official: bool,
    course: Path | None,
    lang: str | None,
) -> None:
    """Write an autograder: a zip file for Gradescope, or a folder for Classroom 50."""
    if show_official and service != "gradescope":
        raise click.UsageError("--show-official is for Gradescope only.")
    from grader.core import i18n
    from grader.core.assignments import find
    from grader.teacher.platforms.bundle import PackageOptions
    from grader.teacher.platforms.classroom50 import package as classroom50
    from grader.teacher.platforms.gradescope import package as gradescope

    assignment_folder = options.under_course(find(assignment), course)
    settings = PackageOptions(lang or i18n.system_language(), show_official)
    try:
        if service == "gradescope":
            bank = gradescope.write_package(assignment_folder, out, seed, settings)
            points = f"{assignment_folder.scale.automatic:g}"
            advice = (
                f"Upload it to Gradescope, with the autograder worth {points} points.\n"
                f"It holds the reference and the official cases (seed {bank.contents.seed}): "
                "keep both it and the seed from students."
            )
        else:
            classroom50.write_package(assignment_folder, out, seed, settings)
            advice = (
                "Commit it to your classroom50 repository as CLASSROOM/autograders/ASSIGNMENT/.\n"
                "Its scores are advice: take grades from `neurograde grade`."
            )
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error.strerror}") from None
    click.echo(f"Wrote {out}. {advice}")
