"""A results folder: what lies where."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

import grader
from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.submission.disk import PRIVATE_FOLDER
from grader.core.submission.filenames import is_junk
from grader.teacher.classroom.ledger import FORMAT, Ledger
from grader.teacher.classroom.migration import adopt_tables, migrate
from grader.teacher.classroom.outcome import Outcome
from grader.teacher.classroom.store import ContentStore


class _Numbers(msgspec.Struct):
    """What a ledger of any format says about itself."""

    format: int = 1
    marking: int = 1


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
    def marks(self) -> Path:
        """Holds a table like adjustments.csv for each assistant."""
        return self.path / "marks"

    @property
    def reviews(self) -> Path:
        return self.path / "review"

    @property
    def bank(self) -> Path:
        return self.path / "bank"

    @property
    def next_bank(self) -> Path:
        """Where a regrade's bank waits until the ledger says that the regrade has begun."""
        return self.path / PRIVATE_FOLDER / "next-bank"

    @property
    def reports(self) -> Path:
        return self.path / "reports"

    @property
    def uploads(self) -> Path:
        return self.path / "upload"

    @property
    def pages(self) -> Path:
        return self.path / "feedback"

    @property
    def store(self) -> ContentStore:
        return ContentStore(self.path / PRIVATE_FOLDER / "vault")

    @property
    def _ledger(self) -> Path:
        return self.path / PRIVATE_FOLDER / "ledger.json"

    def report(self, id: str) -> Path:
        return self.reports / f"{id}.json"

    def page(self, id: str) -> Path:
        return self.pages / f"{id}.html"

    def review(self, id: str) -> Path:
        return self.reviews / f"{id}.html"

    def earlier(self, regrade: int) -> Path:
        """Where the results from before that regrade are kept."""
        return self.path / "earlier" / str(regrade)

    def _outcome(self, id: str) -> Path:
        return self.path / PRIVATE_FOLDER / "outcomes" / f"{id}.json"

    @property
    def has_class(self) -> bool:
        return self._ledger.is_file()

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Make the folder if need be, and keep other runs out of it."""
        private = self.path / PRIVATE_FOLDER
        if self.path.exists() and not private.is_dir() and not self._is_empty():
            raise InputError(
                f"{self.path} is neither empty nor a results folder. Name a new folder."
            )
        self.store.folder.mkdir(parents=True, exist_ok=True)  # by which it is known for one
        try:
            held = FileLock(private / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError(f"Another run is grading into {self.path}. Wait for it.") from None
        with held:
            yield

    def _is_empty(self) -> bool:
        return self.path.is_dir() and all(is_junk(file.name) for file in self.path.iterdir())

    def read_ledger(self, *, to_write: bool = False) -> Ledger:
        """In today's format. Only a run that has `claimed` the folder may pass `to_write`."""
        content = self._ledger.read_bytes()
        try:
            numbers = msgspec.json.decode(content, type=_Numbers)
            if numbers.format > FORMAT or numbers.marking > grader.MARKING:
                raise InputError(
                    f"{self.path} was written by a newer neurograde (format {numbers.format}, "
                    f"marking {numbers.marking}). Upgrade neurograde; nothing was changed."
                )
            if numbers.format == FORMAT:
                return msgspec.json.decode(content, type=Ledger)
            ledger = migrate(content)
            return adopt_tables(ledger, self.path, self.store) if to_write else ledger
        except msgspec.DecodeError as error:
            raise InputError(
                f"{self._ledger} is damaged: {error}. Restore it from a backup; or delete it, "
                "then give every download, gradebook and option again."
            ) from None

    def write_ledger(self, ledger: Ledger) -> None:
        write_atomically(self._ledger, msgspec.json.encode(ledger))

    def read_outcome(self, id: str, ledger: Ledger) -> Outcome | None:
        """None if there is none that counts, so that the work is graded again."""
        try:
            outcome = msgspec.json.decode(self._outcome(id).read_bytes(), type=Outcome)
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        counts = (outcome.edition, outcome.forbid) == (ledger.edition, ledger.course.forbid)
        return outcome if counts else None

    def forget(self, id: str) -> None:
        for path in (self.report(id), self.page(id), self.review(id), self._outcome(id)):
            path.unlink(missing_ok=True)

    def write_outcome(self, id: str, outcome: Outcome) -> None:
        if outcome.score is None:  # what is there describes other work
            self.report(id).unlink(missing_ok=True)
            self.page(id).unlink(missing_ok=True)
            self.review(id).unlink(missing_ok=True)
        write_atomically(self._outcome(id), msgspec.json.encode(outcome))
