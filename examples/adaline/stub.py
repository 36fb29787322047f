"""Adaline: a linear neuron that learns by the delta rule. Do not round."""

import numpy as np  # noqa: F401


def output(weights, x):
    """Step 1. Return the weighted sum of the inputs. There is no threshold.

    >>> float(output(np.array([0.5, -1.0]), np.array([2.0, 0.5])))
    0.5
    """
    raise NotImplementedError


def delta_update(weights, x, target, rate):
    """Step 2. Return the weights after one use of the delta rule.

        weights[j] + rate * (target - output) * x[j]

    >>> np.asarray(delta_update(np.zeros(2), np.array([1.0, 2.0]), 1.0, 0.25)).tolist()
    [0.25, 0.5]
    """
    raise NotImplementedError


def train(weights, inputs, targets, rate, epochs):
    """Step 3. Train for exactly `epochs` epochs, and return the pair `(weights, errors)`.

    An epoch applies step 2 to each row of `inputs` and its target, in order. `errors`
    lists the mean squared error over all rows after each epoch.

    >>> weights, errors = train(np.zeros(1), np.ones((1, 1)), np.ones(1), 0.5, 2)
    >>> np.asarray(weights).tolist(), np.asarray(errors).tolist()
    ([0.75], [0.25, 0.0625])
    """
    raise NotImplementedError
