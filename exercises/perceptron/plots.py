"""Experiments on the perceptron, and their figures. The functions in `code` do all the learning."""

from collections.abc import Iterator
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyBboxPatch, Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from grader.plotting import Plot, Translate, set_height

Array = NDArray[np.float64]
Targets = NDArray[np.int64]

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
BLUE, ORANGE, GREEN, RED, INK = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#222222"
PALE_BLUE = "#DCEDF8"

THRESHOLD = 0.5
MAX_CORRECTIONS = 1000

CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
AND = np.array([0, 0, 0, 1])
XOR = np.array([0, 1, 1, 0])

FIRING = [(0.25, 0.9), (0.5, 0.7), (0.75, 0.95), (0.7, 0.45), (0.95, 0.65), (0.95, 0.25)]
SILENT = [(0.05, 0.65), (0.1, 0.3), (0.35, 0.45), (0.25, 0.05), (0.5, 0.2), (0.75, 0.05)]
GROUPS = np.array([point for pair in zip(FIRING, SILENT, strict=True) for point in pair])
GROUP_TARGETS = np.array([1, 0] * len(FIRING))

GROUPS_START, GROUPS_RATE = np.array([-0.25, 0.25, 0.625]), 0.125
RATES_START, RATES_EPOCHS = np.array([1 / 64, 2 / 64]), 8

LETTERS = {
    "T": "##### ..#.. ..#.. ..#.. ..#..",
    "H": "#...# #...# ##### #...# #...#",
    "E": "##### #.... ####. #.... #####",
    "O": ".###. #...# #...# #...# .###.",
    "X": "#...# .#.#. ..#.. .#.#. #...#",
}
LETTER_SHAPE = (5, 5)


def epochs(
    code: Any, weights: Array, inputs: Array, targets: Targets, rate: float, cap: int
) -> Iterator[tuple[Array, Array, int]]:
    """Without end: the weights before each epoch and after it, and its corrections."""
    while True:
        after, corrections = code.run_epoch(weights, inputs, targets, THRESHOLD, rate, cap)
        yield weights, after, corrections
        weights = after


def trained_at(code: Any, rate: float, inputs: Array, targets: Targets) -> Any:
    return code.train(RATES_START, inputs, targets, THRESHOLD, rate, MAX_CORRECTIONS, RATES_EPOCHS)


def draw_boundary(figure: Figure, code: Any, _: Translate) -> None:
    inputs = code.add_bias(GROUPS)
    run = epochs(code, GROUPS_START, inputs, GROUP_TARGETS, GROUPS_RATE, MAX_CORRECTIONS)

    narrow = set_height(figure, 7.5, 7.6)
    figure.suptitle(_("The decision boundary, epoch by epoch"), wrap=True)
    panels = figure.subplots(*(3, 2) if narrow else (2, 3), sharex=True, sharey=True).ravel()
    draw_plane(panels[0], GROUPS, GROUP_TARGETS, GROUPS_START)
    panels[0].set_title(_("Before training"), fontsize=10)
    for epoch, axes in enumerate(panels[1:], start=1):
        previous, weights, corrections = next(run)
        draw_plane(axes, GROUPS, GROUP_TARGETS, weights, previous)
        title = _("Epoch {epoch}\nCorrections: {count}").format(epoch=epoch, count=corrections)
        axes.set_title(title, fontsize=10)
    for axes in panels:
        axes.label_outer()
    add_plane_legend(figure, _, 2 if narrow else 3)


def draw_rates(figure: Figure, code: Any, _: Translate) -> None:
    narrow = set_height(figure, 3.6, 5.2)
    figure.suptitle(_("Learning AND at four rates, with no bias"), wrap=True)
    figure.supxlabel(_("Epoch"), fontsize=10)
    panels = figure.subplots(*(2, 2) if narrow else (1, 4), sharey=True).ravel()
    highest = 1
    for axes, divisor in zip(panels, (1024, 128, 8, 1), strict=True):
        history = trained_at(code, 1 / divisor, CORNERS, AND)[1]
        highest = max([highest, *history])
        rate = f"1/{divisor}" if divisor > 1 else "1"
        result = verdict(history, _).replace(", ", ",\n" if narrow else ", ")
        axes.set_title(f"γ = {rate}\n{result}", fontsize=10)
        draw_history(axes, history, RATES_EPOCHS)
    # Linear up to 1 and logarithmic above, so that 0 and hundreds share an axis.
    panels[0].set_yscale("symlog", linthresh=1, linscale=0.5)
    panels[0].set_yticks([0, 1, 10, 100], labels=["0", "1", "10", "100"])
    panels[0].set_ylim(0, 3.0 * highest)
    figure.supylabel(_("Corrections (log scale)"), fontsize=10)


def draw_xor(figure: Figure, code: Any, _: Translate) -> None:
    inputs = code.add_bias(CORNERS)
    start = np.array([0.3125, -0.1875, 0.09375])
    max_epochs = 20

    narrow = set_height(figure, 6.8, 9.2)
    figure.suptitle(_("A line can separate AND, but no line separates XOR"), wrap=True)
    if narrow:
        rows = figure.subplots(4, height_ratios=(3, 2, 3, 2)).reshape(2, 2)
    else:
        rows = figure.subplots(2, 2, width_ratios=(1, 2))
    highest = 1
    for (plane, bars), name, targets in zip(rows, ("AND", "XOR"), (AND, XOR), strict=True):
        weights, history = code.train(
            start, inputs, targets, THRESHOLD, 0.125, MAX_CORRECTIONS, max_epochs
        )
        highest = max([highest, *history])
        draw_plane(plane, CORNERS, targets, weights, margin=0.4)
        plane.set_title(_("{task}: the last boundary").format(task=name), fontsize=10)
        draw_history(bars, history, max_epochs)
        bars.set_title(verdict(history, _), fontsize=10)
        bars.set(xlabel=_("Epoch"), ylabel=_("Corrections"))
    for bars in rows[:, 1]:
        bars.set_ylim(0, (1.3 if narrow else 1.2) * highest)
        if narrow:
            bars.set_xticks([1, *range(5, max_epochs + 1, 5)])
    add_plane_legend(figure, _, 2 if narrow else 4, with_previous=False)


def draw_letters(figure: Figure, code: Any, _: Translate) -> None:
    pictures = np.array(
        [[float(dot == "#") for dot in rows.replace(" ", "")] for rows in LETTERS.values()]
    )
    inputs = code.add_bias(pictures)
    start = np.random.default_rng(1).uniform(-0.01, 0.01, pictures.shape[1] + 1)

    narrow = set_height(figure, 4.6, 7.6)
    figure.suptitle(_("Five neurons, each trained to fire for one letter"), wrap=True)
    shape = (len(LETTERS), 2) if narrow else (2, len(LETTERS))
    panels = figure.subplots(*shape, subplot_kw={"xticks": [], "yticks": []})
    top, bottom = panels.T if narrow else panels
    for first, name in ((top[0], _("Its letter")), (bottom[0], _("Its weights"))):
        first.set(**{"title" if narrow else "ylabel": name})
    for index, targets in enumerate(np.eye(len(LETTERS), dtype=np.int64)):
        weights = code.train(start, inputs, targets, THRESHOLD, 0.125, MAX_CORRECTIONS, 50)[0]
        fired = [
            letter
            for letter, x in zip(LETTERS, inputs, strict=False)
            if code.predict(weights, x, THRESHOLD)
        ]
        top[index].imshow(pictures[index].reshape(LETTER_SHAPE), cmap="Greys", vmin=0, vmax=1.15)
        pixels = drawable(weights, start.size)[:-1].reshape(LETTER_SHAPE)
        image = bottom[index].imshow(pixels, cmap="RdBu", vmin=-0.5, vmax=0.5)
        for (row, column), weight in np.ndenumerate(pixels):
            if abs(weight) > 0.05:
                colour = "white" if abs(weight) > 0.3 else INK
                sign = "+" if weight > 0 else "−"
                bottom[index].text(column, row, sign, ha="center", va="center", color=colour)
        bottom[index].set_xlabel(
            _("Fires for: {letters}").format(letters="".join(fired) or "—"), fontsize=9
        )
    figure.colorbar(image, ax=panels, location="bottom", shrink=0.6, aspect=35, pad=0.03).set_label(
        fill(_("Ink on this pixel counts against (−) or for (+) the letter"), 36 if narrow else 90)
    )


def draw_neuron(figure: Figure, code: Any, _: Translate) -> None:
    narrow = set_height(figure, 3.2, 1.7)
    scale = 0.42 if narrow else 1
    axes = figure.subplots()
    axes.set(xlim=(-0.9, 9.9), ylim=(-2.2, 1.9), aspect="equal")
    axes.set_axis_off()

    def arrow(start: tuple[float, float], end: tuple[float, float], gaps: tuple[int, int]) -> None:
        before, after = (scale * gap for gap in gaps)
        style = {"arrowstyle": "-|>", "color": INK, "shrinkA": before, "shrinkB": after}
        axes.annotate("", end, start, arrowprops=style)

    def label(x: float, y: float, text: str, size: int = 14, colour: str = INK) -> None:
        axes.text(x, y, text, ha="center", va="center", fontsize=max(9, scale * size), color=colour)

    for index, y in (("1", 1.3), ("2", 0.3), ("n", -1.1)):
        axes.add_patch(Circle((0, y), 0.36, facecolor="white", edgecolor=INK))
        label(0, y, f"$x_{index}$")
        arrow((0, y), (3.8, 0), (20, 34))
        label(1.8, 0.53 * y + (0.3 if narrow else 0.22), f"$w_{index}$", colour=BLUE)
    label(0, -0.4, "⋮")
    axes.add_patch(Circle((3.8, 0), 0.6, facecolor=PALE_BLUE, edgecolor=INK))
    label(3.8, 0, "Σ", size=22)
    arrow((4.4, 0), (5.9, 0), (2, 2))
    label(5.1, 0.25, "$s$")
    axes.add_patch(
        FancyBboxPatch((6, -0.6), 1.5, 1.2, "round,pad=0.1", facecolor=PALE_BLUE, edgecolor=INK)
    )
    axes.plot([6.2, 6.75, 6.75, 7.3], [-0.2, -0.2, 0.45, 0.45], color=INK, linewidth=2)
    label(6.75, -0.43, "$p$", size=12)
    arrow((7.6, 0), (8.7, 0), (2, 2))
    label(9, 0, "$y$")
    for x, caption in (
        (0, _("Inputs")),
        (1.8, _("Weights")),
        (3.8, _("Net input")),
        (6.75, _("Threshold")),
        (9, _("Output")),
    ):
        label(x, -1.9, caption.replace(" ", "\n") if narrow else caption, size=11)


def drawable(weights: Any, size: int) -> Array:
    """The weights, or zeros where unfinished code gave something that cannot be drawn."""
    if np.shape(weights) != (size,):
        return np.zeros(size)
    return np.clip(np.nan_to_num(np.asarray(weights, dtype=np.float64)), -1e100, 1e100)


def draw_plane(
    axes: Axes,
    points: Array,
    targets: Targets,
    weights: Array,
    previous: Array | None = None,
    margin: float = 0.15,
) -> None:
    """Cards with two inputs, over the region where a neuron with a bias weight fires."""
    edges = np.array([-margin, 1 + margin])

    def excess(of: Array, x1: Array, x2: Array) -> Array:
        first, second, bias = drawable(of, 3)
        return np.asarray(first * x1 + second * x2 + bias - THRESHOLD)

    def draw_line(heights: Array, colour: str, style: str) -> None:
        if heights.min() < 0 < heights.max():
            axes.contour(edges, edges, heights, [0], colors=colour, linestyles=style)

    # The excess is linear, so its values at the four corners fix the line exactly.
    heights = excess(weights, *np.meshgrid(edges, edges))
    if heights.min() >= 0:
        axes.set_facecolor(PALE_BLUE)
    elif heights.max() > 0:
        axes.contourf(edges, edges, heights, [0, 2 * heights.max()], colors=PALE_BLUE)
    if previous is not None:
        draw_line(excess(previous, *np.meshgrid(edges, edges)), "grey", "dashed")
    draw_line(heights, INK, "solid")

    wrong = (excess(weights, *points.T) >= 0) != targets
    axes.plot(*points[targets == 1].T, "o", color=BLUE, markersize=8)
    axes.plot(*points[targets == 0].T, "s", color=ORANGE, markersize=7)
    axes.plot(*points[wrong].T, "o", color=RED, markersize=15, markerfacecolor="none")
    axes.set(xlim=edges, ylim=edges, xticks=[0, 1], yticks=[0, 1], aspect="equal")
    axes.set_xlabel("$x_1$", labelpad=-8)
    axes.set_ylabel("$x_2$", labelpad=-2, rotation=0)


def add_plane_legend(
    figure: Figure, _: Translate, columns: int, with_previous: bool = True
) -> None:
    handles = [
        Line2D([], [], color=BLUE, marker="o", linestyle="", label=_("Target 1")),
        Line2D([], [], color=ORANGE, marker="s", linestyle="", label=_("Target 0")),
        Patch(facecolor=PALE_BLUE, edgecolor=INK, label=_("The neuron fires")),
        Line2D([], [], color=RED, marker="o", ms=13, mfc="none", ls="", label=_("Wrong answer")),
    ]
    if with_previous:
        handles.append(Line2D([], [], color="grey", linestyle="--", label=_("One epoch earlier")))
    figure.legend(
        handles=handles,
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=9,
        columnspacing=1,
        handletextpad=0.4,
    )


def draw_history(axes: Axes, history: list[int], max_epochs: int) -> None:
    shown = history[:max_epochs]
    bars = axes.bar(range(1, len(shown) + 1), shown, color=GREEN if converged(history) else RED)
    axes.bar_label(bars, fontsize=9, padding=2)
    axes.set_xlim(0.3, max_epochs + 0.7)
    axes.set_xticks(range(1, max_epochs + 1))
    axes.tick_params(labelsize=9)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.spines[["top", "right"]].set_visible(False)


def converged(history: list[int]) -> bool:
    return history[-1:] == [0]


def verdict(history: list[int], _: Translate) -> str:
    if converged(history):
        return _("Learnt, total {count}").format(count=sum(history))
    return _("Not learnt")


PLOTS = [
    Plot("boundary", ("run_epoch", "add_bias"), draw_boundary),
    Plot("rates", ("train",), draw_rates),
    Plot("xor", ("train", "add_bias"), draw_xor),
    Plot("letters", ("predict", "train", "add_bias"), draw_letters),
]
DIAGRAMS = [Plot("neuron", (), draw_neuron)]
