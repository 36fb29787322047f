"""What both autograder packages are made of."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from grader.bank import store
from grader.bank.model import Bank
from grader.errors import InputError
from grader.publish.wheels import write_checker
from grader.services.bundle import PRACTICE, SETTINGS_FILE, Settings

_SCRIPTS = Path(__file__).with_name("scripts")


@contextmanager
def staged_bundle(practice: Bank, settings: Settings, scripts: Sequence[str]) -> Iterator[Path]:
    """A temporary folder with nothing secret in it."""
    if practice.contents.official:
        raise InputError(
            f"{practice.exercise.folder} holds an official bank, which students must not see. "
            "Give the assignment's name or its own folder."
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_checker(folder, lean=True)
        store.save(practice, folder / PRACTICE, with_reference=False)
        (folder / SETTINGS_FILE).write_bytes(msgspec.json.encode(settings))
        for script in scripts:  # with LF line ends, even from a Windows checkout
            (folder / script).write_bytes((_SCRIPTS / script).read_text(encoding="utf-8").encode())
        yield folder
