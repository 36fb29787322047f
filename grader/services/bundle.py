"""What an autograder package holds beside its scripts."""

from pathlib import Path

import msgspec

from grader import i18n
from grader.bank.model import Bank
from grader.bank.store import bank_for
from grader.exercise import find_stored

SETTINGS_FILE = "settings.json"
PRACTICE = "practice"
OFFICIAL = "bank"  # where `check --bank` looks


class Settings(msgspec.Struct):
    language: str
    show_official: bool = False


def open_bundle(folder: Path) -> tuple[Settings, Bank]:
    """Its settings and its practice bank. Also sets the language."""
    settings = msgspec.json.decode((folder / SETTINGS_FILE).read_bytes(), type=Settings)
    practice = open_bank(folder / PRACTICE)
    i18n.use(settings.language, practice.exercise.folder)
    return settings, practice


def open_bank(folder: Path) -> Bank:
    return bank_for(find_stored(folder))
