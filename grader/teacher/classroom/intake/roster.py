"""Add new downloads to the students that a results folder already has, and give out ids."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.teacher.classroom.intake.sources import Delivery
from grader.teacher.classroom.students import Attempt, Student
from grader.teacher.platforms.common.download import HandIn
from grader.teacher.platforms.moodle.worksheet import time_in

MAX_ID_BYTES = 120

_UNSAFE = re.compile(r"[^\w .,()'’+@-]")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|$))", re.I)
_COPY_SUFFIX = re.compile(r"( ?\(\d+\))?\.zip(?=/|$)| \(\d+\)(?=/|$)", re.I)
_ZIP_TIME_MARGIN = timedelta(minutes=1)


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


class Roster:
    """The class while one command adds to it. Nobody leaves it, and no attempt is dropped.

    An LMS's number identifies a student anywhere. A name does so only within its batch, which is a
    download and the later copies of it. `same_people` says that the names in the new downloads are
    those of people who are here already; `current`, that their work is the latest, whatever came
    before.
    """

    def __init__(self, earlier: Sequence[Student], *, same_people: bool, current: bool) -> None:
        self.students = {student.id: student for student in earlier}
        self._same_people, self._current = same_people, current
        self._earlier = {student.id: student for student in earlier}
        self._ids = Ids(self.students)

    def add_all(self, deliveries: Sequence[Delivery]) -> None:
        paths = {delivery.cohort.path for delivery in deliveries}
        for student in self._all() if deliveries else []:
            if (note := student.note("namesake")) and student.attempts[0].origin not in paths:
                settled = student.noting("namesake", applies=False).noting(
                    "classmate", note.subject
                )
                self.students[student.id] = settled
        for delivery in deliveries:
            self._add(delivery)

    def _add(self, delivery: Delivery) -> None:
        if self._same_people:
            self._take_back_namesakes(delivery)
        batches = self._batches_of(delivery)
        batch = batches[0] if batches else max((s.batch for s in self._all()), default=0) + 1
        same_key: dict[tuple[str, str], list[str]] = defaultdict(list)
        for known in self._all():
            same_key[known.lms, known.key].append(known.id)
        namesakes = {(s.lms, s.key.casefold()): s.id for s in self._all() if _is_known_by_name(s)}

        for hand_in, attempt in delivery.works:
            ids = same_key[hand_in.lms, hand_in.key]
            student = self._find(hand_in, attempt, [self.students[id] for id in ids], batches)
            if student is None:
                student = self._new(hand_in, namesakes.get((hand_in.lms, hand_in.key.casefold())))
                ids.append(student.id)
            if not _has(student, attempt):
                student = student.noting("redated", applies=False)
            self.students[student.id] = replace(
                student,
                attempts=self._with_attempt(student, attempt),
                absence=None,
                team=student.team or hand_in.team,
                group=student.group or delivery.cohort.group,
                origin=delivery.cohort.path,
                batch=student.batch or batch,
            )

    def _all(self) -> list[Student]:
        return list(self.students.values())

    def _new(self, hand_in: HandIn, namesake: str | None) -> Student:
        student = Student(
            id=self._ids.new(hand_in.id),
            name=hand_in.name,
            lms=hand_in.lms,
            key=hand_in.key,
            aliases=hand_in.aliases,
        )
        if namesake is None:
            return student
        return student.noting("namesake" if namesake in self._earlier else "classmate", namesake)

    def _find(
        self, hand_in: HandIn, attempt: Attempt, same_key: list[Student], batches: list[int]
    ) -> Student | None:
        if _is_known_by_name(hand_in):
            found = [s for s in same_key if s.batch in batches]
            found = [s for s in found if _has(s, attempt)] or found
            if len(found) > 1:
                raise InputError(
                    f"{hand_in.name} in {attempt.origin} could be {found[0].id} or {found[1].id}. "
                    "Put the work in a new copy of that student's whole group, and give that."
                )
            return found[0] if found else None
        # Moodle numbers groups and participants apart, so a team may have an absentee's number.
        found = [s for s in same_key if s.attempts or not hand_in.team]
        if not found:
            return None
        student = max(found, key=lambda s: (s.team == hand_in.team, bool(s.attempts)))
        is_new_work = student.attempts and not _has(student, attempt)
        if (
            is_new_work
            and not self._same_people
            and not _may_be_one_name(student.name, hand_in.name)
        ):
            raise InputError(
                f"{hand_in.name} in {attempt.origin} has the number of {student.label}. If they "
                "are the same, pass --same-people. If not, grade this download into another folder."
            )
        return student

    def _batches_of(self, delivery: Delivery) -> list[int]:
        """The batches whose people this download holds.

        Namesakes are common, so shared names alone never merge anybody. That takes the same path,
        the same work or the instructor's word; where it is merely likely, the instructor is asked.
        """
        known: dict[int, dict[tuple[str, str], Student]] = defaultdict(dict)
        for student in self._all():
            known[student.batch][student.lms, student.key] = student
        arrived = {(hand_in.lms, hand_in.key): attempt for hand_in, attempt in delivery.works}
        shared = {batch: [s for k, s in known[batch].items() if k in arrived] for batch in known}
        shared = {batch: students for batch, students in shared.items() if batch and students}
        path = delivery.cohort.path

        if delivery.cohort.is_named_group:
            name = _place(path).rpartition("/")[2]
            return [b for b in shared if _place(shared[b][0].origin).rpartition("/")[2] == name]
        sure, likely, contained = list[int](), list[int](), list[int]()
        for batch, students in shared.items():
            has_all = len(students) == len(known[batch])
            has_most = len(students) > max(1, min(len(known[batch]), len(arrived)) / 2)
            same_place = any(_place(s.origin) == _place(path) for s in students)
            unchanged = all(_has(s, arrived[s.lms, s.key]) for s in students)
            if not all(map(_is_known_by_name, students)) or (same_place and has_all):
                sure.append(batch)
            elif same_place or has_most:
                (sure if unchanged else likely).append(batch)
            elif has_all and (unchanged or self._same_people):
                contained.append(batch)  # a late batch, if the rest is a copy of another
        if likely and not sure and not self._same_people:
            student = shared[likely[0]][0]
            raise InputError(
                f"{path} has names from {student.origin}, such as {student.name}, with other work. "
                "If they are the same people, pass --same-people. If they are another group, put "
                "it in a folder of groups, under a name of its own, and give that with --groups."
            )
        if sure or likely:
            return [*(sure or likely), *contained]
        return list(shared) if self._same_people else []

    def _take_back_namesakes(self, delivery: Delivery) -> None:
        """Undo the spare rows that this very download made when `--same-people` was forgotten.

        Only if it is unchanged, and no other download has been given since.
        """
        latest = max((student.batch for student in self._all()), default=0)
        own = [student for student in self._all() if student.batch == latest]
        held = {(s.key, a.digest, a.origin) for s in own for a in s.attempts}
        if held == {(hand_in.key, a.digest, a.origin) for hand_in, a in delivery.works}:
            spare = [student for student in own if student.note("namesake")]
            for student in own if spare else []:
                del self.students[student.id]
            self._ids = Ids(self.students)

    def _with_attempt(self, student: Student, new: Attempt) -> tuple[Attempt, ...]:
        """The attempts in order, by what the platform says, or else by the order of commands."""
        attempts = list(student.attempts)
        same = [i for i, old in enumerate(attempts) if _is_same_work(old, new)]
        if same and (
            same[-1] == len(attempts) - 1 or not _is_later(new, attempts[-1], by_zip=False)
        ):
            attempts[same[0]] = _confirmed(attempts[same[0]], new)
            if self._current:
                attempts.append(attempts.pop(same[-1]))
            return tuple(attempts)
        date = time_in(new.worksheet_date)
        if date and not self._current and any(time_in(a.worksheet_date) == date for a in attempts):
            new = replace(new, worksheet_date=None)  # that worksheet is older than this work
        earlier = self._earlier.get(student.id)
        for old in attempts:
            is_from_this_command = not (earlier and _has(earlier, old))
            if is_from_this_command and not same and _is_later(new, old) is None:
                raise InputError(
                    f"{old.origin} and {new.origin} hold different work by {student.label}, and "
                    "nothing says which is newer. Give them in separate commands, oldest first."
                )
        later = (i for i, old in enumerate(attempts) if _is_later(old, new))
        attempts.insert(len(attempts) if same else next(later, len(attempts)), new)
        return tuple(attempts)


def _is_later(one: Attempt, other: Attempt, *, by_zip: bool = True) -> bool | None:
    """None where there is no evidence either way."""
    if one.submitted and other.submitted and one.submitted != other.submitted:
        return one.submitted > other.submitted
    if one.attachment and other.attachment and one.attachment != other.attachment:
        return one.attachment > other.attachment
    first, second = time_in(one.worksheet_date), time_in(other.worksheet_date)
    if first and second and first != second:
        return first > second
    if by_zip and one.packed and other.packed and abs(one.packed - other.packed) > _ZIP_TIME_MARGIN:
        return one.packed > other.packed
    return None


def _confirmed(old: Attempt, new: Attempt) -> Attempt:
    """Work that comes again keeps its first date. Canvas may have lifted its late mark, though."""
    first = new if _is_later(old, new, by_zip=False) else old
    return replace(
        first,
        worksheet_date=first.worksheet_date or new.worksheet_date,
        marked_late=new.marked_late if new.attachment == first.attachment else first.marked_late,
        notes=new.notes,
    )


def _is_same_work(one: Attempt, other: Attempt) -> bool:
    return (one.digest, one.problem) == (other.digest, other.problem)


def _has(student: Student, attempt: Attempt) -> bool:
    return any(_is_same_work(own, attempt) for own in student.attempts)


def _is_known_by_name(student: Student | HandIn) -> bool:
    """Moodle's default group has no number, and every course has one."""
    return student.lms == "folders" or (student.lms == "moodle" and not student.key.isdecimal())


def _may_be_one_name(one: str, other: str) -> bool:
    """Platforms reorder a name's words and run them together, so one shared word is enough."""
    words = [re.findall(r"[^\W_]+", name.casefold().replace("'", "")) for name in (one, other)]
    return any(word in "".join(b) for a, b in (words, words[::-1]) for word in a) or not all(words)


def _place(origin: str) -> str:
    """The same for `lab.zip`, the folder it unpacks to, and a browser's `lab (1).zip`."""
    return _COPY_SUFFIX.sub("", origin)


def _folded(id: str) -> str:
    return unicodedata.normalize("NFKC", id).upper().casefold()
