from pathlib import Path

import click

from grader.cli import options


@click.command()
@click.argument("assignment")
@click.argument("destination", metavar="DIR", type=options.PATH)
@options.course
@options.language
@click.option("--seed", type=options.SEED, metavar="N", help="Other practice cases.")
@click.option("--ci/--no-ci", default=True, help="Whether to add files for GitHub and GitLab.")
def handout(
    assignment: str,
    destination: Path,
    course: Path | None,
    lang: str | None,
    seed: int | None,
    ci: bool,
) -> None:
    """Write the students' folder; a zip, if DIR ends in .zip."""
    from grader.core import assignments, i18n
    from grader.teacher.handout.handout import write_handout

    assignment_folder = options.under_course(assignments.find(assignment), course)
    i18n.use(lang or i18n.system_language(), assignment_folder.path)
    write_handout(assignment_folder, destination, seed, with_ci=ci)
    click.echo(f"Wrote {click.format_filename(destination)}. Students start with its README.md.")
