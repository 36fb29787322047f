"""Add what a command brings to what a results folder remembers."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.core.assignments import AssignmentFolder
from grader.core.course import Scale
from grader.core.course_file import read_course, require_fit
from grader.core.errors import InputError
from grader.core.i18n import _
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.intake.enrol import enrol, read_gradebook
from grader.teacher.classroom.intake.roster import Ids
from grader.teacher.classroom.intake.sources import Delivery, read_sources
from grader.teacher.classroom.ledger import AppliedOverride, KeptGradebook, Ledger
from grader.teacher.classroom.run.past_work import past_work
from grader.teacher.classroom.run.request import Request
from grader.teacher.classroom.scoring.adjustments import Adjustment, AdjustmentsReader
from grader.teacher.classroom.scoring.assistants import joined, tables_in
from grader.teacher.classroom.scoring.late import parse_penalty
from grader.teacher.classroom.students import Student
from grader.teacher.platforms.common.gradebook import Gradebook
from grader.teacher.platforms.common.tree import disk_name

_BARE = re.compile(r"(?=.*[1-9])[\d.,]+")  # a number without its scale, other than 0


@dataclass(frozen=True)
class Admission:
    ledger: Ledger
    scale: Scale
    deliveries: list[Delivery]
    gradebooks: dict[KeptGradebook, Gradebook]
    adjustments: dict[str, Adjustment]  # for every id
    remarks: list[str]


def admit(
    request: Request, folder: ResultsFolder, earlier: Ledger, bank: AssignmentFolder
) -> Admission:
    """Nothing counts until the new ledger is written."""
    if request.sources and earlier.synthetic != request.synthetic:
        kind = "the demo's synthetic class" if earlier.synthetic else "a real class"
        raise InputError(f"{folder.path} holds {kind}. Name another folder.")
    if folder.path.resolve() in [source.resolve() for source in request.sources]:
        raise InputError(f"{folder.path} cannot be both the submissions and the results.")
    assignment = bank.assignment
    before = Scale(earlier.course, assignment)
    earlier, remarks = _with_course(earlier, request, bank)
    scale = Scale(earlier.course, assignment)
    compared = {path.as_posix(): past_work(path, folder, bank) for path in request.compare}
    deliveries = read_sources(request.sources, assignment, folder.store, request.groups)
    books = _Gradebooks(request, folder, earlier, assignment.name)
    current = list(books.current.values())
    roster = enrol(
        earlier.roster,
        deliveries,
        current,
        books.given,
        same_people=request.same_people,
        is_current=request.current,
    )

    content = _adjustments_file(folder, earlier)
    scales = sorted({person.maximum for book in current for person in book.people})
    reader = AdjustmentsReader(scale, scales, earlier.inherited)
    own = reader.read(folder.adjustments, content, roster) if content else {}
    theirs = {
        path: reader.read(path, path.read_bytes(), roster) for path in tables_in(folder.marks)
    }
    adjusted = joined({folder.adjustments: own, **theirs})
    if scale.course.out_of and (other := [most for most in scales if most != scale.out_of]):
        text = _(
            "The gradebook is out of {other}, and the course out of {own}. Uploads are scaled."
        )
        remarks.append(text.format(other=f"{other[0]:g}", own=f"{scale.out_of:g}"))
    ledger = replace(
        earlier,
        options=replace(earlier.options, **request.options),
        roster=roster,
        compared=earlier.compared | compared,
        gradebooks=[*books.current, *books.lost],
        adjustments=folder.store.put(content) if own else "",
        overrides=_overrides(adjusted, earlier, roster),
    )
    adjustments = {student.id: adjusted.get(student.id, Adjustment()) for student in roster}
    is_new_scale = scale.out_of != before.out_of
    _require_penalty_on_scale(ledger, scale, is_new_scale and "late_penalty" not in request.options)
    for id, override in ledger.overrides.items():
        text = adjusted[id].text
        if is_new_scale and override == earlier.overrides.get(id) and _BARE.fullmatch(text):
            raise InputError(
                f"The override {text} of the student {id} was written for another scale. "
                f'Say out of what, as in "{text} of {before.out_of:g}".'
            )
    remarks += books.remarks + reader.remarks
    return Admission(ledger, scale, deliveries, books.current, adjustments, remarks)


def _with_course(
    ledger: Ledger, request: Request, bank: AssignmentFolder
) -> tuple[Ledger, list[str]]:
    """A course file is read only when it is given, so that no grade changes unasked."""
    if request.course:
        course = read_course(request.course, bank.assignment)
        options = replace(ledger.options, keep=None) if course.keep else ledger.options
        path = request.course.resolve().as_posix()
        return replace(ledger, course=course, course_file=path, options=options), []
    require_fit(ledger.course, bank.assignment, ledger.course_file)
    with suppress(InputError):
        if read_course(Path(ledger.course_file), bank.assignment) != ledger.course:
            text = _("{path} has changed. To use it, give it again with --course.")
            return ledger, [text.format(path=ledger.course_file)]
    return ledger, []


def _require_penalty_on_scale(ledger: Ledger, scale: Scale, is_carried_over: bool) -> None:
    """Points that were meant out of 100 must not turn into marks out of 12 in silence."""
    rule = ledger.options.late_penalty
    if not rule or (penalty := parse_penalty(rule)).percent:
        return
    most = scale.automatic / 2
    if is_carried_over or (scale.out_of != scale.total and penalty.amount > most):
        raise InputError(
            f'The late penalty "{rule}" would count in marks, of which the checks give '
            f"{scale.automatic:g}. Give --late-penalty again, as a share such as "
            f"{penalty.amount:g}%, or as at most {most:g} marks."
        )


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
        if adjustment.override is not None or adjustment.automatic is not None:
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
            text = _(
                "The stored gradebook {name} is lost or damaged, so its upload is not made. "
                "Give it again with --gradebook, unless this command already has a newer copy."
            )
            self.remarks.append(text.format(name=kept.name))

    def _add(self, book: Gradebook, digest: str, column: str | None) -> None:
        copies = {kept: other for kept, other in self.current.items() if book.is_copy_of(other)}
        if newer := next((kept for kept in copies if book.is_older_than(copies[kept])), None):
            text = _("{path} is older than {name}, which is filled in.")
            self.remarks.append(text.format(path=book.table.path, name=newer.name))
            return
        self.current = {kept: other for kept, other in self.current.items() if kept not in copies}
        name = Ids(kept.name for kept in self.current).new(
            disk_name(book.table.path.with_suffix(""))
        )
        self.current[KeptGradebook(name, digest, column, book.title)] = book
