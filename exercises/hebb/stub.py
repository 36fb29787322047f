"""Hebbian learning: a network that learns without a teacher.

Work from the top. In each function, replace `raise NotImplementedError` with your own
code, save the file and run `neurograde check`. If you are stuck, run `neurograde hint`.

Keep each function's name and the order of its parameters. Later steps may call earlier
ones, and you may add functions of your own. Use only NumPy and the standard library.

Vectors and matrices reach you as NumPy arrays; you may return lists or arrays. Always
return your answer, since printing it does not count. Do not round.

`weights[i, j]` joins neuron `i` of one layer, whose output is `pre[i]`, to neuron `j`
of the next, whose output is `post[j]`. `layers` is a list of such matrices, from the
network's input to its output. The two bonus steps at the end are optional.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Activation = Callable[[Vector], Vector]


def initial_weights(sizes: list[int], scale: float, rng: np.random.Generator) -> list[Matrix]:
    """Step 1. Return a list of random weight matrices for a new network.

    `sizes` gives the number of neurons in each layer, the input layer first. There is
    one matrix for each pair of neighbouring layers: matrix number `k` has `sizes[k]`
    rows and `sizes[k + 1]` columns.

    Every weight lies between `-scale` and `scale`, and no two weights in the whole
    network are equal. Draw them from the random number generator `rng` and from nowhere
    else, so that the same seed gives the same weights.

    >>> layers = initial_weights([3, 2, 1], 0.125, np.random.default_rng(1))
    >>> [np.shape(weights) for weights in layers]
    [(3, 2), (2, 1)]
    """
    raise NotImplementedError


def sigmoid(s: float | Vector) -> float | Vector:
    """Step 2. Return the sigmoid of `s`.

    `s` is a number or a NumPy vector, with values between -500 and 500. For a number,
    return a number. For a vector, return a vector with the sigmoid of each element:

        1 / (1 + e ** (-s))

    >>> float(sigmoid(0.0)), np.asarray(sigmoid(np.array([0.0, 500.0]))).tolist()
    (0.5, [0.5, 1.0])
    """
    raise NotImplementedError


def layer_output(weights: Matrix, pre: Vector, activation: Activation) -> Vector:
    """Step 3. Return the vector of one layer's outputs.

    `pre` holds the outputs of the layer before. `weights` has a row for each of those,
    and a column for each neuron of this layer. The output of neuron `j` is:

        activation(pre[0] * weights[0, j] + pre[1] * weights[1, j] + ...)

    `activation` is a function that takes a number, or a NumPy array element by element.
    Call the one that you are given, not your own `sigmoid`.

    >>> weights = np.array([[1.0, 0.0, -1.0], [0.5, 0.25, 0.0]])
    >>> np.asarray(layer_output(weights, np.array([1.0, 2.0]), np.abs)).tolist()
    [2.0, 0.5, 1.0]
    """
    raise NotImplementedError


def forward(layers: list[Matrix], x: Vector, activation: Activation) -> list[Vector]:
    """Step 4. Pass `x` through the network, and return a list of every layer's outputs.

    The first entry is the input pattern `x` itself, with no activation applied. Each
    further entry comes from the one before it and the next matrix in `layers`, as in
    step 3. So the list is one entry longer than `layers`.

    >>> layers = [np.array([[1.0], [0.5]]), np.array([[2.0, -1.0]])]
    >>> outputs = forward(layers, np.array([-1.0, 1.0]), np.abs)
    >>> [np.asarray(output).tolist() for output in outputs]
    [[-1.0, 1.0], [0.5], [1.0, 0.5]]
    """
    raise NotImplementedError


def hebb_update(weights: Matrix, pre: Vector, post: Vector) -> Matrix:
    """Step 5. Return the weight matrix after one use of the plain Hebb rule.

    `weights` has a row for each output in `pre` and a column for each output in `post`.
    The outputs may be any real numbers. The weight in row `i` and column `j` becomes:

        weights[i, j] + pre[i] * post[j]

    >>> pre, post = np.array([1.0, 0.0]), np.array([1.0, 0.0, 0.5])
    >>> np.asarray(hebb_update(np.ones((2, 3)), pre, post)).tolist()
    [[2.0, 1.0, 1.5], [1.0, 1.0, 1.0]]
    """
    raise NotImplementedError


def signal_hebb_update(weights: Matrix, pre: Vector, post: Vector, rate: float) -> Matrix:
    """Step 6. Return the weight matrix after one use of the signal Hebb rule.

    This is step 5 with a learning rate. The weight in row `i` and column `j` becomes:

        weights[i, j] + rate * pre[i] * post[j]

    >>> pre, post = np.array([1.0, 0.0]), np.array([1.0, 0.0, 0.5])
    >>> np.asarray(signal_hebb_update(np.ones((2, 3)), pre, post, 0.5)).tolist()
    [[1.5, 1.0, 1.25], [1.0, 1.0, 1.0]]
    """
    raise NotImplementedError


def present(layers: list[Matrix], x: Vector, rate: float, activation: Activation) -> list[Matrix]:
    """Step 7. Show the network one pattern, and return the list of new weight matrices.

    First pass `x` through the whole network with the old weights, as in step 4. Then
    apply the signal rule of step 6 to every matrix, with the outputs from that one
    pass: `pre` is the output of the layer before the matrix, and `post` of the layer
    after it.

    >>> layers = [np.array([[1.0], [0.5]]), np.array([[2.0]])]
    >>> new = present(layers, np.array([1.0, 0.0]), 0.5, np.abs)
    >>> [np.asarray(weights).tolist() for weights in new]
    [[[1.5], [0.5]], [[3.0]]]
    """
    raise NotImplementedError


def is_stable(previous: Matrix, current: Matrix, tolerance: float) -> bool:
    """Step 8. Return whether the outputs have settled: `True` or `False`.

    `previous` and `current` are two readings of the network's outputs, each with a row
    for each pattern and a column for each output neuron. They are stable when no
    element has changed, up or down, by more than `tolerance`. A change of exactly
    `tolerance` is still stable.

    >>> previous, current = np.array([[0.5], [1.0]]), np.array([[0.5], [0.75]])
    >>> [bool(is_stable(previous, current, tolerance)) for tolerance in (0.125, 0.25)]
    [False, True]
    """
    raise NotImplementedError


def train(
    layers: list[Matrix],
    patterns: Matrix,
    rate: float,
    activation: Activation,
    tolerance: float,
    max_epochs: int,
) -> tuple[list[Matrix], int, bool]:
    """Step 9. Train the network, and return the triple `(layers, epochs, stable)`.

    Each row of `patterns` is one pattern. An epoch presents each pattern in order, as
    in step 7, starting from the weights that the pattern before it left.

    A reading is the last layer's outputs for all the patterns, with the weights held
    still. Take one before the first epoch and one after each epoch. Stop after the
    first epoch whose reading is within `tolerance` of the reading just before it, as in
    step 8, or after `max_epochs` epochs, whichever comes first. That cap is at least 1.

    Return the final list of matrices, the number of epochs run, including the last, and
    the result of the last comparison. So `stable` is `True` even if the outputs settle
    only in the last epoch allowed.

    >>> start, patterns = [np.array([[0.25]])], np.array([[1.0]])
    >>> def clip(s):
    ...     return np.clip(s, 0.0, 1.0)
    >>> layers, epochs, stable = train(start, patterns, 1.0, clip, 0.125, 10)
    >>> np.asarray(layers[0]).tolist(), int(epochs), bool(stable)
    ([[2.0]], 3, True)
    """
    raise NotImplementedError


def differential_hebb_update(
    weights: Matrix,
    pre: Vector,
    post: Vector,
    previous_pre: Vector,
    previous_post: Vector,
    rate: float,
) -> Matrix:
    """Bonus. Return the weight matrix after one use of the differential Hebb rule.

    This rule learns from changes in the outputs. `pre` and `post` are the outputs now;
    `previous_pre` and `previous_post` are the same neurons' outputs one moment earlier.
    The weight in row `i` and column `j` becomes:

        weights[i, j] + rate * (pre[i] - previous_pre[i]) * (post[j] - previous_post[j])

    >>> weights, pre, post = np.ones((2, 1)), np.array([1.0, 1.0]), np.array([1.0])
    >>> previous_pre, previous_post = np.array([0.0, 1.0]), np.array([0.5])
    >>> new = differential_hebb_update(
    ...     weights, pre, post, previous_pre, previous_post, 0.5
    ... )
    >>> np.asarray(new).tolist()
    [[1.25], [1.0]]
    """
    raise NotImplementedError


def oja_update(weights: Matrix, pre: Vector, post: Vector, rate: float) -> Matrix:
    """Bonus. Return the weight matrix after one use of Oja's rule.

    This is the signal rule with a brake that keeps the weights from growing for ever.
    The weight in row `i` and column `j` becomes:

        weights[i, j] + rate * post[j] * (pre[i] - post[j] * weights[i, j])

    >>> weights, pre = np.array([[0.5], [0.5]]), np.array([2.0, 0.0])
    >>> np.asarray(oja_update(weights, pre, np.array([1.0]), 0.5)).tolist()
    [[1.25], [0.25]]
    """
    raise NotImplementedError
