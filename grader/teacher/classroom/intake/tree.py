"""A folder on disk or a zip as one kind of tree. No file is read, and no link followed."""

import os
import re
import stat
import struct
import unicodedata
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from charset_normalizer import from_bytes

from grader.teacher.classroom.intake.filenames import PRIVATE, is_junk

MAX_FOLDER_DEPTH = 40
# zipfile raises RuntimeError for a password, and ValueError for a garbled name or offset.
READ_ERRORS = (OSError, BadZipFile, EOFError, RuntimeError, ValueError, struct.error, zlib.error)

_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075


@dataclass(frozen=True, slots=True)
class File:
    size: int
    read: Callable[[], bytes]


@dataclass(frozen=True, slots=True)
class Obstacle:
    """Stands where something is that must not or cannot be read."""

    kind: str  # as in a Note


Node: TypeAlias = "File | Obstacle | Folder"
Folder: TypeAlias = dict[str, Node]


def subfolders(folder: Folder) -> dict[str, Folder]:
    return {name: node for name, node in folder.items() if isinstance(node, dict)}


def leaves(folder: Folder, prefix: str = "") -> Iterator[tuple[str, File | Obstacle]]:
    for name, node in sorted(folder.items()):
        if isinstance(node, dict):
            yield from leaves(node, f"{prefix}{name}/")
        else:
            yield prefix + name, node


def add(folder: Folder, name: str, node: Node) -> None:
    """Put `node` in `folder` without letting it hide anything of the same name."""
    present = folder.get(name)
    if present is None:
        folder[name] = node
    elif isinstance(present, dict) and isinstance(node, dict):
        for child in node.items():
            add(present, *child)
    elif not isinstance(present, Obstacle):
        folder[name] = Obstacle("duplicate")


def disk_name(path: Path) -> str:
    return _decode_names([os.fsencode(path.name)])[0]


def is_results_folder(path: Path) -> bool:
    try:
        return (path / PRIVATE / "vault").is_dir()
    except OSError:
        return False


def from_disk(path: Path, leave_out: Collection[Path], depth: int = 0) -> Node:
    if depth > MAX_FOLDER_DEPTH:
        return Obstacle("too-deep")
    try:
        status = path.lstat()
        if stat.S_ISREG(status.st_mode):
            return File(status.st_size, path.read_bytes)
        if not stat.S_ISDIR(status.st_mode) or _is_junction(status):
            return Obstacle("link")
        children = sorted(child for child in path.iterdir() if child not in leave_out)
    except OSError:
        return Obstacle("unreadable")
    names = _decode_names([os.fsencode(child.name) for child in children])
    siblings = set(names)
    folder: Folder = {}
    for name, child in zip(names, children, strict=True):
        if not is_junk(name, siblings) and not is_results_folder(child):
            add(folder, name, from_disk(child, leave_out, depth + 1))
    return folder


def from_zip(archive: ZipFile) -> Folder:
    members = archive.infolist()
    root: Folder = {}
    for path, member in zip(_member_names(members), members, strict=True):
        parts, node = _place(path.replace("\\", "/"), _member_node(archive, member))
        for part in reversed(parts[1:]):
            node = {part: node}
        if parts:
            add(root, parts[0], node)
    return _without_junk(root)


def _member_node(archive: ZipFile, member: ZipInfo) -> Node:
    kind = stat.S_IFMT(member.external_attr >> 16)
    if kind == stat.S_IFDIR:
        return {}
    if kind not in (0, stat.S_IFREG):
        return Obstacle("link")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return Obstacle("other-archive")  # zipfile cannot bound what bzip2 or LZMA unpack to
    return File(member.file_size, partial(_read_member, archive, member))


def _read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # a bare read() trusts the size to be true


def _place(path: str, node: Node) -> tuple[list[str], Node]:
    """Where a member goes. One that tries to leave stays with the folder that it starts from."""
    if re.match(r"/.|[A-Za-z]:/", path):
        return [path], Obstacle("escapes")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if ".." in parts[:MAX_FOLDER_DEPTH]:
        inside = parts.index("..")
        return [*parts[:inside], "/".join(parts[inside:])], Obstacle("escapes")
    if len(parts) > MAX_FOLDER_DEPTH:
        return parts[:MAX_FOLDER_DEPTH], Obstacle("too-deep")
    return parts, {} if path.endswith("/") else node


def _member_names(members: list[ZipInfo]) -> list[str]:
    declared = [_declared_name(member) for member in members]
    undeclared = [m.orig_filename for m, name in zip(members, declared, strict=True) if not name]
    guessed = iter(_decode_names([name.encode("cp437") for name in undeclared]))
    return [unicodedata.normalize("NFC", name) if name else next(guessed) for name in declared]


def _declared_name(member: ZipInfo) -> str:
    """The member's name if the archive says that it is UTF-8, else nothing."""
    if member.flag_bits & _UTF8_FLAG:
        return member.filename
    extra = member.extra
    while len(extra) >= 4:
        field, size = struct.unpack_from("<HH", extra)
        if field == _UNICODE_PATH_FIELD:
            return extra[9 : 4 + size].decode(errors="replace")  # after a version and a checksum
        extra = extra[4 + size :]
    return ""


def _decode_names(names: list[bytes]) -> list[str]:
    """Names as macOS or Windows wrote them, read together because one alone is too short."""
    foreign = [name for name in names if not name.isascii()]
    match = from_bytes(b"\n".join(foreign), cp_isolation=["utf_8", "cp866"], threshold=10).best()
    encoding = match.encoding if match else "utf_8"
    return [unicodedata.normalize("NFC", name.decode(encoding, "replace")) for name in names]


def _without_junk(folder: Folder) -> Folder:
    return {
        name: _without_junk(node) if isinstance(node, dict) else node
        for name, node in folder.items()
        if node == Obstacle("escapes") or not (is_junk(name, folder) or _holds_results(node))
    }


def _holds_results(node: Node) -> bool:
    return isinstance(node, dict) and "vault" in subfolders(node).get(PRIVATE, {})


def _is_junction(status: os.stat_result) -> bool:
    """Windows has a second kind of link, which passes for a folder."""
    return getattr(status, "st_reparse_tag", 0) == getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", -1)
