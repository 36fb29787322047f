"""What is known about a student apart from the grade."""

from datetime import datetime
from typing import Literal

import msgspec

Lms = Literal["moodle", "canvas", "gradescope", "folders"]

WORDING = {
    "absent": "nothing was handed in",
    "not-downloaded": "Moodle lists a submission that is in no download given; download it again",
    "no-code": "no Python file or notebook, only {subject}",
    "link": "{subject} is a link or a special file, which is never read",
    "unreadable": "{subject} is damaged, locked with a password or not readable",
    "other-archive": "{subject} is a kind of archive that is not read; ask for an ordinary zip",
    "duplicate": "two different files are named {subject}",
    "escapes": "{subject} points outside its archive",
    "too-deep": "{subject} lies inside too many folders or archives",
    "too-large": "{subject} is too large",
    "too-much": "the files are too many or too large together, counting up to {subject}",
    "replaced": "this work replaces different work from {subject}",
    "kept": "the work in {subject} is older or unusable, so the earlier work stands",
    "former": (
        "the work in {subject} was replaced before, so the later work stands; "
        "to go back to it, give that download with --update"
    ),
    "redated": (
        "Moodle lists a change on {subject}, after this work was handed in; "
        "give a new download together with its worksheet"
    ),
    "namesake": (
        "kept apart from {subject}, who has the same name in an earlier download; "
        "if they are the same, give this download again with --update"
    ),
    "classmate": "kept apart from {subject}, who has the same name in another group",
    "draft": "Moodle lists this work as a draft",
    "unlisted": "in none of the gradebooks given, so no upload carries this grade",
}


class Note(msgspec.Struct, frozen=True):
    """Something to tell the instructor: a key of `WORDING`, and the file or person meant."""

    kind: str
    subject: str = ""

    def __str__(self) -> str:
        return WORDING[self.kind].format(subject=self.subject)


class Cell(msgspec.Struct, frozen=True):
    """Text from a spreadsheet, with its file and row in case it turns out to be unusable."""

    text: str
    place: str


class Student(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One line of the roster: a person, or a team that handed in together."""

    id: str
    name: str
    lms: Lms
    key: str  # how the LMS tells this student from the others; among folders, the folder's name
    team: bool = False
    aliases: tuple[str, ...] = ()  # student numbers and addresses that a gradebook may list
    members: tuple[str, ...] = ()  # a Moodle team's participant numbers, from its worksheet
    group: str = ""
    origin: str = ""  # the folder or archive that held this student and the classmates
    batch: int = 0  # shared by all who came in one download or in later copies of it
    digest: str = ""  # of all the files, or empty for one known only from a gradebook
    former: tuple[str, ...] = ()  # digests of the work that has been replaced
    attachment: int = 0  # Canvas's number for the newest file, which grows with time
    submitted: datetime | None = None
    marked_late: bool = False
    worksheet_date: Cell | None = None
    former_date: Cell | None = None  # of replaced work, until the new work has its own
    problem: Note | None = None  # why there is nothing to grade
    notes: tuple[Note, ...] = ()  # worth a look, but no obstacle

    @property
    def label(self) -> str:
        return self.name if self.name == self.id else f"{self.name} ({self.id})"

    def note(self, kind: str) -> Note | None:
        return next((note for note in self.notes if note.kind == kind), None)

    def without_notes(self, *kinds: str) -> "Student":
        notes = tuple(note for note in self.notes if note.kind not in kinds)
        return msgspec.structs.replace(self, notes=notes)

    def as_moodle_team(self) -> "Student":
        """The same, once Moodle's number has turned out to be a group's."""
        if self.lms != "moodle":
            return self
        id = f"group-{self.key}" if self.key.isdecimal() else self.id
        return msgspec.structs.replace(self, id=id, team=True)
