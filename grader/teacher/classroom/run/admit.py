"""Add what a command brings to what a results folder remembers."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.core.errors import InputError
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.intake.enrol import enrol, read_gradebook
from grader.teacher.classroom.intake.roster import Ids
from grader.teacher.classroom.intake.sources import Delivery, read_sources
from grader.teacher.classroom.ledger import AppliedOverride, KeptGradebook, Ledger
from grader.teacher.classroom.run.request import Request
from grader.teacher.classroom.scoring.adjustments import Adjustment, AdjustmentsReader
from grader.teacher.classroom.students import Student
from grader.teacher.platforms.common.gradebook import Gradebook
from grader.teacher.platforms.common.tree import disk_name


@dataclass(frozen=True)
class Admission:
    ledger: Ledger
    deliveries: list[Delivery]
    gradebooks: dict[KeptGradebook, Gradebook]
    adjustments: dict[str, Adjustment]  # for every id
    remarks: list[str]


def admit(
    request: Request, folder: ResultsFolder, earlier: Ledger, assignment: Assignment
) -> Admission:
    """Nothing counts until the new ledger is written."""
    if request.sources and earlier.synthetic != request.synthetic:
        kind = "the demo's synthetic class" if earlier.synthetic else "a real class"
        raise InputError(f"{folder.path} holds {kind}. Name another folder.")
    if folder.path.resolve() in [source.resolve() for source in request.sources]:
        raise InputError(f"{folder.path} cannot be both the submissions and the results.")
    deliveries = read_sources(request.sources, assignment, folder.store, request.groups)
    books = _Gradebooks(request, folder, earlier, assignment.name)
    current = list(books.current.values())
    roster = enrol(earlier.roster, deliveries, current, books.given, update=request.update)

    content = _adjustments_file(folder, earlier)
    scales = sorted({person.maximum for book in current for person in book.people})
    reader = AdjustmentsReader(assignment.max_score, scales, earlier.inherited)
    adjusted = reader.read(folder.adjustments, content, roster) if content else {}
    ledger = replace(
        earlier,
        options=replace(earlier.options, **request.options),
        roster=roster,
        gradebooks=[*books.current, *books.lost],
        adjustments=folder.store.put(content) if adjusted else "",
        overrides=_overrides(adjusted, earlier, roster),
    )
    adjustments = {student.id: adjusted.get(student.id, Adjustment()) for student in roster}
    return Admission(ledger, deliveries, books.current, adjustments, books.remarks + reader.remarks)


def latest_work(student: Student) -> str:
    return student.attempts[-1].digest if student.attempts else ""


def _adjustments_file(folder: ResultsFolder, earlier: Ledger) -> bytes:
    content = folder.adjustments.read_bytes() if folder.adjustments.exists() else b""
    if not content and earlier.adjustments:
        raise InputError(
            f"{folder.adjustments} is missing or empty, but had adjustments. Copy "
            f"{folder.store.path(earlier.adjustments)} in its place to have them back, or save it "
            "with only its header to drop them."
        )
    return content


def _overrides(
    adjusted: dict[str, Adjustment], earlier: Ledger, roster: list[Student]
) -> dict[str, AppliedOverride]:
    """A new override was written for the work that was here before this command."""
    known = {student.id: student for student in (*roster, *earlier.roster)}
    overrides = {}
    for id, adjustment in adjusted.items():
        if adjustment.override is not None:
            new = AppliedOverride(f"{adjustment.text} {adjustment.comment}", latest_work(known[id]))
            old = earlier.overrides.get(id)
            overrides[id] = old if old and old.text == new.text else new
    return overrides


class _Gradebooks:
    """The newest gradebook of each class. Kept ones are filled in again, or uploads would age."""

    def __init__(self, request: Request, folder: ResultsFolder, earlier: Ledger, name: str) -> None:
        column = request.column or next((k.column for k in earlier.gradebooks if k.column), None)
        # A column that was filled in before is no guess, even now that it has grades.
        titles = [name, *(kept.title for kept in earlier.gradebooks if kept.title)]
        paths = dict.fromkeys(request.gradebooks)
        self.given = [read_gradebook(path, titles, column) for path in paths]
        digests = [folder.store.put(book.table.content) for book in self.given]
        self.current: dict[KeptGradebook, Gradebook] = {}
        self.lost: list[KeptGradebook] = []
        self.remarks: list[str] = []
        for kept in earlier.gradebooks:
            if folder.store.has(kept.digest):
                path, content = Path(f"{kept.name}.csv"), folder.store.get(kept.digest)
                self.current[kept] = read_gradebook(path, [name], kept.title, content)
            else:
                self._lose(kept)
        for book, digest in zip(self.given, digests, strict=True):
            self._add(book, digest, column)

    def _lose(self, kept: KeptGradebook) -> None:
        """There is no telling which class it was, so any gradebook given now takes its place."""
        if not self.given:
            self.lost.append(kept)
        if all(book.table.path.stem != kept.name for book in self.given):
            self.remarks.append(
                f"The stored gradebook {kept.name} is lost or damaged, so its upload is not made. "
                "Give it again with --gradebook, unless this command already has a newer copy."
            )

    def _add(self, book: Gradebook, digest: str, column: str | None) -> None:
        copies = {kept: other for kept, other in self.current.items() if book.is_copy_of(other)}
        if newer := next((kept for kept in copies if book.is_older_than(copies[kept])), None):
            self.remarks.append(
                f"{book.table.path} is older than {newer.name}, which is filled in."
            )
            return
        self.current = {kept: other for kept, other in self.current.items() if kept not in copies}
        name = Ids(kept.name for kept in self.current).new(
            disk_name(book.table.path.with_suffix(""))
        )
        self.current[KeptGradebook(name, digest, column, book.title)] = book
