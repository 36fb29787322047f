"""Everything that the kit says to a student, by the folder that holds its translations."""

from pathlib import Path

from grader.cli.student.check import check
from grader.cli.student.hint import hint
from grader.cli.student.plot import plot
from grader.cli.student.translated import TranslatedCommand, help_text
from grader.core.assignments import BUILT_IN, KIT, installed
from grader.teacher.handout.catalogues import Messages, assignment_messages, marked_in


def kit_messages() -> dict[Path, Messages]:
    package = KIT / "grader"
    helps = {
        help_text(part): f"{command.name} --help"
        for command in (check, hint, plot)
        if isinstance(command, TranslatedCommand)
        for part in command.documented()
    }
    own = [
        assignment_folder
        for assignment_folder in installed().values()
        if assignment_folder.path.parent == BUILT_IN
    ]
    return {
        package / "core": marked_in(sorted(package.rglob("*")), package) | helps,
        **{
            assignment_folder.path: assignment_messages(assignment_folder)
            for assignment_folder in own
        },
    }
