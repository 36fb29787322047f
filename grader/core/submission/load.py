"""From the path that a user gives to a submission and its assignment."""

from collections.abc import Collection
from pathlib import Path

from grader.core.assignments import AssignmentFolder, installed
from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.submission.choose import Candidate, NoSubmissionError, choose, defined_names
from grader.core.submission.disk import FilesOnDisk
from grader.core.submission.read import with_helpers
from grader.core.submission.source import Submission


def load(path: Path, assignment_folder: AssignmentFolder) -> Submission:
    if path.is_dir():
        return choose(FilesOnDisk(path), assignment_folder.name, assignment_folder.assignment.steps)
    if not path.exists():
        raise InputError(_("There is no file or folder {path}.").format(path=path))
    return with_helpers(path.name, FilesOnDisk(path.parent))


def require_own_steps(submission: Submission, steps: Collection[str]) -> None:
    """Refuse a file that takes steps from its neighbours, where those may be classmates' files."""
    main = submission.files[0].name
    for file in submission.files:
        if file.name != main and not set(defined_names(file.text)).isdisjoint(steps):
            text = _(
                "{name} imports {helper}, which may be another student's. If it is not, put this "
                "student's files in a folder of their own, and name that folder."
            )
            raise InputError(text.format(name=main, helper=file.name))


def infer_assignment(path: Path) -> AssignmentFolder:
    """The assignment whose functions are in `path`; failing that, the one in its name."""
    known = installed()
    if len(known) == 1:
        return next(iter(known.values()))
    likely: dict[str, Candidate] = {}
    for name, assignment_folder in known.items():
        try:
            one = Candidate(load(path, assignment_folder), name, assignment_folder.assignment.steps)
        except NoSubmissionError:
            continue
        if (one.steps or one.named) and not one.for_another:
            likely[name] = one
    imported = set[str]().union(*(one.helpers for one in likely.values()))
    names = [name for name, one in likely.items() if one.main.name not in imported] or list(likely)
    if len({likely[name].main.name for name in names}) == 1:  # one file that would suit several
        names = [name for name in names if likely[name].named] or names
        most = max(likely[name].steps for name in names)
        # A file with two whole labs in it could be handed in for either.
        names = [name for name in names if 2 * likely[name].steps > most]
    if len(names) == 1:
        return known[names[0]]
    text = _("Say which assignment this is, with -a and one of: {names}.")
    raise InputError(text.format(names=", ".join(names or known)))
