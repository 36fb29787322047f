"""Read the files that could be one student's submission, within limits."""

import re
from dataclasses import dataclass, field
from io import BytesIO
from zipfile import ZipFile

from grader.core.submission.filenames import extension, is_code, may_be_code
from grader.core.submission.read import MAX_FILE_SIZE
from grader.core.text import decode
from grader.teacher.classroom.students import Note
from grader.teacher.platforms.common.tree import READ_ERRORS, File, Obstacle, Tree, from_zip, leaves

MB = 2**20
MAX_ZIP_BYTES = 100 * MB
MAX_STUDENT_BYTES = 150 * MB
MAX_STUDENT_FILES = 2000
MAX_ZIP_MEMBERS = 50_000
MAX_ZIP_UNPACKED_BYTES = 1024 * MB
MAX_ZIP_DEPTH = 3

_MEMBER_SIGNATURE = b"PK\x01\x02"
_OTHER_ARCHIVES = {"7z", "gz", "rar", "tar", "tar.bz2", "tar.gz", "tar.xz", "tgz"}
_NAMES_SHOWN = 3


@dataclass
class Work:
    files: dict[str, bytes] = field(default_factory=dict)
    skipped: list[Note] = field(default_factory=list)
    problem: Note | None = None


def gather(folder: Tree, max_bytes: int = MAX_STUDENT_BYTES) -> Work:
    reader = _Reader(bytes_left=max_bytes)
    try:
        reader.read_folder(folder)
    except _Refusal as refusal:
        return Work(problem=refusal.note)
    if reader.files:
        return Work(reader.files, reader.skipped)
    if reader.skipped:
        return Work(skipped=reader.skipped[1:], problem=reader.skipped[0])
    if reader.documents:
        return Work(problem=Note("no-code", ", ".join(reader.documents[:_NAMES_SHOWN])))
    return Work(problem=Note("absent"))


def names_in(file: bytes) -> set[str]:
    """The functions that a script or a notebook seems to define. It is searched, not parsed."""
    return set(re.findall(r"def ++(\w+)", decode(file) or ""))


class _Refusal(Exception):
    def __init__(self, kind: str, path: str) -> None:
        self.note = Note(kind, path)


@dataclass
class _Reader:
    files: dict[str, bytes] = field(default_factory=dict)
    skipped: list[Note] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    bytes_left: int = MAX_STUDENT_BYTES
    files_left: int = MAX_STUDENT_FILES
    members_left: int = MAX_ZIP_MEMBERS

    def read_folder(self, folder: Tree, prefix: str = "", depth: int = 0) -> None:
        for path, leaf in leaves(folder, prefix):
            try:
                self._read_leaf(path, leaf, depth)
            except READ_ERRORS:
                self._skip("unreadable", path)

    def _read_leaf(self, path: str, leaf: File | Obstacle, depth: int) -> None:
        name = path.rpartition("/")[2]
        is_zip = extension(name) == "zip"
        if isinstance(leaf, Obstacle):
            self._skip(leaf.kind, path)
        elif extension(name) in _OTHER_ARCHIVES:
            self._skip("other-archive", path)
        elif not is_zip and not may_be_code(name):
            self.documents.append(path)
        elif leaf.size > (MAX_ZIP_BYTES if is_zip else MAX_FILE_SIZE):
            self._skip("too-large", path)
        elif is_zip:
            self._unpack(path, self._read(path, leaf), depth + 1)
        else:
            self.files[path] = self._read(path, leaf)

    def _unpack(self, path: str, data: bytes, depth: int) -> None:
        if depth > MAX_ZIP_DEPTH:
            raise _Refusal("too-deep", path)
        # Counted before opening, because zipfile builds an object for every member.
        self.members_left -= data.count(_MEMBER_SIGNATURE)
        if self.members_left < 0:
            raise _Refusal("too-much", path)
        with ZipFile(BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_ZIP_UNPACKED_BYTES:
                raise _Refusal("too-large", path)
            self.read_folder(from_zip(archive), f"{path}/", depth)

    def _read(self, path: str, file: File) -> bytes:
        self.bytes_left -= file.size
        self.files_left -= 1
        if self.bytes_left < 0 or self.files_left < 0:
            raise _Refusal("too-much", path)
        return file.read()

    def _skip(self, kind: str, path: str) -> None:
        """Grading the rest without a file of code could pass for a low score, so that refuses."""
        if kind == "escapes" or (kind != "link" and is_code(path)):
            raise _Refusal(kind, path)
        self.skipped.append(Note(kind, path))
