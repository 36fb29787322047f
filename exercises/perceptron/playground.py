"""The page's experiments on the perceptron.

Students can read this file, so it works nothing out itself: each output and each correction comes
from their own functions in `code`.
"""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any

import numpy as np

from grader.plotting import (
    N_,
    Axis,
    Bars,
    Board,
    Cells,
    Chart,
    Dots,
    Experiment,
    Frame,
    Mark,
    Points,
    Side,
    Slider,
    Text,
    Translate,
)

from .plots import (
    AND,
    CORNERS,
    GROUP_TARGETS,
    GROUPS,
    GROUPS_RATE,
    GROUPS_START,
    RATES_EPOCHS,
    THRESHOLD,
    XOR,
    Array,
    Targets,
    converged,
    epochs,
    trained_at,
    verdict,
)

EDGES = (-0.25, 1.25)
CELL = 0.05
MAX_EPOCHS, CAP = 20, 50  # few enough to step through

# The lesson's worked example, and room for all its boundaries.
WORKED_START, WORKED_EDGES = np.array([0.0, 0.75]), (-0.3, 2.2)
RATE = N_("Rate γ")
RATES = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1]
WEIGHTS = [eighths / 8 for eighths in range(-12, 13)]


def deck(points: Any, targets: Any) -> Array:
    return np.column_stack([points, targets])


TRUTH_TABLES = {
    "AND": deck(CORNERS, AND),
    "OR": deck(CORNERS, [0, 1, 1, 1]),
    "NOR": deck(CORNERS, [1, 0, 0, 0]),
    "XOR": deck(CORNERS, XOR),
}
TWO_GROUPS = {N_("Two groups"): deck(GROUPS, GROUP_TARGETS)}
FOUR_CASES = {
    N_("One of each"): deck([(0.25, 0.25), (0.25, 1), (1, 0.75), (0.75, 0)], [0, 0, 1, 1])
}


def cards_from(presets: dict[str, Array], edges: tuple[float, float] = EDGES) -> Points:
    return Points(Axis("x₁", *edges), Axis("x₂", *edges), [N_("Target 0"), N_("Target 1")], presets)


def split(cards: Array) -> tuple[Array, Targets]:
    return cards[:, :2], cards[:, 2].astype(np.int64)


def boundary(weights: Array, threshold: float = THRESHOLD, **style: Any) -> Side:
    """A third weight is the bias."""
    return Side(weights[0], weights[1], threshold - sum(weights[2:]), **style)


def wrong_cards(
    code: Any, weights: Array, inputs: Array, targets: Targets, threshold: float = THRESHOLD
) -> Array:
    outputs = [code.predict(weights, x, threshold) for x in inputs]
    return np.asarray(inputs[np.not_equal(outputs, targets), :2])


def rings(points: Array, _: Translate) -> Dots:
    return Dots(points, size=34, hollow=True, colour="red", label=_("Wrong answer"))


def board(
    _: Translate, weights: Array, wrong: Array, before: Array | None = None, card: Any = None
) -> Board:
    marks: list[Mark] = [boundary(weights, colour="blue", label=_("The neuron fires"))]
    if before is not None:
        marks.append(boundary(before, dashed=True, colour="grey", label=_("Previous boundary")))
    if card is not None:
        marks.append(Dots([card[:2]], size=46, colour="grey"))
    return Board([*marks, rings(wrong, _)])


def by_hand(
    code: Any, _: Translate, cards: Array, w1: float, w2: float, threshold: float
) -> Iterator[Frame]:
    weights, across = np.array([w1, w2]), np.arange(EDGES[0] + CELL / 2, EDGES[1], CELL)
    fired = [x for x in product(across, across) if code.predict(weights, np.array(x), threshold)]
    wrong = wrong_cards(code, weights, *split(cards), threshold)
    marks = [
        Cells(fired, CELL, colour="blue", label=_("Your neuron fires")),
        boundary(weights, threshold, dashed=True, label="s = p"),
        rings(wrong, _),
    ]
    text = _("Wrong cards: {count}.") if len(wrong) else _("Every card is right.")
    yield Frame(text.format(count=len(wrong)), [Board(marks)])


def four_cases(code: Any, _: Translate, cards: Array, rate: float) -> Iterator[Frame]:
    start, (inputs, targets) = np.array([0.25, 0.625]), split(cards)
    wrong = wrong_cards(code, start, inputs, targets)
    yield Frame(_("Before training"), [board(_, start, wrong)], {"w": start})
    for number, (x, target) in enumerate(zip(inputs, targets.tolist(), strict=True), 1):
        out = int(code.predict(start, x, THRESHOLD))
        direction = code.correction(target, out)
        new = code.update_weights(start, x, target, out, rate)
        if out == target:
            text = _("Card {card}: the neuron is right.")
        elif out:
            text = _("Card {card}: the neuron is over-excited.")
        else:
            text = _("Card {card}: the neuron is too passive.")
        shown = board(_, new, wrong_cards(code, new, inputs, targets), start, x)
        values = {"x": x, "T": target, "y": out, "T − y": direction, "Δw": new - start, "w": new}
        yield Frame(text.format(card=number), [shown], values)


def corrections_in(
    code: Any, start: Array, inputs: Array, targets: Targets, rate: float
) -> Iterator[tuple[int, int, Array]]:
    """Inside one epoch: a card's index, its corrections so far, and the weights after those.

    They are found by stopping the student's functions early: after fewer cards, or at a lower cap.
    """
    before, so_far = start, 0
    for card, (x, target) in enumerate(zip(inputs, targets.tolist(), strict=True)):
        first = inputs[: card + 1], targets[: card + 1]
        after, total = code.run_epoch(start, *first, THRESHOLD, rate, CAP)
        count, moved = total - so_far, not np.array_equal(after, before)
        for cap in range(1, min(count, CAP) if moved else 0):
            yield card, cap, code.learn_card(before, x, target, THRESHOLD, rate, cap)[0]
        if count or moved:
            yield card, count, after
        before, so_far = after, total


def training(
    code: Any, _: Translate, start: Array, inputs: Array, targets: Targets, rate: float
) -> Iterator[Frame]:
    def frame(text: str, weights: Array, before: Array | None = None, x: Any = None) -> Frame:
        shown = board(_, weights, wrong_cards(code, weights, inputs, targets), before, x)
        values = {"w": weights[:2]} | ({"b": weights[2]} if len(weights) > 2 else {})
        return Frame(text, [shown], values)

    yield frame(_("Before training"), start)
    run = islice(epochs(code, start, inputs, targets, rate, CAP), MAX_EPOCHS)
    for epoch, (before, after, corrections) in enumerate(run, 1):
        for card, count, weights in corrections_in(code, before, inputs, targets, rate):
            text = _("Epoch {epoch}, card {card}: correction {count}.")
            if count == CAP:
                text += " " + _("That is the cap for one card.")
            text = text.format(epoch=epoch, card=card + 1, count=count)
            yield frame(text, weights, before, inputs[card])
            before = weights
        if not corrections:
            if len(wrong_cards(code, after, inputs, targets)):
                text = _("Epoch {epoch} counts no corrections, and yet some cards are wrong.")
            else:
                text = _("Epoch {epoch} needs no corrections: the cards are learnt.")
            yield frame(text.format(epoch=epoch), after)
            return
    yield frame(_("Not learnt in {count} epochs.").format(count=MAX_EPOCHS), after)


def without_bias(code: Any, _: Translate, cards: Array, rate: float) -> Iterator[Frame]:
    yield from training(code, _, WORKED_START, *split(cards), rate)


def with_bias(code: Any, _: Translate, cards: Array, rate: float) -> Iterator[Frame]:
    points, targets = split(cards)
    yield from training(code, _, GROUPS_START, code.add_bias(points), targets, rate)


def rates(code: Any, _: Translate, cards: Array) -> Iterator[Frame]:
    inputs, targets = split(cards)
    for divisor in (2**power for power in range(10, -1, -1)):
        weights, history = trained_at(code, 1 / divisor, inputs, targets)
        counts = list(enumerate(history[:RATES_EPOCHS], 1))
        bars = Chart(
            Axis(_("Epoch"), 0.4, RATES_EPOCHS + 0.6, whole=True),
            Axis(_("Corrections"), 0, 1.25 * max([4, *history]), whole=True),
            [
                Bars(counts, colour="green" if converged(history) else "red"),
                *(Text(epoch, count, str(count)) for epoch, count in counts),
            ],
        )
        shown = board(_, weights, wrong_cards(code, weights, inputs, targets))
        rate = f"1/{divisor}" if divisor > 1 else "1"
        yield Frame(f"γ = {rate}. {verdict(history, _)}.", [shown, bars], {"w": weights})


STEPS = ("predict", "learn_card", "run_epoch")
EXPERIMENTS = [
    Experiment(
        "neuron",
        ("predict",),
        by_hand,
        N_("The neuron"),
        N_("Set the weights yourself, until every card is right. Which decks cannot be done?"),
        {
            "cards": cards_from(TRUTH_TABLES | TWO_GROUPS),
            "w1": Slider(N_("Weight w₁"), WEIGHTS, 0.25),
            "w2": Slider(N_("Weight w₂"), WEIGHTS, 0.75),
            "threshold": Slider(N_("Threshold p"), WEIGHTS, THRESHOLD),
        },
    ),
    Experiment(
        "cases",
        ("predict", "correction", "update_weights"),
        four_cases,
        N_("The four cases"),
        N_("See what one correction does for each card, always from the same weights."),
        {"cards": cards_from(FOUR_CASES | TRUTH_TABLES), "rate": Slider(RATE, RATES, 0.25)},
    ),
    Experiment(
        "training",
        STEPS,
        without_bias,
        N_("Training"),
        N_("Step through the corrections. AND at γ = 0.25 is the lesson's worked example."),
        {"cards": cards_from(TRUTH_TABLES, WORKED_EDGES), "rate": Slider(RATE, RATES, 0.25)},
    ),
    Experiment(
        "rates",
        ("predict", "train"),
        rates,
        N_("Rates"),
        N_("Each step doubles the rate, and trains again from the start. When is it too large?"),
        {"cards": cards_from(TRUTH_TABLES)},
    ),
    Experiment(
        "boundary",
        (*STEPS, "add_bias"),
        with_bias,
        N_("With a bias"),
        N_("Now any cards that a line separates can be learnt. Try NOR, and then XOR."),
        {"cards": cards_from(TWO_GROUPS | TRUTH_TABLES), "rate": Slider(RATE, RATES, GROUPS_RATE)},
    ),
]
