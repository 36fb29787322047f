"""What an author declares a figure with, and an experiment of the page's playground."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

if TYPE_CHECKING:  # the page has no Matplotlib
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
    draw: Callable[["Figure", Any, Translate], None]


def set_height(figure: "Figure", wide: float, narrow: float) -> bool:
    """Give the figure the height, in inches, that suits its width. Return whether it is narrow."""
    is_narrow = figure.get_figwidth() <= NARROW
    figure.set_size_inches((NARROW, narrow) if is_narrow else (WIDE, wide))
    return is_narrow


# What a playground shows. It is plain data, which the page draws in the colours of its theme.

Colour = Literal["ink", "grey", "blue", "orange", "green", "red", "purple"]
Pairs = Any  # of x and y, as a list or an array with two columns


class Mark(Struct, kw_only=True, tag=str.lower):
    colour: Colour = "ink"
    label: str = ""  # for the legend


class Line(Mark):
    points: Pairs
    dashed: bool = False
    width: float = 2  # pixels


class Dots(Mark):
    points: Pairs
    size: float = 9  # pixels across
    hollow: bool = False


class Bars(Mark):
    points: Pairs


class Cells(Mark):
    """Shaded squares around the points. `size` is in the axes' units."""

    points: Pairs
    size: float


class Side(Mark):
    """The line a·x + b·y = c. Unless it is dashed, the side where the sum is larger is shaded."""

    a: float
    b: float
    c: float
    dashed: bool = False


class Text(Mark):
    x: float
    y: float
    text: str


class Axis(Struct, frozen=True):
    """An end that is not given fits all the frames. An axis with no label is not drawn."""

    label: str = ""
    low: float | None = None
    high: float | None = None
    whole: bool = False  # it has ticks only at whole numbers


class Chart(Struct):
    x: Axis
    y: Axis
    marks: Sequence[Mark]


class Board(Struct):
    """The square chart on which the student places the experiment's `Points`."""

    marks: Sequence[Mark] = ()


class Frame(Struct):
    """One moment of an experiment. `values` are numbers or vectors to show, by their names."""

    caption: str
    charts: Sequence[Chart | Board]
    values: Mapping[str, Any] = {}


# What a student can set. Mark the words in these with `N_`.


def N_(words: str) -> str:
    """Mark words that are translated when the page is built."""
    return words


@dataclass(frozen=True)
class Slider:
    label: str
    values: Sequence[float]
    start: float

    def __post_init__(self) -> None:
        if self.start not in self.values:
            raise ValueError(f"the slider starts at {self.start}, which is not one of its values")


@dataclass(frozen=True)
class Choice:
    """It starts at the first option. The experiment gets the chosen one's value."""

    label: str
    options: Mapping[str, Any]

    def __post_init__(self) -> None:
        if not self.options:
            raise ValueError("give the choice some options, as {words: value}")


@dataclass(frozen=True)
class Points:
    """Points to place on a `Board`. The experiment gets an array with rows of x, y and kind.

    A kind is an index in `kinds`. The board starts with the first of the `presets`.
    """

    x: Axis
    y: Axis
    kinds: Sequence[str]
    presets: Mapping[str, Any]
    _: KW_ONLY
    grid: float = 0.05
    most: int = 16

    def __post_init__(self) -> None:
        if None in (self.x.low, self.x.high, self.y.low, self.y.high):
            raise ValueError("give both ends of both axes")
        if not (self.presets and 1 <= len(self.kinds) <= 3):
            raise ValueError("give one to three kinds, and at least one preset")


Control = Slider | Choice | Points


@dataclass(frozen=True)
class Experiment:
    """`run(code, _, **settings)` yields frames, with a setting for each of the `controls`.

    `code` and `_` are as for a Plot. If a call fails, the frames until then are shown.
    """

    name: str
    needs: tuple[str, ...]
    run: Callable[..., Iterable[Frame]]
    title: str
    text: str
    controls: Mapping[str, Control] = field(default_factory=dict)
    opens_at_end: bool = False  # with the last frame shown, as suits curves that grow

    def __post_init__(self) -> None:
        if sum(isinstance(control, Points) for control in self.controls.values()) > 1:
            raise ValueError("an experiment has only one board, so give it only one `Points`")
