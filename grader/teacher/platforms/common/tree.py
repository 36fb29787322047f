"""A folder on disk or a zip as one kind of tree. No file is read, and no link followed."""

import errno
import os
import re
import stat
import struct
import unicodedata
import zlib
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TypeAlias
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from grader.core.submission.disk import PRIVATE_FOLDER, walk
from grader.core.submission.filenames import decode_name, is_junk

MAX_FOLDER_DEPTH = 40
# zipfile raises RuntimeError for a password, and ValueError for a garbled name or offset.
READ_ERRORS = (OSError, BadZipFile, EOFError, RuntimeError, ValueError, struct.error, zlib.error)

_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075


@dataclass(frozen=True, slots=True)
class File:
    size: int
    read: Callable[[], bytes]
    path: Path | None = None  # if it is on disk
    time: datetime | None = None  # if it is in a zip; on disk, any copying changes a file's time


@dataclass(frozen=True, slots=True)
class Obstacle:
    """Stands where something is that must not or cannot be read."""

    kind: str  # "link", "unreadable", "duplicate", "escapes", "too-deep" or "other-archive"


Node: TypeAlias = "File | Obstacle | Tree"
Tree: TypeAlias = dict[str, Node]


def subfolders(folder: Tree) -> dict[str, Tree]:
    return {name: node for name, node in folder.items() if isinstance(node, dict)}


def without(folder: Tree, names: Container[str]) -> Tree:
    return {name: node for name, node in folder.items() if name not in names}


def leaves(folder: Tree, prefix: str = "") -> Iterator[tuple[str, File | Obstacle]]:
    for name, node in sorted(folder.items()):
        if isinstance(node, dict):
            yield from leaves(node, f"{prefix}{name}/")
        else:
            yield prefix + name, node


def add(folder: Tree, name: str, node: Node) -> None:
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
    return decode_name(os.fsencode(path.name))


def from_disk(root: Path) -> Tree:
    trees: dict[Path, Tree] = {root: {}}
    for path, kind, size in walk(root, MAX_FOLDER_DEPTH):
        if path == root:
            raise PermissionError(errno.EACCES, "it cannot be read", str(root))
        node: Node = Obstacle(kind)
        if kind == "folder":
            node = trees[path] = {}
        elif kind == "file":
            node = File(size, path.read_bytes, path)
        elif path in trees:  # a folder that could not be entered after all
            del trees[path.parent][disk_name(path)]
        add(trees[path.parent], disk_name(path), node)
    return trees[root]


def from_zip(archive: ZipFile) -> Tree:
    root: Tree = {}
    for member in archive.infolist():
        parts, node = _position(_member_name(member), _member_node(archive, member))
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
    time = None
    with suppress(ValueError):
        time = datetime(*member.date_time)
    return File(member.file_size, partial(_read_member, archive, member), time=time)


def _read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # a bare read() trusts the size to be true


def _position(path: str, node: Node) -> tuple[list[str], Node]:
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


def _member_name(member: ZipInfo) -> str:
    if declared := _declared_name(member):
        return unicodedata.normalize("NFC", declared).replace("\\", "/")
    parts = member.orig_filename.encode("cp437").replace(b"\\", b"/").split(b"/")
    return "/".join(map(decode_name, parts))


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


def _without_junk(folder: Tree) -> Tree:
    return {
        name: _without_junk(node) if isinstance(node, dict) else node
        for name, node in folder.items()
        if node == Obstacle("escapes") or not (is_junk(name, folder) or _holds_results(node))
    }


def _holds_results(node: Node) -> bool:
    return isinstance(node, dict) and "vault" in subfolders(node).get(PRIVATE_FOLDER, {})
