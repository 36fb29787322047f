"""From downloads to students and their files."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZipFile

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.teacher.classroom.intake import filenames
from grader.teacher.classroom.intake.gather import gather
from grader.teacher.classroom.intake.layout import Layout, Place, is_lms_download
from grader.teacher.classroom.intake.lms_names import Found
from grader.teacher.classroom.intake.tree import (
    READ_ERRORS,
    Folder,
    disk_name,
    from_disk,
    from_zip,
    is_results_folder,
    subfolders,
)
from grader.teacher.classroom.store import ContentStore
from grader.teacher.classroom.students import Student


@dataclass
class Intake:
    downloads: dict[Path, list[Student]] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)  # tables and notes beside the students' work

    @property
    def students(self) -> list[Student]:
        return [student for download in self.downloads.values() for student in download]


def read_sources(
    paths: Sequence[Path], assignment: str, vault: ContentStore, leave_out: Collection[Path] = ()
) -> Intake:
    """Everybody in the folders, zips and single files at `paths`. Ids are final after `merge`.

    Their files go into `vault`. `assignment`, the hand-out file's name
    without `.py`, helps to tell a lone student's folder from one that encloses a class.
    """
    intake = Intake()
    layout = Layout(assignment)
    left_out = {path.resolve() for path in leave_out}
    sources = [download for path in paths for download in _downloads(path.resolve(), left_out)]
    for source, group in _group_labels(sources).items():
        students = intake.downloads[source] = []
        with _opened(source, left_out) as node:
            for found in layout.students(_place(source, node, group, layout)):
                if isinstance(found, str):
                    intake.ignored.append(found)
                else:
                    students.append(_with_work(found, vault))
        if not students:
            raise InputError(f"{source} holds no submissions.")
    return intake


def _downloads(path: Path, leave_out: Collection[Path]) -> list[Path]:
    """`path` itself, or the zips in it if it is just where several downloads were saved."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if is_results_folder(path):
        raise InputError(f"{path} is a results folder. Name the download, and this with --out.")
    children = sorted(path.glob("[!.]*")) if path.is_dir() else []
    children = [c for c in children if c not in leave_out and not is_results_folder(c)]
    work = [child for child in children if not filenames.is_record(child.name)]
    return work if work and all(map(_is_zipped_download, work)) else [path]


def _is_zipped_download(path: Path) -> bool:
    if not filenames.is_zip(path.name) or path.is_symlink() or not path.is_file():
        return False
    try:
        with ZipFile(path) as archive:
            root = from_zip(archive)
    except READ_ERRORS:
        return False
    return any(map(is_lms_download, [root, *subfolders(root).values()]))


def _group_labels(sources: list[Path]) -> dict[Path, str]:
    titles = {source: _title(source) for source in sources}
    uses = Counter(titles.values())
    return {
        source: title if uses[title] == 1 else f"{disk_name(source.parent)}/{title}"
        for source, title in titles.items()
    }


@contextmanager
def _opened(source: Path, leave_out: Collection[Path]) -> Iterator[Folder | None]:
    """What is inside a folder or a zip; None for any other file."""
    if source.is_dir():
        folder = from_disk(source, leave_out)
        if not isinstance(folder, dict):
            raise InputError(f"{source} cannot be read.")
        yield folder
    elif filenames.is_zip(source.name) and source.is_file():
        try:
            archive = ZipFile(source)
        except READ_ERRORS as error:
            raise InputError(f"{source} cannot be opened as a zip: {error}.") from error
        with archive:
            yield from_zip(archive)
    elif filenames.may_be_code(source.name):
        yield None
    else:
        raise InputError(f"{source} is not a folder, a zip or a student's file. Unpack it first.")


def _place(source: Path, folder: Folder | None, group: str, layout: Layout) -> Place:
    if folder is None:
        alone: Folder = {disk_name(source): from_disk(source, ())}
    elif layout.is_one_student(_title(source), folder):
        alone = {_title(source): folder}
    else:
        return Place(folder, _printable(source), group)
    return Place(alone, _printable(source.parent), disk_name(source.parent))


def _with_work(found: Found, vault: ContentStore) -> Student:
    work = gather(found.folder)
    digest = vault.put_work(work.files)
    return replace(found.student, digest=digest, problem=work.problem, notes=tuple(work.skipped))


def _title(source: Path) -> str:
    return disk_name(source) if source.is_dir() else filenames.stem(disk_name(source))


def _printable(path: Path) -> str:
    return path.as_posix().encode(errors="backslashreplace").decode()
