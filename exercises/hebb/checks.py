"""The Hebb assignment's steps, checks, hints and diagnoses. Students get this file."""

from itertools import pairwise

import numpy as np

from grader.assignment import (
    FAR_PAST_A_CAP,
    Array,
    Assignment,
    Case,
    Code,
    Loop,
    Run,
    Seen,
    Step,
    close,
    fits,
    is_bell_curve,
)

hebb = Assignment("hebb")
SLACK = 1e-12
SPARE_GENERATORS = [Code(f"np.random.default_rng({seed})") for seed in range(20)]


def like_weights(case: Case) -> Array:
    return Array(*case.weights.shape)


def like_layers(case: Case) -> list[Array]:
    return [Array(*weights.shape) for weights in case.layers]


def flat(layers: list[np.ndarray]) -> np.ndarray:
    return np.concatenate([weights.ravel() for weights in layers])


RETURNS_EARLY = (
    "The function ends in the first round of its loop. Is the `return` indented too far?"
)
TRANSPOSED = (
    "Rows and columns are exchanged. Row `i` belongs to a neuron of the earlier layer, and column "
    "`j` to a neuron of the later one."
)


# Step 1

start = hebb.step(
    "initial_weights",
    "sizes, scale, rng",
    returns=lambda case: [Array(*shape) for shape in pairwise(case.sizes)],
    hints=[
        "For layers of 3, 2 and 1 neurons, how many matrices are there, and of what shapes?",
        "Go through neighbouring pairs of sizes. Try `help(rng.uniform)` to fill a whole matrix.",
        "For each pair, draw a matrix of that shape from `rng`, between `-scale` and `scale`.",
    ],
)


@start.check("starts", points=2)
def within_scale(initial_weights: Run, case: Case) -> None:
    """There is a matrix for each pair of layers, with weights within the scale."""
    for rng in (case.rng, case.other_rng):
        assert np.abs(flat(initial_weights(case, rng=rng))).max() <= case.scale + SLACK


@start.check("starts", points=2)
def all_different(initial_weights: Run, case: Case) -> None:
    """No two weights are equal."""
    weights = flat(initial_weights(case)).tolist()
    assert len(set(weights)) == len(weights)


@start.check("starts", points=2)
def drawn_from_rng(initial_weights: Run, case: Case) -> None:
    """The same seed gives the same weights, and another seed gives others."""
    first = flat(initial_weights(case))
    assert (flat(initial_weights(case)) == first).all()
    # Shuffling a few fixed values is allowed, and one other seed may give their order by luck.
    others = (flat(initial_weights(case, rng=rng)) for rng in (case.other_rng, *SPARE_GENERATORS))
    assert max(case.sizes) < 3 or any((other != first).any() for other in others)


def zero_start(calls: list[Seen]) -> bool:
    return all(call.gave is not None and not flat(call.gave).any() for call in calls)


def all_equal(calls: list[Seen]) -> bool:
    return all(call.gave is not None and not any(map(np.ptp, call.gave)) for call in calls)


def transposed(calls: list[Seen]) -> bool:
    return all(
        fits(call.raw, [Array(columns, rows) for rows, columns in pairwise(call.case.sizes)])
        for call in calls
    ) and any(call.gave is None for call in calls)


def own_generator(calls: list[Seen]) -> bool:
    """The results follow the seed neither when it stays nor when it changes."""
    if any(call.gave is None for call in calls):
        return False
    same_weights = {
        a.raw == b.raw
        for a, b in pairwise(calls)
        if (a.case.sizes, a.case.scale) == (b.case.sizes, b.case.scale) and len(flat(a.gave)) >= 16
    }
    return len(same_weights) == 1


def not_small(calls: list[Seen]) -> bool:
    """The weights are about as large for a tiny scale as for a large one."""
    if any(call.gave is None for call in calls):
        return False
    tiny = [np.abs(flat(call.gave)).max() for call in calls if call.case.scale < 0.001]
    large = [np.abs(flat(call.gave)).max() for call in calls if call.case.scale >= 1]
    return bool(tiny and large) and max(large) / 2 < max(tiny) < max(large) * 2


start.mistake(
    "zero-start",
    "All the weights are zero, so every neuron of a layer would learn the same. They need small "
    "random values.",
    signature=zero_start,
)
start.mistake(
    "all-equal",
    "Every weight in a matrix has the same value. Each one needs a random draw of its own.",
    signature=all_equal,
)
start.mistake("transposed", TRANSPOSED, signature=transposed)
start.mistake(
    "own-generator",
    "The weights do not depend on `rng`. Another generator seems to be in use, so a run cannot be "
    "repeated from its seed.",
    signature=own_generator,
)
start.mistake(
    "not-small", "The weights have the same size whatever `scale` is.", signature=not_small
)
start.mistake(
    "bell-curve",
    "The weights come from a normal distribution, whose tails reach past any limit. Which "
    "distribution stays between two limits?",
    signature=is_bell_curve,
)


# Step 2

squash = hebb.step(
    "sigmoid",
    "s",
    returns=lambda case: Array(*case.s.shape) if np.ndim(case.s) else float,
    hints=[
        "What should the result be near for a large positive `s`? And for a large negative one?",
        "`math.exp` takes one number. NumPy's version takes a number or a whole array.",
        "Write the formula as it stands, minding the minus sign and the brackets in the "
        "denominator.",
    ],
)
squash.agrees("sums", "Gives the sigmoid of a number, from -500 to 500.", points=3)
squash.agrees("sum_vectors", "Gives the sigmoid of each element of an array.", points=2)
squash.mistake(
    "sign-flipped", "The curve falls where it should rise. Look at the sign in the exponent."
)
squash.mistake(
    "brackets-missing", "The result is 1 plus the exponential. What belongs in the denominator?"
)


# Step 3

layer = hebb.step(
    "layer_output",
    "weights, pre, activation",
    returns=lambda case: Array(case.weights.shape[1]),
    hints=[
        "Which weights lead into neuron `j`: a row of the matrix, or a column?",
        "Each neuron sums its weighted inputs first. The activation comes last.",
        "For each column, multiply it by `pre` element by element, add up, and activate the sum.",
    ],
)
layer.agrees("small_layers", "Activates each neuron's weighted sum.", points=5)
layer.agrees("real_layers", "Works for wide layers of real numbers.", points=3)
layer.mistake("transposed", TRANSPOSED)
layer.mistake("no-activation", "The raw sums come back. What turns a sum into an output?")
layer.mistake(
    "activation-before-sum",
    "The activation is applied before the summing. A neuron sums first, and activates the sum.",
)
layer.mistake(
    "fixed-activation", "The sigmoid is always used. Use the `activation` that is passed in."
)


# Step 4

passing = hebb.step(
    "forward",
    "layers, x, activation",
    returns=lambda case: [Array(len(case.x)), *(Array(w.shape[1]) for w in case.layers)],
    hints=[
        "What is the input of the second layer?",
        "Keep a list of outputs. It starts with `x` alone.",
        "For each matrix, give the list's last entry to step 3, and append what comes out.",
    ],
)
passing.agrees("small_networks", "Lists every layer's outputs, the input first.", points=5)
passing.agrees("deep_networks", "Works for deep networks of real numbers.", points=3)
passing.mistake("return-in-loop", RETURNS_EARLY)
passing.mistake("input-left-out", "The list lacks its first entry. The input `x` is a layer too.")
passing.mistake(
    "input-to-every-layer",
    "Every layer is given `x`. Each layer should get the outputs of the one before.",
)
passing.mistake(
    "last-output-only", "Only the last layer's outputs come back. Learning needs every layer's."
)


# Steps 5 and 6


def grows_when_both_fire(update: Run, case: Case) -> None:
    """A weight grows when both its neurons fire."""
    both = (case.pre > 0)[:, np.newaxis] & (case.post > 0)
    assert (update(case) > case.weights + 1e-6)[both].all()


def stays_when_silent(update: Run, case: Case) -> None:
    """A weight stays as it is when either of its neurons is silent."""
    either = (case.pre == 0)[:, np.newaxis] | (case.post == 0)
    assert close(update(case)[either], case.weights[either])


def learning_is_local(update: Run, case: Case) -> None:
    """A third neuron has no effect on the weight between two others."""
    elsewhere = update(case, pre=case.other_pre, post=case.other_post)
    assert close(elsewhere[case.i, case.j], update(case)[case.i, case.j])


def add_rule_checks(step: Step, *, exact_points: int) -> None:
    step.check("firing_layers", points=2)(grows_when_both_fire)
    step.check("firing_layers", points=1, invariant=True)(stays_when_silent)
    step.check("small_layers", points=1, invariant=True)(learning_is_local)
    step.agrees("small_layers", "Follows the rule, for negative outputs too.", points=exact_points)
    step.agrees("real_layers", "Follows the rule on wide layers, with no rounding.", points=2)
    step.mistake("transposed", TRANSPOSED)
    step.mistake("assign-not-add", "Only the change comes back. What became of the old weights?")
    step.mistake("anti-hebb", "The change is subtracted. Firing together should strengthen a link.")
    step.mistake(
        "elementwise-product",
        "Outputs are multiplied only position by position. Every pair of an earlier and a later "
        "neuron has a weight of its own.",
    )
    step.mistake(
        "plus-for-times",
        "The two outputs are added, so one neuron alone can change a weight. It takes both.",
    )
    step.mistake(
        "fixed-increment",
        "A weight grows by a fixed amount when both neurons fire. The change should depend on how "
        "strongly they fire.",
    )
    step.mistake(
        "unasked-normalising",
        "The result is rescaled. This rule lets the weights grow; Oja's rule is the one that "
        "holds them back.",
    )


plain_rule = hebb.step(
    "hebb_update",
    "weights, pre, post",
    returns=like_weights,
    hints=[
        "Which two neurons does the weight in row `i` and column `j` join?",
        "The changes form a table like the weights: one product for each pair of neurons.",
        "Use two loops, or NumPy's outer product, and add the table to the old weights.",
    ],
)
add_rule_checks(plain_rule, exact_points=3)

signal = hebb.step(
    "signal_hebb_update",
    "weights, pre, post, rate",
    returns=like_weights,
    hints=[
        "With a rate of 0, what should become of the weights?",
        "The rate scales the change, and only the change.",
        "Make the table of products as in step 5, multiply it by the rate once, then add it.",
    ],
)
add_rule_checks(signal, exact_points=2)


@signal.check("small_layers", points=1, invariant=True)
def linear_in_rate(update: Run, case: Case) -> None:
    """Doubling the rate doubles the change."""
    once = update(case) - case.weights
    assert close(update(case, rate=2 * case.rate), case.weights + 2 * once)


@signal.check("firing_layers", points=1)
def rate_one_is_plain(update: Run, case: Case) -> None:
    """With a rate of 1 it is the plain rule."""
    assert close(update(case, rate=1.0), case.by_plain_rule)


signal.mistake("rate-missing", "The change ignores `rate`. What decides how large a step is?")
signal.mistake("fixed-rate", "The rate is always 0.1, whatever `rate` is given.")
signal.mistake("rate-twice", "The change is multiplied by the rate twice.")
signal.mistake(
    "rate-on-weights", "The rate scales the old weights too. It should scale only the change."
)


# Step 7

showing = hebb.step(
    "present",
    "layers, x, rate, activation",
    returns=like_layers,
    hints=[
        "Which two lists of outputs does matrix number `k` lie between?",
        "Finish the whole forward pass before any weight changes.",
        "Call step 4 once. Then update each matrix by step 6, from outputs `k` and `k + 1`.",
    ],
)
showing.agrees("small_networks", "Updates every layer from one forward pass.", points=8)
showing.agrees("deep_networks", "Works for deep networks of real numbers.", points=4)
showing.mistake("last-layer-only", "Only the last matrix changes. Every layer learns.")
showing.mistake(
    "update-mid-pass",
    "A layer learns before its output goes on to the next. All the outputs should come from the "
    "old weights.",
)


# Step 8

settled = hebb.step(
    "is_stable",
    "previous, current, tolerance",
    returns=bool,
    hints=[
        "If one output falls a long way and the rest stay put, is the network stable?",
        "A change counts by its size, whichever way it goes, and the largest one decides.",
        "Find the largest absolute difference, and ask whether it is at most the tolerance.",
    ],
)
settled.agrees("readings", "Is true only when no output has moved far, up or down.", points=4)
settled.agrees("borderline_readings", "Allows the tolerance exactly, and no more.", points=2)
settled.mistake(
    "signed-difference",
    "Changes in one direction go unnoticed. An output that falls has moved as much as one that "
    "rises.",
)
settled.mistake(
    "relative-tolerance",
    "Large outputs are allowed a little more than `tolerance`. NumPy's `allclose` and `isclose` "
    "add a relative tolerance of their own.",
)
settled.mistake("any-for-all", "One steady output is enough to pass. All of them must be steady.")
settled.mistake(
    "mean-for-max", "The average change is compared, so one large change can hide among small ones."
)
settled.mistake(
    "sum-for-max", "The changes are added together. Each one is compared with the tolerance alone."
)
settled.mistake(
    "strict-tolerance", "A change of exactly `tolerance` counts as unstable. It is still within."
)


# Step 9

training = hebb.step(
    "train",
    "layers, patterns, rate, activation, tolerance, max_epochs",
    returns=lambda case: (like_layers(case), int, bool),
    loop=Loop("layers", ("patterns",), "max_epochs"),
    hints=[
        "What is compared after an epoch, and with what?",
        "Write a helper that takes a reading: the last layer's outputs for every pattern, with no "
        "learning.",
        "Read once. Then in each epoch: present every pattern, read again, compare, and keep the "
        "new reading for next time.",
    ],
)
training.agrees("restless_runs", "Uses every epoch while the outputs keep moving.", points=4)
training.agrees("short_runs", "Stops in the very epoch that the outputs settle.", points=7)


@training.check("short_runs", points=2, invariant=True)
def stable_only_when_so(train: Run, case: Case) -> None:
    """It reports stability only when the outputs really were stable."""
    _, epochs, stable = train(case)
    assert not stable or epochs in case.stable_epochs


training.agrees("real_runs", "Works for longer runs with real numbers.", points=3)
training.mistake(
    "never-stops", "Training always runs `max_epochs` epochs. What shows that it can stop sooner?"
)
training.mistake(
    "watches-weights",
    "Training waits for the weights to settle, but Hebb's weights keep growing. Watch the outputs.",
)
training.mistake(
    "previous-never-updated",
    "Every reading is compared with the very first. Compare it with the one just before.",
)
training.mistake(
    "first-reading-missing",
    "Training cannot stop after its first epoch. Take a reading before that epoch too.",
)
training.mistake(
    "last-epoch-success-missed",
    "Outputs that settle in the very last epoch are reported as unstable.",
)
training.mistake(
    "update-lost", "The weights that a pattern has changed are thrown away, so nothing is learnt."
)
training.mistake("single-pass", "Only one epoch is run. Is a `return` indented too far?")
training.mistake("epochs-counted-from-zero", "`epochs` is one too low when the outputs settle.")
training.mistake("one-epoch-short", "Training gives up one epoch before `max_epochs`.")
training.mistake("one-epoch-extra", "Training runs one epoch more than `max_epochs` allows.")


def no_cap(calls: list[Seen]) -> bool:
    """Right where the outputs settle in time; where they do not, it goes on."""

    def caps_used(call: Seen) -> float:
        match call.raw:
            case [_, int(epochs), _]:
                return float(epochs / call.case.max_epochs)
        return np.inf if call.endless else 0

    wrong = [call for call in calls if not close(call.gave, call.due)]
    # The weights may overflow on the way, which in plain Python raises.
    goes_on = all(not c.due[2] and (c.raw is None or caps_used(c) > 1) for c in wrong)
    return (
        goes_on
        and len(wrong) < len(calls)
        and any(caps_used(call) > FAR_PAST_A_CAP for call in wrong)
    )


training.mistake(
    "no-cap",
    "The loop ignores `max_epochs`, and runs on and on if the outputs do not settle.",
    signature=no_cap,
)


# End to end: does the network learn? How much, and for how long, is the steps' business.


def firing_together_strengthens(result: object, case: Case, inputs: np.ndarray) -> None:
    """In these cases every neuron fires, apart from any input that is always 0."""
    parts = [result, *result] if isinstance(result, list) else []
    found = [part for part in parts if fits(part, like_layers(case))]
    assert found
    first, *later = (np.array(new) - old for new, old in zip(found[0], case.layers, strict=True))
    assert (first[inputs > 0] > 1e-6).all() and all((change > 1e-6).all() for change in later)
    assert (np.abs(first[inputs == 0]) < 1e-9).all()


@hebb.end_to_end(showing, "patterns_to_learn", points=10)
def learns_a_pattern(present: Run, case: Case) -> None:
    """Showing a pattern makes the weights grow between neurons that fire, and no others."""
    firing_together_strengthens(present(case), case, case.x)


@hebb.end_to_end(training, "patterns_to_learn", points=10)
def learns_in_training(train: Run, case: Case) -> None:
    """Training makes the weights grow between neurons that fire, and no others."""
    firing_together_strengthens(train(case), case, case.patterns.sum(axis=0))


# Bonus steps

differential = hebb.step(
    "differential_hebb_update",
    "weights, pre, post, previous_pre, previous_post, rate",
    returns=like_weights,
    bonus=True,
    hints=[
        "If neither neuron's output has changed, what should the weight between them do?",
        "It is the signal rule, with each output's change in the place of the output.",
    ],
)
differential.agrees("small_layers", "Learns from the changes in the outputs.", points=3)
differential.agrees("real_layers", "Follows the rule on wide layers, with no rounding.", points=2)
differential.mistake(
    "difference-of-products",
    "The old product is taken from the new one. Take each neuron's change first, then multiply.",
)

oja = hebb.step(
    "oja_update",
    "weights, pre, post, rate",
    returns=like_weights,
    bonus=True,
    hints=[
        "Multiply the bracket out. Which part is the signal rule, and which is the brake?",
        "The brake on column `j` is that column of weights, times the square of `post[j]`.",
    ],
)
oja.agrees("small_layers", "Follows Oja's rule.", points=2)
oja.agrees("real_layers", "Follows the rule on wide layers, with no rounding.", points=1)


@oja.check("clouds", points=2)
def tends_to_principal_component(update: Run, case: Case) -> None:
    """Each round of patterns brings the weights nearer the unit first principal component."""
    changes = [update(case, pre=x, post=x @ case.weights) - case.weights for x in case.patterns]
    before, after = case.weights, case.weights + sum(changes)
    assert np.linalg.norm(after - case.component) < 0.99 * np.linalg.norm(before - case.component)


oja.mistake("brake-not-squared", "The brake has `post[j]` in it once. It should be there twice.")
