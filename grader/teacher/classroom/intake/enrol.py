"""The roster after one command: its downloads added, and completed from the gradebooks."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.teacher.classroom.intake import worksheets
from grader.teacher.classroom.intake.roster import Ids, Roster
from grader.teacher.classroom.intake.sources import Delivery
from grader.teacher.classroom.students import Note, Student
from grader.teacher.platforms.canvas import gradebook as canvas
from grader.teacher.platforms.common.gradebook import Gradebook, Person
from grader.teacher.platforms.common.spreadsheet import read_table
from grader.teacher.platforms.moodle.worksheet import IDENTIFIER, Worksheet, time_in

_ABSENCES = {"absent": "absent", "reopened": "reopened"}  # otherwise the work should be here


def read_gradebook(
    path: Path, titles: Sequence[str] = (), column: str | None = None, content: bytes | None = None
) -> Gradebook:
    """Canvas's column is `column` (a title or number), or has one of `titles`, or stands empty."""
    table = read_table(
        path,
        f"{IDENTIFIER}|{canvas.SIGNATURE}",
        'Canvas\'s "Student" or Moodle\'s "Identifier" (in English, Ukrainian or Russian)',
        content,
    )
    if table.column(IDENTIFIER) is None:
        return canvas.CanvasGradebook(table, titles, column)
    return Worksheet(table)


def enrol(
    earlier: Sequence[Student],
    deliveries: Sequence[Delivery],
    current: Sequence[Gradebook],
    given: Sequence[Gradebook],
    *,
    same_people: bool = False,
    is_current: bool = False,
) -> list[Student]:
    """`current` are the gradebooks to fill in. Only those `given` now can date the work."""
    sheets = [book for book in current if isinstance(book, Worksheet)]
    worksheets.mark_teams(deliveries, sheets)
    worksheets.date_works(deliveries, [book for book in given if isinstance(book, Worksheet)])
    merged = Roster(earlier, same_people=same_people, current=is_current)
    merged.add_all(deliveries)
    origins = {delivery.cohort.path for delivery in deliveries}
    students = worksheets.with_members(list(merged.students.values()), sheets, given, origins)
    roster = {student.id: student for student in students}
    listed: set[str] = set()
    for gradebook in current:
        listed |= _complete(roster, gradebook, is_new=gradebook in given)
    return [
        s.noting("unlisted", applies=bool(current) and s.id not in listed) for s in roster.values()
    ]


def join(gradebook: Gradebook, roster: Collection[Student]) -> list[tuple[Person, Student | None]]:
    """Each person with the student whose work is theirs. Never by name: names repeat."""
    by_number: dict[str, Student] = {}
    by_alias: dict[str, list[Student]] = defaultdict(list)
    for student in sorted(roster, key=lambda student: student.team):
        if student.lms == gradebook.lms:
            # A Moodle team's own number may be some participant's as well.
            by_number |= dict.fromkeys(student.members if student.team else [student.key], student)
        else:
            for alias in (student.key,) if student.lms == "folders" else student.aliases:
                by_alias[_folded(alias)].append(student)
    owners: dict[str, set[str]] = defaultdict(set)
    for person in gradebook.people:
        for alias in _aliases(person):
            owners[alias].add(person.number)

    def find(person: Person) -> Student | None:
        own = [alias for alias in _aliases(person) if len(owners[alias]) == 1]
        matches = {student.id: student for alias in own for student in by_alias[alias]}
        numbered = by_number.get(person.number)
        if len(matches) == 1 and not (numbered and numbered.attempts):
            return next(iter(matches.values()))
        return numbered

    pairs = [(person, find(person)) for person in gradebook.people]
    _require_own_work(gradebook, pairs)
    return pairs


def _require_own_work(gradebook: Gradebook, pairs: list[tuple[Person, Student | None]]) -> None:
    claims: dict[str, list[str]] = defaultdict(list)
    for person, student in pairs:
        if student:
            claims[student.id].append(person.name)
            authors = len(student.members or student.key.split()) if student.team else 1
            if len(claims[student.id]) > authors:
                raise InputError(
                    f"{gradebook.table.path}: the work of {student.label} matches "
                    f"{' and '.join(claims[student.id])} by number, login or address. "
                    "Empty the cell that matches wrongly in a copy of the file, and give that."
                )


def _aliases(person: Person) -> list[str]:
    """Not the LMS's own number: nothing outside it uses that, so a match would be chance."""
    mailboxes = (alias.partition("@")[0] for alias in person.aliases)
    return [_folded(alias) for alias in (*person.aliases, *mailboxes) if alias]


def _folded(alias: str) -> str:
    """Spreadsheets drop a student number's leading zeros."""
    return alias.lstrip("0") if alias.isdecimal() else alias.casefold()


def _complete(roster: dict[str, Student], gradebook: Gradebook, *, is_new: bool) -> set[str]:
    """Write what `gradebook` knows into `roster`, and return the ids that it lists."""
    pairs = join(gradebook, roster.values())
    if not any(student and student.attempts for _, student in pairs):
        raise InputError(
            f"{gradebook.table.path} lists nobody who handed in work. Is it for another assignment "
            "or group? People are matched by student number, login or e-mail address, never by "
            "name."
        )
    absent = {s.key: s.id for s in roster.values() if s.lms == gradebook.lms and not s.attempts}
    ids = Ids(roster)
    listed = set()
    for person, student in pairs:
        if student is None:
            id = ids.new(person.number)
            student = Student(id=id, name=person.name, lms=gradebook.lms, key=person.number)
        elif student.attempts and person.number in absent:  # the work has come, under another id
            del roster[absent[person.number]]
        roster[student.id] = _described(_dated(student, person) if is_new else student, person)
        listed.add(student.id)
    return listed


def _dated(student: Student, person: Person) -> Student:
    """Work keeps its first date: a later one may be that of work which has not come yet."""
    if not (student.attempts and person.date) or person.state in _ABSENCES:
        return student
    *older, last = student.attempts
    date = time_in(person.date)
    held = filter(None, (time_in(attempt.worksheet_date) for attempt in student.attempts))
    is_newer = all(date and date > other for other in held)
    if is_newer and not last.worksheet_date:
        student = replace(student, attempts=(*older, replace(last, worksheet_date=person.date)))
    has_changed = is_newer and bool(date and last.worksheet_date)
    return student.noting("redated", person.date.text, applies=has_changed)


def _described(student: Student, person: Person) -> Student:
    if not student.attempts:
        student = replace(student, absence=Note(_ABSENCES.get(person.state, "not-downloaded")))
    if not student.team:
        student = replace(student, name=person.name, group=person.group or student.group)
        student = replace(
            student, address=next((a for a in person.aliases if "@" in a), student.address)
        )
    elif student.members:
        student = replace(student, name=person.group)  # a download leaves some characters out
    student = student.noting("awaited", applies=person.state == "reopened" and bool(student.usable))
    return student.noting("draft", applies=person.state == "draft")
