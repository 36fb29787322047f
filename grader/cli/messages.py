"""Everything that the kit says to a student, by the folder that holds its translations."""

from pathlib import Path

from grader.cli.check import check
from grader.cli.hint import hint
from grader.cli.plot import plot
from grader.cli.translated import TranslatedCommand, help_text
from grader.exercise import KIT, SHELVES, installed
from grader.publish.catalogues import Messages, assignment_messages, marked_in


def kit_messages() -> dict[Path, Messages]:
    core = KIT / "grader"
    helps = {
        help_text(part): f"{command.name} --help"
        for command in (check, hint, plot)
        if isinstance(command, TranslatedCommand)
        for part in command.documented()
    }
    own = [exercise for exercise in installed().values() if exercise.folder.parent == SHELVES[0]]
    return {
        core: marked_in(sorted(core.rglob("*")), core) | helps,
        **{exercise.folder: assignment_messages(exercise) for exercise in own},
    }
