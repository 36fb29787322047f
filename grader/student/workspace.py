"""What a student's command works on: a path, its assignment, and the language to speak."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from grader.core import assignments, i18n
from grader.core.assignments import AssignmentFolder
from grader.core.bank.model import Bank
from grader.core.bank.store import open_stored
from grader.core.course import Course
from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.judge.explain import Shrink
from grader.core.submission.load import infer_assignment, load
from grader.core.submission.source import Submission
from grader.core.text import decode

SETTINGS_FILE = "neurograde.toml"


class HandoutSettings(msgspec.Struct):
    """What a hand-out's neurograde.toml says."""

    assignment: str = ""
    language: str = ""
    course: Course | None = None


@dataclass(frozen=True)
class Workspace:
    path: Path
    assignment_folder: AssignmentFolder

    def submission(self) -> Submission:
        return load(self.path, self.assignment_folder)


def open_workspace(
    path: Path, assignment: str | None, language: str | None, bank: Path | None = None
) -> Workspace:
    """Find the assignment for the work at `path`, and set the language.

    The language is the one given, else the hand-out's, else the system's.
    """
    i18n.use(language or i18n.system_language())  # for a complaint about the settings
    try:
        settings = handout_settings(path)
    except InputError:
        if not (language and (assignment or bank)):
            raise
        settings = HandoutSettings()
    language = language or settings.language or i18n.language()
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
        handed_out = assignments.installed().get(settings.assignment)
        assignment_folder = handed_out if handed_out and path.is_dir() else infer_assignment(path)
    if not bank and settings.assignment == assignment_folder.name:
        assignment_folder = assignment_folder.under(settings.course)
    i18n.use(language, assignment_folder.path)
    return Workspace(path, assignment_folder)


def handout_settings(path: Path) -> HandoutSettings:
    """The settings beside the work at `path`. There need be none, but they must be readable."""
    file = work_folder(path) / SETTINGS_FILE
    try:
        return _parsed_settings(file.read_bytes() if file.is_file() else b"")
    except (OSError, ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        text = _("{name} cannot be read: {cause}").format(name=file, cause=cause)
        advice = _("Correct it, or copy it from the hand-out again.")
        raise InputError(f"{text}. {advice}") from None


def _parsed_settings(data: bytes) -> HandoutSettings:
    text = decode(data) if data else ""
    if text is None:
        raise ValueError(_("it is not text"))
    settings = msgspec.convert(tomllib.loads(text.removeprefix("\ufeff")), HandoutSettings)
    if settings.language not in ("", *i18n.LANGUAGES):
        problem = _("`language` must be one of {names}")
        raise ValueError(problem.format(names=", ".join(i18n.LANGUAGES)))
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
