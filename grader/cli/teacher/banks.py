import click

from grader.core.assignments import BUILT_IN, installed


@click.command()
def banks() -> None:
    """Bring the kit's ready-made practice banks up to date."""
    from grader.teacher.authoring.bank.cache import make_ready

    for assignment_folder in installed().values():
        if assignment_folder.path.parent == BUILT_IN:
            click.echo(make_ready(assignment_folder))
