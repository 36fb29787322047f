"""Synthetic: recursion, reduce and tuples, with lambdas bound to the steps' names."""

# ruff: noqa: E731
from functools import reduce
from itertools import chain, pairwise, repeat
from math import exp
from operator import add, mul, sub


def until(done, step, state, limit):
    """Apply `step` at most `limit` times. Halving keeps the recursion shallow."""
    if limit == 0 or done(state):
        return state
    half = (limit - 1) // 2
    return until(done, step, until(done, step, step(state), half), limit - 1 - half)


deep_map = lambda f, value: (
    tuple(deep_map(f, item) for item in value)
    if isinstance(value, list | tuple) or getattr(value, "ndim", 0)
    else f(value)
)

each_synapse = lambda rule, weights, pre, post: tuple(
    tuple(map(rule, row, repeat(signal), post)) for row, signal in zip(weights, pre, strict=True)
)

initial_weights = lambda sizes, scale, rng: tuple(
    tuple(tuple(rng.uniform(-scale, scale, width)) for _ in range(height))
    for height, width in pairwise(sizes)
)

sigmoid = lambda s: deep_map(lambda v: 1 / (1 + exp(-v)), s)

layer_output = lambda weights, pre, activation: tuple(
    activation(reduce(add, map(mul, column, pre))) for column in zip(*weights, strict=True)
)

forward = lambda layers, x, activation: reduce(
    lambda seen, weights: (*seen, layer_output(weights, seen[-1], activation)), layers, (tuple(x),)
)

hebb_update = lambda weights, pre, post: each_synapse(lambda w, a, b: w + a * b, weights, pre, post)

signal_hebb_update = lambda weights, pre, post, rate: each_synapse(
    lambda w, a, b: w + rate * a * b, weights, pre, post
)


def present(layers, x, rate, activation):
    outputs = forward(layers, x, activation)
    return tuple(map(signal_hebb_update, layers, outputs, outputs[1:], repeat(rate)))


is_stable = lambda previous, current, tolerance: (
    max(map(abs, map(sub, chain(*current), chain(*previous)))) <= tolerance
)


def train(layers, patterns, rate, activation, tolerance, max_epochs):
    read = lambda net: tuple(forward(net, x, activation)[-1] for x in patterns)

    def step(state):
        learnt = reduce(lambda net, x: present(net, x, rate, activation), patterns, state[0])
        reading = read(learnt)
        return learnt, state[1] + 1, is_stable(state[3], reading, tolerance), reading

    return until(lambda state: state[2], step, (layers, 0, False, read(layers)), max_epochs)[:3]


differential_hebb_update = lambda weights, pre, post, previous_pre, previous_post, rate: (
    signal_hebb_update(
        weights, tuple(map(sub, pre, previous_pre)), tuple(map(sub, post, previous_post)), rate
    )
)

oja_update = lambda weights, pre, post, rate: each_synapse(
    lambda w, a, b: w + rate * b * (a - b * w), weights, pre, post
)
