"""The assistants' own tables, which join adjustments.csv."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.core.errors import InputError
from grader.core.submission.filenames import is_junk
from grader.teacher.classroom.scoring.adjustments import Adjustment

_LOCK_FILES = ("~$", ".~lock.")  # which Excel and LibreOffice keep beside an open file


def tables_in(folder: Path) -> list[Path]:
    """Every file, whatever its kind: a workbook is better refused than passed over."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if not (is_junk(path.name) or path.name.startswith(_LOCK_FILES))]


def joined(tables: Mapping[Path, Mapping[str, Adjustment]]) -> dict[str, Adjustment]:
    """Each student's rows as one. No file outranks another, so they must not disagree."""
    rows: dict[str, list[tuple[Path, Adjustment]]] = {}
    for path, table in tables.items():
        for id, adjustment in table.items():
            rows.setdefault(id, []).append((path, adjustment))
    return {id: _one(id, own) for id, own in rows.items()}


def _one(id: str, rows: Sequence[tuple[Path, Adjustment]]) -> Adjustment:
    values: dict[str, Any] = {}
    sources: dict[str, Path] = {}
    for path, row in rows:
        cells = dict(
            override=row.override, automatic=row.automatic, extension=row.extension or None
        )
        for column, value in (*cells.items(), *row.marks):
            if value is not None and values.setdefault(column, value) != value:
                raise InputError(
                    f"{sources[column]} and {path} disagree on `{column}` for the student {id}. "
                    "Empty the cell in one of them."
                )
            if value is not None:
                sources[column] = path
    whole = Adjustment(
        override=values.pop("override", None),
        automatic=values.pop("automatic", None),
        extension=values.pop("extension", False),
        comment="\n".join(dict.fromkeys(row.comment for __, row in rows if row.comment)),
        text=next((row.text for __, row in rows if row.text), ""),
        doubts=tuple(doubt for __, row in rows for doubt in row.doubts),
    )
    return replace(whole, marks=tuple(sorted(values.items())))
