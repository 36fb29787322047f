"""Banks on disk: the file's format, and copies that stand alone."""

import hashlib
import re
import shutil
import symtable
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, unquote

import msgspec

from grader.core.assignments import BANK_FILE, COURSE_FILE, AssignmentFolder
from grader.core.bank.model import FORMAT, Bank, Contents
from grader.core.course import Course
from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.i18n import _

_MAGIC = b"neurograde-bank"


def open_stored(assignment_folder: AssignmentFolder, seed: int | None = None) -> Bank:
    """The bank that lies in a folder. A `seed`, if one is asked for, must be that bank's."""
    bank = read(assignment_folder.path / BANK_FILE, assignment_folder)
    _verify_parts(bank)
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
    if source.course != Course():
        (folder / COURSE_FILE).write_bytes(msgspec.json.encode(source.course))
    parts = [folder / "reference.py", folder / COURSE_FILE, *sorted(folder.glob("locale/*.po"))]
    parts = [part for part in parts if with_reference and part.is_file()]
    digests = {part.relative_to(folder).as_posix(): _text_digest(part) for part in parts}
    # Last, since it marks the rest as whole.
    write_atomically(folder / BANK_FILE, encode(bank.contents, digests))
    return Bank(AssignmentFolder(folder.resolve()), bank.contents, bank.digest)


def read(path: Path, assignment_folder: AssignmentFolder) -> Bank:
    return decode(path.read_bytes(), assignment_folder, path)


def encode(contents: Contents, parts: Mapping[str, str] | None = None) -> bytes:
    """A header line, then the cases. The header ends with the digest of each file in `parts`."""
    body = msgspec.msgpack.encode(contents)
    listed = [f"{quote(name)}={digest}" for name, digest in (parts or {}).items()]
    fields = " ".join([str(FORMAT), hashlib.sha256(body).hexdigest(), *listed])
    return b"%s %s\n%s" % (_MAGIC, fields.encode(), body)


def decode(data: bytes, assignment_folder: AssignmentFolder, origin: Path) -> Bank:
    header, __, body = data.partition(b"\n")
    digest = hashlib.sha256(body).hexdigest()
    match header.split():
        case [magic, version, stated, *_] if magic == _MAGIC and stated == digest.encode():
            if version != b"%d" % FORMAT:
                raise InputError(_("{path} needs a newer neurograde.").format(path=origin))
        case _:
            raise InputError(_("The bank {path} is damaged.").format(path=origin))
    contents = msgspec.msgpack.decode(body, type=Contents)
    if contents.checks_digest != checks_digest(assignment_folder):
        raise InputError(_("The bank {path} was built for other checks.").format(path=origin))
    return Bank(assignment_folder, contents, digest)


def checks_digest(assignment_folder: AssignmentFolder) -> str:
    return _text_digest(assignment_folder.path / "checks.py")


def _verify_parts(bank: Bank) -> None:
    """A reference that is lost or changed would change grades, and nothing would show it."""
    folder = bank.folder.path
    with (folder / BANK_FILE).open("rb") as file:
        listed = (part.partition("=") for part in file.readline().decode("latin-1").split()[3:])
    parts = {unquote(name): digest for name, __, digest in listed}
    damaged = [name for name, digest in parts.items() if _text_digest(folder / name) != digest]
    if not parts and bank.contents.official and not _has_every_step(bank):
        damaged.append("reference.py")
    if damaged:
        text = _("{path} is missing, or has changed since the bank was stored.")
        raise InputError(text.format(path=folder / damaged[0]))


def _has_every_step(bank: Bank) -> bool:
    """The best that can be done for a bank of the first release, which lists no digests."""
    try:
        source = (bank.folder.path / "reference.py").read_text(encoding="utf-8-sig")
        names = symtable.symtable(source, "reference.py", "exec").get_identifiers()
    except (OSError, SyntaxError, ValueError):
        return False
    return set(names) >= set(bank.assignment.steps)


def _text_digest(path: Path) -> str:
    """The same whatever the line ends, which git may change. Empty for a missing file."""
    try:
        return hashlib.sha256(re.sub(rb"\r\n?", b"\n", path.read_bytes())).hexdigest()
    except FileNotFoundError:
        return ""
