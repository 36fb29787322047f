"""Reading an autograder package's settings and banks. This file travels with the package."""

from pathlib import Path

import msgspec

from grader.core import i18n
from grader.core.assignments import find_stored
from grader.core.bank.model import Bank
from grader.core.bank.store import open_stored

SETTINGS_FILE = "settings.json"
PRACTICE = "practice"
OFFICIAL = "bank"  # where `check --bank` looks


class PackageOptions(msgspec.Struct):
    language: str
    show_official: bool = False


def open_bundle(folder: Path) -> tuple[PackageOptions, Bank]:
    """The settings and practice bank of the package in `folder`. Also sets the language."""
    settings = msgspec.json.decode((folder / SETTINGS_FILE).read_bytes(), type=PackageOptions)
    practice = open_bank(folder / PRACTICE)
    i18n.use(settings.language, practice.folder.path)
    return settings, practice


def open_bank(folder: Path) -> Bank:
    return open_stored(find_stored(folder))
