"""Synthetic: fsum, fractions and reversed sums, booleans for 0 and 1; no step calls another."""

from fractions import Fraction
from math import fsum


def _fires(weights, x, threshold):
    return bool(fsum(weights[j] * x[j] for j in reversed(range(len(x)))) >= threshold)


def _moved(weights, x, amount):
    step = Fraction(float(amount))
    return [
        float(Fraction(float(w)) + step * Fraction(float(v)))
        for w, v in zip(weights, x, strict=True)
    ]


def _epoch(weights, inputs, targets, threshold, rate, cap):
    total = 0
    for card, wanted in zip(inputs, map(bool, targets), strict=True):
        for _ in range(cap):
            if _fires(weights, card, threshold) is wanted:
                break
            weights = _moved(weights, card, rate if wanted else -rate)
            total += 1
    return weights, total


def _run(weights, inputs, targets, threshold, rate, cap, epochs):
    history = []
    for _ in range(epochs):
        weights, total = _epoch(weights, inputs, targets, threshold, rate, cap)
        history += [total]
        if not total:
            break
    return [weights, history]


def initial_weights(n, centre, spread, rng):
    ticks = rng.integers(-(2**52), 2**52, size=n)
    return [float(Fraction(centre) + Fraction(spread) * Fraction(int(t), 2**52)) for t in ticks]


def net_input(weights, x):
    return float(
        sum(Fraction(float(weights[j])) * Fraction(float(x[j])) for j in reversed(range(len(x))))
    )


def activate(net, threshold):
    return bool(net >= threshold)


def predict(weights, x, threshold):
    return _fires(weights, x, threshold)


def correction(target, out):
    return bool(target) - bool(out)


def update_weights(weights, x, target, out, rate):
    return _moved(weights, x, rate * (bool(target) - bool(out)))


def learn_card(weights, x, target, threshold, rate, max_corrections):
    return _epoch(weights, [x], [target], threshold, rate, max_corrections)


def run_epoch(weights, inputs, targets, threshold, rate, max_corrections):
    return _epoch(weights, inputs, targets, threshold, rate, max_corrections)


def train(weights, inputs, targets, threshold, rate, max_corrections, max_epochs):
    return _run(weights, inputs, targets, threshold, rate, max_corrections, max_epochs)


def add_bias(inputs):
    return [[*row, True] for row in inputs]


def compare_rates(weights, inputs, targets, threshold, rates, max_corrections, max_epochs):
    runs = [
        _run(weights, inputs, targets, threshold, r, max_corrections, max_epochs) for r in rates
    ]
    return [None if history[-1] else sum(reversed(history)) for _, history in runs]
