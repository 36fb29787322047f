"""Moodle's offline grading worksheet."""

import html
import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime

from grader.core.errors import InputError
from grader.core.i18n import _
from grader.teacher.platforms.common.dates import parse_time
from grader.teacher.platforms.common.gradebook import Entry, Gradebook, Person, State, parse_maximum
from grader.teacher.platforms.common.spreadsheet import (
    Cell,
    Row,
    Table,
    as_text,
    bad_cell,
    verbatim_csv,
)
from grader.teacher.platforms.moodle.download import in_file_names

# Titles in English, Ukrainian and Russian. Their wording shifts between versions.
IDENTIFIER = "identifier|ідентифікатор|идентификатор"
NAME = "full name|повн. (назва|ім.я)|полное имя"
_STATUS = "status|статус|стан"
GROUP = "groups?|груп[аи]|групп[аы]"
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
# How the status begins. Any other status with a date means that work was handed in.
_STATES: dict[State, str] = {
    "draft": "draft|чернетка|чорновик|черновик",
    "reopened": "reopened|дозволено перездати|відновлено|разреш[её]н повторный|возобновлен",
    "absent": r"(no|не|немає|нет|ответ не|ответы на задание еще не|відповідь не)\b",
}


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
        # Moodle refuses a file without this column.
        self._graded_at = table.required(_GRADED_AT, "Last modified (grade)")
        super().__init__(table, _people(table))
        self._groups: dict[str, dict[str, list[Person]]] = defaultdict(lambda: defaultdict(list))
        for person in self.people:
            # A download has the group's name as HTML, so R&D is Ramp;D there.
            forms = (person.group, html.escape(person.group, quote=False))
            for form in set(map(in_file_names, forms)) - {""}:
                self._groups[form][person.group].append(person)
        dates = [person.date for person in self.people]
        dates += [row.cell(self._graded_at) for row in table.rows]
        self.as_of = max(filter(None, map(time_in, dates)), default=None)

    def members(self, team: str) -> list[Person]:
        """The participants in the group of that name. A team's number is not in the worksheet."""
        groups = self._groups.get(in_file_names(team), {})
        if len(groups) > 1:
            names = " and ".join(f'"{group}"' for group in groups)
            raise InputError(
                f"{self.table.path}: the groups {names} have the same name in a download. "
                "Rename one of them in Moodle, then download both files again."
            )
        return next(iter(groups.values()), [])

    def _copy(self, entries: list[Entry]) -> bytes:
        rows = [self.table.header, *map(self._filled_row, entries)]
        if not self._sends_comments(entries):  # without the column, Moodle leaves comments alone
            rows = [[cell for i, cell in enumerate(row) if i != self._comment] for row in rows]
        return verbatim_csv(rows)

    def _filled_row(self, entry: Entry) -> list[str]:
        row = entry.person.row
        # Moodle's parser takes a backslash before a quotation mark for an escape.
        cells = [re.sub(r'\\(?="|$)', r"\\ ", as_text(cell)) for cell in row.cells]
        cells[self._grade] = entry.points
        if self._comment is not None:
            cells[self._comment] = _comment(row.text(self._comment), entry.comment)
        return cells

    def _sends_comments(self, entries: list[Entry]) -> bool:
        return self._comment is not None and any(entry.comment for entry in entries)

    def _instructions(self, entries: list[Entry]) -> list[str]:
        lines = [
            _(
                'In the assignment\'s settings, under "Feedback types", tick "Offline grading '
                'worksheet", and "Feedback files" for the zip.'
            ),
            _("Keep Moodle in the language in which you downloaded the worksheet."),
            _(
                'Choose "Upload grading worksheet" with encoding UTF-8 and separator Comma, and '
                'tick "Allow updating records that have been modified more recently in Moodle than '
                'in the spreadsheet", or regrades are skipped.'
            ),
            _('Choose "Upload multiple feedback files in a zip" for the feedback pages.'),
        ]
        if self._sends_comments(entries):
            lines.append(
                _(
                    "Your comments follow those in the worksheet, which go back as plain text. "
                    "If you have commented in Moodle since downloading it, download it again first."
                )
            )
        elif any(entry.comment for entry in entries):
            lines.append(_('To upload your comments, tick "Feedback comments" and download again.'))
        if any(entry.points == "0" for entry in entries):
            lines.append(_("Check the zeros afterwards: some versions of Moodle skip them."))
        return lines


def time_in(cell: Cell | None) -> datetime | None:
    """The time by the clock of whoever downloaded the worksheet, if the cell holds one."""
    with suppress(ValueError):
        return parse_time(cell.text, strict=False).replace(tzinfo=None) if cell else None
    return None


def _people(table: Table) -> list[Person]:
    identifier = table.required(IDENTIFIER, "Identifier")
    maximum = table.required(_MAXIMUM, "Maximum grade")
    name, status, group, grade, changeable, submitted, *aliases = map(
        table.column, (NAME, _STATUS, GROUP, _GRADE, _CHANGEABLE, _SUBMITTED_AT, *_ALIASES)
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
            state=_state(row.text(status), row.text(submitted)),
        )
        for row in table.rows
    ]


def _state(status: str, date: str) -> State:
    usual: State = "submitted" if date.strip("-") else "absent"
    return next((state for state, start in _STATES.items() if re.match(start, status, re.I)), usual)


def _participant_number(row: Row, column: int) -> str:
    match = re.search(r"\d+$", row.text(column))
    if not match:
        raise bad_cell(row.cell(column), "identifier", 'it must be like "Participant 731"')
    return match[0]


def _comment(present: str, new: str) -> str:
    """Both comments as HTML. The new one is already there if it was uploaded before."""
    present = html.unescape(present)
    is_repeat = "".join(new.split()) in "".join(present.split())
    text = "\n".join(filter(None, [present, "" if is_repeat else new]))
    markup = html.escape(text, quote=False).replace("\n", "<br>").replace("\\", "&#92;")
    return markup if as_text(markup) == markup else f"<p>{markup}</p>"
