"""Putting together the files that every platform's autograder package has."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from grader.core.bank import store
from grader.core.bank.model import Bank
from grader.core.errors import InputError
from grader.teacher.authoring.audit import static
from grader.teacher.handout.wheels import autograder_wheel
from grader.teacher.platforms.bundle import PRACTICE, SETTINGS_FILE, PackageOptions


@contextmanager
def staged_bundle(practice: Bank, settings: PackageOptions, platform: str) -> Iterator[Path]:
    """A temporary folder with the checker, the practice bank, the settings and the scripts."""
    if practice.contents.official:
        raise InputError(
            f"{practice.folder.path} holds an official bank, which students must not see. "
            "Give the assignment's name or its own folder."
        )
    static.require_sound(practice.folder)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        wheel = autograder_wheel(platform)
        (folder / wheel.filename).write_bytes(wheel.data)
        store.save(practice, folder / PRACTICE, with_reference=False)
        (folder / SETTINGS_FILE).write_bytes(msgspec.json.encode(settings))
        for script in (Path(__file__).parent / platform / "scripts").glob("[!_]*"):
            # With LF line ends, even from a Windows checkout.
            (folder / script.name).write_bytes(script.read_text(encoding="utf-8").encode())
        yield folder
