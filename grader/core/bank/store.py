"""Banks on disk: the file's format, and copies that stand alone."""

import hashlib
import shutil
from pathlib import Path

import msgspec

from grader.core.assignments import BANK_FILE, AssignmentFolder
from grader.core.bank.model import FORMAT, Bank, Contents
from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.i18n import _

_MAGIC = b"neurograde-bank"


def open_stored(assignment_folder: AssignmentFolder, seed: int | None = None) -> Bank:
    """The bank that lies in a folder. A `seed`, if one is asked for, must be that bank's."""
    bank = read(assignment_folder.path / BANK_FILE, assignment_folder)
    if seed not in (None, bank.contents.seed):
        raise InputError(_("This checker has one fixed bank, so it cannot use another seed."))
    return bank


def save(bank: Bank, folder: Path, *, with_reference: bool) -> Bank:
    """Store `bank` with all that is needed to grade by it again, after any upgrade."""
    source = bank.folder
    folder.mkdir(mode=0o700 if with_reference else 0o777, parents=True, exist_ok=True)
    shutil.copyfile(source.path / "checks.py", folder / "checks.py")
    if with_reference and source.reference:
        shutil.copyfile(source.reference, folder / "reference.py")
    if (source.path / "locale").is_dir():
        shutil.copytree(source.path / "locale", folder / "locale", dirs_exist_ok=True)
    write_atomically(folder / BANK_FILE, encode(bank.contents))  # last: it marks the rest as whole
    return Bank(AssignmentFolder(folder.resolve()), bank.contents, bank.digest)


def read(path: Path, assignment_folder: AssignmentFolder) -> Bank:
    return decode(path.read_bytes(), assignment_folder, path)


def encode(contents: Contents) -> bytes:
    body = msgspec.msgpack.encode(contents)
    return b"%s %d %s\n%s" % (_MAGIC, FORMAT, hashlib.sha256(body).hexdigest().encode(), body)


def decode(data: bytes, assignment_folder: AssignmentFolder, origin: Path) -> Bank:
    header, __, body = data.partition(b"\n")
    digest = hashlib.sha256(body).hexdigest()
    match header.split():
        case [magic, version, stated] if magic == _MAGIC and stated == digest.encode():
            if version != b"%d" % FORMAT:
                raise InputError(_("{path} needs a newer neurograde.").format(path=origin))
        case _:
            raise InputError(_("The bank {path} is damaged.").format(path=origin))
    contents = msgspec.msgpack.decode(body, type=Contents)
    if contents.checks_digest != checks_digest(assignment_folder):
        raise InputError(_("The bank {path} was built for other checks.").format(path=origin))
    return Bank(assignment_folder, contents, digest)


def checks_digest(assignment_folder: AssignmentFolder) -> str:
    text = (assignment_folder.path / "checks.py").read_text(
        encoding="utf-8"
    )  # whatever the line ends
    return hashlib.sha256(text.encode()).hexdigest()
