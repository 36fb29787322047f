"""Hebbian learning in a layered network. `weights[i, j]` joins `pre[i]` to `post[j]`."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Activation = Callable[[Array], Array]


def initial_weights(sizes: list[int], scale: float, rng: np.random.Generator) -> list[Array]:
    return [rng.uniform(-scale, scale, size=shape) for shape in pairwise(sizes)]


def sigmoid(s: float | Array) -> float | Array:
    decay: float | Array = np.exp(np.negative(s))
    return 1 / (1 + decay)


def layer_output(weights: Array, pre: Array, activation: Activation) -> Array:
    return activation(np.dot(pre, weights))


def forward(layers: list[Array], x: Array, activation: Activation) -> list[Array]:
    outputs = [x]
    for weights in layers:
        outputs.append(layer_output(weights, outputs[-1], activation))
    return outputs


def hebb_update(weights: Array, pre: Array, post: Array) -> Array:
    return weights + np.outer(pre, post)


def signal_hebb_update(weights: Array, pre: Array, post: Array, rate: float) -> Array:
    return weights + rate * np.outer(pre, post)


def present(layers: list[Array], x: Array, rate: float, activation: Activation) -> list[Array]:
    outputs = forward(layers, x, activation)
    return [
        signal_hebb_update(weights, pre, post, rate)
        for weights, (pre, post) in zip(layers, pairwise(outputs), strict=True)
    ]


def is_stable(previous: Array, current: Array, tolerance: float) -> bool:
    return bool(np.abs(np.subtract(current, previous)).max() <= tolerance)


def train(
    layers: list[Array],
    patterns: Array,
    rate: float,
    activation: Activation,
    tolerance: float,
    max_epochs: int,
) -> tuple[list[Array], int, bool]:
    previous = read_outputs(layers, patterns, activation)
    for epoch in range(1, max_epochs + 1):
        for x in patterns:
            layers = present(layers, x, rate, activation)
        current = read_outputs(layers, patterns, activation)
        if is_stable(previous, current, tolerance):
            return layers, epoch, True
        previous = current
    return layers, max_epochs, False


def read_outputs(layers: list[Array], patterns: Array, activation: Activation) -> Array:
    """The last layer's outputs, a row for each pattern, with the weights held still."""
    return np.array([forward(layers, x, activation)[-1] for x in patterns])


def differential_hebb_update(
    weights: Array, pre: Array, post: Array, previous_pre: Array, previous_post: Array, rate: float
) -> Array:
    return weights + rate * np.outer(pre - previous_pre, post - previous_post)


def oja_update(weights: Array, pre: Array, post: Array, rate: float) -> Array:
    return weights + rate * post * (pre[:, np.newaxis] - post * weights)
