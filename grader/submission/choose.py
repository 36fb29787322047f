"""Which of a student's files is the submission, and which others it needs."""

import re
import sys
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from pathlib import PurePosixPath

from grader.errors import InputError
from grader.i18n import _
from grader.submission import notebook
from grader.submission.source import SourceFile, Submission
from grader.text import decode

MAX_FILE_SIZE = 20 * 1024 * 1024
MAIN_MODULE = "submission"
_ENDINGS = re.compile(r"(?:\.(?:py|pyw|ipynb|txt))+$", re.IGNORECASE)
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +([^#;\n]*)", re.MULTILINE)
_DEFINES = re.compile(r"^[ \t]*def +(\w+)|^(\w+) *=", re.MULTILINE)
_UNWRITTEN = re.compile(r'(?:"""|:)(?:\s|#.{0,200}+){0,200}+raise NotImplementedError')


class NoSubmissionError(InputError):
    """None of the files has to do with the assignment."""


def may_be_code(name: str) -> bool:
    return bool(_ENDINGS.search(name)) or not PurePosixPath(name).suffix


def too_large(name: str) -> InputError:
    return InputError(_("{name} is over 20 MB, which is the limit.").format(name=name))


def read_code(name: str, data: bytes, module: str = MAIN_MODULE) -> list[SourceFile]:
    if len(data) > MAX_FILE_SIZE:
        raise too_large(name)
    text = decode(data) if data else ""
    if text is None or data.startswith((b"%PDF", b"PK\3\4", b"{\\rtf")):
        raise InputError(_("{name} is not Python code or a notebook.").format(name=name))
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    if re.match(r'\s*\{\s*"', text):
        try:
            files = notebook.from_cells(name, module, notebook.code_cells(text))
        except (ValueError, RecursionError):
            raise InputError(_("{name} is a damaged notebook.").format(name=name)) from None
    else:
        files = [SourceFile(name, module, notebook.from_script(_with_plain_spaces(text)))]
    if module == MAIN_MODULE and not files[0].text.strip():
        raise InputError(_("{name} has no code in it.").format(name=name))
    return files


def _with_plain_spaces(text: str) -> str:
    """Code that has been through a web page or a messenger comes back with no-break spaces."""
    return text.replace("\xa0", " ").replace("\u200b", "")


def defined_names(text: str) -> set[str]:
    return {function or variable for function, variable in _DEFINES.findall(text)}


def with_helpers(main: str, files: Mapping[str, bytes]) -> Submission:
    """`main`, and the files beside it that it imports. Only those are read from `files`."""
    folder = PurePosixPath(main).parent
    sources = read_code(main, files[main])
    beside = {
        _ENDINGS.sub("", str(PurePosixPath(name).relative_to(folder))).replace("/", "."): name
        for name in sorted(files, reverse=True)
        if PurePosixPath(name).is_relative_to(folder) and re.search(r"(?i)\.py(\.txt)?$", name)
    }
    beside = {module.removesuffix(".__init__"): name for module, name in beside.items()}
    for source in sources:  # grows as helpers are found
        for module in _imported(source):
            known = any(module == other.module for other in sources)
            if beside.get(module, main) != main and not known:
                sources += read_code(beside[module], files[beside[module]], module)[:1]
    return Submission(tuple(source for source in sources if not _is_library(source.module)))


def _imported(source: SourceFile) -> Iterator[str]:
    for origin, names in _IMPORT.findall(source.text):
        if origin.startswith("."):
            origin = source.module.split(".")[0] + origin.rstrip(".")
        for name in re.findall(r"(?:^|[,(])\s*([\w.]+|\*)", names) or ["*"]:
            parts = (f"{origin}.{name}" if origin else name).split(".")
            if not _is_library(parts[0]):
                yield from (".".join(parts[:count]) for count in range(1, len(parts) + 1))


def _is_library(module: str) -> bool:
    """A student's own `random.py` or `numpy.py` never takes the place of the real one."""
    return module == "numpy" or module in sys.stdlib_module_names


def choose(files: Mapping[str, bytes], assignment: str, steps: Collection[str]) -> Submission:
    """The one submission among a student's files, or an InputError that says why there is none."""
    found, problems = [], []
    for name in sorted(filter(may_be_code, files)):
        try:
            found.append(with_helpers(name, files))
        except InputError as error:
            if _ENDINGS.search(name):
                problems.append((assignment not in name.lower(), str(error)))
    found = _without_lagging_twins(found, steps)
    # An untouched stub must not be graded in place of work that could not be read.
    started = any(_written(one, steps) for one in _covering(found, steps))
    if problems and (not found or not min(problems)[0]) and not started:
        raise InputError(min(problems)[1])
    candidates = _narrowed(_covering(found, steps) or _named(found, assignment), assignment, steps)
    if not candidates:
        raise NoSubmissionError(
            _("No file has the functions of {assignment} in it.").format(assignment=assignment)
        )
    if len(candidates) > 1:
        names = ", ".join(candidate.files[0].name for candidate in candidates[:10])
        text = _("More than one file could be the submission: {names}. Keep only one of them.")
        raise InputError(text.format(names=names))
    return candidates[0]


def coverage(submission: Submission, steps: Collection[str]) -> int:
    return len({name for file in submission.files for name in defined_names(file.text)} & {*steps})


def _covering(found: list[Submission], steps: Collection[str]) -> list[Submission]:
    """Those that have a fair share of the steps; another assignment may share a name or two."""
    most = max((coverage(submission, steps) for submission in found), default=0)
    return [submission for submission in found if 2 * coverage(submission, steps) > most]


def _named(found: list[Submission], assignment: str) -> list[Submission]:
    return [one for one in found if assignment in PurePosixPath(one.files[0].name).name.lower()]


def _narrowed(found: list[Submission], assignment: str, steps: Collection[str]) -> list[Submission]:
    """Set aside, while others remain, the files that plainly are not the work itself."""
    helpers = {
        file.name for one in found for file in one.files[1:] if file.name != one.files[0].name
    }
    exact = [
        one
        for one in _named(found, assignment)
        if one.files[0].name.lower().endswith(f"{assignment}.py")
    ]
    tests = (
        lambda one: one in exact or bool(defined_names(one.files[0].text) & {*steps}),  # not a demo
        lambda one: one.files[0].name not in helpers,
        lambda one: _unwritten(one.files[0]) < len(steps),  # not the stub
        lambda one: "Automatically generated by Colab" not in one.files[0].text[:300],
    )
    for test in tests:
        found = list(filter(test, found)) or found
    return list({one.digest: one for one in reversed(found)}.values())[::-1]


def _unwritten(file: SourceFile) -> int:
    return len(_UNWRITTEN.findall(file.text))


def _written(submission: Submission, steps: Collection[str]) -> int:
    return max(coverage(submission, steps) - sum(map(_unwritten, submission.files)), 0)


def _without_lagging_twins(found: list[Submission], steps: Collection[str]) -> list[Submission]:
    """A hand-out has NAME.py and NAME.ipynb. The one further along counts; at first, the script."""
    written = {one.files[0].name: _written(one, steps) for one in found}
    lagging = set()
    for name in written:
        script = name.removesuffix(".ipynb") + ".py"
        if name.endswith(".ipynb") and script in written:
            if written[name] > written[script]:
                lagging.add(script)
            elif written[name] < max(written[script], 1):
                lagging.add(name)
    return [one for one in found if one.files[0].name not in lagging]
