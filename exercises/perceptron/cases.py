"""The perceptron's test cases.

Wherever a tie can occur, all numbers are binary fractions, so every order of summing gives the
same result. Cases with other numbers are kept only if each comparison is clear of the threshold.
"""

import math

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from grader.assignment import Int64
from grader.strategies import (
    OUTLYING_SEEDS,
    Fields,
    Floats,
    bits,
    fractions,
    generators,
    grains,
    reals,
    seeded,
)
from reference import perceptron as right

from .rare_cases import RARE

HAIR = 2.0**-34
CLEARANCE = 1e-7

bit = st.integers(0, 1)
few = st.integers(1, 3)
many = st.one_of(st.integers(4, 12), st.integers(13, 40))
thresholds = st.sampled_from([0.5, 0.0, 1.0, -0.5, 0.25, -1.0, 1.5])
exact_rates = st.sampled_from([0.5, 0.25, 1.0, 0.125, 2.0])
real_rates = st.sampled_from([0.1, 0.3, 0.05, 0.7, 1.3])
# A target that `run_epoch` takes from its array and passes on is one of NumPy's integers.
target_types = st.sampled_from([int, Int64])
outcomes = st.fixed_dictionaries(
    {"target": st.sampled_from([0, 1, Int64(0), Int64(1)]), "out": bit}
)


@st.composite
def starts(draw: st.DrawFn) -> Fields:
    rng, other_rng = draw(generators), draw(generators)
    assume(rng != other_rng)
    return dict(
        n=draw(st.one_of(few, st.integers(4, 60))),
        centre=draw(st.sampled_from([0.5, 0.0, -1.0, 0.05, 10.0, -0.25])),
        spread=draw(st.sampled_from([0.25, 0.1, 1.0, 0.001, 5.0, 0.00001])),
        rng=rng,
        other_rng=other_rng,
    )


@st.composite
def clear_sums(draw: st.DrawFn) -> Fields:
    net, threshold = draw(fractions(draw(grains), 2, limit=draw(st.sampled_from([2, 100]))))
    assume(net != threshold)
    return dict(net=net, threshold=threshold)


@st.composite
def borderline_sums(draw: st.DrawFn) -> Fields:
    threshold = draw(st.one_of(thresholds, st.integers(-40, 40).map(lambda k: k / 10)))
    offset = draw(st.sampled_from([0, -1e-3, 1e-3, -1e-7, -1e-14, 1e-14]))
    return dict(net=threshold + offset, threshold=threshold)


def one_card(
    draw: st.DrawFn, weights: Floats, x: Floats, offsets: list[float], rate: float
) -> Fields:
    """A card for the steps that do not loop, with the threshold at an offset from its sum."""
    target, out = draw(st.sampled_from([(1, 0), (0, 1), (1, 0), (0, 1), (0, 0), (1, 1)]))
    threshold = right.net_input(weights, x) + draw(st.sampled_from(offsets))
    target, direction = draw(target_types)(target), right.correction(target, out)
    return dict(
        weights=weights, x=x, threshold=threshold, target=target, out=out, rate=rate,
        direction=direction,
    )  # fmt: skip


@st.composite
def binary_cards(draw: st.DrawFn) -> Fields:
    n = draw(st.integers(1, 5))
    weights, x = draw(fractions(draw(grains), n)), draw(bits(n))
    return one_card(draw, weights, x, [0.5, 0, -0.5, 0.125, -2, 2], draw(exact_rates))


@st.composite
def signed_cards(draw: st.DrawFn) -> Fields:
    n, grain = draw(few), draw(grains)
    weights = draw(fractions(grain, n, limit=draw(st.sampled_from([2, 2, 2, 2000]))))
    x = draw(fractions(grain, n))
    return one_card(draw, weights, x, [0.5, 0, -0.5, HAIR, -HAIR], draw(exact_rates))


@st.composite
def wide_cards(draw: st.DrawFn) -> Fields:
    n = draw(st.one_of(few, many))
    weights = draw(reals(n)) * draw(st.sampled_from([1, 0.001]))
    x = draw(reals(n)) * draw(st.sampled_from([1, 0.0001, 10]))
    return one_card(draw, weights, x, [0.5, -0.5, 1e-6, -1e-6], draw(real_rates))


def corrections_needed(case: Fields, cap: int) -> int:
    names = ("weights", "x", "target", "threshold", "rate")
    weights, x, target, threshold, rate = (case[name] for name in names)
    return right.learn_card(weights, x, target, threshold, rate, cap)[1]


@st.composite
def exact_card(draw: st.DrawFn) -> Fields:
    """Three times in four, a card that the neuron gets wrong."""
    n, grain = draw(few), draw(grains)
    weights, threshold = draw(fractions(grain, n, limit=1)), draw(thresholds)
    x = draw(st.one_of(bits(n), fractions(2, n)))
    target = right.predict(weights, x, threshold) ^ (draw(st.integers(0, 3)) < 3)
    target = draw(target_types)(target)
    return dict(weights=weights, x=x, target=target, threshold=threshold, rate=draw(exact_rates))


@st.composite
def easy_cards(draw: st.DrawFn) -> Fields:
    case = draw(exact_card())
    assume(corrections_needed(case, 2) < 2)
    return case | dict(max_corrections=draw(st.integers(2, 5)))


@st.composite
def learnable_cards(draw: st.DrawFn) -> Fields:
    case = draw(exact_card())
    needed = corrections_needed(case, 20)
    assume(needed < 20)
    return case | dict(max_corrections=needed + draw(st.sampled_from([1, 2, 10])))


@st.composite
def capped_cards(draw: st.DrawFn) -> Fields:
    case = draw(exact_card())
    case["rate"] /= draw(st.sampled_from([1, 2]))
    cap = corrections_needed(case, draw(st.integers(1, 9))) - draw(bit)
    return case | dict(max_corrections=max(cap, 1))


def is_clear(case: Fields) -> bool:
    """Whether no comparison in a whole run of training comes near the threshold."""
    weights, threshold = case["weights"], case["threshold"]
    for _ in range(case["max_epochs"]):
        for x, target in zip(case["inputs"], case["targets"], strict=True):
            for corrections in range(case["max_corrections"] + 1):
                if abs(right.net_input(weights, x) - threshold) < CLEARANCE:
                    return False
                out = right.predict(weights, x, threshold)
                if out == target or corrections == case["max_corrections"]:
                    break
                weights = right.update_weights(weights, x, target, out, case["rate"])
    return True


@st.composite
def real_cards(draw: st.DrawFn) -> Fields:
    n = draw(st.one_of(few, many))
    x, target = draw(reals(n, limit=1)), draw(bit)
    case = dict(
        weights=draw(reals(n)), threshold=draw(thresholds), rate=draw(real_rates),
        max_corrections=draw(st.integers(1, 12)),
    )  # fmt: skip
    assume(is_clear(case | dict(inputs=[x], targets=[target], max_epochs=1)))
    return case | dict(x=x, target=target)


def history_of(case: Fields, max_epochs: int) -> list[int]:
    names = ("weights", "inputs", "targets", "threshold", "rate", "max_corrections")
    weights, inputs, targets, threshold, rate, cap = (case[name] for name in names)
    return right.train(weights, inputs, targets, threshold, rate, cap, max_epochs)[1]


@st.composite
def exact_start(draw: st.DrawFn, inputs: Floats, targets: Floats) -> Fields:
    return dict(
        weights=draw(fractions(draw(grains), inputs.shape[1], limit=1)),
        inputs=inputs,
        targets=targets.astype(np.int64),
        threshold=draw(thresholds),
        rate=draw(exact_rates),
        max_corrections=draw(st.sampled_from([2, 3, 1, 5])),
    )


def exact_inputs(cards: int, n: int) -> st.SearchStrategy[Floats]:
    return st.one_of(bits(cards, n), fractions(2, cards, n, limit=1))


@st.composite
def small_tables(draw: st.DrawFn) -> Fields:
    """The epoch cap is just reached, just missed, or just spare."""
    cards = draw(st.integers(1, 4))
    case = draw(exact_start(draw(exact_inputs(cards, draw(few))), draw(bits(cards))))
    needed = len(history_of(case, draw(st.integers(1, 5))))
    return case | dict(max_epochs=max(needed + draw(st.sampled_from([0, 1, -1, 2])), 1))


@st.composite
def real_tables(draw: st.DrawFn) -> Fields:
    cards, n = draw(st.integers(1, 8)), draw(st.integers(1, 7))
    case = dict(
        weights=draw(reals(n, limit=1)),
        inputs=draw(reals(cards, n)),
        targets=draw(bits(cards)).astype(np.int64),
        threshold=draw(thresholds),
        rate=draw(real_rates),
        max_corrections=draw(few),
        max_epochs=draw(few),
    )
    assume(is_clear(case))
    return case


@st.composite
def separable_tables(draw: st.DrawFn) -> Fields:
    """Cards on both sides of a known plane, with the bias column that the theorem needs."""
    n = draw(few)
    inputs = right.add_bias(draw(exact_inputs(draw(st.integers(2, 5)), n)))
    normal = draw(fractions(1, n))
    heights = np.unique(inputs[:, :-1] @ normal)
    assume(len(heights) > 1)
    gap = draw(st.integers(1, len(heights) - 1))
    plane = np.append(normal, -(heights[gap - 1] + heights[gap]) / 2)
    case = draw(exact_start(inputs, (inputs @ plane > 0) * 1.0))

    margin = np.abs(inputs @ plane).min() / np.linalg.norm(plane)
    radius = np.linalg.norm(inputs, axis=1).max()
    offset = np.linalg.norm(case["weights"] - np.append(np.zeros(n), case["threshold"]))
    bound = math.ceil((radius / margin) ** 2 + 2 * offset / (case["rate"] * margin))
    # The theorem allows bound + 1 epochs. A lower cap that still has room spares us long waits
    # for programs that never stop.
    needed = len(history_of(case, bound + 1))
    assume(needed <= 12 or needed > bound)
    return case | dict(bound=bound, max_epochs=min(bound + 1, needed + 3))


@st.composite
def inseparable_tables(draw: st.DrawFn) -> Fields:
    """A parallelogram with like targets on its diagonals, of which XOR is one."""
    n = draw(st.integers(1, 2))
    corner, across, up = draw(st.one_of(st.just(np.eye(3, 2, -1)), exact_inputs(3, n)))
    order = draw(st.permutations(range(4)))
    inputs = np.array([corner, corner + across, corner + up, corner + across + up])[order]
    targets = np.abs(np.array([0.0, 1, 1, 0]) - draw(bit))[order]
    case = draw(exact_start(right.add_bias(inputs) if draw(bit) else inputs, targets))
    return case | dict(max_epochs=draw(st.integers(1, 4)))


rate_lists = st.lists(exact_rates, min_size=1, max_size=3)


@st.composite
def converging_rates(draw: st.DrawFn) -> Fields:
    cards, n = draw(st.integers(1, 2)), draw(st.integers(1, 2))
    inputs = draw(exact_inputs(cards, n))
    case = draw(exact_start(right.add_bias(inputs), draw(bits(cards))))
    rates = draw(rate_lists)
    histories = [history_of(case | dict(rate=rate), 6) for rate in rates]
    assume(all(history[-1] == 0 for history in histories))
    return case | dict(rates=rates, max_epochs=max(map(len, histories)) + 1)


@st.composite
def mixed_rates(draw: st.DrawFn) -> Fields:
    case = draw(small_tables())
    return case | dict(rates=draw(st.permutations([case["rate"], *draw(rate_lists)[1:]])))


# For `end_to_end`. No sum can tie with these thresholds, and the caps leave room for a neuron that
# learns at another rate, or by smaller steps, than it should.
off_thresholds = st.sampled_from([0.5, 0.0, 1.0, -0.5]).map(lambda level: level + 2.0**-9)


@st.composite
def cards_to_learn(draw: st.DrawFn) -> Fields:
    """A card of 0s and 1s that the neuron gets wrong."""
    n = draw(st.integers(2, 3))
    weights, x, threshold = draw(fractions(4, n, limit=1)), draw(bits(n)), draw(off_thresholds)
    x[draw(st.integers(0, n - 1))] = 1
    target = 1 - right.predict(weights, x, threshold)
    rate = draw(st.sampled_from([0.5, 0.25]))
    return dict(
        weights=weights, x=x, target=target, threshold=threshold, rate=rate, max_corrections=100
    )


@st.composite
def tables_to_learn(draw: st.DrawFn) -> Fields:
    """AND, OR and the like, with a bias column, from weights that get some card wrong."""
    inputs = right.add_bias(_AND[draw(st.permutations(range(4)))])
    plane = draw(st.sampled_from([[1, 1, -1.5], [1, 1, -0.5], [1, -1, -0.5], [-1, 0, 0.5]]))
    case = dict(
        weights=draw(fractions(4, 3, limit=1)), inputs=inputs,
        targets=(inputs @ plane > 0).astype(np.int64), threshold=draw(off_thresholds),
        rate=draw(st.sampled_from([0.5, 0.25])), max_corrections=5, max_epochs=40,
    )  # fmt: skip
    assume(history_of(case, 1) != [0])
    return case


def table(weights: list[float], inputs: Floats, targets: list[int], **fields: object) -> Fields:
    start = dict(weights=np.array(weights), inputs=inputs, targets=np.array(targets))
    return start | dict(threshold=0.5, max_corrections=1) | fields


# Sizes and lengths that would be too slow to draw a hundred of, and cases that must not be missed.
_rng = np.random.default_rng(1)
_AND = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
_ONE = np.ones((1, 1))
_LONG_CARD = dict(weights=np.zeros(1), x=np.ones(1), target=1, threshold=0.5)
_DELICATE = [  # a hair below the threshold, with steps of the same size; and far from zero
    table([0.5 - 3 * 2.0**-20], _ONE, [1], rate=2.0**-20, max_corrections=2, max_epochs=3),
    table([0.5 - 3 * 2.0**-44], _ONE, [1], rate=2.0**-44, max_corrections=2, max_epochs=3),
    table([3000.0, -3000.0], np.eye(2), [0, 1], rate=1024.0, max_corrections=2, max_epochs=3),
]
_DELICATE_CARDS = [
    dict(case, x=x, target=target, out=1 - target, max_corrections=9)
    for case in _DELICATE
    for x, target in zip(case["inputs"], case["targets"].tolist(), strict=True)
]
ALWAYS: dict[str, list[Fields]] = {
    "starts": [
        dict(n=n, centre=0.5, spread=0.25, rng=seeded(seed), other_rng=seeded(seed + 1))
        for n, seeds in ((130, range(0, 12, 2)), (4, OUTLYING_SEEDS))
        for seed in seeds
    ],
    "wide_cards": [
        dict(
            weights=_rng.integers(1, 9, 130) / 8, x=np.ones(130), threshold=70.0, target=1,
            out=0, rate=16.0,
        ),
        *_DELICATE_CARDS,
    ],
    "learnable_cards": [_LONG_CARD | dict(rate=2.0**-11, max_corrections=2000)],
    "real_cards": _DELICATE_CARDS,
    "capped_cards": [_LONG_CARD | dict(x=np.zeros(1), rate=0.5, max_corrections=2)],
    "small_tables": [table([0.0], _ONE, [1], rate=2.0**-11, max_epochs=2000)],
    "real_tables": [
        *_DELICATE,
        table([0.0] * 3, _rng.integers(-2, 3, (140, 3)) / 2, [0, 1] * 70, rate=0.5, max_epochs=1),
        table([0.0] * 40, _rng.integers(0, 2, (4, 40)) * 1.0, [1, 0] * 2, rate=0.25, max_epochs=2),
        table([0.0], _ONE, [1], rate=2.0**-9, max_corrections=300, max_epochs=2),
    ],
    "inseparable_tables": [table([0.25, 0.5], _AND, [0, 1, 1, 0], rate=0.25, max_epochs=30)],
    "mixed_rates": [
        *(dict(case, rates=[case["rate"]]) for case in _DELICATE),
        table([0.0], _ONE, [1], rates=[2.0**-8, *(2.0**-k for k in range(6))], max_epochs=200),
        table([0.0], _ONE, [1], rates=[2.0**-8, 0.1875], max_corrections=200, max_epochs=2),
    ],
}  # fmt: skip
ALWAYS = {name: ALWAYS.get(name, []) + RARE[name] for name in sorted({*ALWAYS, *RARE})}

# Mutants of the reference that `neurograde audit` finds, and that are right all the same.
_IN_RANGE = "Half of the range is still within the range."
_COMMUTES = "The order of the operands makes no difference."
_NEVER_NEGATIVE = "A count is never below zero."
EQUIVALENT = {
    "initial_weights: return rng.uniform(centre, centre + spread, size=n)": _IN_RANGE,
    "initial_weights: return rng.uniform(centre - spread, centre, size=n)": _IN_RANGE,
    "net_input: return float(np.dot(x, weights))": _COMMUTES,
    "predict: return activate(net_input(x, weights), threshold)": _COMMUTES,
    "update_weights: return np.add(np.multiply(rate * correction(target, out), x), "
    "weights)": _COMMUTES,
    "update_weights: return np.add(weights, np.multiply(x, "
    "rate * correction(target, out)))": _COMMUTES,
    "learn_card: while corrections < max_corrections and "
    "(out := predict(x, weights, threshold)) != target:": _COMMUTES,
    "run_epoch: for x, target in zip(inputs, targets, strict=False):": "The lengths are equal.",
    "train: if corrections <= 0:": _NEVER_NEGATIVE,
    "compare_rates: totals.append(sum(history) if history[-1] <= 0 else None)": _NEVER_NEGATIVE,
}
