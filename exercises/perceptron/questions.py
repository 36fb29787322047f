"""The perceptron's quiz. Students never get this file."""

import math
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np

from grader.assignment import Case
from grader.question import (
    N_,
    Dice,
    Drawing,
    Quiz,
    Sheet,
    Slip,
    Term,
    dot,
    indexed,
    largest,
    names,
    term,
    total,
)

Fields = dict[str, Any]

quiz = Quiz("The perceptron")
CAP = 20  # never reached in a variant, so the page need not mention it

FIRING = "The sum is s = w₁x₁ + w₂x₂ + … With the threshold p, out = 1 if s ≥ p, and otherwise 0."
CORRECTING = "A correction turns each wⱼ into wⱼ + γ·(T − out)·xⱼ, with the target T and rate γ."
LEARNING = "To learn a card, correct the weights again and again until out = T for that card."

LAST_DROPPED = Slip("net_input", "last-input-dropped", "The last input was left out of the sum.")
FIRST_DROPPED = Slip("net_input", "first-input-dropped", "The first input was left out of the sum.")
SWAPPED = Slip("activate", "branches-swapped", "The outputs 0 and 1 were exchanged.")
STRICT = Slip("activate", "strict-threshold", "A sum equal to the threshold was taken as silent.")
REVERSED = Slip("correction", "error-reversed", "The error was taken as out − T, not T − out.")
UNSIGNED = Slip("correction", "unsigned-error", "The minus sign of the error was lost.")
MEDDLING = Slip("correction", "corrects-right-answers", "A right answer was corrected too.")
NO_RATE = Slip("update_weights", "rate-missing", "The change was not multiplied by the rate γ.")
NO_INPUT = Slip(
    "update_weights", "input-factor-missing", "The change was not multiplied by the input."
)
NOT_ADDED = Slip("update_weights", "assign-not-add", "The change was not added to the old weight.")
TIMES_WEIGHT = Slip(
    "update_weights", "times-current-weight", "The change was multiplied by the weight itself."
)
ONCE = Slip(
    "learn_card", "one-correction-per-card", "A card was corrected once, though it was still wrong."
)
BATCH = Slip("run_epoch", "batch-update", "Each card was tried with the epoch's first weights.")
CARDS_COUNTED = Slip(
    "run_epoch", "cards-not-corrections", "Wrong cards were counted, not corrections."
)
CARRIED = Slip(
    "compare_rates", "weights-carried-over", "The second run began where the first one ended."
)
EPOCHS_COUNTED = Slip(
    "compare_rates", "epochs-for-corrections", "Epochs were counted, not corrections."
)


def ask_weights(sheet: Sheet, values: Any, formulas: Sequence[Any], suffix: str = "") -> list[Term]:
    asked = zip(names("w", len(formulas)), values, formulas, strict=True)
    return [sheet.ask(label + suffix, value, formula, points=3) for label, value, formula in asked]


def corrections_due(s: Term, x: Any, target: int, case: Case) -> Term:
    """Each correction moves the sum by rate·|x|². Sums are whole, and a tie fires."""
    gap = case.threshold - s if target else s - (case.threshold - 1)
    return largest(0, math.ceil(gap / (case.rate * (x @ x))))


def after(corrections: Term, weights: Any, x: Any, target: int, case: Case) -> list[Term]:
    step = case.rate if target else -case.rate
    return [w + corrections * (step * signal) for w, signal in zip(weights, x, strict=True)]


LOOK = ["x", "T", "s", "out", "w"]


def looks(code: Any, case: Case, cards: Any, *, once: bool = False) -> Iterator[list[Any]]:
    """A row for each look at a card, ending with the weights after it, as in the lesson."""
    for x, target in cards:
        while True:
            s = code.net_input(case.weights, x)
            out = code.activate(s, case.threshold)
            case.weights = code.update_weights(case.weights, x, target, out, case.rate)
            yield [x, target, s, out, case.weights]
            if once or out == target:
                break


def cards_of(case: Case) -> list[tuple[Any, int]]:
    return list(zip(case.inputs, case.targets.tolist(), strict=True))


def cards_near_the_threshold(dice: Dice) -> Fields:
    margin = dice.number(-15, 15)
    while True:
        weights, x = dice.numbers(-9, 9, 4), dice.numbers(-6, 6, 4)
        if 0 < (threshold := int(weights @ x) + margin) < 40 and (x != 1).all():
            return dict(weights=weights, x=x, threshold=threshold)


@quiz.by_hand(
    "predict",
    "A neuron's output",
    "A neuron has the weights w = {weights} and the threshold p = {threshold}. "
    "Find the products, the sum and the output for x = {x}.",
    cases=cards_near_the_threshold,
    rules=[FIRING],
    slips=[SWAPPED, LAST_DROPPED, FIRST_DROPPED],
    drawing=Drawing([names("x", 4), ["s"], ["out"]], [names("w", 4), ["s ≥ p"]]),
)
def neuron_output(sheet: Sheet, code: Any, case: Case) -> None:
    net = code.net_input(case.weights, case.x)
    sheet.require(net)
    products = total(
        sheet.ask(indexed("w", j) + indexed("x", j), w * x, term(w) * x, points=1)
        for j, (w, x) in enumerate(zip(case.weights, case.x, strict=True))
    )
    s = sheet.ask("s", net, products, points=3)
    out = code.predict(case.weights, case.x, case.threshold)
    sheet.ask("out", out, s >= case.threshold, points=1)


BINARY_CARDS = [x for x in np.ndindex(2, 2, 2, 2) if 2 <= sum(x) <= 3]
HALVES = [(x, tuple(1 - bit for bit in x)) for x in BINARY_CARDS if sum(x) == 2]


def one_card_of_each_case(dice: Dice) -> Fields:
    """The two wrong cards share no input, so that every weight moves and none can be copied."""
    outcomes = dice.shuffled([(0, 0), (0, 1), (1, 0), (1, 1)])
    while True:
        start, threshold, rate = dice.numbers(-9, 19, 4), dice.number(8, 20), dice.number(2, 5)
        weights, wrong_cards, inputs = start.tolist(), dice.pick(HALVES), []
        for target, out in outcomes:
            x = wrong_cards[target] if target != out else dice.pick(BINARY_CARDS)
            if x in inputs or (sum(compress(weights, x)) >= threshold) != out:
                break
            inputs.append(x)
            weights = [w + rate * (target - out) * bit for w, bit in zip(weights, x, strict=True)]
        else:
            targets = np.array([target for target, _ in outcomes])
            cards = dict(weights=start, inputs=np.array(inputs, float), targets=targets)
            return cards | dict(threshold=threshold, rate=rate, max_corrections=1)


@quiz.by_hand(
    "run_epoch",
    "The four cases",
    "Start from w = {weights}, with p = {threshold} and γ = {rate}. Look at each card just once, "
    "in order. If the output is wrong, make one correction before the next card. Then give the "
    "final weights.",
    cases=one_card_of_each_case,
    rules=[FIRING, CORRECTING],
    slips=[REVERSED, UNSIGNED, MEDDLING, NO_RATE, NO_INPUT],
    working=lambda code, case: (LOOK, list(looks(code, case, cards_of(case), once=True))),
)
def four_cases(sheet: Sheet, code: Any, case: Case) -> None:
    weights, written, rows = case.weights, list(case.weights), []
    for card, (x, target) in enumerate(cards_of(case), 1):
        net = code.net_input(weights, x)
        out = code.activate(net, case.threshold)
        ones = [j for j, signal in enumerate(x.tolist()) if signal]
        s = sheet.ask(f"s ({card})", net, total(written[j] for j in ones), points=3)
        due = target - (s >= case.threshold)
        error = sheet.ask(f"T − out ({card})", code.correction(target, out), due, points=1)
        weights = code.update_weights(weights, x, target, out, case.rate)
        for j in ones:
            written[j] = written[j] + case.rate * error
        rows.append([card, x, target, s, error])
    sheet.table([N_("Card"), "x", "T", "s", "T − out"], *rows)
    ask_weights(sheet, weights, [term(w) for w in written])


def wrong_answers(dice: Dice) -> Fields:
    target = dice.pick([0, 1])
    numbers = dict(weights=dice.numbers(-15, 15, 3), x=dice.numbers(-5, 5, 3))
    return numbers | dict(target=target, out=1 - target, rate=dice.number(2, 4))


@quiz.by_hand(
    "update_weights",
    "One correction",
    "A neuron with w = {weights} gave out = {out} for the card x = {x}, whose target is "
    "T = {target}. Give the weights after one correction with γ = {rate}.",
    cases=wrong_answers,
    rules=[CORRECTING],
    slips=[REVERSED, NO_RATE, NO_INPUT, NOT_ADDED, TIMES_WEIGHT],
)
def one_correction(sheet: Sheet, code: Any, case: Case) -> None:
    new = code.update_weights(case.weights, case.x, case.target, case.out, case.rate)
    sheet.require(new.all() and (case.x != 1).all())
    step = term(case.rate) * (term(case.target) - case.out)
    ask_weights(sheet, new, [w + step * x for w, x in zip(case.weights, case.x, strict=True)])


def cards_that_meet_the_threshold(dice: Dice) -> Fields:
    """They take three corrections, and one of the sums on the way is a tie."""
    target = dice.pick([0, 1])
    while True:
        weights, x, rate = dice.numbers(-19, 19, 3), dice.numbers(-2, 2, 3), dice.number(2, 3)
        threshold = int(weights @ x + (3 if target else -2) * rate * (x @ x))
        if 0 < threshold < 50:
            card = dict(weights=weights, x=x, target=target)
            return card | dict(threshold=threshold, rate=rate, max_corrections=CAP)


@quiz.by_hand(
    "learn_card",
    "Learning a card",
    "Start from w = {weights}, with p = {threshold} and γ = {rate}. Learn the card x = {x}, "
    "T = {target}. Give the sum before the first correction, and the final weights.",
    cases=cards_that_meet_the_threshold,
    rules=[FIRING, CORRECTING, LEARNING],
    slips=[ONCE, STRICT, NO_RATE],
    fewest_slips=2,  # at the rate 1, the weights may come to the same place
    working=lambda code, case: (LOOK, list(looks(code, case, [(case.x, case.target)]))),
)
def learning_a_card(sheet: Sheet, code: Any, case: Case) -> None:
    net = code.net_input(case.weights, case.x)
    new, _ = code.learn_card(case.weights, case.x, case.target, case.threshold, case.rate, CAP)
    sheet.require(net and new.all())
    s = sheet.ask("s", net, dot(case.weights, case.x), points=3)
    due = corrections_due(s, case.x, case.target, case)
    ask_weights(sheet, new, after(due, case.weights, case.x, case.target, case))


SMALL_CARDS = [(a, b) for a in range(-3, 4) for b in range(-3, 4) if a and b]


def decks_of_four_corrections(dice: Dice) -> Fields:
    """Each card is picked to need so many corrections from the weights as they are by then."""
    counts = dice.shuffled(dice.pick([(2, 1, 1), (3, 1, 0), (2, 2, 0)]))
    if not counts[0]:  # the first row would be a copy of the starting weights
        counts.reverse()
    while True:
        start, threshold, rate = dice.numbers(-25, 25, 2), dice.number(1, 30), dice.number(2, 3)
        (w1, w2), deck, cards = start.tolist(), dice.shuffled(SMALL_CARDS), []
        for count in counts:
            while deck:
                a, b = deck.pop()
                s = w1 * a + w2 * b
                target, gap = (1, threshold - s) if s < threshold else (0, s - threshold + 1)
                if not count or math.ceil(gap / (rate * (a * a + b * b))) == count:
                    step = count * (rate if target else -rate)
                    w1, w2 = w1 + step * a, w2 + step * b
                    cards.append(((a, b), target if count else 1 - target))
                    break
        if len(cards) == 3 and len({target for _, target in cards}) == 2:
            inputs, targets = zip(*cards, strict=True)
            table = dict(inputs=np.array(inputs, float), targets=np.array(targets), weights=start)
            return table | dict(threshold=threshold, rate=rate, max_corrections=CAP)


@quiz.by_hand(
    "run_epoch",
    "An epoch",
    "Start from w = {weights}, with p = {threshold} and γ = {rate}. Learn the cards in order. For "
    "each, give the number n of corrections that it takes, and the weights after it.",
    cases=decks_of_four_corrections,
    rules=[FIRING, CORRECTING, LEARNING],
    slips=[ONCE, BATCH, CARDS_COUNTED, NO_RATE],
    working=lambda code, case: (LOOK, list(looks(code, case, cards_of(case)))),
)
def epoch(sheet: Sheet, code: Any, case: Case) -> None:
    written, so_far, rows = case.weights, 0, []
    for card, (x, target) in enumerate(cards_of(case), 1):
        deck = case.inputs[:card], case.targets[:card]
        weights, count = code.run_epoch(case.weights, *deck, case.threshold, case.rate, CAP)
        sheet.require(weights.all() and (weights != case.weights).all())
        due = corrections_due(dot(written, x), x, target, case)
        n = sheet.ask(f"n ({card})", count - so_far, due, points=1)
        written = ask_weights(sheet, weights, after(n, written, x, target, case), f" ({card})")
        rows.append([card, x, target, n, *written])
        so_far = count
    sheet.table([N_("Card"), "x", "T", "n", "w₁", "w₂"], *rows)


def pairs_of_cards(dice: Dice) -> Fields:
    """The first card starts wrong, by a gap that the smaller rate takes two or more steps over."""
    while True:
        w1, w2, threshold = dice.number(-15, 15), dice.number(-15, 15), dice.number(1, 12)
        (a, b), (c, d) = dice.pick(SMALL_CARDS), dice.pick(SMALL_CARDS)
        gap = threshold - (w1 * a + w2 * b)
        if 1 < abs(gap) / (a * a + b * b) < 5 and a * d != b * c and a * c + b * d <= 0:
            first = int(gap > 0)
            cards = dict(
                inputs=np.array([(a, b), (c, d)], float), targets=np.array([first, 1 - first])
            )
            start = dict(weights=np.array([w1, w2], float), threshold=threshold)
            caps = dict(max_corrections=CAP, max_epochs=CAP)
            return cards | start | caps | dict(rates=dice.shuffled([1, dice.number(2, 4)]))


def both_runs(code: Any, case: Case) -> tuple[list[str], list[list[Any]]]:
    rows, start = [], case.weights
    for rate in case.rates:
        case.weights, case.rate = start, rate
        rows += [[rate, *row] for row in looks(code, case, cards_of(case) * 2)]
    return ["γ", *LOOK], rows


@quiz.by_hand(
    "compare_rates",
    "Two rates compared",
    "Train twice, each time from w = {weights} with p = {threshold}. Learn the cards in order, "
    "round after round, until neither needs a correction. For each rate, give the number n of "
    "corrections in all, and the final weights.",
    cases=pairs_of_cards,
    rules=[FIRING, CORRECTING, LEARNING],
    slips=[CARRIED, EPOCHS_COUNTED, NO_RATE],
    working=both_runs,
)
def two_rates(sheet: Sheet, code: Any, case: Case) -> None:
    given, rows = (case.weights, case.inputs, case.targets, case.threshold), []
    ends: set[tuple[float, ...]] = set()
    totals = code.compare_rates(*given, case.rates, CAP, CAP)
    sheet.require(None not in totals and totals[0] != totals[1] and 5 <= sum(totals) <= 7)
    for rate, count in zip(case.rates, totals, strict=True):
        if count or not ends:  # with no corrections, it ends where the first run did
            weights, history = code.train(*given, rate, CAP, CAP)
        sheet.require(len(history) == 2 and weights.all() and (weights != case.weights).all())
        ends.add(tuple(weights))
        n = sheet.ask(f"n (γ = {rate})", count, points=1)
        rows.append([rate, n, *ask_weights(sheet, weights, [None, None], f" (γ = {rate})")])
    sheet.require(len(ends) == 2)
    sheet.table([N_("Card"), "x", "T"], *zip((1, 2), case.inputs, case.targets, strict=True))
    sheet.table(["γ", "n", "w₁", "w₂"], *rows)


quiz.idea(
    "teacher",
    "What makes the perceptron's training “learning with a teacher”?",
    right="The wanted output is known for every card.",
    wrong={
        "A person chooses the threshold and the rate.": "Settings are chosen in any method.",
        "A person chooses the order of the cards.": "The order says nothing of what is right.",
        "The right weights are known beforehand.": "Then there would be nothing to learn.",
    },
    why="The teacher is the set of targets, with which the outputs are compared.",
)
quiz.idea(
    "epochs",
    "Training needed 5, 2 and 1 corrections in its first three epochs. What is certain?",
    right="Every card has been shown at least three times.",
    wrong={
        "The fourth epoch will need no corrections.": "The count may stay level, or rise again.",
        "The training set has exactly eight cards.": "One card may take many corrections, or none.",
        "The present weights are right for all the cards.": "The last correction may spoil a card.",
    },
    why="An epoch is one pass through all the cards. Only a clean one shows that training is done.",
    step="run_epoch",
)
quiz.idea(
    "spoiling",
    "A card was learnt, but in the next epoch it is wrong again. Why?",
    right="Other cards have changed the same weights.",
    wrong={
        "The weights are drawn anew for every epoch.": "They are drawn once, before training.",
        "The threshold rises a little after each epoch.": "The threshold stays as it was chosen.",
        "Weights fade while a card is not shown.": "A weight changes only in a correction.",
    },
    why="All the cards share the weights, so learning one card can spoil another.",
    step="train",
)
quiz.idea(
    "over_excited",
    "The inputs are 0s and 1s, and the neuron is over-excited. What does a correction do?",
    right="It lowers the weights of the inputs that are 1.",
    wrong={
        "It raises the weights of the inputs that are 1.": "That is for a passive neuron.",
        "It lowers the weights of the inputs that are 0.": "Those inputs added nothing to the sum.",
        "It raises the weights of the inputs that are 0.": "The weight of a zero input stays.",
    },
    why="The neuron fired when it should not have, so the weights that made up the sum go down.",
    step="update_weights",
)
quiz.idea(
    "small_rate",
    "Training succeeds at some rate. What should you expect from a rate 100 times smaller?",
    right="Many more corrections will be needed.",
    wrong={
        "Far fewer corrections will be needed.": "Smaller steps cover less ground.",
        "Inseparable cards can now be learnt as well.": "No rate makes cards separable.",
        "The weights will end 100 times smaller.": "The sums still have to reach the threshold.",
    },
    why="Small steps are careful but slow. Large ones are quick, but may jump over the answer.",
    step="compare_rates",
)
quiz.idea(
    "bias",
    "The threshold is 0.5. What lets a neuron learn the card x = (0, 0), T = 1?",
    right="One more input that is always 1.",
    wrong={
        "A much larger learning rate.": "At any rate, the change is multiplied by a zero input.",
        "Much larger starting weights.": "With zero inputs, the sum is 0 whatever the weights.",
        "Many more epochs of the same training.": "No correction on this card moves a weight.",
    },
    why="The weight of a constant input, the bias, adds to the sum even when all the others are 0.",
    step="add_bias",
)
quiz.idea(
    "xor",
    "Why can one neuron never learn XOR?",
    right="No straight line separates its ones from its zeros.",
    wrong={
        "Four cards are too few to train a neuron on.": "AND has four cards too, and is learnt.",
        "It needs negative weights, and a neuron has none.": "Weights may be negative.",
        "It needs a rate too small for any computer to store.": "No weights at all suit XOR.",
    },
    why="One neuron fires on one side of a straight line. XOR needs more than one layer.",
)
