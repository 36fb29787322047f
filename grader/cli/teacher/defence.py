from pathlib import Path

import click

from grader.cli import GRADER_FAULT, complain, options


@click.command()
@click.argument("results", type=options.PATH)
@click.option("--out", type=options.PATH, required=True, metavar="DIR", help="Where to write.")
@click.option(
    "--student", "ids", multiple=True, metavar="ID", help="Only this student. May be repeated."
)
@click.option(
    "--seed", type=options.SEED, default=0, metavar="N", help="Other questions, as for a retake."
)
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Use N cores, not all.")
@options.language
@options.unconfined
def defence(
    results: Path,
    out: Path,
    ids: tuple[str, ...],
    seed: int,
    jobs: int | None,
    lang: str | None,
    unconfined: bool,
) -> None:
    """Write oral questions on each student's own code.

    RESULTS is the folder that `grade` wrote. DIR gets sheets.html, with a page for each student,
    key.html for the examiner, and the same as data in defence.json.
    """
    from grader.core.i18n import _
    from grader.core.text import printable
    from grader.teacher.defence.write import KEY, SHEETS, write_defence

    sheets, remarks = write_defence(
        results, out, language=lang, ids=ids, seed=seed, processes=jobs, unconfined=unconfined
    )
    without = [sheet for sheet in sheets if not sheet.questions]
    lines = [
        *remarks,
        _("Students with a sheet: {count} of {total}").format(
            count=len(sheets) - len(without), total=len(sheets)
        ),
        *(f"  {sheet.label}: {sheet.problem}" for sheet in without),
        _("To print for the students: {path}").format(path=out / SHEETS),
        _("For the examiner only: {path}").format(path=out / KEY),
    ]
    click.echo(printable("\n".join(lines)))
    if faulted := next((sheet for sheet in without if sheet.fault), None):
        complain(f"{faulted.label}: {faulted.fault}")
        raise SystemExit(GRADER_FAULT)
