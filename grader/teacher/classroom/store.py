"""Copies of what the instructor gave, so that a later run needs no download again."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.core.files import write_atomically


@dataclass(frozen=True)
class ContentStore:
    """A folder whose files are named by the digest of their content."""

    folder: Path

    def path(self, digest: str) -> Path:
        return self.folder / digest

    def put(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        if not self.path(digest).exists():
            write_atomically(self.path(digest), data)
        return digest

    def put_work(self, files: Mapping[str, bytes]) -> str:
        return self.put(msgspec.msgpack.encode(files))

    def work(self, digest: str) -> dict[str, bytes]:
        """Whatever could be a student's submission, by relative POSIX name."""
        return msgspec.msgpack.decode(self.path(digest).read_bytes(), type=dict[str, bytes])
