"""Add new downloads to the students that a results folder already has, and give out ids."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from grader.teacher.classroom.intake.batches import earlier_batch, is_known_by_name
from grader.teacher.classroom.students import Note, Student

MAX_ID_BYTES = 120

_Identity = tuple[str, str, int]

_UNSAFE = re.compile(r"[^\w .,()'’+@-]")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|$))", re.I)


class Ids:
    """Ids that are safe as file names and as cells, and differ even where case is ignored."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(map(_folded, taken))

    def new(self, wanted: str) -> str:
        safe = _UNSAFE.sub("_", wanted).encode()[:MAX_ID_BYTES].decode(errors="ignore")
        safe = safe.lstrip(" .'+@-").rstrip(" .") or "student"
        base = id = f"_{safe}" if _WINDOWS_DEVICE.match(safe) else safe
        copies = 1
        while _folded(id) in self._taken:
            copies += 1
            id = f"{base}~{copies}"
        self._taken.add(_folded(id))
        return id


def merge(
    earlier: Sequence[Student], arrivals: Sequence[Student], *, update: bool = False
) -> list[Student]:
    """No person leaves the roster; a known student's newer work replaces the old.

    An LMS's number identifies a student anywhere, a folder's name only within its download and
    later copies of it. `update` says that the arrivals are such a copy, however they look.
    """
    roster = {_identity(student): student for student in earlier if student.digest}
    absent = {(student.lms, student.id): student for student in earlier if not student.digest}
    ids = Ids(student.id for student in earlier)
    earlier_ids = {student.id for student in earlier}
    for download in _by_origin(arrivals):
        if update:
            _rejoin(roster, download)
        batch = earlier_batch(roster.values(), download, update)
        if batch is None:
            batch = max((student.batch for student in roster.values()), default=0) + 1
        namesakes = {(s.lms, s.key.casefold()): s for s in roster.values() if is_known_by_name(s)}
        for arrival in download:
            new = replace(arrival, batch=batch)
            if known := roster.get(_identity(new)):
                student = _updated(known, new, update)
            elif awaited := absent.pop((new.lms, new.id), None):
                student = replace(new, name=awaited.name, group=awaited.group or new.group)
            else:
                student = replace(new, id=ids.new(new.id))
                if namesake := namesakes.get((new.lms, new.key.casefold())):
                    kind = "namesake" if namesake.id in earlier_ids else "classmate"
                    student = _noted(student, Note(kind, namesake.id))
            roster[_identity(new)] = student
    return [*roster.values(), *absent.values()]


def _identity(student: Student) -> _Identity:
    return student.lms, student.key, student.batch if is_known_by_name(student) else 0


def _by_origin(students: Sequence[Student]) -> Iterable[list[Student]]:
    downloads = defaultdict(list)
    for student in students:
        downloads[student.origin, student.lms].append(student)
    return downloads.values()


def _rejoin(roster: dict[_Identity, Student], download: list[Student]) -> None:
    """Take back the spare rows that this very download made when `--update` was forgotten.

    Only while it is the latest and unchanged, when the option can mean nothing else.
    """
    latest = max((student.batch for student in roster.values()), default=0)
    own = [student for student in roster.values() if student.batch == latest]
    if {(s.key, s.digest, s.origin) for s in own} != {
        (s.key, s.digest, s.origin) for s in download
    }:
        return
    batch = earlier_batch((s for s in roster.values() if s.batch != latest), download, True)
    if batch is None:
        return
    moved = [replace(student, batch=batch) for student in own]
    spare = [s for s in moved if is_known_by_name(s) and _identity(s) in roster]
    if spare and all(student.note("namesake") for student in spare):
        for student, rejoined in zip(own, moved, strict=True):
            del roster[_identity(student)]
            roster.setdefault(_identity(rejoined), rejoined)


def _updated(known: Student, new: Student, update: bool) -> Student:
    age = _age(known, new, update)
    if age < 0 or (new.problem and not known.problem):
        return _noted(known, Note("kept", new.origin))
    team = known.team or new.team
    if new.digest == known.digest and not new.problem:
        return replace(
            known,
            notes=tuple(
                note
                for note in known.notes
                if note.kind != "former" and note != Note("kept", new.origin)
            ),
            team=team,
            origin=new.origin,
            attachment=new.attachment,
            submitted=new.submitted,
            marked_late=new.marked_late,
        )
    if new.digest in known.former and not age and not update:
        return _noted(known, Note("former", new.origin))
    former = known.former if known.problem else tuple(dict.fromkeys((*known.former, known.digest)))
    student = replace(
        new, id=known.id, team=team, members=known.members, group=known.group, former=former
    )
    if not known.problem:
        student = replace(student, former_date=known.worksheet_date or known.former_date)
    lasting = [note for note in known.notes if note.kind in ("namesake", "classmate")]
    replaced = [] if known.problem else [Note("replaced", known.origin)]
    return _noted(student, *lasting, *replaced)


def _age(known: Student, new: Student, update: bool) -> float:
    """Above 0 if the LMS says that `new` is the later work, below 0 if the earlier, else 0."""
    if known.submitted and new.submitted:
        return (new.submitted - known.submitted).total_seconds()
    # Canvas lets a student hand in an old file again, which only the instructor can know.
    if known.attachment and new.attachment and not update:
        return new.attachment - known.attachment
    return 0


def _noted(student: Student, *notes: Note) -> Student:
    return replace(student, notes=tuple(dict.fromkeys(student.notes + notes)))


def _folded(id: str) -> str:
    return unicodedata.normalize("NFKC", id).upper().casefold()
