"""`grades.csv`, and the files to upload."""

import io
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.teacher.classroom.folder import KeptGradebook, ResultsFolder
from grader.teacher.classroom.gradebooks.gradebook import Gradebook, Person, Upload
from grader.teacher.classroom.gradebooks.moodle import write_feedback_zip
from grader.teacher.classroom.output.standing import ClassResults
from grader.teacher.classroom.spreadsheet import to_csv

_COLUMNS = (
    "id", "name", "group", "status", "score", "bonus", "max_score", "raw_score", "adjustment",
    "late", "comment", "notes",
)  # fmt: skip
_NAMES_SHOWN = 5


def write_tables(
    results: ClassResults,
    gradebooks: Mapping[KeptGradebook, Gradebook],
    superseded: Collection[str],
    folder: ResultsFolder,
) -> list[str]:
    """Returns what to tell the instructor about uploading."""
    tables = {folder.grades: to_csv(_rows(results), semicolons=results.ledger.settings.semicolons)}
    grades = {standing.student.id: standing.grade for standing in results.standings}
    lines, instructions = list[str](), list[str]()
    for kept, gradebook in gradebooks.items():
        upload = gradebook.fill(results.ledger.roster, grades, results.max_score)
        path = folder.uploads / f"{kept.name}.csv"
        tables[path] = upload.content
        lines += _account(path, upload)
        instructions += upload.instructions
    if any(gradebook.lms == "moodle" for gradebook in gradebooks.values()):
        lines += _pack_feedback(results, folder)
    _write_all(tables)
    for name in superseded:
        (folder.uploads / f"{name}.csv").unlink(missing_ok=True)
    return lines + [f"  - {line}" for line in dict.fromkeys(instructions)]


def _rows(results: ClassResults) -> Iterator[list[str | float | None]]:
    steps = results.assignment.steps
    yield [*_COLUMNS, *(f"step:{name}" for name in steps)]
    for standing in results.standings:
        student, outcome, grade = standing.student, standing.outcome, standing.grade
        notes = "; ".join(concern.text for concern in results.concerns[student.id])
        yield [
            *(student.id, student.name, student.group, standing.status),
            *(grade.final, outcome.bonus, results.max_score, grade.raw, grade.adjustment),
            *(standing.late, grade.comment, notes),
            *(outcome.steps[name].score if outcome.steps else None for name in steps),
        ]


def _account(path: Path, upload: Upload) -> Iterator[str]:
    yield f"To upload: {path} (grades: {upload.filled})"
    if upload.overwritten:
        yield f"  It replaces the present grades of {_names(upload.overwritten)}."
    if upload.closed:
        yield f"  Left out as excused or locked: {_names(upload.closed)}."


def _names(people: list[Person]) -> str:
    more = len(people) - _NAMES_SHOWN
    names = "; ".join(" ".join(person.name.split()) for person in people[:_NAMES_SHOWN])
    return f"{names} and {more} more" if more > 0 else names


def _pack_feedback(results: ClassResults, folder: ResultsFolder) -> list[str]:
    graded = [s.student for s in results.standings if s.grade.raw is not None]
    pages = {student.id: folder.page(student.id) for student in graded if student.lms == "moodle"}
    path = folder.uploads / "moodle-feedback.zip"
    if not pages:
        path.unlink(missing_ok=True)
        return []
    # Writing or removing any page moves the time of their folder.
    if not path.exists() or path.stat().st_mtime_ns <= folder.pages.stat().st_mtime_ns:
        archive = io.BytesIO()
        write_feedback_zip(archive, graded, pages)
        write_atomically(path, archive.getvalue())
    return [f"To upload: {path}"]


def _write_all(tables: Mapping[Path, bytes]) -> None:
    """Excel locks a file while it shows it, which must not hold up the others."""
    refused = []
    for path, content in tables.items():
        try:
            if not path.is_file() or path.read_bytes() != content:
                write_atomically(path, content)
        except OSError as error:
            refused.append(f"{path} is out of date and cannot be written: {error.strerror}.")
    if refused:
        advice = "If it is open in a spreadsheet, close it. Then run this again; no grade is lost."
        raise InputError(" ".join([*refused, advice]))
