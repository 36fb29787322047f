"""A results folder: what lies where, and what it remembers between runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.teacher.classroom.intake.filenames import PRIVATE, is_junk
from grader.teacher.classroom.outcome import Outcome
from grader.teacher.classroom.store import ContentStore
from grader.teacher.classroom.students import Student


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Options that hold until they are given again."""

    language: str
    semicolons: bool
    deadline: str = ""
    late_penalty: str = ""


class KeptGradebook(msgspec.Struct, frozen=True):
    name: str  # of the filled-in copy
    digest: str
    column: str | None  # as the instructor named it
    title: str = ""  # of the Canvas column that is filled in


class Ledger(msgspec.Struct, frozen=True):
    settings: Settings
    synthetic: bool
    roster: list[Student] = []
    gradebooks: list[KeptGradebook] = []


@dataclass(frozen=True)
class ResultsFolder:
    path: Path

    @property
    def index(self) -> Path:
        return self.path / "index.html"

    @property
    def grades(self) -> Path:
        return self.path / "grades.csv"

    @property
    def adjustments(self) -> Path:
        return self.path / "adjustments.csv"

    @property
    def bank(self) -> Path:
        return self.path / "bank"

    @property
    def uploads(self) -> Path:
        return self.path / "upload"

    @property
    def pages(self) -> Path:
        return self.path / "feedback"

    @property
    def vault(self) -> ContentStore:
        return ContentStore(self.path / PRIVATE / "vault")

    @property
    def _ledger(self) -> Path:
        return self.path / PRIVATE / "ledger.json"

    def report(self, id: str) -> Path:
        return self.path / "reports" / f"{id}.json"

    def page(self, id: str) -> Path:
        return self.pages / f"{id}.html"

    def _outcome(self, id: str) -> Path:
        return self.path / PRIVATE / "outcomes" / f"{id}.json"

    @property
    def has_class(self) -> bool:
        return self._ledger.is_file()

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Make the folder if need be, and keep other runs out of it."""
        private = self.path / PRIVATE
        if self.path.exists() and not private.is_dir() and not self._is_empty():
            raise InputError(
                f"{self.path} is neither empty nor a results folder. Name a new folder."
            )
        private.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(private / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError(f"Another run is grading into {self.path}. Wait for it.") from None
        with held:
            yield

    def _is_empty(self) -> bool:
        return self.path.is_dir() and all(is_junk(file.name, ()) for file in self.path.iterdir())

    def read_ledger(self) -> Ledger:
        try:
            return msgspec.json.decode(self._ledger.read_bytes(), type=Ledger)
        except msgspec.DecodeError as error:
            raise InputError(
                f"{self._ledger} is damaged: {error}. Delete it, then give every download, "
                "gradebook and option again."
            ) from None

    def write_ledger(self, ledger: Ledger) -> None:
        write_atomically(self._ledger, msgspec.json.encode(ledger))

    def read_outcome(self, id: str) -> Outcome | None:
        try:
            return msgspec.json.decode(self._outcome(id).read_bytes(), type=Outcome)
        except (FileNotFoundError, msgspec.DecodeError):
            return None  # so the work is graded again

    def forget(self, id: str) -> None:
        for path in (self.report(id), self.page(id), self._outcome(id)):
            path.unlink(missing_ok=True)

    def write_outcome(self, id: str, outcome: Outcome) -> None:
        if outcome.score is None:  # what is there describes other work
            self.report(id).unlink(missing_ok=True)
            self.page(id).unlink(missing_ok=True)
        write_atomically(self._outcome(id), msgspec.json.encode(outcome))
