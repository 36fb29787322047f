"""Which of a student's files is the submission."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import cache
from pathlib import PurePosixPath

from grader.core.assignments import installed
from grader.core.errors import InputError
from grader.core.i18n import _
from grader.core.submission.filenames import extension, is_code, may_be_code, stem
from grader.core.submission.read import SourceReader
from grader.core.submission.source import Submission

_MAX_CANDIDATES = 50  # each may import all the other files, so their number must have a limit
_DEFINES = re.compile(r"^[ \t]*+def ++(\w+)|^(\w++) *+=", re.MULTILINE)
_UNWRITTEN = re.compile(r'(?:"""|:)\s*+raise NotImplementedError')


class NoSubmissionError(InputError):
    """None of the files has to do with the assignment."""


class SeveralFilesError(InputError):
    """More than one file could be the work."""

    def __init__(self, names: list[str]) -> None:
        self.names = ", ".join(names[:10])
        text = _(
            "More than one file could be the submission: {names}. Name one, as in "
            "`neurograde check FILE`, and hand in only that one."
        )
        super().__init__(text.format(names=self.names))


class _Outline:
    """What one file defines, and how many of its functions are still the stub's."""

    def __init__(self, text: str) -> None:
        self.definitions = Counter(defined_names(text))
        self.unwritten = len(_UNWRITTEN.findall(re.sub("#.*", "", text)))

    def known(self, steps: Collection[str]) -> set[str]:
        """Those of `steps`, and of the built-in labs' steps, that the file defines."""
        names = set(steps).union(*_known_steps().values())
        return {name for name in names if name in self.definitions}


class Candidate:
    """A file that may be the submission, judged from its text alone."""

    def __init__(
        self,
        submission: Submission,
        assignment: str,
        steps: Collection[str],
        outline: Callable[[str], _Outline] = _Outline,
    ) -> None:
        self.submission = submission
        self.main = submission.files[0]
        self.helpers = {file.name for file in submission.files} - {self.main.name}
        outlines = [outline(file.text) for file in submission.files]
        own = outlines[0].known(steps)
        everywhere = own.union(*(each.known(steps) for each in outlines))
        self.steps = len(everywhere.intersection(steps))
        self.own_steps = len(own.intersection(steps))
        # A notebook may keep the stub's cell above the one that replaces it.
        definitions = sum(each.definitions[step] for each in outlines for step in steps)
        self.started = definitions > sum(each.unwritten for each in outlines)
        self.named = _is_named(self.main.name, assignment)
        # What it imports may be an earlier lab, so its own definitions speak first.
        self.for_another = is_for_another(self.main.name, own or everywhere, assignment, steps)


def defined_names(text: str) -> list[str]:
    """The functions, methods and top-level variables in `text`, repeats included."""
    return [function or variable for function, variable in _DEFINES.findall(text)]


def is_for_another(file: str, defined: set[str], assignment: str, steps: Collection[str]) -> bool:
    """Whether a file that defines these names is plainly the work for another built-in lab."""
    for rival, its_steps in _known_steps().items():
        theirs, ours = defined & its_steps, defined.intersection(steps)
        # Assignments share a name or two, such as `train`, and a student may hit on one more.
        plainly = len(theirs) > 2 or (_is_named(file, rival) and not _is_named(file, assignment))
        if rival != assignment and plainly and len(ours - theirs) < min(2, len(theirs - ours)):
            return True
    return False


def choose(files: Mapping[str, bytes], assignment: str, steps: Collection[str]) -> Submission:
    """The one submission among a student's files, or an InputError that says why there is none."""
    readable, problems = _candidates(files, assignment, steps)
    readable = [one for one in readable if not one.for_another]
    found = [one for one in readable if one.steps] or [one for one in readable if one.named]

    # An untouched stub must not be graded in place of work that could not be read.
    unread = [error for name, error in problems.items() if _is_named(name, assignment) or not found]
    if unread and not any(one.started for one in found):
        raise unread[0]
    if found:
        found = _narrowed(found)
    else:  # a student's only program is graded, whatever is in it
        found = _without_copies([one for one in readable if _is_program(one.main.name)])
        if len(found) != 1:
            text = _("No file has the functions of {assignment} in it.")
            raise NoSubmissionError(text.format(assignment=assignment))
    if len(found) > 1:
        raise SeveralFilesError([one.main.name for one in found])
    return found[0].submission


def _candidates(
    files: Mapping[str, bytes], assignment: str, steps: Collection[str]
) -> tuple[list[Candidate], dict[str, InputError]]:
    """Each file with its helpers; and, by name, why a file of code could not be read."""
    reader, outline, found, problems = SourceReader(files), cache(_Outline), [], {}

    def likelihood(name: str) -> tuple[bool, int]:
        try:
            defined = defined_names(reader.read(name)[0].text)
        except InputError:
            defined = []
        return _is_named(name, assignment), len(set(defined).intersection(steps))

    names = sorted(filter(may_be_code, files))
    if len(names) > _MAX_CANDIDATES:
        names = sorted(names, key=likelihood, reverse=True)[:_MAX_CANDIDATES]
    for name in names:
        try:
            found.append(Candidate(reader.with_helpers(name), assignment, steps, outline))
        except InputError as error:
            if extension(name):
                problems[name] = error
    return found, problems


def _narrowed(found: list[Candidate]) -> list[Candidate]:
    """Set aside, while others remain, the files that plainly are not the work itself."""
    most = max(one.steps for one in found)
    tests: list[Callable[[Candidate], object]] = [
        lambda one: one.started,  # not the stub
        lambda one: one.started or one.main.name.endswith(".py"),  # of two stubs, the script
        lambda one: one.named or 2 * one.steps > most,  # not a scrap with one familiar name in it
        lambda one: one.own_steps or one.named,  # not a demo that imports the work
        lambda one: "Automatically generated by Colab" not in one.main.text[:300],
    ]
    for test in tests:
        found = list(filter(test, found)) or found
    return _without_copies(found)


def _without_copies(found: list[Candidate]) -> list[Candidate]:
    """One of each set of identical programs, and none that is only another's helper."""
    helpers = set[str]().union(*(one.helpers for one in found))
    found = [one for one in found if one.main.name not in helpers] or found
    copies: dict[tuple[str, ...], Candidate] = {}
    for one in sorted(found, key=lambda one: len(one.main.name)):
        copies.setdefault(tuple(file.text for file in one.submission.files), one)
    return sorted(copies.values(), key=lambda one: one.main.name)


def _is_program(path: str) -> bool:
    """A hand-out brings a file for pytest, which is nobody's work."""
    return is_code(path) and not stem(path).startswith(("test_", "conftest"))


def _is_named(path: str, assignment: str) -> bool:
    return assignment.lower() in PurePosixPath(path).name.lower()


@cache
def _known_steps() -> dict[str, set[str]]:
    return {name: set(folder.assignment.steps) for name, folder in installed().items()}
