"""Synthetic: plain Python with lists and in-place changes; each step calls the earlier ones."""


def initial_weights(n, centre, spread, rng):
    weights = []
    while len(weights) < n:
        weights.append(centre + spread * (2 * rng.random() - 1))
    return weights


def net_input(weights, x):
    total = 0
    for j in range(len(x)):
        total += weights[j] * x[j]
    return total


def activate(net, threshold):
    if net < threshold:
        return 0
    return 1


def predict(weights, x, threshold):
    net = net_input(weights, x)
    return activate(net, threshold)


def correction(target, out):
    if target == 0 and out == 1:
        return -1
    if target == 1 and out == 0:
        return 1
    return 0


def update_weights(weights, x, target, out, rate):
    direction = correction(target, out)
    for j in range(len(weights)):
        weights[j] += rate * direction * x[j]
    return weights


def learn_card(weights, x, target, threshold, rate, max_corrections):
    count = 0
    out = predict(weights, x, threshold)
    while out != target and count < max_corrections:
        weights = update_weights(weights, x, target, out, rate)
        count += 1
        out = predict(weights, x, threshold)
    return weights, count


def run_epoch(weights, inputs, targets, threshold, rate, max_corrections):
    total = 0
    for k in range(len(inputs)):
        weights, count = learn_card(
            weights, inputs[k], targets[k], threshold, rate, max_corrections
        )
        total += count
    return weights, total


def train(weights, inputs, targets, threshold, rate, max_corrections, max_epochs):
    history = []
    done = False
    while not done and len(history) < max_epochs:
        weights, count = run_epoch(weights, inputs, targets, threshold, rate, max_corrections)
        history.append(count)
        done = count == 0
    return weights, history


def add_bias(inputs):
    rows = []
    for card in inputs:
        row = list(card)
        row.append(1)
        rows.append(row)
    return rows


def compare_rates(weights, inputs, targets, threshold, rates, max_corrections, max_epochs):
    results = [None] * len(rates)
    for k in range(len(rates)):
        start = list(weights)
        start, history = train(
            start, inputs, targets, threshold, rates[k], max_corrections, max_epochs
        )
        if history[-1] == 0:
            results[k] = sum(history)
    return results
