"""The autograder folder for Classroom 50. Anyone can read it, so it has only a practice bank."""

import shutil
from pathlib import Path

from grader.bank import store
from grader.errors import InputError
from grader.exercise import Exercise
from grader.publish.bundle import staged_bundle
from grader.services.bundle import PRACTICE, SETTINGS_FILE, Settings

_SCRIPT = "autograder.py"
_CHECKER = "neurograde_checker-*.whl"


def write_package(exercise: Exercise, out: Path, seed: int | None, settings: Settings) -> None:
    """`out` is new, empty or an earlier package."""
    earlier = (out / SETTINGS_FILE).is_file() and (out / _SCRIPT).is_file()
    if out.exists() and not earlier and any(out.iterdir()):
        raise InputError(f"{out} has other files in it, which Classroom 50 would make public.")
    with staged_bundle(store.bank_for(exercise, seed), settings, [_SCRIPT]) as folder:
        for wheel in out.glob(_CHECKER):
            wheel.unlink()
        shutil.rmtree(out / PRACTICE, ignore_errors=True)
        out.mkdir(parents=True, exist_ok=True)
        for path in folder.iterdir():
            shutil.move(path, out / path.name)
