"""The perceptron: a neuron that learns from its mistakes.

Work from the top. In each function, replace `raise NotImplementedError` with your own
code, save the file and run `neurograde check`. If you are stuck, run `neurograde hint`.

Keep each function's name and the order of its parameters. Later steps may call earlier
ones, and you may add functions of your own. Use only NumPy and the standard library.

Vectors and matrices reach you as NumPy arrays; you may return lists or arrays. Always
return your answer, since printing it does not count. Do not round.

A card is one input vector `x` with its target, the right answer for it: 0 or 1.
"""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Targets = NDArray[np.int64]


def initial_weights(n: int, centre: float, spread: float, rng: np.random.Generator) -> Vector:
    """Step 1. Return a vector of `n` random starting weights.

    Every weight lies between `centre - spread` and `centre + spread`, and no two are
    equal. Draw them from the random number generator `rng` and from nowhere else, so
    that the same seed gives the same weights.

    >>> weights = initial_weights(3, 0.5, 0.25, np.random.default_rng(1))
    >>> len(set(weights)), all(0.25 <= w <= 0.75 for w in weights)
    (3, True)
    """
    raise NotImplementedError


def net_input(weights: Vector, x: Vector) -> float:
    """Step 2. Return the neuron's net input: the weighted sum of its inputs.

    `weights` and `x` have the same length. The inputs may be any real numbers, not only
    0 and 1. The answer is a single number:

        weights[0] * x[0] + weights[1] * x[1] + ...

    >>> float(net_input(np.array([0.5, -0.25]), np.array([2.0, 1.0])))
    0.75
    """
    raise NotImplementedError


def activate(net: float, threshold: float) -> int:
    """Step 3. Return 1 if the neuron fires, and 0 if it stays silent.

    It fires when the net input `net` reaches `threshold`. A tie fires.

    >>> [int(activate(net, 0.5)) for net in (0.25, 0.5, 0.75)]
    [0, 1, 1]
    """
    raise NotImplementedError


def predict(weights: Vector, x: Vector, threshold: float) -> int:
    """Step 4. Return the neuron's output for the input `x`: 0 or 1.

    The output is 1 when the net input for `x` reaches `threshold`, as in steps 2 and 3.

    >>> int(predict(np.array([0.25, 0.5]), np.array([1.0, 0.0]), 0.5))
    0
    """
    raise NotImplementedError


def correction(target: int, out: int) -> int:
    """Step 5. Return the direction of the correction: -1, 0 or 1.

    `target` is the right answer and `out` is the neuron's; each is 0 or 1. Return -1 if
    the neuron is over-excited (it fired but should not have), 1 if it is too passive
    (it should have fired but did not), and 0 if it is right.

    >>> int(correction(0, 1))
    -1
    """
    raise NotImplementedError


def update_weights(weights: Vector, x: Vector, target: int, out: int, rate: float) -> Vector:
    """Step 6. Return the weights after one correction.

    The neuron answered `out` for the input `x`, and the right answer was `target`.
    `rate` is the learning rate. If the answer was right, the weights come back
    unchanged. Weight number `j` becomes:

        weights[j] + rate * (target - out) * x[j]

    >>> new = update_weights(np.array([0.5, 0.5]), np.array([1.0, 0.0]), 0, 1, 0.25)
    >>> np.asarray(new).tolist()
    [0.25, 0.5]
    """
    raise NotImplementedError


def learn_card(
    weights: Vector, x: Vector, target: int, threshold: float, rate: float, max_corrections: int
) -> tuple[Vector, int]:
    """Step 7. Learn one card, and return the pair `(weights, corrections)`.

    Correct the weights again and again, as in step 6, until the neuron's output for `x`
    is `target`, but at most `max_corrections` times. That cap is at least 1. The
    threshold never changes.

    Return the final weights and the number of corrections made, even if the cap was
    reached and the card is still wrong. A card that is already right needs 0
    corrections. A correction counts even if no weight moves, as when `x` is all zeros.

    >>> x = np.array([1.0, 0.0])
    >>> weights, corrections = learn_card(np.array([0.0, 0.25]), x, 1, 0.5, 0.25, 10)
    >>> np.asarray(weights).tolist(), int(corrections)
    ([0.5, 0.25], 2)
    """
    raise NotImplementedError


def run_epoch(
    weights: Vector,
    inputs: Matrix,
    targets: Targets,
    threshold: float,
    rate: float,
    max_corrections: int,
) -> tuple[Vector, int]:
    """Step 8. Run one epoch, and return the pair `(weights, corrections)`.

    Card number `i` has the input `inputs[i]` and the target `targets[i]`. Learn each
    card in order, as in step 7, starting from the weights that the card before it left.
    The cap `max_corrections` applies to each card separately.

    Return the final weights and the total number of corrections over all the cards.

    >>> inputs, targets = np.array([[1.0, 0.0], [1.0, 1.0]]), np.array([1, 0])
    >>> start = np.array([0.0, 0.25])
    >>> weights, corrections = run_epoch(start, inputs, targets, 0.5, 0.25, 10)
    >>> np.asarray(weights).tolist(), int(corrections)
    ([0.25, 0.0], 3)
    """
    raise NotImplementedError


def train(
    weights: Vector,
    inputs: Matrix,
    targets: Targets,
    threshold: float,
    rate: float,
    max_corrections: int,
    max_epochs: int,
) -> tuple[Vector, list[int]]:
    """Step 9. Train the neuron, and return the pair `(weights, history)`.

    Run epoch after epoch, as in step 8, each starting from the weights that the one
    before it left. Stop after the first epoch with no corrections, or after
    `max_epochs` epochs, whichever comes first. That cap is at least 1. Use `inputs` as
    they are: do not add a bias column here.

    Return the final weights and `history`, a list with the number of corrections in
    each epoch that was run. The epoch with no corrections is included, so the history
    of a successful run ends in 0.

    >>> inputs, targets = np.array([[1.0, 0.0], [1.0, 1.0]]), np.array([1, 0])
    >>> start = np.array([0.0, 0.25])
    >>> weights, history = train(start, inputs, targets, 0.5, 0.25, 10, 100)
    >>> np.asarray(weights).tolist(), np.asarray(history).tolist()
    ([0.5, -0.25], [3, 2, 1, 0])
    """
    raise NotImplementedError


def add_bias(inputs: Matrix) -> Matrix:
    """Step 10. Return `inputs` with one more column, all ones, as the last column.

    `inputs` has a row for each card. The weight on the new input is called the bias.

    >>> np.asarray(add_bias(np.array([[0.0, 2.0], [3.0, 0.0]]))).tolist()
    [[0.0, 2.0, 1.0], [3.0, 0.0, 1.0]]
    """
    raise NotImplementedError


def compare_rates(
    weights: Vector,
    inputs: Matrix,
    targets: Targets,
    threshold: float,
    rates: list[float],
    max_corrections: int,
    max_epochs: int,
) -> list[int | None]:
    """Step 11. Return a list of how many corrections training takes at each rate.

    Train once for each learning rate in `rates`, as in step 9, always from the same
    starting `weights`. Copy the starting weights for each rate: if one of your
    functions changes an array in place, the next run would start from trained weights.

    The list has one entry for each rate, in the order of `rates`: the total number of
    corrections in that run if its history ends in 0, and `None` if it does not.

    >>> inputs, targets = np.array([[1.0, 0.0], [1.0, 1.0]]), np.array([1, 0])
    >>> start = np.array([0.0, 0.25])
    >>> totals = compare_rates(start, inputs, targets, 0.5, [0.25, 0.03125], 100, 5)
    >>> [None if total is None else int(total) for total in totals]
    [6, None]
    """
    raise NotImplementedError
