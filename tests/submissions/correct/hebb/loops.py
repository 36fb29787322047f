"""Synthetic: plain Python with lists and in-place changes; each step calls the earlier ones."""

import math


def initial_weights(sizes, scale, rng):
    layers = []
    for k in range(len(sizes) - 1):
        matrix = []
        for _ in range(sizes[k]):
            row = []
            for _ in range(sizes[k + 1]):
                row.append(rng.uniform(-scale, scale))
            matrix.append(row)
        layers.append(matrix)
    return layers


def sigmoid(s):
    try:
        items = list(s)
    except TypeError:
        return 1 / (1 + math.exp(-s))
    for i in range(len(items)):
        items[i] = sigmoid(items[i])
    return items


def layer_output(weights, pre, activation):
    result = []
    for j in range(len(weights[0])):
        total = 0.0
        for i in range(len(pre)):
            total += pre[i] * weights[i][j]
        result.append(activation(total))
    return result


def forward(layers, x, activation):
    outputs = [list(x)]
    for k in range(len(layers)):
        outputs.append(layer_output(layers[k], outputs[k], activation))
    return outputs


def hebb_update(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += pre[i] * post[j]
    return weights


def signal_hebb_update(weights, pre, post, rate):
    scaled = []
    for value in pre:
        scaled.append(rate * value)
    return hebb_update(weights, scaled, post)


def present(layers, x, rate, activation):
    outputs = forward(layers, x, activation)
    for k in range(len(layers)):
        layers[k] = signal_hebb_update(layers[k], outputs[k], outputs[k + 1], rate)
    return layers


def is_stable(previous, current, tolerance):
    for p in range(len(previous)):
        for j in range(len(previous[p])):
            if abs(current[p][j] - previous[p][j]) > tolerance:
                return False
    return True


def read_outputs(layers, patterns, activation):
    table = []
    for pattern in patterns:
        table.append(forward(layers, pattern, activation)[-1])
    return table


def train(layers, patterns, rate, activation, tolerance, max_epochs):
    after = read_outputs(layers, patterns, activation)
    epochs = 0
    stable = False
    while epochs < max_epochs and not stable:
        before = after
        for pattern in patterns:
            layers = present(layers, pattern, rate, activation)
        epochs += 1
        after = read_outputs(layers, patterns, activation)
        stable = is_stable(before, after, tolerance)
    return layers, epochs, stable


def differential_hebb_update(weights, pre, post, previous_pre, previous_post, rate):
    pre_change = []
    for i in range(len(pre)):
        pre_change.append(pre[i] - previous_pre[i])
    post_change = []
    for j in range(len(post)):
        post_change.append(post[j] - previous_post[j])
    return signal_hebb_update(weights, pre_change, post_change, rate)


def oja_update(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += rate * post[j] * (pre[i] - post[j] * weights[i][j])
    return weights
