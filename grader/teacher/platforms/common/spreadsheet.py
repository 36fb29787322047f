"""CSV as spreadsheets save it, and CSV that they open safely."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.core.errors import InputError
from grader.core.numbers import format_number
from grader.core.text import decode, printable

MAX_BYTES = 50 * 2**20

_LONGEST_CELL = 16_000  # Excel holds 32,767 UTF-16 units, and spills the rest into other cells
_DELIMITERS = ",;\t|"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FORMULA_START = r"\s*[=+\-@＝＋－＠]"
_NUMBER = re.compile(r"(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)?")


class Cell(msgspec.Struct, frozen=True):
    """Text from a spreadsheet, with its file and row in case it turns out to be unusable."""

    text: str
    place: str


@dataclass(frozen=True)
class Row:
    cells: list[str]  # as in the file, and as many as the header has
    place: str

    def text(self, column: int | None) -> str:
        """The cell without padding or the apostrophe that guards a formula; empty for no column."""
        cell = "" if column is None else unicodedata.normalize("NFC", self.cells[column])
        return re.sub(f"^'(?={_FORMULA_START})", "", cell.replace("\xa0", " ").strip())

    def cell(self, column: int | None) -> Cell:
        return Cell(self.text(column), self.place)


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[Row]
    content: bytes  # of the file, as it was read

    def column(self, pattern: str) -> int | None:
        """The first column whose title matches, whatever its case and spacing."""
        titles = (" ".join(title.replace("_", " ").split()) for title in self.header)
        return next((i for i, t in enumerate(titles) if re.fullmatch(pattern, t, re.I)), None)

    def required(self, pattern: str, title: str) -> int:
        column = self.column(pattern)
        if column is None:
            found = ", ".join(self.header)
            raise InputError(printable(f'{self.path} has no column "{title}". It has: {found}.'))
        return column


def read_table(path: Path, key_column: str, expected: str, content: bytes | None = None) -> Table:
    """The rows below the first line with a title like `key_column`, without the blank ones.

    `content`, if given, stands for that of `path`.
    """
    content = _read_bytes(path) if content is None else content
    if content.startswith(_WORKBOOK_SIGNATURES) or (text := decode(content)) is None:
        raise InputError(f'{path} is not a CSV file. Save it as "CSV UTF-8".')
    lines = io.StringIO(text, newline=None).readlines()
    cell = rf'[ \xa0"]*(?:{key_column})[ \xa0"]*'
    gap = f"[{_DELIMITERS}]"
    key = re.compile(f"^{cell}{gap}|{gap}{cell}(?:{gap}|$)", re.I)
    headers = ((i, match[0]) for i, line in enumerate(lines) if (match := key.search(line)))
    start, key_cell = next(headers, (0, ""))
    if not key_cell:
        raise InputError(f"{path} has no header row with {expected}.")
    # Only the key's own cell is sniffed: other titles may hold commas of their own.
    delimiter = csv.Sniffer().sniff(key_cell, _DELIMITERS).delimiter
    csv.field_size_limit(MAX_BYTES)
    records: list[list[str]] = []
    try:
        for record in csv.reader(lines[start:], delimiter=delimiter, strict=True):
            records.append(record)
    except csv.Error as error:
        number = start + len(records) + 1
        raise InputError(f"{path}, row {number}: a quotation mark is out of place.") from error
    header, *body = records
    rows = [
        _row(record, len(header), f"{path}, row {number}")
        for number, record in enumerate(body, start + 2)
        if any(cell.strip() for cell in record) and record != header
    ]
    return Table(path, [title.strip() for title in header], rows, content)


def parse_number(cell: Cell, what: str) -> float:
    """A number that is not negative, with a decimal point or a decimal comma."""
    if not _NUMBER.fullmatch(cell.text):
        raise bad_cell(cell, what, "it must be a number like 7.5, and not below 0")
    return float(cell.text.replace(",", "."))


def bad_cell(cell: Cell, what: str, cause: object) -> InputError:
    return InputError(printable(f'{cell.place}: the {what} "{cell.text}" cannot be used: {cause}.'))


def to_csv(rows: Iterable[Sequence[str | float | None]], *, semicolons: bool = False) -> bytes:
    """A file for Excel in which no text is a formula. `semicolons` also gives decimal commas."""
    mark = "," if semicolons else "."
    cells = ([_shown(value, mark) for value in row] for row in rows)
    return verbatim_csv(cells, delimiter=";" if semicolons else ",")


def verbatim_csv(
    rows: Iterable[Sequence[str]], delimiter: str = ",", encoding: str = "utf-8-sig"
) -> bytes:
    # All is quoted, so that no text opens a new cell where Excel expects the other delimiter.
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode(encoding)


def as_text(text: str) -> str:
    text = printable(text)
    return f"'{text}" if re.match(_FORMULA_START, text) and text != "-" else text


def _shown(value: str | float | None, decimal_mark: str) -> str:
    if value is None or isinstance(value, str):
        return as_text(value or "")[:_LONGEST_CELL]
    return format_number(value).replace(".", decimal_mark)


def _read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES >> 20} MB, too large for a class's table.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def _row(record: list[str], width: int, place: str) -> Row:
    if len(record) > width:
        raise InputError(
            f"{place} has {len(record)} cells, but the header has {width}. "
            "Put quotation marks around text or a number with a comma in it."
        )
    return Row(record + [""] * (width - len(record)), place)
