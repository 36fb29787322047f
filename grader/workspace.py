"""What a student's command works on: a path, its assignment, and the language to speak."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from grader import exercise as exercises
from grader import i18n
from grader.errors import InputError
from grader.exercise import Exercise
from grader.submission.load import infer_exercise, load
from grader.submission.source import Submission

SETTINGS_FILE = "neurograde.toml"


@dataclass(frozen=True)
class Workspace:
    path: Path
    exercise: Exercise

    def submission(self) -> Submission:
        return load(self.path, self.exercise)


def open_workspace(
    path: Path, assignment: str | None, language: str | None, bank: Path | None = None
) -> Workspace:
    """Also sets the language: the one given, else the hand-out's, else the system's."""
    settings = handout_settings(path)
    language = language or settings.get("language") or i18n.system_language()
    i18n.use(language)
    if bank:
        exercise = exercises.find_stored(bank)
        if assignment and exercises.find(assignment).name != exercise.name:
            raise InputError(f"The bank in {bank} is for {exercise.name}, not {assignment}.")
    elif assignment:
        exercise = exercises.find(assignment)
    else:
        # By name only: a student can edit the settings, and must not choose code for us to run.
        handed_out = exercises.installed().get(settings.get("assignment", ""))
        exercise = handed_out if handed_out and path.is_dir() else infer_exercise(path)
    i18n.use(language, exercise.folder)
    return Workspace(path, exercise)


def handout_settings(path: Path) -> dict[str, str]:
    file = (path if path.is_dir() else path.parent) / SETTINGS_FILE
    try:
        text = file.read_text(encoding="utf-8-sig") if file.is_file() else ""
        settings = {key: str(value) for key, value in tomllib.loads(text).items()}
    except (OSError, ValueError, RecursionError):
        return {}  # they only choose defaults
    if settings.get("language") not in i18n.LANGUAGES:
        settings.pop("language", None)
    return settings
