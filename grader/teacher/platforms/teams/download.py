"""The "Student Work" library of Microsoft Teams: side, student, assignment, version, files."""

import re

from grader.teacher.platforms.common.download import Download, by_name
from grader.teacher.platforms.common.tree import Tree, subfolders, without

_SUBMITTED = re.compile(
    r"submitted files|(відправл|здан|надісл|подан|отправл|сдан)\w+ файл[иы]", re.I
)
_VERSION = re.compile(r"(?:[vw]ersi?|верс)[^\W\d]*\s*(\d{1,6})", re.I)


def read_download(tree: Tree) -> Download | None:
    """`tree` holds the submitted files, perhaps beside the working files, which are not graded."""
    sides = subfolders(tree)
    submitted = [name for name in sides if _SUBMITTED.fullmatch(name)]
    # In other languages, the submitted side is the one with versions.
    if not submitted and len(sides) == 2 and set.intersection(*map(set, sides.values())):
        submitted = [name for name, side in sides.items() if _has_versions(side)]
    if len(sides) > 2 or len(submitted) != 1:
        return None
    everybody: dict[str, Tree] = {name: {} for side in sides.values() for name in subfolders(side)}
    students = everybody | subfolders(sides[submitted[0]])
    hand_ins = [by_name(name, latest_versions(files)) for name, files in students.items()]
    return Download(
        "Teams", hand_ins, without(tree, sides) | without(sides[submitted[0]], students)
    )


def latest_versions(student: Tree) -> Tree:
    """A student's folder with only the last of the numbered versions of each assignment."""
    return student | {name: _latest(work) for name, work in subfolders(student).items()}


def _latest(assignment: Tree) -> Tree:
    versions = _versions(assignment)
    return without(assignment, set(sorted(versions, key=versions.__getitem__)[:-1]))


def _versions(assignment: Tree) -> dict[str, int]:
    matches = filter(None, map(_VERSION.fullmatch, subfolders(assignment)))
    return {match.string: int(match[1]) for match in matches}


def _has_versions(students: Tree) -> bool:
    return any(
        _versions(assignment)
        for student in subfolders(students).values()
        for assignment in subfolders(student).values()
    )
