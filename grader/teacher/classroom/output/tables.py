"""`grades.csv`, and the files to upload."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.teacher.archives import zipped
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.intake.enrol import join
from grader.teacher.classroom.ledger import KeptGradebook
from grader.teacher.classroom.output.standing import ClassResults
from grader.teacher.classroom.store import digest_of
from grader.teacher.platforms.common.gradebook import Gradebook, Result, Upload
from grader.teacher.platforms.common.spreadsheet import to_csv
from grader.teacher.platforms.moodle.feedback import page_name

_COLUMNS = (
    "id", "name", "group", "status", "score", "bonus", "max_score", "raw_score", "adjustment",
    "late", "comment", "notes",
)  # fmt: skip
_FEEDBACK = "moodle-feedback.zip"
_TEAM_FEEDBACK = "only-for-moodle-4.2-or-later.zip"
_NAMES_SHOWN = 5
_CHANGES_SHOWN = 40


def write_tables(
    results: ClassResults, gradebooks: Mapping[KeptGradebook, Gradebook], folder: ResultsFolder
) -> list[str]:
    """Returns what to tell the instructor about these files."""
    tables = {folder.grades: to_csv(_rows(results), semicolons=results.ledger.options.semicolons)}
    lines, instructions = list[str](), list[str]()
    for kept, gradebook in gradebooks.items():
        upload = _filled(gradebook, results)
        path = folder.uploads / f"{kept.name}.csv"
        tables[path] = upload.content
        lines += _account(path, upload)
        instructions += upload.instructions
    zips, about_zips = _feedback_zips(results, list(gradebooks.values()), folder)
    edits = _replace_all(tables | zips, folder)
    return [*edits, *lines, *about_zips, *(f"  - {line}" for line in dict.fromkeys(instructions))]


def write_changes(
    results: ClassResults, before: Mapping[str, int | None], aside: Path
) -> list[str]:
    """List whose raw score a regrade has changed, in a file and in the lines returned."""
    changed = [s for s in results.standings if before.get(s.student.id) != s.outcome.score]
    rows = [
        (s.student.id, s.student.name, before.get(s.student.id), s.outcome.score, s.grade.final)
        for s in changed
    ]
    header = ("id", "name", "old_raw_score", "raw_score", "score")
    table = to_csv([header, *rows], semicolons=results.ledger.options.semicolons)
    write_atomically(aside / "changes.csv", table)
    lines = [f"Regraded. Raw scores that changed: {len(changed)} of {len(results.standings)}."]
    for standing, (_, _, old, new, _) in zip(changed[:_CHANGES_SHOWN], rows, strict=False):
        change = " -> ".join("no score" if score is None else str(score) for score in (old, new))
        override = " (your override stands)" * standing.grade.overridden
        lines.append(f"  {standing.student.label}: {change}{override}")
    return [*lines, f"The full list and the old results are in {aside}.", ""]


def _rows(results: ClassResults) -> Iterator[list[str | float | None]]:
    yield [*_COLUMNS, *(f"step:{name}" for name in results.steps)]
    for standing in results.standings:
        student, outcome, grade = standing.student, standing.outcome, standing.grade
        notes = "; ".join(concern.text for concern in results.concerns[student.id])
        yield [
            *(student.id, student.name, student.group, standing.status),
            *(grade.final, outcome.bonus, results.max_score, grade.raw, grade.adjustment),
            *(standing.late, grade.comment, notes),
            *(outcome.steps[n].score if n in outcome.steps else None for n in results.steps),
        ]


def _filled(gradebook: Gradebook, results: ClassResults) -> Upload:
    by_id = {
        standing.student.id: Result(final / results.max_score, standing.grade.comment)
        for standing in results.standings
        if (final := standing.grade.final) is not None
    }
    pairs = join(gradebook, results.ledger.roster)
    return gradebook.fill({p.number: by_id[s.id] for p, s in pairs if s and s.id in by_id})


def _account(path: Path, upload: Upload) -> Iterator[str]:
    yield f"To upload: {path} (grades: {upload.filled})"
    if upload.overwritten:
        yield f"  It replaces the present grades of {_few([p.name for p in upload.overwritten])}."
    if upload.closed:
        yield f"  Left out as excused or locked: {_few([p.name for p in upload.closed])}."


def _few(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    shown = "; ".join(" ".join(name.split()) for name in names[:_NAMES_SHOWN])
    return f"{shown} and {more} more" if more > 0 else shown


def _feedback_zips(
    results: ClassResults, gradebooks: list[Gradebook], folder: ResultsFolder
) -> tuple[dict[Path, bytes], list[str]]:
    """Moodle 4.1 takes a team's number for a participant's, who would then get the team's page."""
    participants = {
        number for book in gradebooks if book.lms == "moodle" for number in book.by_number
    }
    graded = [s.student for s in results.standings if s.grade.raw is not None]
    students = [
        s for s in graded if participants and s.lms == "moodle" and folder.page(s.id).is_file()
    ]
    pages: dict[str, dict[str, bytes]] = {_FEEDBACK: {}, _TEAM_FEEDBACK: {}}
    for student in (student for student in students if student.key.isdecimal()):
        is_risky = student.team and student.key in participants.difference(student.members)
        name, page = page_name(student.name, student.key), folder.page(student.id).read_bytes()
        pages[_TEAM_FEEDBACK if is_risky else _FEEDBACK][name] = page
    zips = {folder.uploads / name: zipped(own) for name, own in pages.items() if own}
    lines = [f"To upload: {path}" for path in zips]
    if pages[_TEAM_FEEDBACK]:
        lines.append("  Never upload that zip to Moodle 4.1: it gives its pages to other students.")
    if any(student.team for student in students):
        lines.append(f"  Moodle 4.1 cannot deliver pages to teams; send them from {folder.pages}.")
    if unnumbered := [student.name for student in students if not student.key.isdecimal()]:
        lines.append(f"  No zip can carry the page of {_few(unnumbered)}, which has no number.")
    return zips, lines


def _replace_all(files: Mapping[Path, bytes], folder: ResultsFolder) -> list[str]:
    """Write `files`, and remove the uploads that are no longer made. Returns what was kept aside.

    Content decides what is stale, never a file's time, which zipping and copying change.
    """
    zips = (folder.uploads / name for name in (_FEEDBACK, _TEAM_FEEDBACK))
    made_before = [p for p in folder.uploads.glob("*.csv") if _is_ours(p, folder)] + [*zips]
    kept, refused = [], []
    for path in dict.fromkeys([*files, *made_before]):
        try:  # Excel locks a file while it shows it, which must not hold up the others
            if path not in files:
                path.unlink(missing_ok=True)
            elif not path.is_file() or path.read_bytes() != files[path]:
                kept += _replace(path, files[path], folder)
        except OSError as error:
            refused.append(f"{path} is out of date and cannot be written: {error.strerror}.")
    if refused:
        advice = "If it is open in a spreadsheet, close it. Then run this again; no grade is lost."
        raise InputError(" ".join([*kept, *refused, advice]))
    return kept


def _replace(path: Path, content: bytes, folder: ResultsFolder) -> list[str]:
    lines = []
    if path.suffix == ".csv":
        if path.is_file() and not _is_ours(path, folder):
            names = (folder.path / f"{path.stem}.edited-{number}.csv" for number in count(1))
            aside = path.rename(next(name for name in names if not name.exists()))
            lines.append(
                f"{path} had been edited, and every run replaces it. Your copy is now {aside}. "
                f"Changes to grades belong in {folder.adjustments}.\n"
            )
        folder.store.put(content)
    write_atomically(path, content)
    return lines


def _is_ours(table: Path, folder: ResultsFolder) -> bool:
    """Each table that a run writes is stored first, so any other has been edited."""
    return table.is_file() and folder.store.path(digest_of(table.read_bytes())).exists()
