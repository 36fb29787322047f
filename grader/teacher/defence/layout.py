"""How a sheet's code is set, so that it fits on the page beside the questions."""

import math
from collections.abc import Sequence

from grader.teacher.defence.sheet import Excerpt

# Columns and points, the most readable first.
_STYLES = [(1, 9.0), (1, 8.0), (1, 7.0), (2, 7.0), (1, 6.0), (2, 6.0)]
_WIDTH, _HEIGHT = 520, 450  # in points, of what the margins and four questions leave of A4
_CHARACTER, _LEADING, _GUTTER = 0.61, 1.25, 6  # in ems, in ems, and in characters


def code_style(code: Sequence[Excerpt]) -> tuple[int, float]:
    """Code that is too long for any style goes on to the next page."""
    for columns, points in _STYLES:
        room = _WIDTH / columns / (points * _CHARACTER) - _GUTTER
        rows = sum(2 + sum(math.ceil(len(text) / room) for _, text in p.lines) for p in code)
        if rows * points * _LEADING <= _HEIGHT * columns:
            break
    return columns, points
