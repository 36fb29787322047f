"""What both autograder packages are made of."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from grader.core.bank import store
from grader.core.bank.model import Bank
from grader.core.errors import InputError
from grader.teacher.handout.wheels import write_checker
from grader.teacher.platforms.bundle import PRACTICE, SETTINGS_FILE, PackageOptions


@contextmanager
def staged_bundle(practice: Bank, settings: PackageOptions, platform: str) -> Iterator[Path]:
    """A temporary folder with nothing secret in it."""
    if practice.contents.official:
        raise InputError(
            f"{practice.folder.path} holds an official bank, which students must not see. "
            "Give the assignment's name or its own folder."
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_checker(folder, platform=platform)
        store.save(practice, folder / PRACTICE, with_reference=False)
        (folder / SETTINGS_FILE).write_bytes(msgspec.json.encode(settings))
        for script in (Path(__file__).parent / platform / "scripts").glob("[!_]*"):
            # With LF line ends, even from a Windows checkout.
            (folder / script.name).write_bytes(script.read_text(encoding="utf-8").encode())
        yield folder
