"""The questions solved in plain Python, from the lessons and with nothing of the kit.

`slip` is a mistake's id, which is then made wherever it can be.
"""


def transposed(matrix):
    return [list(column) for column in zip(*matrix, strict=True)]


def flat(value):
    return [x for item in value for x in flat(item)] if isinstance(value, list) else [value]


class Perceptron:
    def __init__(self, slip=None):
        self.slip = slip

    def net(self, weights, x):
        products = [w * signal for w, signal in zip(weights, x, strict=True)]
        kept = {"first-input-dropped": products[1:], "last-input-dropped": products[:-1]}
        return sum(kept.get(self.slip, products))

    def predict(self, weights, x, threshold):
        s = self.net(weights, x)
        fires = s > threshold if self.slip == "strict-threshold" else s >= threshold
        return int(fires != (self.slip == "branches-swapped"))

    def error(self, target, out):
        return {
            "error-reversed": out - target,
            "unsigned-error": abs(target - out),
            "corrects-right-answers": 2 * target - 1,
        }.get(self.slip, target - out)

    def update_weights(self, weights, x, target, out, rate):
        step = self.error(target, out) * (1 if self.slip == "rate-missing" else rate)
        return [
            {
                "input-factor-missing": w + step,
                "assign-not-add": step * signal,
                "times-current-weight": w + step * signal * w,
            }.get(self.slip, w + step * signal)
            for w, signal in zip(weights, x, strict=True)
        ]

    def learn_card(self, weights, x, target, threshold, rate, max_corrections):
        cap = 1 if self.slip == "one-correction-per-card" else max_corrections
        for count in range(cap):
            if (out := self.predict(weights, x, threshold)) == target:
                return [weights, count]
            weights = self.update_weights(weights, x, target, out, rate)
        return [weights, cap]

    def run_epoch(self, weights, inputs, targets, threshold, rate, max_corrections):
        now, total = weights, 0
        for x, target in zip(inputs, targets, strict=True):
            start = weights if self.slip == "batch-update" else now
            end, count = self.learn_card(start, x, target, threshold, rate, max_corrections)
            now = [w + new - old for w, new, old in zip(now, end, start, strict=True)]
            total += min(count, 1) if self.slip == "cards-not-corrections" else count
        return [now, total]

    def train(self, weights, inputs, targets, threshold, rate, max_corrections, max_epochs):
        history = []
        while 0 not in history and len(history) < max_epochs:
            weights, count = self.run_epoch(
                weights, inputs, targets, threshold, rate, max_corrections
            )
            history.append(count)
        return weights, history

    def compare_rates(self, weights, rates, **rest):
        totals = []
        for rate in rates:
            end, history = self.train(weights, rate=rate, **rest)
            weights = end if self.slip == "weights-carried-over" else weights
            count = len if self.slip == "epochs-for-corrections" else sum
            totals.append(None if history[-1] else count(history))
        return totals

    def blanks(self, id, given, answer):
        """What the page asks for, in its order."""
        weights, found = given["weights"], []
        cards = zip(given.get("inputs", ()), given.get("targets", ()), strict=True)
        if id == "neuron_output":
            products = [w * x for w, x in zip(weights, given["x"], strict=True)]
            return [*products, sum(products), answer]
        if id == "learning_a_card":
            return [self.net(weights, given["x"]), *answer[0]]
        if id == "four_cases":
            for x, target in cards:
                out = self.predict(weights, x, given["threshold"])
                found += [self.net(weights, x), target - out]
                weights = self.update_weights(weights, x, target, out, given["rate"])
            return found + weights
        if id == "epoch":
            for x, target in cards:
                weights, n = self.learn_card(
                    weights, x, target, given["threshold"], given["rate"], 1000
                )
                found += [n, *weights]
            return found
        if id == "two_rates":
            rest = {name: value for name, value in given.items() if name != "rates"}
            runs = [self.train(rate=rate, **rest) for rate in given["rates"]]
            return flat([[sum(history), end] for end, history in runs])
        return answer


class Hebb:
    def __init__(self, slip=None):
        self.slip = slip

    def layer_output(self, weights, pre, activation):
        def f(s):  # as the page words it
            return s if s > 0 else 0

        columns = weights if self.slip == "transposed" else transposed(weights)
        if self.slip == "activation-before-sum":
            pre = list(map(f, pre))
        sums = [sum(w * x for w, x in zip(column, pre, strict=True)) for column in columns]
        raw = self.slip in ("no-activation", "activation-before-sum") or not activation
        return sums if raw else list(map(f, sums))

    def forward(self, layers, x, activation):
        hidden = self.layer_output(layers[0], x, activation)
        return [x, hidden, self.layer_output(layers[1], hidden, activation)]

    def signal_hebb_update(self, weights, pre, post, rate=1):
        def new(w, i, j):
            product = pre[i] * post[j]
            if self.slip == "transposed":
                return w + rate * pre[j] * post[i]
            return {
                "anti-hebb": w - rate * product,
                "plus-for-times": w + rate * (pre[i] + post[j]),
                "assign-not-add": rate * product,
                "rate-missing": w + product,
                "rate-twice": w + rate * rate * product,
                "rate-on-weights": rate * (w + product),
            }.get(self.slip, w + rate * product)

        return [[new(w, i, j) for j, w in enumerate(row)] for i, row in enumerate(weights)]

    hebb_update = signal_hebb_update

    def present(self, layers, x, rate, activation):
        _, y, z = self.forward(layers, x, activation)
        first = self.signal_hebb_update(layers[0], x, y, rate)
        if self.slip == "update-mid-pass":
            _, y, z = self.forward([first, layers[1]], x, activation)
        second = self.signal_hebb_update(layers[1], y, z, rate)
        return [layers[0] if self.slip == "last-layer-only" else first, second]

    def is_stable(self, previous, current, tolerance):
        changes = [b - a for a, b in zip(flat(previous), flat(current), strict=True)]
        sizes = list(map(abs, changes))
        return {
            "signed-difference": max(changes) <= tolerance,
            "any-for-all": min(sizes) <= tolerance,
            "mean-for-max": sum(sizes) / len(sizes) <= tolerance,
            "sum-for-max": sum(sizes) <= tolerance,
            "strict-tolerance": max(sizes) < tolerance,
        }.get(self.slip, max(sizes) <= tolerance)

    def blanks(self, id, given, answer):
        if id == "one_layer":
            return self.layer_output(given["weights"], given["pre"], None) + answer
        if id == "forward_pass":
            return flat(answer[1:])
        if id == "one_pattern":
            return flat(self.forward(given["layers"], given["x"], True)[1:] + answer)
        if id == "stability":
            pairs = zip(flat(given["previous"]), flat(given["current"]), strict=True)
            changes = [after - before for before, after in pairs]
            return [*changes, max(map(abs, changes)), answer]
        return flat(answer)


SOLVERS = {"perceptron": Perceptron, "hebb": Hebb}
