"""Reading a results folder of format 1, which had no number, with every grade as it was."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.numbers import format_number
from grader.teacher.classroom.ledger import KeptGradebook, Ledger, Options
from grader.teacher.classroom.store import ContentStore
from grader.teacher.classroom.students import Attempt, Note, Student
from grader.teacher.platforms.common.dates import parse_time
from grader.teacher.platforms.common.download import Lms
from grader.teacher.platforms.common.spreadsheet import Cell, read_table

_LASTING_NOTES = {"classmate", "draft", "namesake", "redated", "unlisted"}
_NOTES_ON_ATTEMPTS = {"former", "kept", "replaced"}  # which the attempts themselves now tell


class _Student(msgspec.Struct, kw_only=True):
    id: str
    name: str
    lms: Lms
    key: str
    team: bool = False
    aliases: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    group: str = ""
    origin: str = ""
    batch: int = 0
    digest: str = ""
    former: tuple[str, ...] = ()
    attachment: int = 0
    submitted: datetime | None = None
    marked_late: bool = False
    worksheet_date: Cell | None = None
    former_date: Cell | None = None
    problem: Note | None = None
    notes: tuple[Note, ...] = ()


class _Ledger(msgspec.Struct):
    settings: Options
    synthetic: bool
    roster: list[_Student] = []
    gradebooks: list[KeptGradebook] = []


class _Shown(msgspec.Struct):
    """A row of the class page, which is the one record of final scores that nobody edits."""

    id: str
    final: float | None
    overridden: bool


def migrate(content: bytes) -> Ledger:
    """The ledger alone. Nothing is written."""
    old = msgspec.json.decode(content, type=_Ledger)
    return Ledger(
        marking=1,
        options=replace(old.settings, deadline=_as_understood(old.settings.deadline)),
        synthetic=old.synthetic,
        roster=list(map(_student, old.roster)),
        gradebooks=old.gradebooks,
    )


def adopt_tables(ledger: Ledger, folder: Path, store: ContentStore) -> Ledger:
    """Accept the tables as format 1 left them: what it applied, and what it wrote itself."""
    shown = _class_page(folder / "index.html")
    for upload in folder.glob("upload/*.csv"):
        store.put(upload.read_bytes())
    with suppress(InputError):
        table = read_table(folder / "grades.csv", "id", "id")
        id, score = map(table.column, ("id", "score"))
        written = {row.text(id): row.text(score).replace(",", ".") for row in table.rows}
        scores = {row.id: "" if row.final is None else format_number(row.final) for row in shown}
        # It quoted every cell, which a spreadsheet that saves the file does not.
        if written == scores and table.content.startswith('\ufeff"id"'.encode()):
            store.put(table.content)
    overrides = {format_number(row.final or 0) for row in shown if row.overridden}
    inherited = []
    with suppress(InputError):
        table = read_table(folder / "adjustments.csv", "id", "id")
        id, override, extension = map(table.column, ("id", "overrides?", "extensions?"))
        inherited += [("", "column", title) for title in table.header]
        for row in table.rows:
            inherited.append((row.text(id), "extension", row.text(extension)))
            with suppress(ValueError):
                if format_number(float(row.text(override).replace(",", "."))) in overrides:
                    inherited.append((row.text(id), "override", row.text(override)))
    return replace(ledger, inherited=[cell for cell in inherited if cell[2]])


def _class_page(path: Path) -> list[_Shown]:
    with suppress(OSError, msgspec.DecodeError, KeyError):
        if data := re.search(rb'<script id="data"[^>]*>(.*?)</script>', path.read_bytes(), re.S):
            return msgspec.convert(msgspec.json.decode(data[1])["students"], list[_Shown])
    return []


def _as_understood(deadline: str) -> str:
    """Format 1 passed over words that it did not know, such as "noon"."""
    with suppress(ValueError):
        parse_time(deadline)
        return deadline
    with suppress(ValueError):
        time = parse_time(deadline, strict=False)
        return f"{time:%Y-%m-%d %H:%M:%S} {getattr(time.tzinfo, 'key', f'{time:%z}')}"
    return deadline


def _student(old: _Student) -> Student:
    # When replaced work came in was not kept, but it was no later than the work that replaced it.
    attempts = [
        Attempt(digest=digest, origin="an earlier download", marked_late=old.marked_late)
        for digest in old.former
        if digest != old.digest
    ]
    if attempts:
        attempts[-1] = replace(attempts[-1], worksheet_date=old.former_date)
    current = Attempt(
        digest=old.digest,
        origin=old.origin,
        submitted=old.submitted,
        worksheet_date=old.worksheet_date,
        attachment=old.attachment,
        marked_late=old.marked_late,
        problem=old.problem,
        notes=tuple(n for n in old.notes if n.kind not in _LASTING_NOTES | _NOTES_ON_ATTEMPTS),
    )
    return Student(
        id=old.id,
        name=old.name,
        lms=old.lms,
        key=old.key,
        team=old.team,
        aliases=old.aliases,
        members=old.members,
        group=old.group,
        origin=old.origin,
        batch=old.batch,
        attempts=(*attempts, current) if old.digest else (),
        absence=None if old.digest else old.problem,
        notes=tuple(note for note in old.notes if note.kind in _LASTING_NOTES),
    )
