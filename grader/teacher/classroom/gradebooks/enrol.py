"""Complete the roster from gradebooks: full names, groups, dates, and who handed in nothing."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.teacher.classroom.dates import parse_time
from grader.teacher.classroom.gradebooks import canvas, moodle
from grader.teacher.classroom.gradebooks.gradebook import Gradebook, Person
from grader.teacher.classroom.gradebooks.teams import with_members
from grader.teacher.classroom.intake.roster import Ids, merge
from grader.teacher.classroom.spreadsheet import read_table
from grader.teacher.classroom.students import Cell, Note, Student

_DRAFT = Note("draft")
_UNLISTED = Note("unlisted")


def read_gradebook(path: Path, titles: Sequence[str] = (), column: str | None = None) -> Gradebook:
    """Canvas's column is `column` (a title or number), or has one of `titles`, or stands empty."""
    table = read_table(
        path,
        f"{moodle.IDENTIFIER}|{canvas.SIGNATURE}",
        'Canvas\'s "Student" or Moodle\'s "Identifier" (in English, Ukrainian or Russian)',
    )
    if table.column(moodle.IDENTIFIER) is None:
        return canvas.CanvasGradebook(table, titles, column)
    return moodle.Worksheet(table)


def enrol(
    earlier: Sequence[Student],
    arrivals: Sequence[Student],
    gradebooks: Sequence[Gradebook] = (),
    *,
    update: bool = False,
) -> list[Student]:
    """`merge`, with all that the gradebooks know."""
    sheets = [book for book in gradebooks if isinstance(book, moodle.Worksheet)]
    if any(sheet.names_a_team(arrivals) for sheet in sheets):
        arrivals = [student.as_moodle_team() for student in arrivals]
    origins = {student.origin for student in arrivals}
    merged = with_members(merge(earlier, arrivals, update=update), sheets, origins)
    roster = {student.id: student for student in merged}
    vouched = {s.id for s in merged if update and s.origin in origins and not s.note("kept")}
    listed: set[str] = set()
    for gradebook in gradebooks:
        listed |= _complete(roster, gradebook, vouched)
    if gradebooks:
        roster = {id: _flagged(s, _UNLISTED, id not in listed) for id, s in roster.items()}
    return list(roster.values())


def _complete(roster: dict[str, Student], gradebook: Gradebook, vouched: set[str]) -> set[str]:
    """Write what `gradebook` knows into `roster`, and return the ids that it lists."""
    pairs = gradebook.join(list(roster.values()))
    if not any(student and student.digest for _, student in pairs):
        raise InputError(
            f"{gradebook.table.path} lists nobody who handed in work. Is it for another assignment "
            "or group? People are matched by student number, login or e-mail address, never by "
            "name."
        )
    absent = {s.key: s.id for s in roster.values() if s.lms == gradebook.lms and not s.digest}
    ids = Ids(roster)
    listed = set()
    for person, student in pairs:
        if student is None:
            id = ids.new(person.number)
            student = Student(id=id, name=person.name, lms=gradebook.lms, key=person.number)
        elif student.digest and person.number in absent:  # the work has come, under another id
            del roster[absent[person.number]]
        roster[student.id] = _described(_dated(student, person, student.id in vouched), person)
        listed.add(student.id)
    return listed


def _dated(student: Student, person: Person, vouched: bool) -> Student:
    """Work keeps its first date: a later one may be that of work which has not come yet."""
    held, date = student.worksheet_date, person.date
    if not date:
        return student
    if student.former_date and not vouched and not _is_later(date, student.former_date):
        return student  # the worksheet is older than the work
    if not held or not student.digest or student.problem or vouched:
        return replace(student.without_notes("redated"), worksheet_date=date, former_date=None)
    # Where earlier work stands, the worksheet's date is that of the later, unusable work.
    if student.note("kept") or not person.handed_in or not _is_later(date, held):
        return student
    return _flagged(student.without_notes("redated"), Note("redated", date.text), True)


def _is_later(date: Cell, other: Cell) -> bool:
    try:
        return parse_time(date.text) > parse_time(other.text)
    except (ValueError, TypeError):  # unreadable, or only one of them has a time zone
        return date.text != other.text


def _described(student: Student, person: Person) -> Student:
    if not student.digest:
        student = replace(student, problem=Note("not-downloaded" if person.handed_in else "absent"))
    if not student.team:
        student = replace(student, name=person.name, group=person.group or student.group)
    return _flagged(student, _DRAFT, person.draft)


def _flagged(student: Student, note: Note, applies: bool) -> Student:
    others = tuple(other for other in student.notes if other != note)
    return replace(student, notes=(*others, note) if applies else others)
