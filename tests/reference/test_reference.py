"""The reference against known answers and independent implementations."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Perceptron

from reference import hebb, perceptron


def binary_inputs(n):
    return np.array(list(product((0.0, 1.0), repeat=n)))


def test_zurada_hebb_example():
    layers = [np.array([[1], [-1], [0], [0.5]])]
    for x, expected in [
        ((1, -2, 1.5, 0), (2, -3, 1.5, 0.5)),
        ((1, -0.5, -2, -1.5), (1, -2.5, 3.5, 2)),
        ((0, 1, -1, 1.5), (1, -3.5, 4.5, 0.5)),
    ]:
        layers = hebb.present(layers, np.array(x), 1, np.sign)
        assert_allclose(layers[0][:, 0], expected)


def test_zurada_perceptron_example():
    start = np.array([1, -1, 0, 0.5])
    inputs = np.array([[1, -2, 0, -1], [0, 1.5, -0.5, -1], [-1, 1, 0.5, -1]])
    weights, corrections = perceptron.run_epoch(start, inputs, np.array([0, 0, 1]), 0, 0.2, 1)
    assert_allclose(weights, [0.6, -0.4, 0.1, 0.5])
    assert corrections == 2


def test_hagan_perceptron_example():
    inputs, targets = np.array([[1.0, 2], [-1, 2], [0, -1]]), np.array([1, 0, 0])
    weights, history = perceptron.train(np.array([1, -0.8]), inputs, targets, 0, 1, 100, 100)
    assert_allclose(weights, [3, 0.2])
    assert history == [3, 0]


def is_unate(table):
    """Whether each input only ever raises the output, or only ever lowers it."""
    slopes = (np.diff(table, axis=axis) for axis in range(table.ndim))
    return all(slope.min() >= 0 or slope.max() <= 0 for slope in slopes)


@pytest.mark.parametrize(("n", "count"), [(2, 14), (3, 104), (4, 1882)])
def test_learns_as_many_boolean_functions_as_oeis_a000609_counts(n, count):
    inputs = perceptron.add_bias(binary_inputs(n))
    tables = np.array(list(product((0, 1), repeat=2**n)))
    if n == 4:  # Only a unate function can be separable; training all 65,536 takes minutes.
        tables = [table for table in tables if is_unate(table.reshape((2,) * n))]
    learnt = 0
    for targets in tables:
        weights, history = perceptron.train(np.zeros(n + 1), inputs, targets, 0.5, 1, 100, 50)
        if history[-1] == 0:
            assert np.array_equal(inputs @ weights >= 0.5, targets)
            learnt += 1
    assert learnt == count


def test_small_rates_are_slow_and_a_large_one_fails():
    start, rates = np.array([1 / 64, 2 / 64]), [1 / 1024, 1 / 128, 1 / 8, 1]
    targets = np.array([0, 0, 0, 1])
    totals = perceptron.compare_rates(start, binary_inputs(2), targets, 0.5, rates, 1000, 200)
    assert totals == [232, 29, 2, None]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("separable", [True, False])
def test_agrees_with_scikit_learn(seed, separable):
    # The two coincide with one correction a card, a threshold of 0 and no ties.
    rng = np.random.default_rng(seed)
    n, rate, epochs = rng.integers(2, 7), rng.uniform(0.05, 1), 10
    inputs, start = rng.normal(size=(30, n)), rng.normal(size=n + 1)
    scores = inputs @ rng.normal(size=n) if separable else rng.normal(size=30)
    targets = (scores > np.median(scores)).astype(np.int64)

    weights, _ = perceptron.train(start, perceptron.add_bias(inputs), targets, 0, rate, 1, epochs)

    model = Perceptron(eta0=rate, max_iter=epochs, shuffle=False, tol=None)
    model.fit(inputs, targets, coef_init=start[:-1].copy(), intercept_init=start[-1:].copy())
    assert_allclose(weights, [*model.coef_[0], *model.intercept_])


@pytest.mark.parametrize("seed", range(5))
def test_oja_finds_the_unit_first_principal_component(seed):
    rng = np.random.default_rng(seed)
    rotation, _ = np.linalg.qr(rng.normal(size=(3, 3)))
    patterns = rng.normal(size=(100, 3)) * [1, 0.5, 0.25] @ rotation
    patterns -= patterns.mean(axis=0)
    component = np.linalg.svd(patterns).Vh[0]

    (weights,) = hebb.initial_weights([3, 2], 0.5, rng)
    for epoch in range(1, 41):
        for x in patterns:
            post = hebb.layer_output(weights, x, lambda s: s)
            weights = hebb.oja_update(weights, x, post, 0.05 / epoch)

    for neuron in weights.T:
        assert_allclose(neuron * np.sign(neuron @ component), component, atol=0.01)
