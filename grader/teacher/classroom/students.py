"""What is known about a student apart from the grade."""

from datetime import datetime

import msgspec

from grader.core.i18n import N_, _
from grader.teacher.platforms.common.download import Lms
from grader.teacher.platforms.common.spreadsheet import Cell

WORDING = {
    "absent": N_("nothing was handed in"),
    "not-downloaded": N_(
        "Moodle lists a submission that is in no download given; download it again"
    ),
    "reopened": N_(
        "the attempt was reopened, and Moodle leaves earlier attempts out of a download; "
        "wait for the new one, revert the attempt in Moodle, or enter an override"
    ),
    "awaited": N_("Moodle has reopened this attempt, so newer work may come"),
    "no-code": N_("no Python file or notebook, only {subject}"),
    "link": N_("{subject} is a link or a special file, which is never read"),
    "unreadable": N_("{subject} is damaged, locked with a password or not readable"),
    "other-archive": N_("{subject} is a kind of archive that is not read; ask for an ordinary zip"),
    "duplicate": N_("two different files are named {subject}"),
    "escapes": N_("{subject} points outside its archive"),
    "too-deep": N_("{subject} lies inside too many folders or archives"),
    "too-large": N_("{subject} is too large"),
    "too-much": N_("the files are too many or too large together, counting up to {subject}"),
    "several": N_(
        "taken for one student, but has work in each of {subject}; "
        "if those are different people, give this folder as a source of its own"
    ),
    "redated": N_(
        "Moodle lists a change on {subject}, after the work that is here; "
        "give a new download together with its worksheet"
    ),
    "namesake": N_(
        "kept apart from {subject}, who has the same name in an earlier download; "
        "if they are the same, give this download again with --same-people, before any other"
    ),
    "classmate": N_("kept apart from {subject}, who has the same name in another download"),
    "draft": N_("Moodle lists this work as a draft"),
    "unlisted": N_("in none of the gradebooks given, so no upload carries this grade"),
}


class Note(msgspec.Struct, frozen=True):
    """Something to tell the instructor: a key of `WORDING`, and the file or person meant."""

    kind: str
    subject: str = ""

    def __str__(self) -> str:
        return _(WORDING[self.kind]).format(subject=self.subject)


class Attempt(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One version of a student's work, with whatever is known of when it was handed in."""

    digest: str  # of all its files, in the results folder's store
    origin: str = ""  # the download that brought it
    received: datetime | None = None  # when that was given to us
    submitted: datetime | None = None  # as Gradescope or Blackboard says
    worksheet_date: Cell | None = None
    attachment: int = 0  # Canvas's number for the newest file, which grows with time
    packed: datetime | None = None  # its time in a zip from Moodle: for order, never for lateness
    marked_late: bool = False
    problem: Note | None = None  # why there is nothing to grade
    notes: tuple[Note, ...] = ()  # about its files, but no obstacle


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
    address: str = ""  # of e-mail, as a gradebook gives it
    origin: str = ""  # the folder or archive that last held this student and the classmates
    batch: int = 0  # shared by all who came in one download or in later copies of it
    attempts: tuple[Attempt, ...] = ()  # oldest first; none for one known only from a gradebook
    absence: Note | None = None  # why there are none
    notes: tuple[Note, ...] = ()  # worth a look, but no obstacle

    @property
    def label(self) -> str:
        return self.name if self.name == self.id else f"{self.name} ({self.id})"

    @property
    def email(self) -> str:
        own = () if self.team else (self.address, *self.aliases, self.key)
        return next((text for text in own if "@" in text), "")

    @property
    def usable(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.problem]

    @property
    def problem(self) -> Note | None:
        """Why there is nothing to grade."""
        if not self.attempts:
            return self.absence or Note("absent")
        return None if self.usable else self.attempts[-1].problem

    def note(self, kind: str) -> Note | None:
        return next((note for note in self.notes if note.kind == kind), None)

    def noting(self, kind: str, subject: str = "", *, applies: bool = True) -> "Student":
        """The same student with this note, in place of any other of its kind; or with neither."""
        others = tuple(note for note in self.notes if note.kind != kind)
        return msgspec.structs.replace(self, notes=others + (Note(kind, subject),) * applies)
