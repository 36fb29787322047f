"""What a student's command works on: a path, its assignment, and the language to speak."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.core import assignments, i18n
from grader.core.assignments import AssignmentFolder
from grader.core.bank.model import Bank
from grader.core.bank.store import open_stored
from grader.core.errors import InputError
from grader.core.judge.grade import Shrink
from grader.core.submission.load import infer_assignment, load
from grader.core.submission.source import Submission

SETTINGS_FILE = "neurograde.toml"


@dataclass(frozen=True)
class Workspace:
    path: Path
    assignment_folder: AssignmentFolder

    def submission(self) -> Submission:
        return load(self.path, self.assignment_folder)


def open_workspace(
    path: Path, assignment: str | None, language: str | None, bank: Path | None = None
) -> Workspace:
    """Also sets the language: the one given, else the hand-out's, else the system's."""
    settings = handout_settings(path)
    language = language or settings.get("language") or i18n.system_language()
    i18n.use(language)
    if bank:
        assignment_folder = assignments.find_stored(bank)
        if assignment and assignments.find(assignment).name != assignment_folder.name:
            raise InputError(
                f"The bank in {bank} is for {assignment_folder.name}, not {assignment}."
            )
    elif assignment:
        assignment_folder = assignments.find(assignment)
    else:
        # By name only: a student can edit the settings, and must not choose code for us to run.
        handed_out = assignments.installed().get(settings.get("assignment", ""))
        assignment_folder = handed_out if handed_out and path.is_dir() else infer_assignment(path)
    i18n.use(language, assignment_folder.path)
    return Workspace(path, assignment_folder)


def handout_settings(path: Path) -> dict[str, str]:
    file = work_folder(path) / SETTINGS_FILE
    try:
        text = file.read_text(encoding="utf-8-sig") if file.is_file() else ""
        settings = {key: str(value) for key, value in tomllib.loads(text).items()}
    except (OSError, ValueError, RecursionError):
        return {}  # they only choose defaults
    if settings.get("language") not in i18n.LANGUAGES:
        settings.pop("language", None)
    return settings


def work_folder(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def bank_for(assignment_folder: AssignmentFolder, seed: int | None = None) -> Bank:
    """A hand-out's or a results folder's own bank. Where there is none, the full kit builds one."""
    if assignment_folder.stored_bank:
        return open_stored(assignment_folder, seed)
    from grader.teacher.authoring.bank.cache import cached_bank

    return cached_bank(assignment_folder, seed)


def shrinker(bank: Bank) -> Shrink | None:
    """What lets Hypothesis minimise a failure. Only the full kit has the strategies for that."""

    def shrink(*arguments: Any) -> Any:
        from grader.teacher.authoring.shrink import shrink  # which imports Hypothesis, slowly

        return shrink(*arguments)

    return None if bank.folder.stored_bank else shrink
