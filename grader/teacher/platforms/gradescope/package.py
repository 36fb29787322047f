"""The autograder zip for Gradescope."""

import io
import stat
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from grader.core.assignments import AssignmentFolder
from grader.core.bank import store
from grader.core.bank.model import Bank
from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.teacher.authoring.bank.cache import PRACTICE_SEED, build_official, cached_bank
from grader.teacher.platforms.bundle import OFFICIAL, PackageOptions
from grader.teacher.platforms.staging import staged_bundle

_SCRIPTS = ("setup.sh", "run_autograder")
_UNIX = 3


def write_package(
    assignment_folder: AssignmentFolder, out: Path, seed: int | None, settings: PackageOptions
) -> Bank:
    """Write the zip, and give its official bank."""
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise InputError(f"Gradescope takes a zip file, such as autograder.zip, and not {out}.")
    if out.exists():
        raise InputError(
            f"{out} is there already, and may hold the official cases of a class. Give a new name."
        )
    if seed == PRACTICE_SEED:
        raise InputError(f"Seed {seed} gives the practice cases, which students have.")
    with staged_bundle(cached_bank(assignment_folder), settings, "gradescope") as folder:
        official = build_official(assignment_folder, seed)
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
