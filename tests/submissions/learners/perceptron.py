# Synthetic: a perceptron in a learner's habits, with a class, globals, prints and a demo.
import numpy as np

FIRES, SILENT = 1, 0


class Neuron:
    def __init__(self, weights, level=0.0, speed=1.0):
        self.w = [float(w) for w in weights]
        self.level = level
        self.speed = speed

    def summa(self, x):
        s = 0
        for i in range(len(x)):
            s += self.w[i] * x[i]
        return s

    def answer(self, x):
        return activate(self.summa(x), self.level)

    def shift(self, x, error):
        for i in range(len(x)):
            self.w[i] += self.speed * error * x[i]


def initial_weights(n, centre, spread, rng):
    low = centre - spread
    high = centre + spread
    return [rng.uniform(low, high) for _ in range(n)]


def net_input(weights, x):
    return Neuron(weights).summa(x)


def activate(net, threshold):
    if net >= threshold:
        return FIRES
    return SILENT


def predict(weights, x, threshold):
    return Neuron(weights, threshold).answer(x)


def correction(target, out):
    return target - out


def update_weights(weights, x, target, out, rate):
    neuron = Neuron(weights, speed=rate)
    neuron.shift(x, correction(target, out))
    return neuron.w


def learn_card(weights, x, target, threshold, rate, max_corrections):
    neuron = Neuron(weights, threshold, rate)
    count = 0
    while neuron.answer(x) != target and count < max_corrections:
        neuron.shift(x, correction(target, neuron.answer(x)))
        count += 1
    return neuron.w, count


def run_epoch(weights, inputs, targets, threshold, rate, max_corrections):
    total = 0
    for row, target in zip(inputs, targets, strict=True):
        weights, count = learn_card(weights, row, target, threshold, rate, max_corrections)
        total += count
    return weights, total


def train(weights, inputs, targets, threshold, rate, max_corrections, max_epochs):
    history = []
    while len(history) < max_epochs:
        weights, errors = run_epoch(weights, inputs, targets, threshold, rate, max_corrections)
        history.append(errors)
        print("епоха", len(history), "помилок", errors)
        if errors == 0:
            break
    return weights, history


def add_bias(inputs):
    return [[*row, 1] for row in inputs]


def compare_rates(weights, inputs, targets, threshold, rates, max_corrections, max_epochs):
    results = []
    for rate in rates:
        history = train(weights, inputs, targets, threshold, rate, max_corrections, max_epochs)[1]
        results.append(None if history[-1] else sum(history))
    return results


if __name__ == "__main__":
    cards = add_bias(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]))
    w, history = train([0, 0, 0], cards, [0, 0, 0, 1], 0.5, 0.1, 10, 100)
    print(w, history)
    input("Натисніть Enter")
