"""Moodle's offline grading worksheet, and its zip of feedback files."""

import html
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from grader.core.errors import InputError
from grader.teacher.classroom.gradebooks.gradebook import Gradebook, Mark, Person, parse_maximum
from grader.teacher.classroom.spreadsheet import Row, Table, as_text, bad_cell, verbatim_csv
from grader.teacher.classroom.students import Student

# Titles in English, Ukrainian and Russian. Their wording shifts between versions.
IDENTIFIER = "identifier|ідентифікатор|идентификатор"
_NAME = "full name|повн. (назва|ім.я)|полное имя"
_STATUS = "status|статус|стан"
_GROUP = "groups?|груп[аи]|групп[аы]"
_GRADE = "grade|оцінка|оценка|балл?"
_MAXIMUM = "(maximum|максимальн).*"
_SCALE = "scale|шкала"
_CHANGEABLE = "grade can be changed|оцінк. мож.*змін.*|оценк. мож.*измен.*"
_MODIFIED = r"(last modified|востаннє|останн|последн).*\("
_GRADED_AT = _MODIFIED + r"(grade|оцін|оцен|бал).*"
_SUBMITTED_AT = _MODIFIED + r"(?!grade|оцін|оцен|бал).*"
_COMMENT = "feedback comments|відгук.*коментар.*|коментар.*відгук.*|отзыв.*комментари.*"
_ALIASES = (".*(e-?mail|пошт|почт).*", "id number|индивидуальный номер", "username|логін|логин")
_NO = {"no", "ні", "нет"}
_NO_SUBMISSION = re.compile(r"(no|reopened|не|немає|нет|ответ не|відповідь не)\b", re.I)
_DRAFT = re.compile("draft|чернетка|черновик", re.I)


class Worksheet(Gradebook):
    lms = "moodle"

    def __init__(self, table: Table) -> None:
        if table.column(_SCALE) is not None:
            raise InputError(
                f"{table.path} grades on a scale. Set the assignment's grade type to Point, "
                "then download the worksheet again."
            )
        self._grade = table.required(_GRADE, "Grade")
        self._comment = table.column(_COMMENT)
        table.required(_GRADED_AT, "Last modified (grade)")  # Moodle refuses a file without it
        super().__init__(table, _people(table))
        self._groups: dict[str, list[str]] = defaultdict(list)
        for person in self.people:
            if person.group:
                self._groups[_folder_name(person.group)].append(person.number)

    def members(self, team: Student) -> tuple[str, ...]:
        """The participants in the group of that name. A team's number is not in the worksheet."""
        return tuple(self._groups.get(_folder_name(team.name), ()))

    def names_a_team(self, students: Sequence[Student]) -> bool:
        """A team's folder looks like a person's; only the worksheet knows its name for a team's."""
        return any(student.lms == "moodle" and self.members(student) for student in students)

    def join(self, roster: Sequence[Student]) -> list[tuple[Person, Student | None]]:
        """A team's number may be some participant's as well."""
        teams = {number: team for team in roster for number in team.members}
        singles = super().join([s for s in roster if not (s.team and s.lms == "moodle")])
        return [(person, teams.get(person.number, single)) for person, single in singles]

    def _copy(self, marks: list[Mark]) -> bytes:
        rows = [self.table.header, *map(self._filled_row, marks)]
        if not self._sends_comments(marks):  # without the column, Moodle leaves comments alone
            rows = [[cell for i, cell in enumerate(row) if i != self._comment] for row in rows]
        return verbatim_csv(rows)

    def _filled_row(self, mark: Mark) -> list[str]:
        row = mark.person.row
        # Moodle's parser takes a backslash before a quotation mark for an escape.
        cells = [re.sub(r'\\(?="|$)', r"\\ ", as_text(cell)) for cell in row.cells]
        cells[self._grade] = mark.points
        if self._comment is not None:
            cells[self._comment] = _comment(row.text(self._comment), mark.comment)
        return cells

    def _sends_comments(self, marks: list[Mark]) -> bool:
        return self._comment is not None and any(mark.comment for mark in marks)

    def _instructions(self, marks: list[Mark]) -> list[str]:
        lines = [
            'In the assignment\'s settings, under "Feedback types", tick "Offline grading '
            'worksheet", and "Feedback files" for the zip.',
            "Keep Moodle in the language in which you downloaded the worksheet.",
            'Choose "Upload grading worksheet" with encoding UTF-8 and separator Comma, and tick '
            '"Allow updating records that have been modified more recently in Moodle than in the '
            'spreadsheet", or regrades are skipped.',
            'Choose "Upload multiple feedback files in a zip" for the feedback pages.',
        ]
        if self._sends_comments(marks):
            lines.append(
                "Your comments follow those in the worksheet, which go back as plain text. "
                "If you have commented in Moodle since downloading it, download it again first."
            )
        elif any(mark.comment for mark in marks):
            lines.append('To upload your comments, tick "Feedback comments" and download again.')
        if any(mark.points == "0" for mark in marks):
            lines.append("Check the zeros afterwards: some versions of Moodle skip them.")
        return lines


def write_feedback_zip(
    target: Path | IO[bytes], roster: Sequence[Student], pages: Mapping[str, Path]
) -> None:
    """Pack the pages, given by id, of those who came from Moodle."""
    students = [s for s in roster if s.lms == "moodle" and s.key.isdecimal() and s.id in pages]
    with ZipFile(target, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for student in students:
            label = _folder_name(student.name).lstrip(".~ ") or "Participant"
            folder = f"{label}_{student.key}_assignsubmission_file_"
            archive.write(pages[student.id], f"{folder}/feedback.html")


def _people(table: Table) -> list[Person]:
    identifier = table.required(IDENTIFIER, "Identifier")
    maximum = table.required(_MAXIMUM, "Maximum grade")
    name, status, group, grade, changeable, submitted, *aliases = map(
        table.column, (_NAME, _STATUS, _GROUP, _GRADE, _CHANGEABLE, _SUBMITTED_AT, *_ALIASES)
    )
    return [
        Person(
            row=row,
            number=_participant_number(row, identifier),
            name=row.text(name) or row.text(identifier),
            group=row.text(group),
            aliases=tuple(map(row.text, aliases)),
            maximum=parse_maximum(row.cell(maximum)),
            grade=row.text(grade),
            closed=row.text(changeable).casefold() in _NO,
            date=row.cell(submitted) if row.text(submitted).strip("-") else None,
            draft=_DRAFT.match(row.text(status)) is not None,
            handed_in=bool(row.text(submitted).strip("-"))
            and not _NO_SUBMISSION.match(row.text(status)),
        )
        for row in table.rows
    ]


def _participant_number(row: Row, column: int) -> str:
    match = re.search(r"\d+$", row.text(column))
    if not match:
        raise bad_cell(row.cell(column), "identifier", 'it must be like "Participant 731"')
    return match[0]


def _folder_name(name: str) -> str:
    """`name` as Moodle writes it in a download."""
    return " ".join(re.sub(r"""[\x00-\x1f&<>"`|':\\/]""", "", name).replace("_", " ").split())


def _comment(present: str, new: str) -> str:
    """Both comments as HTML. The new one is already there if it was uploaded before."""
    present = html.unescape(present)
    is_repeat = "".join(new.split()) in "".join(present.split())
    text = "\n".join(filter(None, [present, "" if is_repeat else new]))
    markup = html.escape(text, quote=False).replace("\n", "<br>").replace("\\", "&#92;")
    return markup if as_text(markup) == markup else f"<p>{markup}</p>"
