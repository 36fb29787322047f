"""From the path that a user gives to a submission and its assignment."""

from pathlib import Path

from grader.errors import InputError
from grader.exercise import Exercise, installed
from grader.i18n import _
from grader.submission.choose import Candidate, NoSubmissionError, choose
from grader.submission.disk import Folder
from grader.submission.read import with_helpers
from grader.submission.source import Submission


def load(path: Path, exercise: Exercise) -> Submission:
    if path.is_dir():
        return choose(Folder(path), exercise.name, exercise.assignment.steps)
    if not path.exists():
        raise InputError(_("There is no file or folder {path}.").format(path=path))
    return with_helpers(path.name, Folder(path.parent))


def infer_exercise(path: Path) -> Exercise:
    """The assignment whose functions are in `path`; failing that, the one in its name."""
    known = installed()
    if len(known) == 1:
        return next(iter(known.values()))
    likely: dict[str, Candidate] = {}
    for name, exercise in known.items():
        try:
            one = Candidate(load(path, exercise), name, exercise.assignment.steps)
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
