import numpy as np

from grader.mistake import mistake

from . import reference as right


@mistake("output", "thresholded")
def fires(weights, x):
    return float(right.output(weights, x) >= 0)


@mistake("delta_update", "sign-of-error", inlined_in="train")
def perceptron_like(weights, x, target, rate):
    return weights + rate * np.sign(target - right.output(weights, x)) * x


@mistake("train", "sum-for-mean")
def totals(weights, inputs, targets, rate, epochs):
    weights, errors = right.train(weights, inputs, targets, rate, epochs)
    return weights, np.multiply(errors, len(inputs))
