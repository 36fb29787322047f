"""What an author declares a figure with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

Translate = Callable[[str], str]


@dataclass(frozen=True)
class Plot:
    """`draw(figure, code, _)` fills the figure from calls such as `code.train(...)`.

    `code` offers the steps in `needs`, and `_` translates a label.
    """

    name: str
    needs: tuple[str, ...]
    draw: Callable[[Figure, Any, Translate], None]
