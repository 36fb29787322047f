"""The page's experiments on Hebbian learning.

Students can read this file, so it works nothing out itself: each output and each new weight comes
from their own functions in `code`.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from grader.assignment import Code
from grader.plotting import (
    N_,
    Axis,
    Board,
    Chart,
    Choice,
    Colour,
    Dots,
    Experiment,
    Frame,
    Line,
    Mark,
    Points,
    Side,
    Slider,
    Text,
    Translate,
)

from .plots import (
    CLOUD,
    CLOUD_RATE,
    GROWTH_EPOCHS,
    GROWTH_RATE,
    GROWTH_START,
    IDENTITY,
    PATTERNS,
    S_CURVE,
    Array,
    follow,
    growth,
)

STEP = Code("lambda s: np.heaviside(s - 0.5, 1)")
DOG_PATTERNS, DOG_EPOCHS = np.array([[0.0, 1.0], [1.0, 1.0]]), 4
MAX_EPOCHS = 100
PATTERNS_SHOWN = 120

RATE = N_("Rate α")
GROWTH_RATES = Slider(RATE, [0.01, 0.02, 0.05, 0.1, 0.2, 0.5], GROWTH_RATE)
ACTIVATIONS = Choice(
    N_("Activation"),
    {N_("S-shaped, 0 to 1"): S_CURVE, "tanh, −1 … 1": Code("np.tanh"), N_("Linear"): IDENTITY},
)


def s_curve(code: Any, _: Translate, s: float) -> Iterator[Frame]:
    sums = np.linspace(-8, 8, 65)
    out = code.sigmoid(s)
    marks = [
        Side(0, 1, 1, dashed=True, colour="grey"),
        Line(np.column_stack([sums, code.sigmoid(sums)]), colour="blue", label=_("For a vector")),
        Dots([(s, out)], size=12, colour="orange", label=_("For a number")),
    ]
    yield Frame("", [Chart(Axis("s", -8, 8), Axis("σ(s)"), marks)], {"s": s, "σ(s)": out})


def dog_drawing(_: Translate, weights: Array, x: Array, drools: bool) -> Chart:
    """An orange circle is a neuron that fires, and a thicker line is a larger weight."""
    marks: list[Mark] = []
    for y, name, weight, active in zip((1, -1), (_("Food"), _("Bell")), weights, x, strict=True):
        width = 1 + 4 * min(abs(weight), 4)
        marks += [
            Line([(0, y), (4, 0)], width=width, colour="red" if weight < 0 else "blue"),
            Text(2, y / 2 + (0.15 if y > 0 else -0.5), f"{weight:.4g}".replace("-", "−")),
            Dots([(0, y)], size=28, colour="orange" if active else "grey"),
            Text(0, y + 0.4, name),
        ]
    marks += [
        Dots([(4, 0)], size=28, colour="orange" if drools else "grey"),
        Text(4, 0.4, _("Drools") if drools else _("Does not drool")),
    ]
    return Chart(Axis("", -0.8, 5.2), Axis("", -1.5, 2), marks)


def dog(code: Any, _: Translate, bell: float, rate: float) -> Iterator[Frame]:
    layers = [np.array([[0.75], [bell]])]
    start = layers[0].ravel()
    yield Frame(_("Before training"), [dog_drawing(_, start, np.zeros(2), False)], {"w": start})
    for epoch in range(1, DOG_EPOCHS + 1):
        for x in DOG_PATTERNS:
            [out] = code.forward(layers, x, STEP)[-1]
            layers = code.present(layers, x, rate, STEP)
            text = _("Epoch {epoch}: food and bell.") if x[0] else _("Epoch {epoch}: bell alone.")
            weights = layers[0].ravel()
            drawing = dog_drawing(_, weights, x, bool(out))
            yield Frame(text.format(epoch=epoch), [drawing], {"x": x, "y": out, "w": weights})


def curves(rows: Sequence[Any], names: Sequence[str], colours: Sequence[Colour]) -> list[Mark]:
    marks: list[Mark] = []
    for column, name, colour in zip(np.transpose(rows), names, colours, strict=True):
        points = list(enumerate(column))
        marks += [Line(points, colour=colour, label=name), Dots(points[-1:], colour=colour)]
    return marks


def growing(
    code: Any, _: Translate, rate: float, activation: Code, epochs: int = GROWTH_EPOCHS
) -> Iterator[Frame]:
    weights, outputs, across = [], [], Axis(_("Epoch"), 0, epochs, whole=True)
    names = [str(tuple(x)) for x in PATTERNS.astype(int).tolist()]
    for epoch, (w, y) in enumerate(islice(growth(code, rate, activation), epochs + 1)):
        weights.append(w)
        outputs.append(y)
        above = curves(weights, ["w₁", "w₂", "w₃"], ["blue", "orange", "green"])
        below = curves(outputs, [f"x = {x}" for x in names], ["ink", "red", "purple"])
        charts = [
            Chart(across, Axis(_("Weights")), above),
            Chart(across, Axis(_("Outputs")), below),
        ]
        text = _("After epoch {epoch}.").format(epoch=epoch) if epoch else _("Before training")
        yield Frame(text, charts, {"w": w, "y": y})


def stopping(
    code: Any, _: Translate, rate: float, activation: Code, tolerance: float
) -> Iterator[Frame]:
    given = [GROWTH_START], PATTERNS, rate, activation, tolerance, MAX_EPOCHS
    (weights,), epochs, stable = code.train(*given)
    for frame in growing(code, _, rate, activation, min(max(epochs, 1), MAX_EPOCHS)):
        yield frame
    if stable:
        text = _("Your `train` stops after epoch {epoch}: the outputs are stable.")
    else:
        text = _("Your `train` stops after epoch {epoch}: the outputs are not stable.")
    yield Frame(text.format(epoch=epochs), frame.charts, {"w": weights.ravel()})


def oja(code: Any, _: Translate, points: Array, rate: float) -> Iterator[Frame]:
    patterns, turn = np.resize(points[:, :2], (PATTERNS_SHOWN, 2)), np.linspace(0, 2 * np.pi, 49)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    runs = [follow(code, one, patterns, rate) for one in (code.signal_hebb_update, code.oja_update)]
    styles: list[tuple[str, Colour]] = [(_("Signal Hebb rule"), "red"), (_("Oja's rule"), "blue")]
    so_far = []
    for count, now in enumerate(zip(*runs, strict=True)):
        so_far.append(now)
        marks: list[Mark] = [Line(circle, dashed=True, width=1, colour="grey", label=_("Length 1"))]
        marks.append(Dots(patterns[:count][-1:], size=36, colour="grey"))
        for path, (name, colour) in zip(np.swapaxes(so_far, 0, 1), styles, strict=True):
            marks += [Line(path, colour=colour, label=name), Dots(path[-1:], colour=colour)]
        text = _("Patterns shown: {count}.").format(count=count) if count else _("Before training")
        lengths = {f"{name}: |w|": np.hypot(*w) for (name, __), w in zip(styles, now, strict=True)}
        yield Frame(text, [Board(marks)], lengths)


def cloud(turned: Any) -> Array:
    """A few patterns of the lesson's cloud, and their opposites, so that the mean is zero."""
    some = np.round(CLOUD[[0, 1, 3, 4, 7, 19]] @ turned, 1).clip(-2, 2)
    return np.column_stack([np.vstack([some, -some]), np.zeros(2 * len(some))])


CLOUDS = {N_("Rising cloud"): cloud(np.eye(2)), N_("Falling cloud"): cloud([[0, 1], [-1, 0]])}
EXPERIMENTS = [
    Experiment(
        "sigmoid",
        ("sigmoid",),
        s_curve,
        N_("The sigmoid"),
        N_("Move the sum. Far from 0, the output hardly changes: it saturates."),
        {"s": Slider(N_("Sum s"), [halves / 2 for halves in range(-16, 17)], 1)},
    ),
    Experiment(
        "dog",
        ("forward", "present"),
        dog,
        N_("The dog"),
        N_("The lesson's worked example. When does the bell alone make the dog drool?"),
        {
            "bell": Slider(N_("The bell's weight"), [n / 8 for n in range(-4, 5)], 0.25),
            "rate": Slider(RATE, [1 / 16, 1 / 8, 1 / 4, 1 / 2], 0.25),
        },
    ),
    Experiment(
        "growth",
        ("forward", "present"),
        growing,
        N_("Growth"),
        N_("One neuron learns three patterns. Watch its weights grow as its outputs saturate."),
        {"rate": GROWTH_RATES, "activation": ACTIVATIONS},
        opens_at_end=True,
    ),
    Experiment(
        "stable",
        ("forward", "present", "train"),
        stopping,
        N_("When to stop"),
        N_("Training stops when the outputs are stable. Are the weights stable too?"),
        {
            "rate": GROWTH_RATES,
            "tolerance": Slider(N_("Tolerance"), [0.001, 0.002, 0.005, 0.01, 0.02, 0.05], 0.01),
            "activation": ACTIVATIONS,
        },
        opens_at_end=True,
    ),
    Experiment(
        "oja",
        ("layer_output", "signal_hebb_update", "oja_update"),
        oja,
        N_("Oja's rule"),
        N_("Place the patterns. Both rules turn towards their long axis, but only one settles."),
        {
            "points": Points(
                Axis("x₁, w₁", -2.2, 2.2),
                Axis("x₂, w₂", -2.2, 2.2),
                [N_("Pattern")],
                CLOUDS,
                grid=0.1,
                most=24,
            ),
            "rate": Slider(RATE, [0.01, 0.02, 0.04, 0.08], CLOUD_RATE),
        },
        opens_at_end=True,
    ),
]
