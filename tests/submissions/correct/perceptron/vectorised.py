"""Synthetic: whole-array NumPy; the answers are arrays and NumPy scalars."""

import numpy as np


def initial_weights(n, centre, spread, rng):
    noise = rng.uniform(-1, 1, n)
    return centre + spread * noise


def net_input(weights, x):
    return np.einsum("j,j->", weights, x)


def activate(net, threshold):
    return np.heaviside(net - threshold, 1).astype(np.int64)


def predict(weights, x, threshold):
    return activate(np.inner(weights, x), threshold)


def correction(target, out):
    return np.subtract(target, out, dtype=np.int64)


def update_weights(weights, x, target, out, rate):
    return np.asarray(weights) + np.einsum(",j->j", rate * correction(target, out), x)


def learn_card(weights, x, target, threshold, rate, max_corrections):
    for done in range(max_corrections):
        fired = predict(weights, x, threshold)
        if fired == target:
            return weights, np.int64(done)
        weights = update_weights(weights, x, target, fired, rate)
    return weights, np.int64(max_corrections)


def run_epoch(weights, inputs, targets, threshold, rate, max_corrections):
    counts = np.zeros(len(targets), dtype=np.int64)
    for k, card in enumerate(inputs):
        weights, counts[k] = learn_card(weights, card, targets[k], threshold, rate, max_corrections)
    return weights, counts.sum()


def train(weights, inputs, targets, threshold, rate, max_corrections, max_epochs):
    history = np.empty(0, dtype=np.int64)
    while history.size < max_epochs and history[-1:].all():
        weights, count = run_epoch(weights, inputs, targets, threshold, rate, max_corrections)
        history = np.append(history, count)
    return weights, history


def add_bias(inputs):
    return np.pad(inputs, ((0, 0), (0, 1)), constant_values=1)


def compare_rates(weights, inputs, targets, threshold, rates, max_corrections, max_epochs):
    starts = np.tile(weights, (len(rates), 1))
    histories = [
        train(start, inputs, targets, threshold, speed, max_corrections, max_epochs)[1]
        for start, speed in zip(starts, rates, strict=True)
    ]
    return [None if history[-1] else np.sum(history) for history in histories]
