"""Synthetic: classes and dataclasses do the work; the steps are thin wrappers."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np


class Verdict(IntEnum):
    OVER_EXCITED = -1
    RIGHT = 0
    TOO_PASSIVE = 1


class Lesson(NamedTuple):
    weights: np.ndarray
    corrections: int


@dataclass(frozen=True)
class Card:
    x: np.ndarray
    target: int

    @classmethod
    def deck(cls, inputs, targets) -> list[Card]:
        return [
            cls(np.asarray(row), int(label)) for row, label in zip(inputs, targets, strict=True)
        ]


@dataclass
class Neuron:
    weights: np.ndarray
    threshold: float = 0.0

    def __post_init__(self):
        self.weights = np.array(self.weights, dtype=float)

    def __matmul__(self, x):
        return float(self.weights @ np.asarray(x))

    def __call__(self, x):
        return int(self @ x >= self.threshold)

    def nudge(self, x, amount):
        self.weights += amount * np.asarray(x)
        return self


@dataclass
class Teacher:
    neuron: Neuron
    rate: float
    patience: int
    history: list[int] = field(default_factory=list)

    @staticmethod
    def judge(target, out):
        return Verdict(int(target) - int(out))

    @property
    def satisfied(self):
        return self.history[-1:] == [0]

    def show(self, card):
        for attempt in range(self.patience):
            verdict = self.judge(card.target, self.neuron(card.x))
            if verdict is Verdict.RIGHT:
                return attempt
            self.neuron.nudge(card.x, self.rate * verdict)
        return self.patience

    def show_all(self, cards):
        return sum(self.show(each) for each in cards)

    def teach(self, cards, max_epochs):
        while not self.satisfied and len(self.history) < max_epochs:
            self.history.append(self.show_all(cards))
        return self


class StepFunction:
    def __call__(self, net, threshold):
        return int(net >= threshold)


def initial_weights(n, centre, spread, rng):
    return Neuron(rng.triangular(centre - spread, centre, centre + spread, n)).weights


def net_input(weights, x):
    return Neuron(weights) @ x


activate = StepFunction()


def predict(weights, x, threshold):
    return Neuron(weights, threshold)(x)


correction = Teacher.judge


def update_weights(weights, x, target, out, rate):
    return Neuron(weights).nudge(x, rate * Teacher.judge(target, out)).weights


def learn_card(weights, x, target, threshold, rate, max_corrections):
    teacher = Teacher(Neuron(weights, threshold), rate, max_corrections)
    count = teacher.show(Card(x, target))
    return Lesson(teacher.neuron.weights, count)


def run_epoch(weights, inputs, targets, threshold, rate, max_corrections):
    teacher = Teacher(Neuron(weights, threshold), rate, max_corrections)
    count = teacher.show_all(Card.deck(inputs, targets))
    return Lesson(teacher.neuron.weights, count)


def train(weights, inputs, targets, threshold, rate, max_corrections, max_epochs):
    teacher = Teacher(Neuron(weights, threshold), rate, max_corrections)
    teacher.teach(Card.deck(inputs, targets), max_epochs)
    return teacher.neuron.weights, teacher.history


def add_bias(inputs):
    return np.c_[inputs, np.ones(len(inputs))]


def compare_rates(weights, inputs, targets, threshold, rates, max_corrections, max_epochs):
    deck = Card.deck(inputs, targets)
    teachers = [
        Teacher(Neuron(weights, threshold), speed, max_corrections).teach(deck, max_epochs)
        for speed in rates
    ]
    return [sum(each.history) if each.satisfied else None for each in teachers]
