"""A submission's source text, and the way back from a line of it to the student's file."""

import hashlib
from bisect import bisect_right
from dataclasses import dataclass

from grader.core.report.record import Location

_QUOTED_LENGTH = 160


@dataclass(frozen=True)
class SourceFile:
    name: str
    module: str
    text: str
    cell_starts: tuple[int, ...] = ()  # in a notebook, the first line of each code cell
    text_cells: tuple[str, ...] = ()  # in a notebook, the text of each markdown or raw cell


@dataclass(frozen=True)
class Submission:
    files: tuple[SourceFile, ...]  # the main file, then the helpers that it imports

    @property
    def modules(self) -> list[tuple[str, str]]:
        return [(file.module, file.text) for file in self.files]

    @property
    def digest(self) -> str:
        return hashlib.sha256("\0".join(file.text for file in self.files).encode()).hexdigest()

    def locate(self, place: tuple[int, int] | None) -> Location | None:
        if place is None or not 0 <= place[0] < len(self.files):
            return None
        file, line = self.files[place[0]], place[1]
        lines = file.text.split("\n")
        if not 1 <= line <= len(lines):
            return None
        text = lines[line - 1].strip()[:_QUOTED_LENGTH]
        if cell := bisect_right(file.cell_starts, line):
            return Location(file.name, cell, line - file.cell_starts[cell - 1] + 1, text)
        return Location(file.name, None, line, text)
