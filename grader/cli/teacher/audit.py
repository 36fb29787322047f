import textwrap

import click


@click.command()
@click.argument("assignment")
@click.option("--seeds", type=click.IntRange(1), default=3, show_default=True, metavar="N")
def audit(assignment: str, seeds: int) -> None:
    """Prove that an assignment grades fairly."""
    from grader.core.assignments import find
    from grader.teacher.authoring.audit.run import audit as findings

    sound = True
    for finding in findings(find(assignment), seeds):
        sound = sound and not finding.faults
        verdict = (
            click.style("FAIL", fg="red") if finding.faults else click.style("ok  ", fg="green")
        )
        click.echo(verdict + " " + "\n     ".join(textwrap.wrap(finding.claim, 74)))
        for detail in (*finding.notes, *finding.faults):
            click.echo(textwrap.indent(detail, " " * 7))
    raise SystemExit(0 if sound else 1)
