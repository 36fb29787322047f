"""From the path that a user gives to a submission and its assignment."""

from pathlib import Path

from grader import exercise as exercises
from grader.errors import InputError
from grader.exercise import Exercise
from grader.i18n import _
from grader.submission.choose import NoSubmissionError, choose, coverage, with_helpers
from grader.submission.disk import Folder
from grader.submission.source import Submission


def load(path: Path, exercise: Exercise) -> Submission:
    if path.is_dir():
        return choose(Folder(path), exercise.name, exercise.assignment.steps)
    return _load_file(path)


def _load_file(path: Path) -> Submission:
    if not path.exists():
        raise InputError(_("There is no file or folder {path}.").format(path=path))
    return with_helpers(path.name, Folder(path.parent, first=path.name))


def infer_exercise(path: Path) -> Exercise:
    """The assignment whose functions are in `path`; failing that, the one in its name."""
    known = exercises.installed()
    alone = None if path.is_dir() else _load_file(path)
    if len(known) == 1:
        return next(iter(known.values()))
    shares, problems = {}, []
    for name, exercise in known.items():
        try:
            submission = alone or load(path, exercise)
        except NoSubmissionError:
            continue
        except InputError as error:
            problems.append(error)
            continue
        steps = exercise.assignment.steps
        others = {
            step for other in known.values() if other != exercise for step in other.assignment.steps
        }
        own = coverage(submission, steps.keys() - others)
        named = name in submission.files[0].name.lower()
        if own or named:
            shares[name] = (own, named) if alone else (bool(own), True)
    best = [name for name, share in shares.items() if share == max(shares.values())]
    if len(best) == 1:
        return known[best[0]]
    if problems and not best:
        raise problems[0]
    text = _("Say which assignment this is, with -a and one of: {names}.")
    raise InputError(text.format(names=", ".join(best or known)))
