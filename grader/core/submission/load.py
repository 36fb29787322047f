"""From the path that a user gives to a submission and its assignment."""

from pathlib import Path

from grader.core.assignments import AssignmentFolder, installed
from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.submission.choose import Candidate, NoSubmissionError, choose
from grader.core.submission.disk import FilesOnDisk
from grader.core.submission.read import with_helpers
from grader.core.submission.source import Submission


def load(path: Path, assignment_folder: AssignmentFolder) -> Submission:
    if path.is_dir():
        return choose(FilesOnDisk(path), assignment_folder.name, assignment_folder.assignment.steps)
    if not path.exists():
        raise InputError(_("There is no file or folder {path}.").format(path=path))
    return with_helpers(path.name, FilesOnDisk(path.parent))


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
    names = list(likely)
    if len({one.main.name for one in likely.values()}) == 1:
        names = [name for name in names if likely[name].named] or names
    if len(names) == 1:
        return known[names[0]]
    text = _("Say which assignment this is, with -a and one of: {names}.")
    raise InputError(text.format(names=", ".join(names or known)))
