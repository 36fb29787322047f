"""`grades.csv`, and the files to upload."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.i18n import _
from grader.core.numbers import format_number
from grader.teacher.archives import zipped
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.intake.enrol import join
from grader.teacher.classroom.ledger import KeptGradebook
from grader.teacher.classroom.output.standing import ClassResults, Standing, few
from grader.teacher.classroom.store import digest_of
from grader.teacher.platforms.common.gradebook import Gradebook, Result, Upload
from grader.teacher.platforms.common.spreadsheet import to_csv
from grader.teacher.platforms.moodle.feedback import page_name

_COLUMNS = (
    "id", "name", "group", "status", "score", "bonus", "max_score", "raw_score", "adjustment",
    "late", "comment", "notes", "mark", "email",
)  # fmt: skip
_FEEDBACK = "moodle-feedback.zip"
_TEAM_FEEDBACK = "only-for-moodle-4.2-or-later.zip"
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
    results: ClassResults, before: Mapping[str, float | None], aside: Path
) -> list[str]:
    """List whose raw score a regrade has changed, in a file and in the lines returned."""
    changed = [s for s in results.standings if before.get(s.student.id) != s.outcome.score]
    rows = [
        (s.student.id, s.student.name, before.get(s.student.id), s.outcome.score, s.grade.mark)
        for s in changed
    ]
    header = ("id", "name", "old_raw_score", "raw_score", "score")
    table = to_csv([header, *rows], semicolons=results.ledger.options.semicolons)
    write_atomically(aside / "changes.csv", table)
    text = _("Regraded. Raw scores that changed: {changed} of {count}.")
    lines = [text.format(changed=len(changed), count=len(results.standings))]
    for standing, row in zip(changed[:_CHANGES_SHOWN], rows, strict=False):
        change = " -> ".join(_("no score") if n is None else format_number(n) for n in row[2:4])
        override = (" " + _("(your override stands)")) * standing.grade.is_settled
        lines.append(f"  {standing.student.label}: {change}{override}")
    return [*lines, _("The full list and the old results are in {path}.").format(path=aside), ""]


def _rows(results: ClassResults) -> Iterator[list[str | float | None]]:
    people = results.scale.course.marks
    yield [*_COLUMNS, *(f"mark:{n}" for n in people), *(f"step:{n}" for n in results.steps)]
    for standing in results.standings:
        student, grade = standing.student, standing.grade
        texts = [c.text for c in results.concerns[student.id] if c.kind != "late"]
        notes = "; ".join(filter(None, [*texts, standing.extension]))
        scores, steps = _scores(standing, results)
        yield [
            *(student.id, student.name, student.group, standing.status, *scores),
            *(str(grade.late or ""), grade.given.comment, notes, grade.mark, student.email),
            *map(dict(grade.given.marks).get, people),
            *map(steps.get, results.steps),
        ]


def _scores(
    standing: Standing, results: ClassResults
) -> tuple[list[float | None], dict[str, float]]:
    """From `score` to `adjustment`, and the steps: all out of the assignment's own total."""
    scale, outcome, grade = results.scale, standing.outcome, standing.grade
    raw, score = (None if n is None else scale.to_total(n) for n in (grade.raw, grade.automatic))
    if grade.given.override is not None:
        score = grade.given.override / scale.out_of * scale.total
    by_step = scale.by_step(outcome.points_of(outcome.digest)) if outcome.steps else {}
    steps = {name: scale.to_total(points) for name, points in by_step.items()}
    bonus = sum(steps[name] for name in steps if name not in scale.main) if steps else None
    return [score, bonus, scale.total, raw, None if score is None else score - (raw or 0)], steps


def _filled(gradebook: Gradebook, results: ClassResults) -> Upload:
    by_id = {
        standing.student.id: Result(mark / results.scale.out_of, standing.grade.given.comment)
        for standing in results.standings
        if (mark := standing.grade.mark) is not None
    }
    pairs = join(gradebook, results.ledger.roster)
    return gradebook.fill({p.number: by_id[s.id] for p, s in pairs if s and s.id in by_id})


def _account(path: Path, upload: Upload) -> Iterator[str]:
    yield _("To upload: {path} (grades: {count})").format(path=path, count=upload.filled)
    for text, people in (
        (_("It replaces the present grades of {names}."), upload.overwritten),
        (_("Left out as excused or locked: {names}."), upload.closed),
    ):
        if people:
            yield "  " + text.format(names=few((person.name for person in people), len(people)))


def _feedback_zips(
    results: ClassResults, gradebooks: list[Gradebook], folder: ResultsFolder
) -> tuple[dict[Path, bytes], list[str]]:
    """Moodle 4.1 takes a team's number for a participant's, who would then get the team's page."""
    participants = {
        number for book in gradebooks if book.lms == "moodle" for number in book.by_number
    }
    graded = [s.student for s in results.standings if None not in (s.grade.raw, s.grade.mark)]
    students = [
        s for s in graded if participants and s.lms == "moodle" and folder.page(s.id).is_file()
    ]
    pages: dict[str, dict[str, bytes]] = {_FEEDBACK: {}, _TEAM_FEEDBACK: {}}
    for student in (student for student in students if student.key.isdecimal()):
        is_risky = student.team and student.key in participants.difference(student.members)
        name, page = page_name(student.name, student.key), folder.page(student.id).read_bytes()
        pages[_TEAM_FEEDBACK if is_risky else _FEEDBACK][name] = page
    zips = {folder.uploads / name: zipped(own) for name, own in pages.items() if own}
    notes = []
    if pages[_TEAM_FEEDBACK]:
        notes.append(
            _("Never upload that zip to Moodle 4.1: it gives its pages to other students.")
        )
    if any(student.team for student in students):
        text = _("Moodle 4.1 cannot deliver pages to teams; send them from {path}.")
        notes.append(text.format(path=folder.pages))
    if unnumbered := [student.name for student in students if not student.key.isdecimal()]:
        text = _("No zip can carry the page of {names}, which has no number.")
        notes.append(text.format(names=few(iter(unnumbered), len(unnumbered))))
    lines = [_("To upload: {path}").format(path=path) for path in zips]
    return zips, [*lines, *(f"  {note}" for note in notes)]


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
            text = _(
                "{path} had been edited, and every run replaces it. Your copy is now {copy}. "
                "Changes to grades belong in {adjustments}."
            )
            lines.append(text.format(path=path, copy=aside, adjustments=folder.adjustments) + "\n")
        folder.store.put(content)
    write_atomically(path, content)
    return lines


def _is_ours(table: Path, folder: ResultsFolder) -> bool:
    """Each table that a run writes is stored first, so any other has been edited."""
    return table.is_file() and folder.store.path(digest_of(table.read_bytes())).exists()
