"""The work that `check --bank RESULTS` grades: what `grade` saw, and nothing of a classmate's."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import grader
from grader.core.assignments import AssignmentFolder
from grader.core.course import Course
from grader.core.errors import InputError
from grader.core.submission.choose import SeveralFilesError, choose
from grader.core.submission.disk import FilesOnDisk
from grader.core.submission.load import load, require_own_steps
from grader.core.submission.read import with_helpers
from grader.core.submission.source import Submission
from grader.teacher.classroom.folder import ResultsFolder
from grader.teacher.classroom.intake.gather import gather
from grader.teacher.classroom.intake.layout import read_platform
from grader.teacher.classroom.ledger import Ledger
from grader.teacher.platforms.common.tree import File, disk_name, from_disk, leaves


def course_of(results: Path) -> Course | None:
    folder = ResultsFolder(results)
    return folder.read_ledger().course if folder.has_class else None


def appealed(
    results: Path, path: Path, id: str | None, bank: AssignmentFolder, warn: Callable[[str], None]
) -> Submission:
    """With an `id`, `path` is `.` or the name of one of that student's stored files."""
    folder = ResultsFolder(results)
    if not folder.has_class:
        raise InputError(f"{results} holds no class yet.")
    ledger = folder.read_ledger()
    if ledger.before_regrade is not None:
        raise InputError(f"A regrade is unfinished. Run `neurograde grade --out {results}` first.")
    if ledger.marking < grader.MARKING:
        warn(
            f"{results} was marked by an earlier release, so this score may differ from the one "
            "there. `grade --regrade` marks everybody afresh."
        )
    if id is not None:
        return _stored(folder, ledger, id, path, bank)
    if not path.is_file():
        return load(path, bank)
    return _from_download(path) or _among_neighbours(path, folder, ledger, bank)


def _stored(
    folder: ResultsFolder, ledger: Ledger, id: str, path: Path, bank: AssignmentFolder
) -> Submission:
    student = next((student for student in ledger.roster if student.id == id), None)
    if student is None:
        raise InputError(f"{folder.path} has no student {id}. Copy the id from grades.csv.")
    if student.problem:
        raise InputError(f"{student.label} has no work to check: {student.problem}.")
    outcome = folder.read_outcome(id, ledger)
    files = folder.store.work(outcome.digest if outcome else student.usable[-1].digest)
    if path != Path():
        if path.as_posix() not in files:
            raise InputError(f"{student.label} has no file {path}, only {', '.join(files)}.")
        return with_helpers(path.as_posix(), files)
    try:
        return choose(files, bank.name, bank.assignment.steps)
    except SeveralFilesError as error:
        raise InputError(f"Name the file to check, one of: {error.names}.") from None


def _from_download(path: Path) -> Submission | None:
    """For a file that a platform has renamed: its owner's files, under their own names."""
    if not read_platform({disk_name(path): File(0, bytes)}):
        return None
    content = FilesOnDisk(path.parent)[path.name]
    download = read_platform(from_disk(path.parent))
    for hand_in in download.hand_ins if download else []:
        for name, leaf in leaves(hand_in.files):
            if isinstance(leaf, File) and leaf.path == path:
                return with_helpers(name, gather(hand_in.files).files | {name: content})
    return None


def _among_neighbours(
    path: Path, folder: ResultsFolder, ledger: Ledger, bank: AssignmentFolder
) -> Submission:
    """A file that was graded gets the helpers that were handed in with it, and no others."""
    beside = FilesOnDisk(path.parent)
    content = beside[path.name]
    works = []
    for digest in dict.fromkeys(a.digest for student in ledger.roster for a in student.usable):
        with suppress(InputError):  # a damaged copy
            files = folder.store.work(digest)
            for name in (name for name in files if files[name] == content):
                prefix = name[: name.rfind("/") + 1]
                own = {n.removeprefix(prefix): files[n] for n in files if n.startswith(prefix)}
                works.append(own)
    if not works:
        submission = load(path, bank)
        require_own_steps(submission, bank.assignment.steps)
        return submission
    # The copies on disk come first, since the instructor may be trying out a change to one.
    on_disk = {name: beside[name] for work in works for name in work if name in beside}
    stored = works[0] if len(works) == 1 else {}
    return with_helpers(path.name, stored | on_disk | {path.name: content})
