"""What a platform's download says about who handed in what."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from grader.teacher.platforms.common.tree import Tree

# "folders" is for whatever knows a student only by the name of a folder or a file.
Lms = Literal["moodle", "canvas", "gradescope", "blackboard", "folders"]


@dataclass(kw_only=True)
class HandIn:
    """The files of one student or team, under the names that they were given."""

    lms: Lms
    key: str  # how the platform tells this student from the others
    id: str  # what the instructor would call this student
    name: str
    files: Tree = field(default_factory=dict)
    team: bool = False
    aliases: tuple[str, ...] = ()  # student numbers and addresses that a gradebook may list
    submitted: datetime | None = None
    attachment: int = 0  # Canvas's number for the newest file, which grows with time
    marked_late: bool = False


class Download(NamedTuple):
    layout: str  # in words for the instructor
    hand_ins: list[HandIn]
    rest: Tree  # what the platform's names do not account for


def by_name(name: str, files: Tree) -> HandIn:
    return HandIn(lms="folders", key=name, id=name, name=name, files=files)
