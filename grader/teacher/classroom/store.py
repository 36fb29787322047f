"""Copies of what the instructor gave, so that a later run needs no download again."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.core.errors import InputError
from grader.core.files import write_atomically


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def is_intact(path: Path, digest: str) -> bool:
    return path.is_file() and digest_of(path.read_bytes()) == digest


@dataclass(frozen=True)
class ContentStore:
    """A folder whose files are named by the digest of their content, and verified by it."""

    folder: Path

    def path(self, digest: str) -> Path:
        return self.folder / digest

    def has(self, digest: str) -> bool:
        return is_intact(self.path(digest), digest)

    def get(self, digest: str) -> bytes:
        path = self.path(digest)
        if not path.is_file() or digest_of(content := path.read_bytes()) != digest:
            raise InputError(f"The stored copy {path} is lost or damaged. Give the download again.")
        return content

    def put(self, content: bytes) -> str:
        """Also mends a damaged copy."""
        digest = digest_of(content)
        if not self.has(digest):
            write_atomically(self.path(digest), content)
        return digest

    def put_work(self, files: Mapping[str, bytes]) -> str:
        return self.put(msgspec.msgpack.encode(files))

    def work(self, digest: str) -> dict[str, bytes]:
        """Whatever could be a student's submission, by relative POSIX name."""
        return msgspec.msgpack.decode(self.get(digest), type=dict[str, bytes])
