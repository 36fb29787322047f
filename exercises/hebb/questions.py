"""The quiz on Hebbian learning. Students never get this file."""

from bisect import bisect_left
from typing import Any

import numpy as np

from grader.assignment import Case, Code
from grader.question import N_, Dice, Drawing, Quiz, Sheet, Slip, dot, indexed, largest, names, term

Fields = dict[str, Any]

quiz = Quiz("Hebbian learning")
RECTIFIER = Code("lambda s: np.maximum(s, 0)")

JOINING = (
    "The weight Wᵢⱼ, in row i and column j, joins neuron i of a layer to neuron j of the next."
)
FIRING = (
    "A neuron's sum is sⱼ = x₁W₁ⱼ + x₂W₂ⱼ + … Its output is yⱼ = sⱼ if sⱼ > 0, and otherwise 0."
)
LEARNING = "The signal rule turns Wᵢⱼ into Wᵢⱼ + a·xᵢ·yⱼ. In the plain rule, a = 1."
SECOND_LAYER = (
    "A second layer works and learns in the same way, with inputs y, weights V and outputs z."
)
SETTLING = "The outputs are stable if none has changed by more than the tolerance."

ROWS = Slip("layer_output", "transposed", "A neuron's weights were read along a row, not a column.")
RAW_SUMS = Slip("layer_output", "no-activation", "A negative sum was passed on, in place of 0.")
EARLY = Slip(
    "layer_output", "activation-before-sum", "Negative inputs were made 0, not negative sums."
)
NO_RATE = Slip("signal_hebb_update", "rate-missing", "The change was not multiplied by the rate a.")
RATE_TWICE = Slip("signal_hebb_update", "rate-twice", "The change was multiplied by a twice.")
ALL_SCALED = Slip(
    "signal_hebb_update", "rate-on-weights", "The old weight was multiplied by a too."
)
LAST_ONLY = Slip("present", "last-layer-only", "Only the last layer's weights were changed.")
MID_PASS = Slip("present", "update-mid-pass", "The outputs y were found again, with the new W.")


def slips_of_a_rule(step: str) -> list[Slip]:
    return [
        Slip(step, "transposed", "The indices were exchanged: xⱼ·yᵢ in place of xᵢ·yⱼ."),
        Slip(step, "anti-hebb", "The change was subtracted, not added."),
        Slip(step, "plus-for-times", "The two outputs were added, not multiplied."),
        Slip(step, "assign-not-add", "The change was not added to the old weight."),
    ]


def show_matrix(sheet: Sheet, title: str, matrix: Any, senders: str, receivers: str) -> None:
    rows = ([indexed(senders, i), *row] for i, row in enumerate(matrix))
    sheet.table([title, *names(receivers, len(matrix[0]))], *rows)


def ask_outputs(
    sheet: Sheet, letter: str, values: Any, inputs: Any, weights: Any, points: int = 2
) -> list[Any]:
    return [
        sheet.ask(indexed(letter, j), values[j], largest(0, dot(inputs, column)), points=points)
        for j, column in enumerate(weights.T.tolist())
    ]


def ask_weights(
    sheet: Sheet, letter: str, new: Any, old: Any, pre: Any, post: Any, rate: float | None
) -> list[list[Any]]:
    senders = [term(x) if rate is None else term(rate) * x for x in pre]
    return [
        [sheet.ask(indexed(letter, i, j), new[i, j], old[i, j] + x * y) for j, y in enumerate(post)]
        for i, x in enumerate(senders)
    ]


def weights_for(dice: Dice, inputs: Any, limit: int, *sums: range) -> Any:
    """A matrix with a column for each range, which gives a sum in that range."""
    columns: list[list[int]] = []
    while len(columns) < len(sums):
        column = [dice.number(-limit, limit) for _ in inputs]
        if sum(w * int(x) for w, x in zip(column, inputs, strict=True)) in sums[len(columns)]:
            columns.append(column)
    return np.array(columns, float).T.copy()


def mixed_signs(dice: Dice, limit: int, size: int) -> Any:
    positive = [dice.number(1, limit) for _ in range(size - 1)]
    return np.array(dice.shuffled([dice.number(-limit, -1), *positive]), float)


def layers_with_one_silent(dice: Dice) -> Fields:
    pre = mixed_signs(dice, 5, 3)
    sums = dice.shuffled([range(-40, 0), range(1, 50), range(1, 50)])
    return dict(weights=weights_for(dice, pre, 7, *sums), pre=pre, activation=RECTIFIER)


@quiz.by_hand(
    "layer_output",
    "One layer",
    "Find the layer's sums and outputs for the pattern x = {pre}.",
    cases=layers_with_one_silent,
    rules=[JOINING, FIRING],
    slips=[ROWS, RAW_SUMS],
    drawing=Drawing([names("x", 3), names("y", 3)], [["W"]]),
)
def one_layer(sheet: Sheet, code: Any, case: Case) -> None:
    show_matrix(sheet, "W", case.weights, "x", "y")
    outputs = code.layer_output(case.weights, case.pre, case.activation)
    sums = code.layer_output(case.weights, case.pre, lambda s: s)
    formulas = [dot(case.pre, column) for column in case.weights.T]
    s = [sheet.ask(indexed("s", j), sums[j], formulas[j], points=3) for j in range(3)]
    y = [sheet.ask(indexed("y", j), outputs[j], largest(0, s[j]), points=1) for j in range(3)]
    sheet.table(["j", 1, 2, 3], ["sⱼ", *s], ["yⱼ", *y])


def networks(dice: Dice) -> Fields:
    x = mixed_signs(dice, 5, 2)
    hidden = dice.shuffled([range(-20, 0), range(2, 20), range(2, 20)])
    first = weights_for(dice, x, 7, *hidden)
    second = weights_for(dice, np.maximum(x @ first, 0), 5, range(1, 70), range(1, 70))
    return dict(layers=[first, second], x=x, activation=RECTIFIER)


@quiz.by_hand(
    "forward",
    "A forward pass",
    "Find the outputs of both layers for the pattern x = {x}.",
    cases=networks,
    rules=[JOINING, FIRING, SECOND_LAYER],
    slips=[RAW_SUMS, EARLY],
    drawing=Drawing([names("x", 2), names("y", 3), names("z", 2)], [["W"], ["V"]]),
)
def forward_pass(sheet: Sheet, code: Any, case: Case) -> None:
    _, hidden, last = code.forward(case.layers, case.x, case.activation)
    show_matrix(sheet, "W", case.layers[0], "x", "y")
    show_matrix(sheet, "V", case.layers[1], "y", "z")
    y = ask_outputs(sheet, "y", hidden, case.x, case.layers[0], points=1)
    ask_outputs(sheet, "z", last, y, case.layers[1], points=4)


def pairs_of_layers(dice: Dice) -> Fields:
    outputs = dict(pre=mixed_signs(dice, 6, 2), post=dice.numbers(2, 7, 2))
    return outputs | dict(weights=dice.numbers(-15, 15, 2, 2))


def apply_rule(sheet: Sheet, case: Case, new: Any, rate: float | None) -> None:
    sheet.require(new.all() and case.post[0] != case.post[1])
    show_matrix(sheet, "W", case.weights, "x", "y")
    asked = ask_weights(sheet, "W", new, case.weights, case.pre, case.post, rate)
    show_matrix(sheet, N_("New W"), asked, "x", "y")


@quiz.by_hand(
    "hebb_update",
    "The plain rule",
    "One layer's outputs are x = {pre}, and the next one's are given as y = {post}. "
    "Apply the plain rule once.",
    cases=pairs_of_layers,
    rules=[JOINING, LEARNING],
    slips=slips_of_a_rule("hebb_update"),
)
def plain_rule(sheet: Sheet, code: Any, case: Case) -> None:
    apply_rule(sheet, case, code.hebb_update(case.weights, case.pre, case.post), None)


def pairs_with_a_rate(dice: Dice) -> Fields:
    case = pairs_of_layers(dice)
    rate, factor = dice.pick([(0.5, 2), (0.25, 4)])
    return case | dict(post=factor * case["post"], rate=rate)


@quiz.by_hand(
    "signal_hebb_update",
    "The signal rule",
    "One layer's outputs are x = {pre}, and the next one's are given as y = {post}. "
    "Apply the signal rule once, with a = {rate}.",
    cases=pairs_with_a_rate,
    rules=[JOINING, LEARNING],
    slips=[NO_RATE, RATE_TWICE, ALL_SCALED, *slips_of_a_rule("signal_hebb_update")],
)
def signal_rule(sheet: Sheet, code: Any, case: Case) -> None:
    new = code.signal_hebb_update(case.weights, case.pre, case.post, case.rate)
    apply_rule(sheet, case, new, case.rate)


def networks_that_fire(dice: Dice) -> Fields:
    x = mixed_signs(dice, 4, 2)
    first = weights_for(dice, x, 9, range(1, 10), range(1, 10))
    second = weights_for(dice, x @ first, 6, range(1, 16))
    return dict(layers=[first, second], x=x, rate=2, activation=RECTIFIER)


@quiz.by_hand(
    "present",
    "One pattern presented",
    "Find all the outputs for the pattern x = {x}. Then, from those outputs, change the weights of "
    "both layers by the signal rule, with a = {rate}.",
    cases=networks_that_fire,
    rules=[JOINING, FIRING, LEARNING, SECOND_LAYER],
    slips=[LAST_ONLY, MID_PASS, NO_RATE, ALL_SCALED, EARLY],
    drawing=Drawing([names("x", 2), names("y", 2), ["z₁"]], [["W"], ["V"]]),
)
def one_pattern(sheet: Sheet, code: Any, case: Case) -> None:
    (first, second), given = case.layers, (case.layers, case.x)
    _, hidden, last = code.forward(*given, case.activation)
    new_first, new_second = code.present(*given, case.rate, case.activation)
    sheet.require(new_first.all() and new_second.all() and hidden[0] != hidden[1])
    show_matrix(sheet, "W", first, "x", "y")
    show_matrix(sheet, "V", second, "y", "z")
    y = ask_outputs(sheet, "y", hidden, case.x, first)
    z = ask_outputs(sheet, "z", last, y, second)
    sheet.table(["y₁", "y₂", "z₁"], [*y, *z])
    w = ask_weights(sheet, "W", new_first, first, case.x, y, case.rate)
    v = ask_weights(sheet, "V", new_second, second, y, z, case.rate)
    show_matrix(sheet, N_("New W"), w, "x", "y")
    show_matrix(sheet, N_("New V"), v, "y", "z")


def readings(dice: Dice) -> Fields:
    """The largest change is a fall, which a signed difference would miss."""
    fall = dice.number(9, 45)
    others = [dice.number(1, fall - 1), *(dice.number(1 - fall, fall - 1) for _ in range(2))]
    previous = dice.numbers(46, 99, 2, 2)
    current = previous + np.reshape(dice.shuffled([-fall, *others]), (2, 2))
    return dict(previous=previous, current=current, tolerance=fall + dice.pick(range(-6, 6)))


@quiz.by_hand(
    "is_stable",
    "Are the outputs stable?",
    "The outputs (y₁, y₂) were read before and after an epoch. Give each change, after minus "
    "before, and the smallest tolerance d at which the outputs are stable. Are they stable at the "
    "tolerance {tolerance}? Write 1 for yes and 0 for no.",
    cases=readings,
    rules=[SETTLING],
    slips=[
        Slip("is_stable", "signed-difference", "Only rises were looked at, but falls count too."),
        Slip("is_stable", "any-for-all", "The smallest change was taken, not the largest."),
        Slip("is_stable", "mean-for-max", "The mean change was taken, not the largest."),
        Slip("is_stable", "sum-for-max", "The changes were added up, but each counts alone."),
        Slip("is_stable", "strict-tolerance", "A change equal to the tolerance was not allowed."),
    ],
)
def stability(sheet: Sheet, code: Any, case: Case) -> None:
    def is_stable(tolerance: int) -> bool:
        return bool(code.is_stable(case.previous, case.current, tolerance))

    changes = np.abs(case.current - case.previous)
    sheet.require(changes.min() < case.tolerance < changes.sum())
    pairs = zip(case.current.flat, case.previous.flat, strict=True)
    labels = [f"{indexed('Δy', j)} ({pattern})" for pattern in (1, 2) for j in (0, 1)]
    moves = [
        sheet.ask(label, after - before, term(after) - before, points=1)
        for label, (after, before) in zip(labels, pairs, strict=True)
    ]
    rows = zip((1, 2), case.previous, case.current, moves[::2], moves[1::2], strict=True)
    sheet.table([N_("Pattern"), N_("Before"), N_("After"), "Δy₁", "Δy₂"], *rows)
    least = bisect_left(range(255), True, key=is_stable)
    d = sheet.ask("d", least, largest(*map(abs, moves)), points=4)
    sheet.ask(N_("stable"), is_stable(case.tolerance), d <= case.tolerance, points=1)


quiz.idea(
    "no_teacher",
    "What is a network given when it learns without a teacher?",
    right="Input patterns, and nothing else.",
    wrong={
        "Pairs of a pattern and its wanted output.": "Such pairs are what a teacher gives.",
        "Wanted outputs, and nothing else.": "With no teacher, no output is marked as wanted.",
        "Patterns, and the size of each error.": "With no targets, there is no error to measure.",
    },
    why="There are no targets, so weights can change only from the neurons' own states.",
)
quiz.idea(
    "locality",
    "Hebb's rule is called local. What does that mean?",
    right="A weight's change depends only on its own two neurons.",
    wrong={
        "Only one weight of the network changes for each pattern.": "All the weights may change.",
        "Only the weights of the last layer ever change in training.": "Every layer learns.",
        "The error is passed back only as far as the nearest layer.": "Nothing is passed back.",
    },
    why="A synapse needs only its own two neurons, so the network needs no feedback.",
)
quiz.idea(
    "self_organisation",
    "Which of these is self-organisation?",
    right="Links grow between neurons that are often active together.",
    wrong={
        "Weights are corrected until the outputs match targets.": "Targets come from outside.",
        "A program sorts the patterns before the network sees them.": "That is done from outside.",
        "Weights are given small random values at the start.": "That start has no order in it.",
    },
    why="Order arises from the network's own activity, with no guidance from outside.",
)
quiz.idea(
    "growth",
    "Two joined neurons both fire for every pattern. What does long training by the plain rule do "
    "to the weight between them?",
    right="It grows without bound.",
    wrong={
        "It levels off at 1.": "An output may level off at 1, but the weight goes on growing.",
        "It fades away to 0.": "While outputs are positive, nothing brings a weight down.",
        "It swings about its first value.": "Every change has the same sign.",
    },
    why="Each pattern adds a positive product, and the rule has no brake.",
)
quiz.idea(
    "saturation",
    "After long Hebbian training, a sigmoid neuron gives almost 1 for every pattern. What does "
    "that show?",
    right="Its sums are so large that it cannot tell patterns apart.",
    wrong={
        "It has learnt to give the right answer for every pattern.": "Stable does not mean learnt.",
        "Its weights have stopped changing, so training has converged.": "The weights still grow.",
        "Its weights have all come close to 0.": "With zero weights, a sigmoid gives 0.5.",
    },
    why="The sigmoid saturates, which hides the growth of the weights.",
)
quiz.idea(
    "zero_start",
    "What goes wrong if all the weights start from one common value?",
    right="All the neurons of a layer learn the same.",
    wrong={
        "The weights all stay at that value for ever.": "They change whenever their neurons fire.",
        "Each weight then needs a rate of its own.": "One rate serves all the weights.",
        "The network can no longer make a forward pass.": "Sums can be found with any weights.",
    },
    why="Neurons with equal weights give equal outputs, and so get equal changes for ever.",
    step="initial_weights",
)
