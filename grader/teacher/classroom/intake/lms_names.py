"""Students in the file and folder names that Moodle, Canvas and Teams write."""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field

from grader.teacher.classroom.intake.filenames import is_junk
from grader.teacher.classroom.intake.tree import Folder, add, subfolders
from grader.teacher.classroom.students import Student

_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?", re.S
)
# Before 4.1 a group's folders are its members', and are named like "Team A-Olena Petrenko".
_TEAM_NAME = re.compile(
    r"(team|group|pair|бригада|команда|(під|под)?групп?а|пара) ?№?\w{1,3}", re.I
)
_CANVAS = re.compile(
    r"""(?: (?P<late_anonymous>LATE_)? (?P<anonymous>anon_[A-Za-z0-9]{5})
          | (?P<name>.*? (?:_\d\d?(?=_\d{3,}_\d{3,}_))? )  # a team may be called team_1
            (?P<late>_LATE|_late)? _(?P<number>[1-9]\d*) )
        _ (?: (?P<attachment>[1-9]\d*)_(?P<file>.+) | (?P<page>text\.html|link\.html) )""",
    re.X,
)
_CANVAS_COPY_MARK = re.compile(
    r"(?<=.)-(\d{1,3}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.\w+)*$)"
)
_TEAMS_SUBMITTED = re.compile(
    r"submitted files|(відправл|здан|надісл|подан|отправл|сдан)\w+ файл[иы]", re.I
)
_TEAMS_VERSION = re.compile(r"(?:[vw]ersi?|верс)\w*?\s*(\d{1,6})", re.I)


@dataclass
class Found:
    """A student, and the files under the names that the student gave them."""

    student: Student
    folder: Folder = field(default_factory=dict)


@dataclass
class Split:
    """The students that an LMS's names account for in one folder, and what else is there."""

    found: list[Found]
    rest: Folder


def split_moodle(folder: Folder) -> Split:
    matches = {name: match for name in folder if (match := _MOODLE.fullmatch(name))}
    found: dict[str, Found] = {}
    for name, match in matches.items():
        key = match["number"] or match["name"]  # the default group has no number
        student = Student(id=key, name=match["name"], lms="moodle", key=key)
        own = found.setdefault(key, Found(student)).folder
        node = folder[name]
        for child in (node if isinstance(node, dict) else {match["file"] or name: node}).items():
            if not is_junk(child[0], ()):
                add(own, *child)
    students = list(found.values())
    if _are_teams([each.student for each in students]):
        students = [Found(each.student.as_moodle_team(), each.folder) for each in students]
    return Split(students, _without(folder, matches))


def _are_teams(students: list[Student]) -> bool:
    named_so = sum(_TEAM_NAME.fullmatch(student.name) is not None for student in students)
    return 2 * named_so > len(students) or any(not student.key.isdecimal() for student in students)


def split_canvas(folder: Folder) -> Split:
    matches = {name: match for name in folder if (match := _CANVAS.fullmatch(name))}
    uploads: dict[str, list[re.Match[str]]] = defaultdict(list)
    for match in matches.values():
        uploads[match["anonymous"] or match["number"]].append(match)
    # People write ivanov_31_2_lab.py too, but then the numbers are not one person's own.
    if any(len({match["name"] for match in own}) > 1 for own in uploads.values()):
        return Split([], folder)
    found = [_canvas_student(key, own, folder) for key, own in uploads.items()]
    return Split(found, _without(folder, matches))


def _canvas_student(key: str, uploads: list[re.Match[str]], folder: Folder) -> Found:
    late = any(upload["late"] or upload["late_anonymous"] for upload in uploads)
    name = uploads[0]["name"] or key
    newest = max(int(upload["attachment"] or 0) for upload in uploads)
    found = Found(
        Student(id=key, name=name, lms="canvas", key=key, marked_late=late, attachment=newest)
    )
    names = [_CANVAS_COPY_MARK.sub("", upload["file"] or upload["page"]) for upload in uploads]
    uses = Counter(names)
    for upload, name in zip(uploads, names, strict=True):
        file: Folder = {name: folder[upload.string]}
        if uses[name] > 1:
            file = {upload["attachment"] or upload.string: file}
        found.folder.update(file)
    return found


def teams_students(folder: Folder) -> Folder | None:
    """A folder per student, if `folder` holds Teams' submitted files beside its working files."""
    sides = subfolders(folder)
    if not 1 <= len(sides) <= 2:
        return None
    submitted = [name for name in sides if _TEAMS_SUBMITTED.fullmatch(name)]
    if not submitted and len(sides) == 2 and set.intersection(*map(set, sides.values())):
        submitted = [name for name, side in sides.items() if _has_versions(side)]
    if len(submitted) != 1:
        return None
    everybody: Folder = {name: {} for side in sides.values() for name in subfolders(side)}
    return _without(folder, sides) | everybody | sides[submitted[0]]


def latest_versions(student: Folder) -> Folder:
    """A student's folder with only the last of Teams' numbered versions of each assignment."""
    return student | {name: _latest(work) for name, work in subfolders(student).items()}


def _latest(assignment: Folder) -> Folder:
    versions = _versions(assignment)
    return _without(assignment, sorted(versions, key=versions.__getitem__)[:-1])


def _versions(assignment: Folder) -> dict[str, int]:
    matches = filter(None, map(_TEAMS_VERSION.fullmatch, subfolders(assignment)))
    return {match.string: int(match[1]) for match in matches}


def _has_versions(students: Folder) -> bool:
    return any(
        _versions(assignment)
        for student in subfolders(students).values()
        for assignment in subfolders(student).values()
    )


def _without(folder: Folder, names: Container[str]) -> Folder:
    return {name: node for name, node in folder.items() if name not in names}
