from pathlib import Path

import click

from grader.cli.student.check import check
from grader.cli.student.hint import hint
from grader.cli.student.plot import plot
from grader.cli.student.translated import TranslatedCommand, help_text
from grader.core.assignments import BUILT_IN, KIT, find, installed


@click.command()
@click.argument("assignment", required=False)
def catalogues(assignment: str | None) -> None:
    """Bring the .po files up to date: an assignment's, or all the kit's."""
    from grader.teacher.handout.catalogues import catalogues_of, update

    wanted = catalogues_of(find(assignment)) if assignment else kit_messages()
    for folder, messages in wanted.items():
        for path, left in update(folder, messages):
            click.echo(f"{path}: {left} of {len(messages)} left to translate")


def kit_messages() -> dict[Path, dict[str, str]]:
    """Everything that the kit says to a student, by the folder that holds its translations."""
    from grader.teacher.handout.catalogues import catalogues_of, marked_in

    package = KIT / "grader"
    helps = {
        help_text(part): f"{command.name} --help"
        for command in (check, hint, plot)
        if isinstance(command, TranslatedCommand)
        for part in command.documented()
    }
    built_in = [folder for folder in installed().values() if folder.path.parent == BUILT_IN]
    return {
        package / "core": marked_in(sorted(package.rglob("*")), package) | helps,
        **{path: found for folder in built_in for path, found in catalogues_of(folder).items()},
    }
