"""Experiments on Hebb's rules, and their figures. The functions in `code` do all the learning."""

from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from numpy.typing import NDArray

from grader.assignment import Code
from grader.plotting import Plot, Translate, set_height

Array = NDArray[np.float64]

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
BLUE, ORANGE, GREEN, RED, INK = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#222222"
PALE_ORANGE, GREY = "#FBE8C0", "#BBBBBB"
STYLES = ((BLUE, "o"), (ORANGE, "s"), (GREEN, "^"))

S_CURVE = Code("lambda s: (1 + np.tanh(s)) / 2")
IDENTITY = Code("lambda s: s")

PATTERNS = np.array([[1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0, 1.0, 1.0]])
GROWTH_START, GROWTH_RATE, GROWTH_EPOCHS = np.array([[-0.1], [0.05], [-0.2]]), 0.05, 30

# Two hundred patterns, spread widely along (0.8, 0.6) and narrowly across it.
CLOUD = np.random.default_rng(3).normal(size=(200, 2)) @ [[0.72, 0.54], [-0.18, 0.24]]
CLOUD -= CLOUD.mean(axis=0)
CLOUD_START, CLOUD_RATE = np.array([[-0.15], [0.4]]), 0.04


def growth(code: Any, rate: float, activation: Code) -> Iterator[tuple[Array, list[float]]]:
    """Without end: the weights and each pattern's output, at the start and after each epoch."""
    layers = [GROWTH_START]
    while True:
        outputs = [last_of(code.forward(layers, x, activation), 1)[0] for x in PATTERNS]
        yield last_of(layers, 3), outputs
        for x in PATTERNS:
            layers = code.present(layers, x, rate, activation)


def follow(code: Any, rule: Callable[..., Array], patterns: Array, rate: float) -> Iterator[Array]:
    """A linear neuron's weights, at the start and after each pattern."""
    weights = CLOUD_START
    yield weights.ravel()
    for x in patterns:
        weights = rule(weights, x, code.layer_output(weights, x, IDENTITY), rate)
        yield drawable(weights, 2)
        if np.shape(weights) != (2, 1):
            break


def draw_growth(figure: Figure, code: Any, _: Translate) -> None:
    run = islice(growth(code, GROWTH_RATE, S_CURVE), GROWTH_EPOCHS + 1)
    weights, outputs = zip(*run, strict=True)

    narrow = set_height(figure, 3.9, 5.8)
    figure.suptitle(_("The signal Hebb rule on a neuron with outputs from 0 to 1"), wrap=True)
    left, right = figure.subplots(*(2, 1) if narrow else (1, 2))
    draw_curves(left, np.array(weights), ["$w_1$", "$w_2$", "$w_3$"], STYLES)
    left.set(title=_("Weights"), xlabel=_("Epoch"))
    names = [_("Pattern {x}").format(x=tuple(x)) for x in PATTERNS.astype(int).tolist()]
    right.axhline(1, color=GREY, linestyle=":")
    draw_curves(right, np.array(outputs), names, ((INK, "D"), (RED, "v"), ("#CC79A7", "P")))
    right.set(title=_("Outputs"), xlabel=_("Epoch"), ylim=(0, 1.05))


def draw_oja(figure: Figure, code: Any, _: Translate) -> None:
    narrow = set_height(figure, 4.6, 7.2)
    figure.suptitle(_("A linear neuron: the signal Hebb rule and Oja's rule"), wrap=True)
    plane, lengths = figure.subplots(*(2, 1) if narrow else (1, 2))
    plane.scatter(*CLOUD.T, s=8, color=GREY, label=_("Patterns"))
    plane.add_patch(Circle((0, 0), 1, fill=False, color=INK, linestyle=":"))
    lengths.axhline(1, color=INK, linestyle=":", label=_("Length 1"))
    for rule, name, colour, marker in (
        (code.signal_hebb_update, _("Signal Hebb rule"), RED, "s"),
        (code.oja_update, _("Oja's rule"), BLUE, "o"),
    ):
        path = np.array(list(follow(code, rule, CLOUD, CLOUD_RATE)))
        plane.plot(*path.T, color=colour, marker=marker, markevery=20, markersize=5, label=name)
        lengths.plot(np.hypot(*path.T), color=colour, marker=marker, markevery=20, markersize=5)
    plane.annotate(
        _("Start"), (-0.15, 0.4), (-1.5, 1.4), ha="center", arrowprops={"arrowstyle": "->"}
    )
    plane.set(xlim=(-2.2, 2.2), ylim=(-2.2, 2.2), aspect="equal")
    plane.set(title=_("Path of the weights"), xlabel="$x_1, w_1$", ylabel="$x_2, w_2$")
    lengths.set(title=_("Length of the weight vector"), xlabel=_("Patterns shown"), yscale="log")
    lengths.yaxis.set_major_formatter("{x:g}")
    lengths.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=1 if narrow else 4, frameon=False)


def draw_synapse(figure: Figure, code: Any, _: Translate) -> None:
    narrow = set_height(figure, 3.6, 2.2)
    axes = figure.subplots()
    axes.set(xlim=(-1.9, 6.1) if narrow else (-3, 7), ylim=(-2.3, 1.9), aspect="equal")
    axes.set_axis_off()

    def label(x: float, y: float, text: str, size: int = 11, colour: str = INK) -> None:
        axes.text(x, y, text, ha="center", va="center", fontsize=size, color=colour)

    senders, receivers = (1.2, 0.0, -1.2), (0.7, -0.7)
    for start, end in product(senders, receivers):
        chosen = (start, end) == (senders[0], receivers[0])
        style = {
            "arrowstyle": "-|>",
            "color": RED if chosen else GREY,
            "linewidth": 3 if chosen else 1,
            "shrinkA": 15 if narrow else 26,
            "shrinkB": 15 if narrow else 26,
        }
        axes.annotate("", (4, end), (0, start), arrowprops=style)
    for x, heights, name in ((0, senders, "$x_i$"), (4, receivers, "$y_j$")):
        axes.add_patch(Circle((x, heights[0]), 0.42, facecolor=PALE_ORANGE, ec=RED, linewidth=2))
        label(x, heights[0], name, size=15)
        for y in heights[1:]:
            axes.add_patch(Circle((x, y), 0.42, facecolor="white", edgecolor=GREY))
    label(2, 1.3, "$w_{ij}$", size=15, colour=RED)
    font: dict[str, Any] = {"va": "center", "family": "monospace", "size": 9 if narrow else 12}
    axes.text(-0.6, senders[0], "pre[i]", ha="right", **font)
    axes.text(4.6, receivers[0], "post[j]", **font)
    label(0, -2, _("Sending layer"))
    label(4, -2, _("Receiving layer"))


def drawable(values: Any, size: int) -> Array:
    """The values as a vector, with a gap (NaN) wherever unfinished code gave nothing to draw."""
    flat = np.asarray(values, dtype=np.float64).ravel()
    if flat.size != size:
        return np.full(size, np.nan)
    return np.where(np.abs(flat) < 1e100, flat, np.nan)


def last_of(arrays: list[Array], size: int) -> Array:
    return drawable(arrays[-1] if len(arrays) else [], size)


def draw_curves(
    axes: Axes, rows: Array, names: list[str], styles: tuple[tuple[str, str], ...]
) -> None:
    for curve, name, (colour, marker) in zip(rows.T, names, styles, strict=True):
        axes.plot(curve, color=colour, marker=marker, markevery=5, markersize=5, label=name)
    axes.legend(frameon=False)
    axes.spines[["top", "right"]].set_visible(False)


PLOTS = [
    Plot("growth", ("forward", "present"), draw_growth),
    Plot("oja", ("layer_output", "signal_hebb_update", "oja_update"), draw_oja),
]
DIAGRAMS = [Plot("synapse", (), draw_synapse)]
