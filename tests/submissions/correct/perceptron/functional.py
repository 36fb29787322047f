"""Synthetic: recursion, reduce and tuples, with lambdas bound to the steps' names."""

# ruff: noqa: E731
from functools import reduce
from operator import add, mul


def until(done, step, state, limit):
    """Apply `step` at most `limit` times. Halving keeps the recursion shallow."""
    if limit == 0 or done(state):
        return state
    half = (limit - 1) // 2
    return until(done, step, until(done, step, step(state), half), limit - 1 - half)


initial_weights = lambda n, centre, spread, rng: tuple(
    rng.uniform(centre - spread, centre + spread) for _ in range(n)
)

net_input = lambda weights, x: reduce(add, map(mul, weights, x), 0.0)

activate = lambda net, threshold: (0, 1)[bool(net >= threshold)]

predict = lambda weights, x, threshold: activate(net_input(weights, x), threshold)

correction = lambda target, out: {(0, 1): -1, (1, 0): 1}.get((int(target), int(out)), 0)

update_weights = lambda weights, x, target, out, rate: tuple(
    w + rate * correction(target, out) * v for w, v in zip(weights, x, strict=True)
)

learn_card = lambda weights, x, target, threshold, rate, max_corrections: until(
    lambda state: predict(state[0], x, threshold) == target,
    lambda state: (update_weights(state[0], x, target, 1 - target, rate), state[1] + 1),
    (weights, 0),
    max_corrections,
)


def run_epoch(weights, inputs, targets, threshold, rate, max_corrections):
    def step(state, card):
        learnt, count = learn_card(state[0], *card, threshold, rate, max_corrections)
        return learnt, state[1] + count

    return reduce(step, zip(inputs, targets, strict=True), (weights, 0))


def train(weights, inputs, targets, threshold, rate, max_corrections, max_epochs):
    def step(state):
        learnt, count = run_epoch(state[0], inputs, targets, threshold, rate, max_corrections)
        return learnt, (*state[1], count)

    return until(lambda state: state[1][-1:] == (0,), step, (weights, ()), max_epochs)


add_bias = lambda inputs: tuple((*row, 1.0) for row in inputs)

cost = lambda history: None if history[-1] else reduce(add, history)

compare_rates = lambda weights, inputs, targets, threshold, rates, max_corrections, max_epochs: (
    tuple(
        cost(train([*weights], inputs, targets, threshold, r, max_corrections, max_epochs)[1])
        for r in rates
    )
)
