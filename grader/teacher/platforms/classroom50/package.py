"""The autograder folder for Classroom 50. Anyone can read it, so it has only a practice bank."""

import shutil
from pathlib import Path

from grader.core.assignments import AssignmentFolder
from grader.core.errors import InputError
from grader.teacher.authoring.bank.cache import cached_bank
from grader.teacher.handout.wheels import CHECKER
from grader.teacher.platforms.bundle import PRACTICE, SETTINGS_FILE, PackageOptions
from grader.teacher.platforms.staging import staged_bundle

_SCRIPT = "autograder.py"


def write_package(
    assignment_folder: AssignmentFolder, out: Path, seed: int | None, settings: PackageOptions
) -> None:
    """Write the folder `out`, which must be new, empty or an earlier package."""
    earlier = (out / SETTINGS_FILE).is_file() and (out / _SCRIPT).is_file()
    if out.exists() and not earlier and any(out.iterdir()):
        raise InputError(f"{out} has other files in it, which Classroom 50 would make public.")
    with staged_bundle(cached_bank(assignment_folder, seed), settings, "classroom50") as folder:
        for wheel in out.glob(f"{CHECKER}-*.whl"):
            wheel.unlink()
        shutil.rmtree(out / PRACTICE, ignore_errors=True)
        out.mkdir(parents=True, exist_ok=True)
        for path in folder.iterdir():
            shutil.move(path, out / path.name)
