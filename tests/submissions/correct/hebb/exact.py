"""Synthetic: fsum, fractions and reversed sums; no step calls another."""

from fractions import Fraction
from itertools import pairwise
from math import exp, fsum

import numpy as np


def _exact(number):
    return Fraction(float(number))


def _logistic(s):
    return 1 / (1 + exp(-s)) if s >= 0 else exp(s) / (1 + exp(s))


def _signals(layers, x, activation):
    signals = [[float(v) for v in x]]
    for matrix in layers:
        last = signals[-1]
        backwards = range(len(last))[::-1]
        sums = [fsum(last[i] * matrix[i][j] for i in backwards) for j in range(len(matrix[0]))]
        signals.append([float(activation(total)) for total in sums])
    return signals


def _grown(weights, pre, post, rate):
    return [
        [fsum((post[j] * pre[i] * rate, w)) for j, w in enumerate(row)]
        for i, row in enumerate(weights)
    ]


def _shown(layers, x, rate, activation):
    signals = _signals(layers, x, activation)
    backwards = reversed(range(len(layers)))
    return [_grown(layers[k], signals[k], signals[k + 1], rate) for k in backwards][::-1]


def _close(previous, current, tolerance):
    return all(
        -tolerance <= fsum((new, -old)) <= tolerance
        for rows in zip(previous, current, strict=True)
        for old, new in zip(*rows, strict=True)
    )


def initial_weights(sizes, scale, rng):
    return [rng.integers(-(2**52), 2**52, size=shape) / 2**52 * scale for shape in pairwise(sizes)]


def sigmoid(s):
    return np.vectorize(_logistic, otypes=[float])(s)


def layer_output(weights, pre, activation):
    return _signals([weights], pre, activation)[1]


def forward(layers, x, activation):
    return _signals(layers, x, activation)


def hebb_update(weights, pre, post):
    return [
        [float(_exact(w) + _exact(pre[i]) * _exact(post[j])) for j, w in enumerate(row)]
        for i, row in enumerate(weights)
    ]


def signal_hebb_update(weights, pre, post, rate):
    return _grown(weights, pre, post, rate)


def present(layers, x, rate, activation):
    return _shown(layers, x, rate, activation)


def is_stable(previous, current, tolerance):
    return _close(previous, current, tolerance)


def train(layers, patterns, rate, activation, tolerance, max_epochs):
    readings = [[_signals(layers, card, activation)[-1] for card in patterns]]
    while True:
        for card in patterns:
            layers = _shown(layers, card, rate, activation)
        readings.append([_signals(layers, card, activation)[-1] for card in patterns])
        stable = _close(*readings[-2:], tolerance)
        if stable or len(readings) > max_epochs:
            return [layers, len(readings) - 1, stable]


def differential_hebb_update(weights, pre, post, previous_pre, previous_post, rate):
    rises = [_exact(new) - _exact(old) for new, old in zip(pre, previous_pre, strict=True)]
    echoes = [_exact(new) - _exact(old) for new, old in zip(post, previous_post, strict=True)]
    return [
        [float(_exact(w) + _exact(rate) * rises[i] * echoes[j]) for j, w in enumerate(row)]
        for i, row in enumerate(weights)
    ]


def oja_update(weights, pre, post, rate):
    return [
        [fsum((-rate * post[j] ** 2 * w, rate * post[j] * pre[i], w)) for j, w in enumerate(row)]
        for i, row in enumerate(weights)
    ]
