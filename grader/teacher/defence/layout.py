"""How a sheet's code is set, so that it fits on the page beside the questions."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.teacher.defence.sheet import Excerpt

# Columns and points, the most readable first.
_STYLES = [(1, 9.0), (1, 8.0), (1, 7.0), (2, 7.0), (1, 6.0), (2, 6.0)]
_WIDTH, _HEIGHT = 510, 460  # in points, of what the margins and four questions leave of A4
_CHARACTER, _LEADING, _GAP = 0.61, 1.25, 0.4  # in ems
_GUTTER, _DEEPEST = 5, 24  # in characters


class Row(NamedTuple):
    number: int
    text: str
    is_apart: bool  # lines are left out above it
    hang: int  # where it goes on if it wraps, which must not look like a line of an outer block

    def height(self, room: float) -> float:
        wraps = math.ceil(max(_GUTTER + len(self.text) - room, 0) / (0.8 * (room - self.hang)))
        return (1 + wraps) * _LEADING + self.is_apart * _GAP


def rows(excerpt: Excerpt) -> Iterator[Row]:
    numbers = {number for number, _ in excerpt.lines}
    for number, line in excerpt.lines:
        text = line.expandtabs(4)
        hang = _GUTTER + min(len(text) - len(text.lstrip()) + 6, _DEEPEST)
        yield Row(number, text, number - 1 not in numbers, hang)


def code_style(code: Sequence[Excerpt]) -> tuple[int, float]:
    """Code that is too long for any style goes on to the next page."""
    for columns, points in _STYLES:
        room = _WIDTH / columns / (points * _CHARACTER)
        ems = sum(2 + sum(row.height(room) for row in rows(excerpt)) for excerpt in code)
        if ems * points <= _HEIGHT * columns:
            break
    return columns, points
