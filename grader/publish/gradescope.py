"""The autograder zip for Gradescope."""

import io
import stat
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from grader.bank import store
from grader.bank.model import Bank
from grader.errors import InputError
from grader.exercise import Exercise
from grader.files import write_atomically
from grader.publish.bundle import staged_bundle
from grader.services.bundle import OFFICIAL, Settings

_SCRIPTS = ("setup.sh", "run_autograder")
_UNIX = 3


def write_package(exercise: Exercise, out: Path, seed: int | None, settings: Settings) -> Bank:
    """Write the zip, and give its official bank."""
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise InputError(f"Gradescope takes a zip file, such as autograder.zip, and not {out}.")
    if out.exists():
        raise InputError(
            f"{out} is there already, and may hold the official cases of a class. Give a new name."
        )
    if seed == store.PRACTICE_SEED:
        raise InputError(f"Seed {seed} gives the practice cases, which students have.")
    with staged_bundle(store.bank_for(exercise), settings, _SCRIPTS) as folder:
        official = store.build_official(exercise, seed)
        store.save(official, folder / OFFICIAL, with_reference=True)
        write_atomically(out, _zipped(folder))
    return official


def _zipped(folder: Path) -> bytes:
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            member = ZipInfo(path.relative_to(folder).as_posix())
            member.create_system = _UNIX  # or a zip made on Windows would lose its modes
            member.external_attr = (
                stat.S_IFREG | (0o755 if path.name in _SCRIPTS else 0o600)
            ) << 16
            archive.writestr(member, path.read_bytes(), ZIP_DEFLATED)
    return data.getvalue()
