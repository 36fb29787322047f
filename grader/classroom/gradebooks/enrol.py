"""Complete the roster from gradebooks: full names, groups, dates, and who handed in nothing."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.gradebooks import canvas, moodle
from grader.classroom.gradebooks.gradebook import Gradebook, Person
from grader.classroom.intake.roster import Ids, merge
from grader.classroom.spreadsheet import read_table
from grader.classroom.students import Note, Student
from grader.errors import InputError

_DRAFT = Note("draft")
_UNLISTED = Note("unlisted")


def read_gradebook(path: Path, titles: Sequence[str] = (), column: str | None = None) -> Gradebook:
    """Canvas's column is `column` (a title or number), or has one of `titles`, or stands alone."""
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
    if any(isinstance(b, moodle.Worksheet) and b.names_a_team(arrivals) for b in gradebooks):
        arrivals = [student.as_moodle_team() for student in arrivals]
    roster = {student.id: student for student in merge(earlier, arrivals, update=update)}
    listed: set[str] = set()
    for gradebook in gradebooks:
        listed |= _complete(roster, gradebook)
    if gradebooks:
        roster = {id: _flagged(s, _UNLISTED, id not in listed) for id, s in roster.items()}
    return list(roster.values())


def _complete(roster: dict[str, Student], gradebook: Gradebook) -> set[str]:
    """Write what `gradebook` knows into `roster`, and return the ids that it lists."""
    pairs = gradebook.join(list(roster.values()))
    if not any(student and student.digest for _, student in pairs):
        raise InputError(
            f"{gradebook.table.path} lists nobody who handed in work. Is it for another assignment "
            "or group? People are matched by number, login or e-mail address, never by name."
        )
    absent = {s.key: s.id for s in roster.values() if s.lms == gradebook.lms and not s.digest}
    ids = Ids(roster)
    listed = set()
    for person, student in pairs:
        if student is None:
            student = Student(
                id=ids.new(person.number),
                name=person.name,
                lms=gradebook.lms,
                key=person.number,
                problem=Note("absent"),
            )
        elif student.digest and person.number in absent:  # the work has come, under another id
            del roster[absent[person.number]]
        roster[student.id] = _described(student, person)
        listed.add(student.id)
    return listed


def _described(student: Student, person: Person) -> Student:
    # Where earlier work stands, the worksheet's date is that of the later, unusable work.
    stands = student.worksheet_date and any(note.kind == "kept" for note in student.notes)
    if person.date and not stands:
        student = replace(student, worksheet_date=person.date)
    if not student.team:
        student = replace(student, name=person.name, group=person.group or student.group)
    return _flagged(student, _DRAFT, person.draft)


def _flagged(student: Student, note: Note, applies: bool) -> Student:
    others = tuple(other for other in student.notes if other != note)
    return replace(student, notes=(*others, note) if applies else others)
