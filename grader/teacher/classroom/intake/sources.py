"""From the paths that the instructor gives to students and their stored files."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZipFile

from grader.assignment import Assignment
from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.submission.choose import is_for_another
from grader.core.submission.disk import is_results_folder
from grader.core.submission.filenames import extension, may_be_code, stem
from grader.teacher.classroom.intake.gather import gather, names_in
from grader.teacher.classroom.intake.layout import Cohort, Layout
from grader.teacher.classroom.store import ContentStore
from grader.teacher.classroom.students import Attempt, Note
from grader.teacher.platforms.common.download import HandIn
from grader.teacher.platforms.common.tree import (
    READ_ERRORS,
    File,
    Tree,
    disk_name,
    from_disk,
    from_zip,
    leaves,
)

_MOST_WITHOUT_STEPS = 3  # so many may all have ignored the stub; more are another assignment's


@dataclass
class Delivery:
    """One download, or one group in it, with its files stored."""

    cohort: Cohort
    works: list[tuple[HandIn, Attempt]]

    @property
    def keys(self) -> set[str]:
        return {hand_in.key for hand_in, __ in self.works}


def head_counts(deliveries: Sequence[Delivery]) -> Iterator[str]:
    """How each download was read, so that the instructor can see a mistake at once."""
    cohorts: dict[tuple[str, str], dict[str, HandIn]] = defaultdict(dict)
    for delivery in deliveries:
        for hand_in, __ in delivery.works:
            cohorts[delivery.cohort.path, delivery.cohort.layout][hand_in.key] = hand_in
    for (path, layout), people in cohorts.items():
        names = [hand_in.name for hand_in in people.values()]
        if all(hand_in.team for hand_in in people.values()):
            count = _("{count} teams") if names[1:] else _("1 team")
        else:
            count = _("{count} students") if names[1:] else _("1 student")
        shown = ", ".join(names[:3] + ["..."] * (len(names) > 3))
        found = f"{layout}, {count.format(count=len(names))} ({shown})"
        yield _("Read {path}: {found}.").format(path=path, found=found)


def read_sources(
    paths: Sequence[Path], assignment: Assignment, store: ContentStore, groups: bool | None = None
) -> list[Delivery]:
    """Everybody in the folders, zips and single files at `paths`. Their files go into `store`."""
    deliveries = []
    for source, group in _group_labels([path.resolve() for path in paths]).items():
        with ExitStack() as archives:
            found = [
                Delivery(cohort, [(one, _stored(one, cohort, store)) for one in cohort.hand_ins])
                for cohort in _cohorts(
                    source, group, Layout(assignment, groups, archives), archives
                )
            ]
        attempts = [attempt for delivery in found for __, attempt in delivery.works]
        if not attempts:
            raise InputError(f"{source} holds no submissions.")
        if not _may_be_for(assignment, attempts, store):
            raise InputError(
                f"Nobody in {source} has code for {assignment.name}. If it is another "
                "assignment's download, grade it with that one's -a into another folder."
            )
        deliveries += found
    return deliveries


def _group_labels(sources: list[Path]) -> dict[Path, str]:
    titles = {path: disk_name(path) if path.is_dir() else stem(disk_name(path)) for path in sources}
    uses = Counter(titles.values())
    return {
        source: title if uses[title] == 1 else f"{disk_name(source.parent)}/{title}"
        for source, title in titles.items()
    }


def _cohorts(source: Path, group: str, layout: Layout, archives: ExitStack) -> Iterator[Cohort]:
    if not source.exists():
        raise InputError(f"{source} does not exist.")
    if is_results_folder(source):
        raise InputError(f"{source} is a results folder. Name the download, and this with --out.")
    if source.is_dir():
        return layout.cohorts(from_disk(source), _shown(source), group)
    if source.is_file() and extension(source.name) == "zip":
        try:
            tree = from_zip(archives.enter_context(ZipFile(source)))
        except READ_ERRORS as error:
            raise InputError(f"{source} cannot be opened as a zip: {error}.") from error
        return layout.cohorts(tree, _shown(source), group)
    if source.is_file() and may_be_code(source.name):
        alone: Tree = {disk_name(source): File(source.stat().st_size, source.read_bytes)}
        return iter([layout.cohort(alone, _shown(source.parent), disk_name(source.parent))])
    raise InputError(f"{source} is not a folder, a zip or a student's file. Unpack it first.")


def _stored(hand_in: HandIn, cohort: Cohort, store: ContentStore) -> Attempt:
    work = gather(hand_in.files)
    if hand_in.lms == "folders" and (works := cohort.crowded.get(hand_in.key)):
        work.skipped.append(Note("several", ", ".join(works[:5])))
    times = [
        leaf.time for __, leaf in leaves(hand_in.files) if isinstance(leaf, File) and leaf.time
    ]
    return Attempt(
        digest=store.put_work(work.files),
        origin=cohort.path,
        received=datetime.now(UTC),
        submitted=hand_in.submitted,
        attachment=hand_in.attachment,
        packed=max(times) if times and hand_in.lms == "moodle" else None,
        marked_late=hand_in.marked_late,
        problem=work.problem,
        notes=tuple(work.skipped),
    )


def _may_be_for(assignment: Assignment, attempts: list[Attempt], store: ContentStore) -> bool:
    name, steps, has_another = assignment.name, assignment.steps, False
    for attempt in attempts:
        if attempt.problem and attempt.problem.kind not in ("absent", "no-code"):
            return True  # what cannot be read may be the assignment all the same
        for file, content in store.work(attempt.digest).items():
            defined = names_in(content)
            if is_for_another(file, defined, name, steps):
                has_another = True
            elif not defined.isdisjoint(steps) or name.lower() in stem(file).lower():
                return True
    with_code = sum(not attempt.problem for attempt in attempts)
    return not has_another and 0 < with_code <= _MOST_WITHOUT_STEPS


def _shown(path: Path) -> str:
    return path.as_posix().encode(errors="backslashreplace").decode()
