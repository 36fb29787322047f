import numpy as np


def output(weights, x):
    return float(np.dot(weights, x))


def delta_update(weights, x, target, rate):
    return weights + rate * (target - output(weights, x)) * np.asarray(x)


def train(weights, inputs, targets, rate, epochs):
    errors = []
    for _ in range(epochs):
        for x, target in zip(inputs, targets, strict=True):
            weights = delta_update(weights, x, target, rate)
        errors.append(np.mean(np.square(targets - inputs @ weights)))
    return weights, errors
