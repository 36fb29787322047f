"""The one bank that a results folder grades by."""

from grader.core import assignments
from grader.core.assignments import AssignmentFolder
from grader.core.bank import store
from grader.core.errors import InputError
from grader.teacher.authoring.bank.cache import build_official, cached_bank
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.run.request import Request


def settle_assignment(
    request: Request, folder: ResultsFolder
) -> tuple[AssignmentFolder, list[str]]:
    """The folder's own exercise once it has a bank, else the one asked for; and any warnings."""
    asked = assignments.find(request.assignment) if request.assignment else None
    if not AssignmentFolder(folder.bank).stored_bank:
        if folder.has_class:
            raise InputError(f"{folder.bank} is gone. Restore it, or grade into a new folder.")
        if not asked:
            names = ", ".join(assignments.installed())
            raise InputError(f"Say which assignment this is, with -a and one of: {names}.")
        return asked, []
    stored = assignments.find_stored(folder.path)
    if asked and asked.name != stored.name:
        raise InputError(
            f"{folder.path} holds grades for {stored.name}, not {asked.name}. Name another folder."
        )
    seed = cached_bank(stored).contents.seed
    if request.seed not in (None, seed):
        raise InputError(
            f"{folder.path} is graded with the seed {seed}, not {request.seed}. "
            "Leave out --seed, or name another folder."
        )
    if asked and _checks(asked) != _checks(stored):
        return stored, [
            f"The checks of {stored.name} have changed. {folder.path} keeps those that it began "
            "with; to use the new ones, grade into a new folder."
        ]
    return stored, []


def ensure_bank(
    assignment_folder: AssignmentFolder, seed: int | None, folder: ResultsFolder
) -> None:
    if not AssignmentFolder(folder.bank).stored_bank:
        bank = build_official(assignment_folder, seed)
        store.save(bank, folder.bank, with_reference=True)


def _checks(assignment_folder: AssignmentFolder) -> str:
    return (assignment_folder.path / "checks.py").read_text(encoding="utf-8")
