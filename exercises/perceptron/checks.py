"""The perceptron's steps, checks, hints and diagnoses. Students get this file."""

from itertools import pairwise

import numpy as np

from grader.assignment import (
    FAR_PAST_A_CAP,
    Array,
    Assignment,
    Case,
    Code,
    Loop,
    Many,
    Maybe,
    Run,
    Seen,
    close,
    fits,
    is_bell_curve,
)

perceptron = Assignment("perceptron")
SLACK = 1e-12
SPARE_GENERATORS = [Code(f"np.random.default_rng({seed})") for seed in range(20)]


# Step 1

start = perceptron.step(
    "initial_weights",
    "n, centre, spread, rng",
    returns=lambda case: Array(case.n),
    hints=[
        "What are the smallest and the largest value that a weight may have?",
        "The generator `rng` has methods that draw random numbers. Try `help(rng.uniform)`.",
        "Ask `rng` for `n` separate numbers, spread evenly between those two limits.",
    ],
)


@start.check("starts", points=2)
def within_spread(initial_weights: Run, case: Case) -> None:
    """There are n weights, all within the spread of the centre."""
    for rng in (case.rng, case.other_rng):
        weights = initial_weights(case, rng=rng)
        assert np.abs(weights - case.centre).max() <= case.spread + SLACK


@start.check("starts", points=1)
def all_different(initial_weights: Run, case: Case) -> None:
    """No two weights are equal."""
    assert len(set(initial_weights(case).tolist())) == case.n


@start.check("starts", points=2)
def drawn_from_rng(initial_weights: Run, case: Case) -> None:
    """The same seed gives the same weights, and another seed gives others."""
    first = initial_weights(case)
    assert (initial_weights(case) == first).all()
    # Shuffling a few fixed values is allowed, and one other seed may give their order by luck.
    others = (initial_weights(case, rng=rng) for rng in (case.other_rng, *SPARE_GENERATORS))
    assert case.n < 3 or any((other != first).any() for other in others)


def all_equal(calls: list[Seen]) -> bool:
    return all(call.gave is not None and call.gave.min() == call.gave.max() for call in calls)


def not_random(calls: list[Seen]) -> bool:
    steps = [np.diff(call.gave) for call in calls if call.gave is not None and call.case.n > 2]
    return bool(steps) and all(np.ptp(step) < 1e-9 for step in steps)


def own_generator(calls: list[Seen]) -> bool:
    """The results follow the seed neither when it stays nor when it changes."""
    if any(call.gave is None for call in calls):
        return False
    pairs = [
        (a.case.rng == b.case.rng, a.raw == b.raw)
        for a, b in pairwise(calls)
        if a.case.n >= 16 and vars(a.case) | {"rng": 0} == vars(b.case) | {"rng": 0}
    ]
    return bool(pairs) and len({same_weights for _, same_weights in pairs}) == 1


def centre_ignored(calls: list[Seen]) -> bool:
    return all(
        call.gave is not None and np.abs(call.gave).max() <= call.case.spread + SLACK
        for call in calls
    )


start.mistake(
    "all-equal",
    "Every weight has the same value. Each one needs a random draw of its own.",
    signature=all_equal,
)
start.mistake(
    "not-random",
    "The weights are evenly spaced, whatever the seed. They should be drawn at random, from `rng`.",
    signature=not_random,
)
start.mistake(
    "own-generator",
    "The weights do not depend on `rng`. Another generator seems to be in use, so a run cannot be "
    "repeated from its seed.",
    signature=own_generator,
)
start.mistake(
    "centre-ignored",
    "The weights lie around zero, whatever `centre` is. Where should the middle of the range be?",
    signature=centre_ignored,
)
start.mistake(
    "bell-curve",
    "The weights come from a normal distribution, whose tails reach past any limit. Which "
    "distribution stays between two limits?",
    signature=is_bell_curve,
)


# Step 2

net = perceptron.step(
    "net_input",
    "weights, x",
    returns=float,
    hints=[
        "How much does one input contribute to the neuron, given its weight?",
        "Pair each weight with the input in the same position. The answer is a single number.",
        "Multiply within each pair, add up all the products, and return the total after the loop.",
    ],
)
net.agrees("binary_cards", "Sums the weights on the inputs that are 1.", points=2)
net.agrees("signed_cards", "Weighs negative and fractional inputs too.", points=2)
net.agrees("wide_cards", "Works for many real inputs, with no rounding.", points=1)
net.mistake("plus-for-times", "Each weight is added to its input. A weight should scale its input.")
net.mistake(
    "first-term-only",
    "Only the first input counts. Does the function return before its loop has finished?",
)
net.mistake("last-term-only", "Only the last input counts. Is the total overwritten each time?")
net.mistake("last-input-dropped", "The last input is left out. Where does the loop stop?")
net.mistake("first-input-dropped", "The first input is left out. Where does the loop start?")
net.mistake(
    "products-not-summed",
    "The products come back one by one. The net input is a single number that combines them.",
)


# Step 3

fire = perceptron.step(
    "activate",
    "net, threshold",
    returns=float,
    hints=[
        "There are three cases: below the threshold, above it, and exactly on it. Which ones fire?",
        "Compare `net` with the argument `threshold`. A tie counts as reaching it.",
        "Give 1 when `net` is at least `threshold`, and 0 in every other case.",
    ],
)
fire.agrees("clear_sums", "Fires above the threshold, and not below it.", points=2)
fire.agrees("borderline_sums", "Fires on a tie, and not a hair below it.", points=2)
fire.mistake(
    "strict-threshold",
    "The neuron stays silent when the sum is exactly at the threshold. What should a tie do?",
)
fire.mistake("bipolar-output", "A silent neuron gives -1. This neuron's outputs are 0 and 1.")
fire.mistake(
    "three-valued-sign",
    "The output is the sign of the difference: -1, 0 or 1. This neuron has only two outputs.",
)
fire.mistake("branches-swapped", "The neuron fires below the threshold and is silent above it.")
fire.mistake(
    "fixed-threshold", "The threshold is always the same number, whatever `threshold` is given."
)
fire.mistake(
    "threshold-added",
    "The threshold is added to the sum, as if it were a bias. It is the level that the sum must "
    "reach.",
)
fire.mistake(
    "sigmoid-for-step", "The output rises smoothly. A perceptron jumps straight from 0 to 1."
)


# Step 4

output = perceptron.step(
    "predict",
    "weights, x, threshold",
    returns=float,
    hints=[
        "Which two things happen between a card's inputs and the neuron's output?",
        "You have already written both of them, in steps 2 and 3.",
        "Find the net input for `x`, then pass it through the activation with the threshold.",
    ],
)
output.agrees("binary_cards", "Answers 0/1 cards, ties included.", points=2)
output.agrees("signed_cards", "Answers cards with negative and fractional inputs.", points=1)
output.agrees("wide_cards", "Answers cards with many real inputs.", points=1)
output.mistake(
    "no-step", "The weighted sum comes back as it is. What turns that sum into a 0 or a 1?"
)


# Step 5

direction = perceptron.step(
    "correction",
    "target, out",
    returns=float,
    hints=[
        "Write out the four pairs of target and output. In which of them is the neuron wrong?",
        "A neuron that fired by mistake needs a lower sum; one that failed to fire, a higher.",
        "Compare your table of four answers with the difference between target and output.",
    ],
)
direction.agrees("outcomes", "Gives the right direction in all four cases.", points=3)
REVERSED = "The correction goes the wrong way. Should a neuron that is too passive go up or down?"
UNSIGNED = "Both kinds of error push the same way. An over-excited neuron needs a lower sum."
MEDDLING = "A right answer is corrected too. The perceptron learns only from its mistakes."
direction.mistake("error-reversed", REVERSED)
direction.mistake("unsigned-error", UNSIGNED)
direction.mistake("corrects-right-answers", MEDDLING)


# Step 6

update = perceptron.step(
    "update_weights",
    "weights, x, target, out, rate",
    returns=lambda case: Array(len(case.weights)),
    hints=[
        "Which weights had a part in the wrong answer, and which had none?",
        "A weight's change has three factors: the rate, step 5's direction, and its input.",
        "Work out that change for every position, add it to the old weight, and return them all.",
    ],
)
update.agrees("binary_cards", "Follows the rule on 0/1 inputs.", points=3)


@update.check("binary_cards", points=2)
def only_ones_move(update_weights: Run, case: Case) -> None:
    """On 0/1 inputs only the weights on ones move, in the direction of the error."""
    change = update_weights(case) - case.weights
    moved = np.where(np.abs(change) > 1e-6, np.sign(change), 0)
    assert (moved == case.x * case.direction).all()


@update.check("signed_cards", points=1, invariant=True)
def right_answer_changes_nothing(update_weights: Run, case: Case) -> None:
    """A right answer changes nothing."""
    assert close(update_weights(case, out=case.target), case.weights)


update.agrees("signed_cards", "Follows the rule on negative and fractional inputs.", points=2)
update.agrees("wide_cards", "Follows the rule on many real inputs, with no rounding.", points=2)
update.mistake("error-reversed", REVERSED)
update.mistake("unsigned-error", UNSIGNED)
update.mistake("corrects-right-answers", MEDDLING)
update.mistake("rate-missing", "The change ignores `rate`. What decides how large a step is?")
update.mistake("fixed-rate", "The rate is always 0.1, whatever `rate` is given.")
update.mistake(
    "input-factor-missing",
    "Every weight moves by the same amount. Should a weight move if its input was 0?",
)
update.mistake(
    "unit-inputs-only",
    "The rule is right for inputs of 0 and 1 only. In general, a weight's change is in proportion "
    "to its input.",
)
update.mistake("assign-not-add", "Only the change comes back. What became of the old weights?")
update.mistake(
    "times-current-weight",
    "The change is multiplied by the weight itself, so a zero weight can never learn.",
)
update.mistake("two-inputs-only", "Only the first two weights move. A card may have more inputs.")


# Step 7

card = perceptron.step(
    "learn_card",
    "weights, x, target, threshold, rate, max_corrections",
    returns=lambda case: (Array(len(case.weights)), int),
    hints=[
        "After one correction, is the neuron sure to get the card right?",
        "You need a loop with two reasons to stop: the card is right, or the cap is used up.",
        "Each time round: predict with the current weights, stop if that is right, else correct "
        "and count.",
    ],
)
card.agrees("easy_cards", "Leaves a right card alone, and corrects a wrong one.", points=2)
card.agrees("learnable_cards", "Corrects until the card is right, and counts.", points=3)


@card.check("learnable_cards", points=2)
def learnt_card_is_right(learn_card: Run, case: Case) -> None:
    """After learning, the neuron gets the card right."""
    weights, _ = learn_card(case)
    assert (case.x @ weights >= case.threshold) == case.target


card.agrees("capped_cards", "Stops at the cap, even on a card that cannot be learnt.", points=3)
card.agrees("real_cards", "Learns cards with many real inputs.", points=2)


def no_cap(calls: list[Seen]) -> bool:
    """Right below the cap; at the cap it goes on, for ever if the card is blank."""

    def goes_on(call: Seen) -> bool:
        if call.endless:
            return not call.case.x.any() and call.due[1] > 0
        return call.gave is not None and call.gave[1] > call.due[1] == call.case.max_corrections

    wrong = [call for call in calls if not close(call.gave, call.due)]
    return all(map(goes_on, wrong)) and any(
        c.endless or c.gave[1] > FAR_PAST_A_CAP * c.due[1] for c in wrong
    )


card.mistake(
    "one-correction-per-card",
    "The card is corrected at most once. One correction may not be enough: stay with the card "
    "until it is right.",
)
card.mistake(
    "stale-output",
    "Once it starts correcting, it goes on to the cap. Is the output worked out again after each "
    "correction?",
)
card.mistake(
    "no-cap",
    "The loop ignores `max_corrections`, and runs on and on if a card cannot be learnt.",
    signature=no_cap,
)
RETURNS_EARLY = (
    "The function ends in the first round of its loop. Is the `return` indented too far?"
)
card.mistake("return-in-loop", RETURNS_EARLY)
card.mistake("one-correction-extra", "It makes one correction more than `max_corrections` allows.")
card.mistake("one-correction-short", "It gives up one correction before `max_corrections`.")


# Step 8

CARDS = ("inputs", "targets")
epoch = perceptron.step(
    "run_epoch",
    "weights, inputs, targets, threshold, rate, max_corrections",
    returns=lambda case: (Array(len(case.weights)), int),
    loop=Loop("weights", CARDS),
    hints=[
        "Which weights should the second card start from?",
        "Step 7 returns two things. One goes on to the next card, and the other is added up.",
        "Go through rows and targets together, learn each card, keep its weights, total its count.",
    ],
)
epoch.agrees("small_tables", "Learns each card in turn, and totals the corrections.", points=6)
epoch.agrees("real_tables", "Works for larger tables of real inputs.", points=3)
epoch.mistake(
    "batch-update",
    "Every card starts from the epoch's first weights, and the changes are added at the end. Each "
    "card should start where the last one left off.",
)
epoch.mistake("return-in-loop", RETURNS_EARLY)
epoch.mistake("update-lost", "The weights that one card has learnt are not passed on.")
epoch.mistake(
    "last-card-decides", "Only the last card's corrections are counted. It should be the total."
)
epoch.mistake(
    "cards-not-corrections",
    "It counts the cards that were wrong. One card can take several corrections.",
)
epoch.mistake(
    "errors-cancel",
    "Corrections up and down cancel in the count. Each one counts, whichever way it goes.",
)
epoch.mistake(
    "cap-shared-by-cards", "The cards share one cap. Each card has `max_corrections` of its own."
)


# Step 9

training = perceptron.step(
    "train",
    "weights, inputs, targets, threshold, rate, max_corrections, max_epochs",
    returns=lambda case: (Array(len(case.weights)), Many(int)),
    loop=Loop("weights", CARDS, "max_epochs"),
    hints=[
        "How can you tell from an epoch's result that every card is right?",
        "There are two reasons to stop. The epoch that ends training belongs in the history too.",
        "Up to `max_epochs` times: run an epoch, record its count, and only then stop if it was 0.",
    ],
)


@training.check("separable_tables", points=4)
def converges(train: Run, case: Case) -> None:
    """Training converges on separable data, and ends with every card right."""
    weights, history = train(case)
    assert history[-1:] == [0]
    assert ((case.inputs @ weights >= case.threshold) == case.targets).all()


@training.check("separable_tables", points=1, invariant=True)
def within_mistake_bound(train: Run, case: Case) -> None:
    """On separable data the corrections stay within the convergence theorem's bound."""
    _, history = train(case)
    assert sum(history) <= case.bound


@training.check("inseparable_tables", points=1, invariant=True)
def no_false_success(train: Run, case: Case) -> None:
    """Training never reports success on inseparable data, such as XOR."""
    _, history = train(case)
    assert 0 not in history


training.agrees(
    "small_tables", "Stops after a clean epoch or at the cap, with its history.", points=4
)
training.agrees("separable_tables", "Takes the right path to a solution.", points=2)
training.agrees("inseparable_tables", "Uses every epoch when there is no solution.", points=2)
training.agrees("real_tables", "Works for larger tables of real inputs.", points=2)
training.mistake(
    "single-pass", "Only one epoch is run. Learning a later card can spoil an earlier one."
)


def no_epoch_cap(calls: list[Seen]) -> bool:
    """Right where training converges in time; where it does not, it goes on."""

    def goes_on(call: Seen) -> bool:
        longer = call.gave is not None and call.gave[1][: call.case.max_epochs] == call.due[1]
        return call.due[1][-1] != 0 and (call.endless or longer)

    wrong = [call for call in calls if not close(call.gave, call.due)]
    return all(map(goes_on, wrong)) and any(
        call.endless or len(call.gave[1]) > FAR_PAST_A_CAP * call.case.max_epochs for call in wrong
    )


training.mistake(
    "no-cap",
    "The loop ignores `max_epochs`, and runs on and on if the cards cannot be learnt.",
    signature=no_epoch_cap,
)
training.mistake("return-in-loop", RETURNS_EARLY)
training.mistake(
    "update-lost",
    "The weights that an epoch has learnt are thrown away, so the next one starts from the old "
    "ones.",
)
training.mistake("one-epoch-short", "Training gives up one epoch before `max_epochs`.")
training.mistake("one-epoch-extra", "Training runs one epoch more than `max_epochs` allows.")
training.mistake(
    "clean-epoch-not-counted",
    "The history lacks its final 0. The epoch with no corrections is run, so it is recorded too.",
)
training.mistake(
    "never-stops", "Training always runs `max_epochs` epochs. What shows that it can stop sooner?"
)


# Step 10

bias = perceptron.step(
    "add_bias",
    "inputs",
    returns=lambda case: Array(len(case.inputs), case.inputs.shape[1] + 1),
    hints=[
        "If `inputs` has 4 rows and 2 columns, what shape should the result have?",
        "Every row gains one element, a 1, at its end.",
        "Make a column of ones, one for each row, and join it on at the right.",
    ],
)
bias.agrees("small_tables", "Adds a last column of ones.", points=2)
bias.agrees("real_tables", "Keeps real inputs as they are.", points=1)
bias.mistake("bias-first", "The ones come first. Here the bias is the last column.")
bias.mistake("bias-of-zeros", "The new column is all zeros, so its weight could never act.")


# Step 11

rates = perceptron.step(
    "compare_rates",
    "weights, inputs, targets, threshold, rates, max_corrections, max_epochs",
    returns=lambda case: [Maybe(int)] * len(case.rates),
    hints=[
        "For a fair comparison, what must be the same in every run?",
        "The history says whether a run succeeded, and how many corrections it took.",
        "For each rate, train a fresh copy of the weights. Total the history only if it ends in 0.",
    ],
)
rates.agrees("converging_rates", "Totals each rate's corrections, from the same start.", points=5)
rates.agrees("mixed_rates", "Gives None for just those rates that do not converge.", points=4)
rates.mistake(
    "weights-carried-over",
    "Each rate starts from the weights that the last one ended with. Does one of your functions "
    "change the array in place?",
)
rates.mistake("return-in-loop", RETURNS_EARLY)
rates.mistake("epochs-for-corrections", "It counts epochs. It should count corrections.")
rates.mistake(
    "success-assumed",
    "There is a total even where training did not converge. How does the history show success?",
)
rates.mistake(
    "last-epoch-success-missed",
    "A run that succeeds in its very last epoch gets None. Judge by how the history ends, not by "
    "its length.",
)


# End to end: does the neuron learn? Ties, counts and histories are the steps' business.


def weights_in(result: object, case: Case) -> np.ndarray:
    """The weights, wherever in the result they are, and whether as a row or as a column."""
    n = len(case.weights)
    parts = [*result, result] if isinstance(result, list) else []
    found = [part for part in parts if fits(part, Array(n)) or fits(part, Array(n, 1))]
    assert found
    return np.ravel(found[0])


@perceptron.end_to_end(card, "cards_to_learn", points=10)
def learns_a_card(learn_card: Run, case: Case) -> None:
    """The neuron learns a card that it got wrong."""
    weights = weights_in(learn_card(case), case)
    assert (case.x @ weights >= case.threshold) == case.target


@perceptron.end_to_end(training, "tables_to_learn", points=10)
def learns_separable_cards(train: Run, case: Case) -> None:
    """Training on separable cards ends with every card right."""
    weights = weights_in(train(case), case)
    assert ((case.inputs @ weights >= case.threshold) == case.targets).all()
