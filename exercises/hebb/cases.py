"""The Hebb assignment's test cases.

Ties, at a step function or at the tolerance, occur only where all arithmetic is exact. Any other
run is kept only if noise far above rounding error leaves its result alone.
"""

from itertools import pairwise

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from grader.assignment import Code, close
from grader.strategies import (
    OUTLYING_SEEDS,
    Fields,
    Floats,
    fractions,
    generators,
    grains,
    reals,
    seeded,
    whole_numbers,
)
from reference import hebb as right

from .rare_cases import RARE

HAIR = 2.0**-34
NOISE = 1e-13
CLEARANCE = 1e-7
LARGEST_WEIGHT = 1000

# None of these is the logistic function, which is step 2's answer.
STEP_FUNCTIONS = [Code("np.sign"), Code("lambda s: np.heaviside(s, 1)")]
EXACT = [Code("np.abs"), Code("lambda s: np.maximum(s, 0)"), Code("lambda s: np.add(s, 1)")]
TANH = Code("np.tanh")
SMOOTH = [TANH, Code("np.arctan"), Code("lambda s: np.tanh(s) / 2 + 0.25")]

few = st.integers(1, 3)
exact_rates = st.sampled_from([0.5, 0.25, 1.0, 2.0, 0.125])
real_rates = st.sampled_from([0.1, 0.3, 0.05, 0.7, 1.3])


@st.composite
def starts(draw: st.DrawFn) -> Fields:
    rng, other_rng = draw(generators), draw(generators)
    assume(rng != other_rng)
    return dict(
        sizes=draw(st.lists(st.one_of(few, st.integers(1, 6)), min_size=2, max_size=5)),
        scale=draw(st.sampled_from([0.5, 0.1, 1.0, 0.0001, 0.01, 3.0])),
        rng=rng,
        other_rng=other_rng,
    )


def excitations(*shape: int) -> st.SearchStrategy[Floats]:
    return st.one_of(
        fractions(2, *shape), reals(*shape, limit=30), whole_numbers(-500, 500, *shape)
    )


sums = excitations(1).map(lambda s: dict(s=s.item()))
sum_vectors = st.integers(1, 6).flatmap(excitations).map(lambda s: dict(s=s))


@st.composite
def small_layers(draw: st.DrawFn) -> Fields:
    n, m, grain = draw(few), draw(few), draw(grains)
    pre, previous_pre = draw(fractions(grain, 2, n))
    post, previous_post = draw(fractions(grain, 2, m))
    i, j = draw(st.integers(0, n - 1)), draw(st.integers(0, m - 1))
    return dict(
        weights=draw(fractions(grain, n, m, limit=draw(st.sampled_from([2, 2, 2, 2, 2000])))),
        pre=pre,
        post=post,
        previous_pre=previous_pre,
        previous_post=previous_post,
        rate=draw(exact_rates),
        activation=draw(st.sampled_from(EXACT + STEP_FUNCTIONS)),
        i=i,
        j=j,
        other_pre=np.where(np.arange(n) == i, pre, pre + 1),
        other_post=np.where(np.arange(m) == j, post, post - 1),
    )


@st.composite
def firing_layers(draw: st.DrawFn) -> Fields:
    """Each output is silent or fires; at least one pair fires together."""
    n, m = draw(few), draw(few)
    levels = draw(st.sampled_from([1, 4]))
    pre, post = (draw(whole_numbers(0, levels, side)) / levels for side in (n, m))
    pre[draw(st.integers(0, n - 1))] = post[draw(st.integers(0, m - 1))] = 1
    weights = draw(fractions(draw(grains), n, m))
    by_plain_rule = right.hebb_update(weights, pre, post)
    return dict(
        weights=weights, pre=pre, post=post, rate=draw(exact_rates), by_plain_rule=by_plain_rule
    )


@st.composite
def real_layers(draw: st.DrawFn) -> Fields:
    n, m = draw(st.permutations([draw(st.integers(1, 9)), draw(st.integers(1, 4))]))
    scale = draw(st.sampled_from([1, 0.001, 5]))
    pre, previous_pre = draw(reals(2, n)) * scale
    post, previous_post = draw(reals(2, m)) * draw(st.sampled_from([1, 0.001]))
    return dict(
        weights=draw(reals(n, m)) * scale,
        pre=pre,
        post=post,
        previous_pre=previous_pre,
        previous_post=previous_post,
        rate=draw(real_rates),
        activation=draw(st.sampled_from(SMOOTH)),
    )


@st.composite
def clouds(draw: st.DrawFn) -> Fields:
    """Two patterns at right angles, the longer along the component, and weights near it."""
    angle = np.radians(draw(st.integers(0, 359)))
    along, across = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    length, skew = draw(st.sampled_from([1.25, 0.75, 1.0])), draw(fractions(8, 1, limit=1)) / 2
    assume(length != 1 or skew.any())
    weights = (length * along + skew * across)[:, np.newaxis]
    patterns = np.array([2 * along, draw(st.sampled_from([0.5, 1.0])) * across])
    return dict(
        weights=weights,
        pre=patterns[0],
        post=patterns[0] @ weights,
        rate=draw(st.sampled_from([0.05, 0.02])),
        patterns=patterns,
        component=along[:, np.newaxis],
    )


def exact_layers(draw: st.DrawFn, sizes: list[int]) -> list[Floats]:
    grain = draw(st.sampled_from([1, 2, 4]))
    return [draw(fractions(grain, *shape, limit=1)) for shape in pairwise(sizes)]


def real_layers_of(draw: st.DrawFn, sizes: list[int]) -> list[Floats]:
    return [draw(reals(*shape, limit=1)) for shape in pairwise(sizes)]


@st.composite
def small_networks(draw: st.DrawFn) -> Fields:
    depth = draw(few)
    one_width = few.map(lambda width: [width] * (depth + 1))
    sizes = draw(st.one_of(one_width, st.lists(few, min_size=depth + 1, max_size=depth + 1)))
    return dict(
        layers=exact_layers(draw, sizes),
        x=draw(fractions(2, sizes[0])),
        rate=draw(exact_rates),
        activation=draw(st.sampled_from(EXACT + STEP_FUNCTIONS)),
    )


def noisy(activation: Code) -> right.Activation:
    function, rng = activation.value(), np.random.default_rng(0)
    return lambda s: function(s + NOISE * (1 + np.abs(s)) * rng.normal(size=np.shape(s)))


@st.composite
def deep_networks(draw: st.DrawFn) -> Fields:
    sizes = draw(st.lists(st.integers(1, 4), min_size=2, max_size=7))
    layers, x = real_layers_of(draw, sizes), draw(reals(sizes[0]))
    rate, activation = draw(real_rates), draw(st.sampled_from(SMOOTH))
    clean, shaken = (
        right.present(layers, x, rate, f) for f in (activation.value(), noisy(activation))
    )
    assume(close(clean, shaken))
    return dict(layers=layers, x=x, rate=rate, activation=activation)


@st.composite
def moved(draw: st.DrawFn, beyond: list[float], sides: st.SearchStrategy[int]) -> Fields:
    """Two readings, in which one change exceeds the tolerance by an amount from `beyond`."""
    shape = draw(sides), draw(few)
    tolerance = draw(st.sampled_from([0.5, 0.25, 1.0, 0.0, 2.0**-10]))
    previous = draw(fractions(draw(grains), *shape))
    change = draw(fractions(2, *shape, limit=1)) * tolerance * draw(st.sampled_from([0.5, 1]))
    place = tuple(draw(st.integers(0, side - 1)) for side in shape)
    change[place] = draw(st.sampled_from([-1, 1])) * max(
        tolerance + draw(st.sampled_from(beyond)), 0
    )
    return dict(previous=previous, current=previous + change, tolerance=tolerance)


def is_clear(case: Fields) -> bool:
    return bool(np.abs(case["current"] - case["previous"]).max() != case["tolerance"])


readings = moved([0.5, -0.25, -0.125, 2], few).filter(is_clear)
borderline_readings = moved([0, 0, HAIR, -HAIR, 0.125], st.one_of(few, st.integers(4, 12)))


def changes_of(case: Fields, epochs: int) -> list[float]:
    """The largest change in the outputs in each epoch, had training not stopped."""
    layers, patterns, activation = case["layers"], case["patterns"], case["activation"].value()
    outputs = [right.read_outputs(layers, patterns, activation)]
    for _ in range(epochs):
        for x in patterns:
            layers = right.present(layers, x, case["rate"], activation)
        outputs.append(right.read_outputs(layers, patterns, activation))
    return [np.abs(after - before).max() for before, after in pairwise(outputs)]


def is_well_conditioned(case: Fields, changes: list[float]) -> bool:
    if not all(abs(change - case["tolerance"]) > CLEARANCE for change in changes):
        return False
    clean, shaken = (
        right.train(
            case["layers"], case["patterns"], case["rate"], f, case["tolerance"], case["max_epochs"]
        )
        for f in (case["activation"].value(), noisy(case["activation"]))
    )
    return close(clean, shaken) and all(np.abs(w).max() < LARGEST_WEIGHT for w in clean[0])


def capped(draw: st.DrawFn, case: Fields, longest: int) -> Fields:
    """`case` with an epoch cap that is just reached, just missed, or just spare."""
    changes = changes_of(case, longest + 2)
    stable = [epoch for epoch, change in enumerate(changes, 1) if change <= case["tolerance"]]
    needed = min([*stable, longest])
    assume(needed > 1 or draw(st.integers(0, 3)) == 0)  # most runs would end at once
    case["max_epochs"] = max(needed + draw(st.sampled_from([0, 1, -1, 2])), 1)
    exact = case["activation"] in STEP_FUNCTIONS
    assume(exact or is_well_conditioned(case, changes[: case["max_epochs"]]))
    return case | dict(stable_epochs=stable)


@st.composite
def short_runs(draw: st.DrawFn) -> Fields:
    sizes = [draw(st.integers(1, 2)), *draw(st.lists(st.integers(1, 2), min_size=1, max_size=2))]
    clipped = Code("lambda s: np.minimum(np.abs(s), 2)")
    activation = draw(st.sampled_from([clipped, *STEP_FUNCTIONS, clipped, EXACT[1]]))
    ties = [0.0, 1.0, 2.0] if activation in STEP_FUNCTIONS else []
    case = dict(
        layers=exact_layers(draw, sizes),
        patterns=draw(fractions(2, draw(few), sizes[0], limit=1)),
        rate=draw(exact_rates),
        activation=activation,
        tolerance=draw(st.sampled_from([*ties, 0.1, 0.3])),
    )
    return capped(draw, case, longest=3)


@st.composite
def restless_runs(draw: st.DrawFn) -> Fields:
    sizes = draw(st.lists(st.integers(1, 2), min_size=2, max_size=3))
    case: Fields = dict(
        layers=exact_layers(draw, sizes),
        patterns=draw(fractions(2, draw(st.integers(1, 2)), sizes[0], limit=1)),
        rate=draw(exact_rates),
        activation=draw(st.sampled_from(EXACT)),
        tolerance=draw(st.sampled_from([0.01, 0.001])),
        max_epochs=draw(st.integers(1, 2)),
    )
    changes = changes_of(case, case["max_epochs"])
    assume(min(changes) > case["tolerance"] and is_well_conditioned(case, changes))
    return case


@st.composite
def real_runs(draw: st.DrawFn) -> Fields:
    sizes = draw(st.lists(few, min_size=2, max_size=3))
    case = dict(
        layers=real_layers_of(draw, sizes),
        patterns=draw(reals(draw(few), sizes[0])),
        rate=draw(real_rates),
        activation=draw(st.sampled_from(SMOOTH)),
        tolerance=draw(st.sampled_from([0.1, 0.03, 0.2])),
    )
    return capped(draw, case, longest=4)


@st.composite
def patterns_to_learn(draw: st.DrawFn) -> Fields:
    """For `end_to_end`: positive weights, and patterns in which just one input is silent."""
    sizes = [draw(st.integers(2, 3)), *draw(st.lists(st.integers(1, 2), min_size=1, max_size=2))]
    patterns = draw(whole_numbers(1, 2, draw(st.integers(1, 2)), sizes[0])) / 2
    patterns[:, draw(st.integers(0, sizes[0] - 1))] = 0
    return dict(
        layers=[draw(whole_numbers(1, 4, *shape)) / 4 for shape in pairwise(sizes)],
        x=patterns[0],
        patterns=patterns,
        rate=draw(st.sampled_from([0.5, 0.25])),
        activation=TANH,
        tolerance=0.01,
        max_epochs=3,
    )


def network(*sizes: int) -> list[Floats]:
    return [_rng.integers(1, 9, shape) / (8 * shape[0]) for shape in pairwise(sizes)]


def wide_layer(n: int, m: int) -> Fields:
    pre, post = _rng.integers(-8, 9, n) / 8, _rng.integers(-8, 9, m) / 8
    return dict(
        weights=_rng.integers(-8, 9, (n, m)) / 8, pre=pre, post=post, previous_pre=pre[::-1],
        previous_post=-post, rate=16.0, activation=EXACT[0],
    )  # fmt: skip


def run(layers: list[Floats], patterns: Floats, rate: float, tolerance: float, cap: int) -> Fields:
    return dict(
        layers=layers, patterns=patterns, rate=rate, activation=TANH, tolerance=tolerance,
        max_epochs=cap,
    )  # fmt: skip


# Sizes and lengths that would be too slow to draw a hundred of, and cases that must not be missed.
_rng = np.random.default_rng(1)
_STILL = np.zeros((70, 2))
_HUGE = [np.array([[3000.0, -3000.0]]), np.array([[1.0], [0.5]])]
ALWAYS: dict[str, list[Fields]] = {
    "starts": [
        dict(sizes=sizes, scale=scale, rng=seeded(seed), other_rng=seeded(seed + 1))
        for seed, sizes, scale in (
            (0, [10, 13], 0.0001), (2, [8] * 4, 1.0), (4, [2] * 12, 0.5), (6, [33, 4], 0.5),
            *((seed, [2, 2], 0.5) for seed in OUTLYING_SEEDS),
        )
    ],
    "sums": [dict(s=s) for s in (0.0, 500.0, -500.0, 1, -2, 1e-7)],
    "sum_vectors": [dict(s=np.linspace(-25, 25, 101))],
    "real_layers": [
        wide_layer(70, 2), wide_layer(2, 70), wide_layer(12, 12),
        # Sums as large as the later steps meet, so that a fault with those is charged here.
        dict(
            weights=_HUGE[0], pre=np.ones(1), post=np.ones(2), previous_pre=np.zeros(1),
            previous_post=np.zeros(2), rate=0.5, activation=EXACT[2],
        ),
    ],
    "deep_networks": [
        dict(layers=network(*[2] * 13), x=np.ones(2), rate=0.1, activation=TANH),
        dict(layers=network(20, 2, 20), x=np.ones(20), rate=0.1, activation=TANH),
        dict(layers=_HUGE, x=np.ones(1), rate=0.5, activation=EXACT[2]),
    ],
    "borderline_readings": [
        dict(previous=_STILL, current=np.eye(70, 2)[::-1], tolerance=0.5),
        dict(previous=_STILL.T, current=np.eye(2, 70)[:, ::-1], tolerance=0.5),
        *(dict(previous=_STILL[:1], current=_STILL[:1] + by, tolerance=0.0) for by in (0, 2**-44)),
    ],
    "real_runs": [
        run(_HUGE, np.ones((1, 1)), 0.5, 0.5, 1) | dict(activation=EXACT[2]),
        # An output that only changes its sign has still moved.
        run([np.array([[1.0], [-1]])], np.array([[0.5, 1], [-1, -0.5]]), 1.0, 0.1, 3)
        | dict(activation=STEP_FUNCTIONS[0]),
        # A tolerance of 0 lets nothing through.
        run([np.ones((1, 1))], np.ones((1, 1)), 2.0**-40, 0.0, 1) | dict(activation=EXACT[0]),
        run(network(1, 1), np.ones((1, 1)), 0.01, 1e-4, 400),
        run(network(2, 2, 1, 2, 2, 1), np.eye(2), 0.3, 0.01, 4),
        run(network(2, 1), _rng.integers(-8, 9, (40, 2)) / 8, 0.01, 1e-6, 2),
    ],
}  # fmt: skip
ALWAYS = {name: ALWAYS.get(name, []) + RARE[name] for name in sorted({*ALWAYS, *RARE})}

# Mutants of the reference that `neurograde audit` finds, and that are right all the same.
_EITHER_WAY = "An absolute difference is the same either way round."
EQUIVALENT = {
    "present: return [signal_hebb_update(weights, pre, post, rate) for weights, (pre, post) in "
    "zip(layers, pairwise(outputs), strict=False)]": "The lengths are equal.",
    "is_stable: return bool(np.abs(np.subtract(previous, current)).max() "
    "<= tolerance)": _EITHER_WAY,
    "train: if is_stable(current, previous, tolerance):": _EITHER_WAY,
}
