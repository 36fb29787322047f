"""The one bank that a results folder grades by."""

from grader import exercise as exercises
from grader.bank import store
from grader.classroom.folder import ResultsFolder
from grader.classroom.run.request import Request
from grader.errors import InputError
from grader.exercise import Exercise


def settle_exercise(request: Request, folder: ResultsFolder) -> tuple[Exercise, list[str]]:
    """The folder's own exercise once it has a bank, else the one asked for; and any warnings."""
    asked = exercises.find(request.assignment) if request.assignment else None
    if not Exercise(folder.bank).stored_bank:
        if folder.has_class:
            raise InputError(f"{folder.bank} is gone. Restore it, or grade into a new folder.")
        if not asked:
            names = ", ".join(exercises.installed())
            raise InputError(f"Say which assignment this is, with -a and one of: {names}.")
        return asked, []
    stored = exercises.find_stored(folder.path)
    if asked and asked.name != stored.name:
        raise InputError(
            f"{folder.path} holds grades for {stored.name}, not {asked.name}. Name another folder."
        )
    seed = store.bank_for(stored).contents.seed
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


def ensure_bank(exercise: Exercise, seed: int | None, folder: ResultsFolder) -> None:
    if not Exercise(folder.bank).stored_bank:
        bank = store.build_official(exercise, seed)
        store.save(bank, folder.bank, with_reference=True)


def _checks(exercise: Exercise) -> str:
    return (exercise.folder / "checks.py").read_text(encoding="utf-8")
