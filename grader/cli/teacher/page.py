from pathlib import Path

import click

from grader.cli import options


@click.command()
@click.argument("assignment")
@click.argument("destination", metavar="FILE.html", type=options.PATH)
@options.course
@options.language
@click.option("--seed", type=options.SEED, metavar="N", help="Other practice cases.")
def page(
    assignment: str, destination: Path, course: Path | None, lang: str | None, seed: int | None
) -> None:
    """Write the whole lab as one page, for a browser."""
    from grader.core import assignments, i18n
    from grader.teacher.page.build import write_page

    assignment_folder = options.under_course(assignments.find(assignment), course)
    i18n.use(lang or i18n.system_language(), assignment_folder.path)
    megabytes = write_page(assignment_folder, destination, seed) / 1e6
    click.echo(
        f"Wrote {click.format_filename(destination)} ({megabytes:.1f} MB). "
        "Students open it in a browser, and need no network."
    )
