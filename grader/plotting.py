"""What an author declares a figure with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

Translate = Callable[[str], str]

WIDE, NARROW = 8.4, 3.6  # inches; 10-point text in a narrow figure is 12 pixels high on a phone


@dataclass(frozen=True)
class Plot:
    """`draw(figure, code, _)` fills the figure from calls such as `code.train(...)`.

    `code` offers the steps in `needs`, and `_` translates a label.
    """

    name: str
    needs: tuple[str, ...]
    draw: Callable[[Figure, Any, Translate], None]


def set_height(figure: Figure, wide: float, narrow: float) -> bool:
    """Give the figure the height, in inches, that suits its width. Return whether it is narrow."""
    is_narrow = figure.get_figwidth() <= NARROW
    figure.set_size_inches((NARROW, narrow) if is_narrow else (WIDE, wide))
    return is_narrow
