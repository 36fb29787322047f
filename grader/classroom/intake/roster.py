"""Add new downloads to the students that a results folder already has, and give out ids."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from grader.classroom.students import Note, Student

MAX_ID_BYTES = 120

_UNSAFE = re.compile(r"[^\w .,()'’+@-]")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|$))", re.I)
_DOWNLOAD_COPY_MARK = re.compile(r"( ?\(\d+\))?\.zip(?=/|$)| \(\d+\)(?=/|$)", re.I)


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
    """Nobody leaves the roster and no id changes; a known student's newer work replaces the old.

    An LMS's number identifies a student anywhere, a folder's name only within its download and
    later copies of it. `update` says that the arrivals are such a copy, however they look.
    """
    roster = {_identity(student): student for student in earlier if student.digest}
    absent = {(student.lms, student.id): student for student in earlier if not student.digest}
    ids = Ids(student.id for student in earlier)
    for download in _by_origin(arrivals):
        batch = _batch(list(roster.values()), download, update)
        namesakes = {s.key.casefold(): s for s in roster.values() if s.lms == "folders"}
        for arrival in download:
            new = replace(arrival, batch=batch)
            if known := roster.get(_identity(new)):
                student = _updated(known, new)
            elif awaited := absent.pop((new.lms, new.id), None):
                student = replace(new, name=awaited.name, group=awaited.group or new.group)
            else:
                student = replace(new, id=ids.new(new.id))
                if new.lms == "folders" and (namesake := namesakes.get(new.key.casefold())):
                    student = _noted(student, Note("namesake", namesake.id))
            roster[_identity(new)] = student
    return [*roster.values(), *absent.values()]


def _identity(student: Student) -> tuple[str, str, int]:
    return student.lms, student.key, student.batch if student.lms == "folders" else 0


def _by_origin(students: Sequence[Student]) -> Iterable[list[Student]]:
    downloads = defaultdict(list)
    for student in students:
        downloads[student.origin].append(student)
    return downloads.values()


def _batch(roster: list[Student], download: list[Student], update: bool) -> int:
    """The number of the earlier download that this one is a later copy of, or a new number."""
    batches: dict[int, dict[str, Student]] = defaultdict(dict)
    for student in roster:
        if student.lms == "folders":
            batches[student.batch][student.key] = student
    likeness = {number: _likeness(known, download, update) for number, known in batches.items()}
    best = max(likeness.values(), default=())
    candidates = [number for number in likeness if best and likeness[number] == best]
    return candidates[0] if len(candidates) == 1 else max(batches, default=0) + 1


def _likeness(known: dict[str, Student], download: list[Student], update: bool) -> tuple[int, ...]:
    """How strongly `download` seems a later copy of `known`; empty if it does not.

    Doubt keeps people apart: a spare row is seen and mended, an overwritten student is not.
    """
    pairs = [(known[new.key], new) for new in download if new.key in known]
    unchanged = sum(old.digest == new.digest for old, new in pairs)
    same_path = any(old.origin == new.origin for old, new in pairs)
    same_place = any(_place(old) == _place(new) for old, new in pairs)
    if same_place:
        is_copy = 2 * len(pairs) > min(len(known), len(download)) or unchanged == len(pairs)
    else:
        is_copy = len(pairs) > max(1, len(known) / 2) and 2 * unchanged >= len(pairs)
    return (same_path, len(pairs), unchanged) if is_copy or (update and pairs) else ()


def _place(student: Student) -> str:
    """The same for `lab.zip`, the folder it unpacks to, and a browser's `lab (1).zip`."""
    return _DOWNLOAD_COPY_MARK.sub("", student.origin)


def _updated(known: Student, new: Student) -> Student:
    older = known.submitted and new.submitted and new.submitted < known.submitted
    if older or (new.problem and not known.problem):
        return _noted(known, Note("kept", new.origin))
    team = known.team or new.team
    if new.digest == known.digest and not new.problem:
        return replace(
            known,
            notes=tuple(note for note in known.notes if note != Note("kept", new.origin)),
            team=team,
            origin=new.origin,
            submitted=new.submitted,
            marked_late=new.marked_late,
        )
    student = replace(new, id=known.id, team=team, group=known.group)
    lasting = [note for note in known.notes if note.kind == "namesake"]
    replaced = [] if known.problem else [Note("replaced", known.origin)]
    return _noted(student, *lasting, *replaced)


def _noted(student: Student, *notes: Note) -> Student:
    return replace(student, notes=tuple(dict.fromkeys(student.notes + notes)))


def _folded(id: str) -> str:
    return unicodedata.normalize("NFKC", id).upper().casefold()
