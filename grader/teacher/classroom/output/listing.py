"""A submission's code for a page, with a name for each line that a link can lead to."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from grader.core.i18n import _
from grader.core.report.record import Location
from grader.core.submission.source import SourceFile, Submission

MAX_CHARACTERS = 100_000  # of all the code shown
MAX_LINES = 3000


class Part(NamedTuple):
    title: str
    lines: list[tuple[str, str]]  # each as its anchor and its text


class Listing:
    def __init__(self, submission: Submission) -> None:
        self._numbers = {file.name: number for number, file in enumerate(submission.files)}
        self.parts: list[Part] = []
        self.is_cut = not self._fill(submission)

    def anchor(self, place: Location) -> str:
        return f"line-{self._numbers.get(place.file, 0)}-{place.cell or 0}-{place.line}"

    def _fill(self, submission: Submission) -> bool:
        """False if some of the code had to be left out."""
        characters, lines_left = MAX_CHARACTERS, MAX_LINES
        for file in submission.files:
            for cell, title, lines in _cells(file):
                self.parts.append(Part(title, []))
                for number, line in enumerate(lines, 1):
                    if characters <= 0 or not lines_left:
                        return False
                    anchor = self.anchor(Location(file.name, cell, number, ""))
                    self.parts[-1].lines.append((anchor, line[:characters]))
                    characters, lines_left = characters - len(line), lines_left - 1
        return characters >= 0


def _cells(file: SourceFile) -> Iterator[tuple[int | None, str, list[str]]]:
    """A notebook's lines are counted from the top of each cell, as in the feedback."""
    lines = file.text.removesuffix("\n").split("\n")
    if not file.cell_starts:
        yield None, file.name, lines
    for cell, (start, end) in enumerate(pairwise([*file.cell_starts, len(lines) + 1]), 1):
        title = _("{file}, code cell {cell}").format(file=file.name, cell=cell)
        yield cell, title, lines[start - 1 : end - 1]
