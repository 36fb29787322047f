"""Synthetic: classes and dataclasses do the work; the steps are thin wrappers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np


class Outcome(NamedTuple):
    layers: list[np.ndarray]
    epochs: int
    stable: bool


class Logistic:
    def __call__(self, s):
        growth = np.exp(s)
        return growth / (1 + growth)


@dataclass
class Layer:
    weights: np.ndarray

    def __post_init__(self):
        self.weights = np.array(self.weights, dtype=float)

    @classmethod
    def random(cls, shape, scale, rng) -> Layer:
        return cls(rng.triangular(-scale, 0, scale, shape))

    def respond(self, pre, activation):
        return activation(self.weights.T @ pre)

    def associate(self, pre, post, rate=1.0):
        for row, signal in zip(self.weights, pre, strict=True):
            row += rate * signal * np.asarray(post)
        return self

    def forget(self, post, rate):
        self.weights *= 1 - rate * np.square(post)
        return self


@dataclass(frozen=True)
class Reading:
    table: np.ndarray

    def __sub__(self, other):
        return float(np.max(np.abs(np.subtract(self.table, other.table))))


@dataclass
class Network:
    layers: list[Layer]
    activation: Callable

    @classmethod
    def of(cls, matrices, activation) -> Network:
        return cls([Layer(matrix) for matrix in matrices], activation)

    @property
    def matrices(self):
        return [layer.weights for layer in self.layers]

    def signals(self, x):
        yield x
        for layer in self.layers:
            x = layer.respond(x, self.activation)
            yield x

    def read(self, patterns):
        return Reading(np.array([list(self.signals(pattern))[-1] for pattern in patterns]))

    def learn(self, x, rate):
        pairs = pairwise(list(self.signals(x)))
        for layer, pair in zip(self.layers, pairs, strict=True):
            layer.associate(*pair, rate)
        return self

    def settle(self, patterns, rate, tolerance, max_epochs):
        before = self.read(patterns)
        for epoch in range(max_epochs):
            for pattern in patterns:
                self.learn(pattern, rate)
            after = self.read(patterns)
            if after - before <= tolerance:
                return Outcome(self.matrices, epoch + 1, True)
            before = after
        return Outcome(self.matrices, max_epochs, False)


def initial_weights(sizes, scale, rng):
    return [Layer.random(pair, scale, rng).weights for pair in pairwise(sizes)]


sigmoid = Logistic()


def layer_output(weights, pre, activation):
    return Layer(weights).respond(pre, activation)


def forward(layers, x, activation):
    return list(Network.of(layers, activation).signals(x))


def hebb_update(weights, pre, post):
    return Layer(weights).associate(pre, post).weights


def signal_hebb_update(weights, pre, post, rate):
    return Layer(weights).associate(pre, post, rate).weights


def present(layers, x, rate, activation):
    return Network.of(layers, activation).learn(x, rate).matrices


def is_stable(previous, current, tolerance):
    return Reading(current) - Reading(previous) <= tolerance


def train(layers, patterns, rate, activation, tolerance, max_epochs):
    return Network.of(layers, activation).settle(patterns, rate, tolerance, max_epochs)


def differential_hebb_update(weights, pre, post, previous_pre, previous_post, rate):
    return Layer(weights).associate(pre - previous_pre, post - previous_post, rate).weights


def oja_update(weights, pre, post, rate):
    return Layer(weights).forget(post, rate).associate(pre, post, rate).weights
