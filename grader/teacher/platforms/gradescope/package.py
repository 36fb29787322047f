"""The autograder zip for Gradescope."""

from pathlib import Path

from grader.core.assignments import AssignmentFolder
from grader.core.bank import store
from grader.core.bank.model import Bank
from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.teacher.archives import zipped
from grader.teacher.authoring.bank.cache import PRACTICE_SEED, build_official, cached_bank
from grader.teacher.platforms.bundle import OFFICIAL, PackageOptions
from grader.teacher.platforms.staging import staged_bundle

_SCRIPTS = ("setup.sh", "run_autograder")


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
        paths = sorted(filter(Path.is_file, folder.rglob("*")))
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    write_atomically(out, zipped(files, mode=0o600, executable=_SCRIPTS))
    return official
