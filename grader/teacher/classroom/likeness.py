"""Fingerprints of what a student added to the stub. Code is split into words, and never parsed."""

import builtins
import hashlib
import keyword
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct

from grader.core.assignments import AssignmentFolder, installed
from grader.core.submission.source import Submission

MAX_CHARACTERS = 300_000
# In words and signs. Below these, two plain solutions may well coincide.
_LEAST_IDENTICAL = 150
_LEAST_RENAMED = 240
_PROSE_WORDS = 4  # Python never has so many names in a row

_FIXED_NAMES = {*keyword.kwlist, *dir(builtins)} - {"id", "input"}  # two favourite variable names
# A string may lack its end, so that no match is ever given up and tried again further on.
_TOKEN = re.compile(
    r'''[rfbuRFBU]{0,2}(?:""".*?(?:"""|\Z)|\'\'\'.*?(?:\'\'\'|\Z)'''
    r"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)"""
    r"|#[^\n]*|\w+(?:['’]\w+)?|```|\n|[^\s\\]",
    re.S,
)
_NOBODYS_OWN = {"import", "from", "pass", "neurograde", "%", "!", "pip"}
_Line = tuple[str, ...]


class Likeness(Struct, frozen=True, array_like=True):
    """Each fingerprint is empty where there is too little to tell."""

    text: str = ""  # the same for work that differs only in layout, order and docstrings
    shape: str = ""  # also in comments and names
    has_fences: bool = False
    has_prose: bool = False


class Fingerprinter:
    def __init__(self, bank: AssignmentFolder) -> None:
        # The first release stored no stub with its bank.
        folders = filter(None, (bank, installed().get(bank.name)))
        stubs = (path for folder in folders if (path := folder.path / "stub.py").is_file())
        stub = next((path.read_text(encoding="utf-8-sig") for path in stubs), "")
        self._given = set(_lines(stub))
        self._headers = {("def", step) for step in bank.assignment.steps}

    def __call__(self, submission: Submission) -> Likeness:
        text = "\n".join(file.text for file in submission.files)
        lines = list(_lines(text)) if len(text) <= MAX_CHARACTERS else []
        added = [line for line in lines if self._is_added(line)]
        shapes = [shape for line in added if (shape := tuple(_shape(line)))]
        code, words = sum(map(len, shapes)), sum(len(" ".join(line).split()) for line in added)
        return Likeness(
            text=_digest(added) if words >= _LEAST_IDENTICAL else "",
            shape=_digest(shapes) if code >= _LEAST_RENAMED else "",
            has_fences=any(line[0] == "```" for line in lines),
            has_prose=any(map(_is_prose, lines)),
        )

    def _is_added(self, line: _Line) -> bool:
        is_docstring = len(line) == 1 and line[0].endswith(("'", '"')) and line[0][0] != "#"
        is_stubs = line in self._given or line[:2] in self._headers or "NotImplementedError" in line
        is_pasted = line[0] == "```" or _is_prose(line)
        return not (is_docstring or is_stubs or is_pasted or line[0] in _NOBODYS_OWN)


def _lines(text: str) -> Iterator[_Line]:
    """Each logical line as its words and signs."""
    depth, line = 0, list[str]()
    for token in _TOKEN.findall(text + "\n"):
        if (token == "\n" and not depth) or token == "def":  # which ends any unclosed bracket
            yield from [tuple(line)] if line else []
            depth, line = 0, []
        if token != "\n":
            line.append(token.rstrip())
            depth = max(depth + (token in "([{") - (token in ")]}"), 0)
    yield from [tuple(line)] if line else []


def _shape(line: _Line) -> Iterator[str]:
    for before, token in zip(("", *line), line, strict=False):
        if token[0] != "#":
            is_chosen = token.isidentifier() and token not in _FIXED_NAMES and before != "."
            yield "_" if is_chosen else token


def _is_prose(line: _Line) -> bool:
    runs = groupby(line, lambda token: token.isalpha() and not keyword.iskeyword(token))
    has_sentence = any(is_word and len(list(run)) >= _PROSE_WORDS for is_word, run in runs)
    return has_sentence and line[0] not in _NOBODYS_OWN


def _digest(lines: Iterable[_Line]) -> str:
    return hashlib.sha256(ascii(sorted(lines)).encode()).hexdigest()[:24]
