"""Synthetic: whole-array NumPy, with einsum and all patterns read in one batch."""

import numpy as np


def initial_weights(sizes, scale, rng):
    rows, columns = np.array(sizes[:-1]), np.array(sizes[1:])
    ends = np.cumsum(rows * columns)
    pieces = np.split(scale * (1 - 2 * rng.random(ends[-1])), ends[:-1])
    return [piece.reshape(height, -1) for piece, height in zip(pieces, rows, strict=True)]


def sigmoid(s):
    return np.exp(-np.logaddexp(0, np.negative(s)))


def layer_output(weights, pre, activation):
    return activation(np.einsum("ij,i->j", weights, pre))


def forward(layers, x, activation):
    signal = np.asarray(x)
    return [signal] + [signal := layer_output(matrix, signal, activation) for matrix in layers]


def hebb_update(weights, pre, post):
    return weights + np.einsum("i,j->ij", pre, post)


def signal_hebb_update(weights, pre, post, rate):
    return weights + np.einsum(",i,j->ij", rate, pre, post)


def present(layers, x, rate, activation):
    signals = forward(layers, x, activation)
    return [
        signal_hebb_update(matrix, *signals[k : k + 2], rate) for k, matrix in enumerate(layers)
    ]


def is_stable(previous, current, tolerance):
    return np.isclose(current, previous, rtol=0, atol=tolerance).all()


def train(layers, patterns, rate, activation, tolerance, max_epochs):
    def read():
        batch = patterns
        for matrix in layers:
            batch = activation(np.einsum("pi,ij->pj", batch, matrix))
        return batch

    reading = read()
    for epoch in np.arange(max_epochs) + 1:
        for pattern in patterns:
            layers = present(layers, pattern, rate, activation)
        if stable := is_stable(reading, reading := read(), tolerance):
            return layers, epoch, stable
    return layers, epoch, stable


def differential_hebb_update(weights, pre, post, previous_pre, previous_post, rate):
    return weights + rate * np.multiply.outer(pre - previous_pre, post - previous_post)


def oja_update(weights, pre, post, rate):
    decay = np.einsum("ij,j,j->ij", weights, post, post)
    return weights + rate * (np.einsum("i,j->ij", pre, post) - decay)
