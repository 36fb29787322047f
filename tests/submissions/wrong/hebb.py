"""Synthetic: wrong steps for the Hebb assignment, one mistake in each function.

A name is `STEP__ID`, `STEP__ID__SPELLING` or, for a mistake that is in no catalogue,
`STEP__unlisted__WHAT`. `benchmarks.synthetic.plant` puts one into a correct solution, so each
function uses only `np`, `math`, `random` and the other steps.
"""

# ruff: noqa: B006, F821
import math
import random

import numpy as np


def initial_weights__zero_start(sizes, scale, rng):
    layers = []
    for k in range(len(sizes) - 1):
        layers.append(np.zeros((sizes[k], sizes[k + 1])))
    return layers


def initial_weights__not_small(sizes, scale, rng):
    layers = []
    for k in range(len(sizes) - 1):
        layers.append(rng.uniform(-1, 1, (sizes[k], sizes[k + 1])))
    return layers


def initial_weights__not_small__normal(sizes, scale, rng):
    layers = []
    for k in range(len(sizes) - 1):
        layers.append(rng.standard_normal((sizes[k], sizes[k + 1])))
    return layers


def initial_weights__own_generator(sizes, scale, rng):
    layers = []
    for k in range(len(sizes) - 1):
        layers.append(np.random.uniform(-scale, scale, (sizes[k], sizes[k + 1])))
    return layers


def initial_weights__own_generator__standard_library(sizes, scale, rng):
    layers = []
    for k in range(len(sizes) - 1):
        layers.append(
            np.array(
                [
                    [random.uniform(-scale, scale) for _ in range(sizes[k + 1])]
                    for _ in range(sizes[k])
                ]
            )
        )
    return layers


def initial_weights__own_generator__seeded(sizes, scale, rng):
    rng = np.random.default_rng(0)
    layers = []
    for k in range(len(sizes) - 1):
        layers.append(rng.uniform(-scale, scale, (sizes[k], sizes[k + 1])))
    return layers


def initial_weights__transposed(sizes, scale, rng):
    layers = []
    for k in range(len(sizes) - 1):
        layers.append(rng.uniform(-scale, scale, (sizes[k + 1], sizes[k])))
    return layers


def initial_weights__state_kept(sizes, scale, rng, layers=[]):
    for k in range(len(sizes) - 1):
        layers.append(rng.uniform(-scale, scale, (sizes[k], sizes[k + 1])))
    return layers


def initial_weights__unlisted__clipped_normal(sizes, scale, rng):
    draws = [rng.normal(0, scale / 3, sizes[k : k + 2]) for k in range(len(sizes) - 1)]
    return [np.clip(matrix, -scale, scale) for matrix in draws]


def initial_weights__unlisted__rounded(sizes, scale, rng):
    layers = []
    for k in range(len(sizes) - 1):
        layers.append(rng.uniform(-scale, scale, (sizes[k], sizes[k + 1])).round(3))
    return layers


def initial_weights__unlisted__normal_tails(sizes, scale, rng):
    layers = []
    for k in range(len(sizes) - 1):
        layers.append(rng.normal(0, scale / 2, (sizes[k], sizes[k + 1])))
    return layers


def initial_weights__unlisted__same_shape_same_matrix(sizes, scale, rng):
    made = {}
    layers = []
    for k in range(len(sizes) - 1):
        shape = (sizes[k], sizes[k + 1])
        if shape not in made:
            made[shape] = rng.uniform(-scale, scale, shape)
        layers.append(made[shape].copy())
    return layers


def sigmoid__sign_flipped(s):
    return 1 / (1 + np.exp(s))


def sigmoid__prints_not_returns(s):
    print(1 / (1 + np.exp(-s)))


def sigmoid__missing_package(s):
    import torch

    return torch.sigmoid(torch.tensor(s)).numpy()


def sigmoid__unlisted__short_e(s):
    return 1 / (1 + 2.71828 ** (-s))


def sigmoid__unlisted__clipped(s):
    s = np.clip(s, -15, 15)
    return 1 / (1 + np.exp(-s))


def sigmoid__unlisted__float32(s):
    return 1 / (1 + np.exp(-np.float32(np.clip(s, -80, 80))))


def sigmoid__unlisted__epsilon_in_denominator(s):
    return 1 / (1 + 1e-7 + np.exp(-s))


def sigmoid__unlisted__numbers_only(s):
    return 1 / (1 + math.exp(-s))


def layer_output__transposed(weights, pre, activation):
    return activation(np.dot(weights, pre))


def layer_output__transposed__loops(weights, pre, activation):
    result = []
    for j in range(len(weights)):
        total = 0.0
        for i in range(len(pre)):
            total += pre[i] * weights[j][i]
        result.append(activation(total))
    return np.array(result)


def layer_output__no_activation(weights, pre, activation):
    result = []
    for j in range(len(weights[0])):
        total = 0.0
        for i in range(len(pre)):
            total += pre[i] * weights[i][j]
        result.append(total)
    return np.array(result)


def layer_output__activation_before_sum(weights, pre, activation):
    result = []
    for j in range(len(weights[0])):
        total = 0.0
        for i in range(len(pre)):
            total += activation(pre[i]) * weights[i][j]
        result.append(total)
    return np.array(result)


def layer_output__fixed_activation(weights, pre, activation):
    result = []
    for j in range(len(weights[0])):
        total = 0.0
        for i in range(len(pre)):
            total += pre[i] * weights[i][j]
        result.append(sigmoid(total))
    return np.array(result)


def layer_output__wrong_shape(weights, pre, activation):
    result = []
    for j in range(len(weights[0])):
        total = 0.0
        for i in range(len(pre)):
            total += pre[i] * weights[i][j]
        result.append(activation(total))
    return np.array(result).reshape(-1, 1)


def layer_output__wrong_signature(weights, pre):
    result = []
    for j in range(len(weights[0])):
        total = 0.0
        for i in range(len(pre)):
            total += pre[i] * weights[i][j]
        result.append(sigmoid(total))
    return np.array(result)


def layer_output__unlisted__rounded(weights, pre, activation):
    result = []
    for j in range(len(weights[0])):
        total = 0.0
        for i in range(len(pre)):
            total += pre[i] * weights[i][j]
        result.append(activation(total))
    return np.round(result, 6)


def layer_output__unlisted__negative_inputs_skipped(weights, pre, activation):
    result = []
    for j in range(len(weights[0])):
        total = 0.0
        for i in range(len(pre)):
            if pre[i] > 0:
                total += pre[i] * weights[i][j]
        result.append(activation(total))
    return np.array(result)


def layer_output__unlisted__first_sixteen_inputs(weights, pre, activation):
    result = []
    for j in range(len(weights[0])):
        total = 0.0
        for i in range(min(len(pre), 16)):
            total += pre[i] * weights[i][j]
        result.append(activation(total))
    return np.array(result)


def forward__input_left_out(layers, x, activation):
    outputs = [x]
    for k in range(len(layers)):
        outputs.append(layer_output(layers[k], outputs[k], activation))
    return outputs[1:]


def forward__input_to_every_layer(layers, x, activation):
    outputs = [x]
    for k in range(len(layers)):
        outputs.append(layer_output(layers[k], x, activation))
    return outputs


def forward__state_kept(layers, x, activation, outputs=[]):
    outputs.append(x)
    for k in range(len(layers)):
        outputs.append(layer_output(layers[k], outputs[-1], activation))
    return outputs


def forward__unlisted__at_most_three_layers(layers, x, activation):
    outputs = [x]
    for k in range(min(len(layers), 3)):
        outputs.append(layer_output(layers[k], outputs[k], activation))
    return outputs


def forward__unlisted__deep_layers_read_first_hidden(layers, x, activation):
    outputs = [x]
    for k in range(len(layers)):
        outputs.append(layer_output(layers[k], outputs[min(k, 1)], activation))
    return outputs


def hebb_update__transposed(weights, pre, post):
    return weights + np.outer(post, pre)


def hebb_update__transposed__loops(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[j][i] += pre[i] * post[j]
    return weights


def hebb_update__assign_not_add(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] = pre[i] * post[j]
    return weights


def hebb_update__anti_hebb(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] -= pre[i] * post[j]
    return weights


def hebb_update__elementwise_product(weights, pre, post):
    return weights + np.array(pre) * np.array(post)


def hebb_update__plus_for_times(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += pre[i] + post[j]
    return weights


def hebb_update__fixed_increment(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            if pre[i] > 0 and post[j] > 0:
                weights[i][j] += 1
    return weights


def hebb_update__unasked_normalising(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += pre[i] * post[j]
    return np.array(weights) / np.linalg.norm(weights)


def hebb_update__unasked_normalising__columns(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += pre[i] * post[j]
    return np.array(weights) / np.linalg.norm(weights, axis=0)


def hebb_update__forgot_return(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += pre[i] * post[j]


def hebb_update__wrong_shape(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += pre[i] * post[j]
    return np.ravel(weights)


def hebb_update__unlisted__float32(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += pre[i] * post[j]
    return np.array(weights, dtype=np.float32)


def hebb_update__unlisted__both_negative_skipped(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            if pre[i] > 0 or post[j] > 0:
                weights[i][j] += pre[i] * post[j]
    return weights


def hebb_update__unlisted__zero_weights_stay(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            if weights[i][j] != 0:
                weights[i][j] += pre[i] * post[j]
    return weights


def hebb_update__unlisted__square_diagonal_skipped(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            if i != j or len(pre) != len(post):
                weights[i][j] += pre[i] * post[j]
    return weights


def signal_hebb_update__transposed(weights, pre, post, rate):
    return weights + rate * np.outer(post, pre)


def signal_hebb_update__transposed__loops(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[j][i] += rate * pre[i] * post[j]
    return weights


def signal_hebb_update__assign_not_add(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] = rate * pre[i] * post[j]
    return weights


def signal_hebb_update__anti_hebb(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] -= rate * pre[i] * post[j]
    return weights


def signal_hebb_update__elementwise_product(weights, pre, post, rate):
    return weights + rate * np.array(pre) * np.array(post)


def signal_hebb_update__plus_for_times(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += rate * (pre[i] + post[j])
    return weights


def signal_hebb_update__fixed_increment(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            if pre[i] > 0 and post[j] > 0:
                weights[i][j] += rate
    return weights


def signal_hebb_update__unasked_normalising(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += rate * pre[i] * post[j]
    return np.array(weights) / np.linalg.norm(weights)


def signal_hebb_update__unasked_normalising__columns(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += rate * pre[i] * post[j]
    return np.array(weights) / np.linalg.norm(weights, axis=0)


def signal_hebb_update__forgot_return(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += rate * pre[i] * post[j]


def signal_hebb_update__rate_missing(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += pre[i] * post[j]
    return weights


def signal_hebb_update__rate_twice(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += rate * rate * pre[i] * post[j]
    return weights


def signal_hebb_update__rate_on_weights(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] = rate * (weights[i][j] + pre[i] * post[j])
    return weights


def signal_hebb_update__wrong_signature(weights, pre, post):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += 0.1 * pre[i] * post[j]
    return weights


def signal_hebb_update__unlisted__clipped(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += rate * pre[i] * post[j]
    return np.clip(weights, -10, 10)


def signal_hebb_update__unlisted__tiny_changes_dropped(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            change = rate * pre[i] * post[j]
            if abs(change) > 1e-4:
                weights[i][j] += change
    return weights


def signal_hebb_update__unlisted__rate_capped_at_one(weights, pre, post, rate):
    rate = min(rate, 1.0)
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += rate * pre[i] * post[j]
    return weights


def present__last_layer_only(layers, x, rate, activation):
    outputs = forward(layers, x, activation)
    layers = list(layers)
    layers[-1] = signal_hebb_update(layers[-1], outputs[-2], outputs[-1], rate)
    return layers


def present__update_mid_pass(layers, x, rate, activation):
    layers = list(layers)
    for k in range(len(layers)):
        post = layer_output(layers[k], x, activation)
        layers[k] = signal_hebb_update(layers[k], x, post, rate)
        x = layer_output(layers[k], x, activation)
    return layers


def present__prints_not_returns(layers, x, rate, activation):
    outputs = forward(layers, x, activation)
    layers = list(layers)
    for k in range(len(layers)):
        layers[k] = signal_hebb_update(layers[k], outputs[k], outputs[k + 1], rate)
    print(layers)


def present__unlisted__first_three_layers_learn(layers, x, rate, activation):
    outputs = forward(layers, x, activation)
    layers = list(layers)
    for k in range(min(len(layers), 3)):
        layers[k] = signal_hebb_update(layers[k], outputs[k], outputs[k + 1], rate)
    return layers


def present__unlisted__blank_pattern_skipped(layers, x, rate, activation):
    if sum(x) == 0:
        return layers
    outputs = forward(layers, x, activation)
    layers = list(layers)
    for k in range(len(layers)):
        layers[k] = signal_hebb_update(layers[k], outputs[k], outputs[k + 1], rate)
    return layers


def present__unlisted__rate_shared_by_layers(layers, x, rate, activation):
    outputs = forward(layers, x, activation)
    layers = list(layers)
    for k in range(len(layers)):
        layers[k] = signal_hebb_update(layers[k], outputs[k], outputs[k + 1], rate / len(layers))
    return layers


def is_stable__signed_difference(previous, current, tolerance):
    for p in range(len(previous)):
        for j in range(len(previous[p])):
            if current[p][j] - previous[p][j] > tolerance:
                return False
    return True


def is_stable__any_for_all(previous, current, tolerance):
    for p in range(len(previous)):
        for j in range(len(previous[p])):
            if abs(current[p][j] - previous[p][j]) <= tolerance:
                return True
    return False


def is_stable__mean_for_max(previous, current, tolerance):
    return np.mean(np.abs(np.array(current) - np.array(previous))) <= tolerance


def is_stable__strict_tolerance(previous, current, tolerance):
    for p in range(len(previous)):
        for j in range(len(previous[p])):
            if abs(current[p][j] - previous[p][j]) >= tolerance:
                return False
    return True


def is_stable__unlisted__epsilon(previous, current, tolerance):
    for p in range(len(previous)):
        for j in range(len(previous[p])):
            if abs(current[p][j] - previous[p][j]) > tolerance + 1e-6:
                return False
    return True


def is_stable__unlisted__relative_tolerance_too(previous, current, tolerance):
    return np.allclose(current, previous, atol=tolerance)


def is_stable__unlisted__euclidean_distance(previous, current, tolerance):
    return np.linalg.norm(np.array(current) - np.array(previous)) <= tolerance


def is_stable__unlisted__magnitudes_compared(previous, current, tolerance):
    for p in range(len(previous)):
        for j in range(len(previous[p])):
            if abs(abs(current[p][j]) - abs(previous[p][j])) > tolerance:
                return False
    return True


def is_stable__unlisted__last_pattern_skipped(previous, current, tolerance):
    for p in range(max(1, len(previous) - 1)):
        for j in range(len(previous[p])):
            if abs(current[p][j] - previous[p][j]) > tolerance:
                return False
    return True


def is_stable__unlisted__zero_tolerance_replaced(previous, current, tolerance):
    tolerance = tolerance or 1e-3
    for p in range(len(previous)):
        for j in range(len(previous[p])):
            if abs(current[p][j] - previous[p][j]) > tolerance:
                return False
    return True


def train__never_stops(layers, patterns, rate, activation, tolerance, max_epochs):
    for _ in range(max_epochs):
        for x in patterns:
            layers = present(layers, x, rate, activation)
    return layers, max_epochs, False


def train__watches_weights(layers, patterns, rate, activation, tolerance, max_epochs):
    for epoch in range(1, max_epochs + 1):
        before = [np.array(weights) for weights in layers]
        for x in patterns:
            layers = present(layers, x, rate, activation)
        if all(is_stable(before[k], layers[k], tolerance) for k in range(len(layers))):
            return layers, epoch, True
    return layers, max_epochs, False


def train__previous_never_updated(layers, patterns, rate, activation, tolerance, max_epochs):
    previous = np.array([forward(layers, x, activation)[-1] for x in patterns])
    for epoch in range(1, max_epochs + 1):
        for x in patterns:
            layers = present(layers, x, rate, activation)
        current = np.array([forward(layers, x, activation)[-1] for x in patterns])
        if is_stable(previous, current, tolerance):
            return layers, epoch, True
    return layers, epoch, False


def train__one_epoch_short(layers, patterns, rate, activation, tolerance, max_epochs):
    seen = [[forward(layers, x, activation)[-1] for x in patterns]]
    for _ in range(1, max_epochs):
        for x in patterns:
            layers = present(layers, x, rate, activation)
        seen.append([forward(layers, x, activation)[-1] for x in patterns])
        if is_stable(np.array(seen[-2]), np.array(seen[-1]), tolerance):
            return layers, len(seen) - 1, True
    return layers, max_epochs, False


def train__one_epoch_extra(layers, patterns, rate, activation, tolerance, max_epochs):
    seen = [[forward(layers, x, activation)[-1] for x in patterns]]
    for _ in range(max_epochs + 1):
        for x in patterns:
            layers = present(layers, x, rate, activation)
        seen.append([forward(layers, x, activation)[-1] for x in patterns])
        if is_stable(np.array(seen[-2]), np.array(seen[-1]), tolerance):
            return layers, len(seen) - 1, True
    return layers, len(seen) - 1, False


def train__no_cap(layers, patterns, rate, activation, tolerance, max_epochs):
    seen = [[forward(layers, x, activation)[-1] for x in patterns]]
    while seen:
        for x in patterns:
            layers = present(layers, x, rate, activation)
        seen.append([forward(layers, x, activation)[-1] for x in patterns])
        if is_stable(np.array(seen[-2]), np.array(seen[-1]), tolerance):
            return layers, len(seen) - 1, True
    return layers, 0, False


def train__results_swapped(layers, patterns, rate, activation, tolerance, max_epochs):
    previous = np.array([forward(layers, x, activation)[-1] for x in patterns])
    for epoch in range(1, max_epochs + 1):
        for x in patterns:
            layers = present(layers, x, rate, activation)
        current = np.array([forward(layers, x, activation)[-1] for x in patterns])
        if is_stable(previous, current, tolerance):
            return layers, True, epoch
        previous = current
    return layers, False, epoch


def train__results_swapped__epochs_first(layers, patterns, rate, activation, tolerance, max_epochs):
    previous = np.array([forward(layers, x, activation)[-1] for x in patterns])
    for epoch in range(1, max_epochs + 1):
        for x in patterns:
            layers = present(layers, x, rate, activation)
        current = np.array([forward(layers, x, activation)[-1] for x in patterns])
        if is_stable(previous, current, tolerance):
            return epoch, layers, True
        previous = current
    return epoch, layers, False


def train__unlisted__at_most_100_epochs(layers, patterns, rate, activation, tolerance, max_epochs):
    previous = np.array([forward(layers, x, activation)[-1] for x in patterns])
    for epoch in range(1, min(max_epochs, 100) + 1):
        for x in patterns:
            layers = present(layers, x, rate, activation)
        current = np.array([forward(layers, x, activation)[-1] for x in patterns])
        if is_stable(previous, current, tolerance):
            return layers, epoch, True
        previous = current
    return layers, epoch, False


def train__unlisted__last_epoch_never_stable(
    layers, patterns, rate, activation, tolerance, max_epochs
):
    previous = np.array([forward(layers, x, activation)[-1] for x in patterns])
    for epoch in range(1, max_epochs + 1):
        for x in patterns:
            layers = present(layers, x, rate, activation)
        current = np.array([forward(layers, x, activation)[-1] for x in patterns])
        if is_stable(previous, current, tolerance):
            return layers, epoch, epoch < max_epochs
        previous = current
    return layers, epoch, False


def train__unlisted__first_epoch_never_stable(
    layers, patterns, rate, activation, tolerance, max_epochs
):
    previous = np.array([forward(layers, x, activation)[-1] for x in patterns])
    for epoch in range(1, max_epochs + 1):
        for x in patterns:
            layers = present(layers, x, rate, activation)
        current = np.array([forward(layers, x, activation)[-1] for x in patterns])
        if epoch > 1 and is_stable(previous, current, tolerance):
            return layers, epoch, True
        previous = current
    return layers, epoch, False


def train__unlisted__first_pattern_watched(
    layers, patterns, rate, activation, tolerance, max_epochs
):
    previous = np.array([forward(layers, x, activation)[-1] for x in patterns])
    for epoch in range(1, max_epochs + 1):
        for x in patterns:
            layers = present(layers, x, rate, activation)
        current = np.array([forward(layers, x, activation)[-1] for x in patterns])
        if is_stable(previous[:1], current[:1], tolerance):
            return layers, epoch, True
        previous = current
    return layers, epoch, False


def train__unlisted__rate_decays_late(layers, patterns, rate, activation, tolerance, max_epochs):
    previous = np.array([forward(layers, x, activation)[-1] for x in patterns])
    for epoch in range(1, max_epochs + 1):
        for x in patterns:
            layers = present(layers, x, rate, activation)
        current = np.array([forward(layers, x, activation)[-1] for x in patterns])
        if is_stable(previous, current, tolerance):
            return layers, epoch, True
        previous = current
        if epoch % 25 == 0:
            rate /= 2
    return layers, epoch, False


def train__unlisted__hidden_layers_watched(
    layers, patterns, rate, activation, tolerance, max_epochs
):
    previous = np.array([np.concatenate(forward(layers, x, activation)) for x in patterns])
    for epoch in range(1, max_epochs + 1):
        for x in patterns:
            layers = present(layers, x, rate, activation)
        current = np.array([np.concatenate(forward(layers, x, activation)) for x in patterns])
        if is_stable(previous, current, tolerance):
            return layers, epoch, True
        previous = current
    return layers, epoch, False


def differential_hebb_update__unlisted__absolute_changes(
    weights, pre, post, previous_pre, previous_post, rate
):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += rate * abs(pre[i] - previous_pre[i]) * abs(post[j] - previous_post[j])
    return weights


def differential_hebb_update__unlisted__difference_of_products(
    weights, pre, post, previous_pre, previous_post, rate
):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += rate * (pre[i] * post[j] - previous_pre[i] * previous_post[j])
    return weights


def oja_update__unlisted__decay_not_squared(weights, pre, post, rate):
    for i in range(len(pre)):
        for j in range(len(post)):
            weights[i][j] += rate * post[j] * (pre[i] - weights[i][j])
    return weights


def oja_update__unlisted__subspace_rule(weights, pre, post, rate):
    return weights + rate * np.outer(pre - np.dot(weights, post), post)
