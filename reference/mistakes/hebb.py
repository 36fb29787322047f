"""Wrong Hebb steps. Where a mistake has several behaviours, each has a program."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.mistake import mistake
from reference import hebb as right
from reference.hebb import Activation, Array

Generator = np.random.Generator
Trained = tuple[list[Array], int, bool]


@mistake("initial_weights", "zero-start")
def zeros(sizes: list[int], scale: float, rng: Generator) -> list[Array]:
    return [np.zeros(shape) for shape in pairwise(sizes)]


@mistake("initial_weights", "all-equal")
def drawn_once(sizes: list[int], scale: float, rng: Generator) -> list[Array]:
    return [np.full(shape, rng.uniform(-scale, scale)) for shape in pairwise(sizes)]


@mistake("initial_weights", "not-small")
def unit_scale(sizes: list[int], scale: float, rng: Generator) -> list[Array]:
    return right.initial_weights(sizes, 1, rng)


@mistake("initial_weights", "own-generator")
def new_generator(sizes: list[int], scale: float, rng: Generator) -> list[Array]:
    return right.initial_weights(sizes, scale, np.random.default_rng())


@mistake("initial_weights", "transposed")
def shapes_exchanged(sizes: list[int], scale: float, rng: Generator) -> list[Array]:
    return [weights.T for weights in right.initial_weights(sizes, scale, rng)]


@mistake("initial_weights", "bell-curve")
def normal_draws(sizes: list[int], scale: float, rng: Generator) -> list[Array]:
    return [rng.normal(0, scale / 5, shape) for shape in pairwise(sizes)]


@mistake("sigmoid", "sign-flipped")
def falling(s: Array) -> float | Array:
    return right.sigmoid(-s)


@mistake("sigmoid", "brackets-missing")
def one_plus_exponential(s: Array) -> Array:
    return 1 + np.exp(-s)


@mistake("layer_output", "transposed", inlined_in="forward")
def rows_for_columns(weights: Array, pre: Array, activation: Activation) -> Array:
    return activation(weights @ pre)


@mistake("layer_output", "no-activation", inlined_in="forward")
def raw_sums(weights: Array, pre: Array, activation: Activation) -> Array:
    return pre @ weights


@mistake("layer_output", "activation-before-sum")
def inputs_activated(weights: Array, pre: Array, activation: Activation) -> Array:
    return activation(pre) @ weights


@mistake("layer_output", "activation-before-sum")
def products_activated(weights: Array, pre: Array, activation: Activation) -> Any:
    return activation(pre[:, np.newaxis] * weights).sum(axis=0)


@mistake("layer_output", "fixed-activation", inlined_in="forward present")
def always_sigmoid(weights: Array, pre: Array, activation: Activation) -> float | Array:
    if np.abs(sums := pre @ weights).max() > 500:
        raise OverflowError  # as some sigmoids do
    return right.sigmoid(sums)


@mistake("forward", "input-left-out")
def without_input(layers: list[Array], x: Array, activation: Activation) -> list[Array]:
    return right.forward(layers, x, activation)[1:]


@mistake("forward", "input-to-every-layer")
def all_from_input(layers: list[Array], x: Array, activation: Activation) -> list[Array]:
    return [x, *(right.layer_output(weights, x, activation) for weights in layers)]


@mistake("forward", "return-in-loop")
def first_layer_only(layers: list[Array], x: Array, activation: Activation) -> list[Array]:
    return right.forward(layers[:1], x, activation)


@mistake("forward", "last-output-only")
def last_output(layers: list[Array], x: Array, activation: Activation) -> Array:
    return right.forward(layers, x, activation)[-1]


def in_both_rules(id: str) -> Callable[[Callable[..., Array]], Callable[..., Array]]:
    """The plain rule is the signal rule with its rate left at 1."""
    return lambda rule: mistake("hebb_update", id)(mistake("signal_hebb_update", id)(rule))


def changed(weights: Array, rate: float, table: NDArray[Any]) -> Array:
    return weights + rate * table.astype(np.float64)


@in_both_rules("transposed")
def post_by_pre(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    if len(pre) != len(post):
        raise ValueError("the shapes do not match")
    return weights + rate * np.outer(post, pre)


@in_both_rules("assign-not-add")
def change_alone(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    return rate * np.outer(pre, post)


@in_both_rules("anti-hebb")
def subtracts(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    return weights - rate * np.outer(pre, post)


@in_both_rules("elementwise-product")
def added_to_each_row(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    return changed(weights, rate, np.array([a * b for a, b in zip(pre, post, strict=True)]))


@in_both_rules("elementwise-product")
def added_to_diagonal(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    return changed(weights, rate, np.diag([a * b for a, b in zip(pre, post, strict=True)]))


@in_both_rules("plus-for-times")
def outputs_added(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    return changed(weights, rate, np.add.outer(pre, post))


@in_both_rules("fixed-increment")
def where_both_positive(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    return changed(weights, rate, np.outer(pre > 0, post > 0))


@in_both_rules("fixed-increment")
def where_both_one(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    return changed(weights, rate, np.outer(pre == 1, post == 1))


@in_both_rules("fixed-increment")
def where_both_nonzero(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    return changed(weights, rate, np.outer(pre != 0, post != 0))


@in_both_rules("fixed-increment")
def a_tenth_where_both_positive(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    return where_both_positive(weights, pre, post, 0.1)


def divided(result: Array, measure: Callable[[Array], Any]) -> Array:
    size = measure(result)
    if not np.all(size):
        raise ZeroDivisionError  # programs guard against this in many ways
    return np.asarray(result / size)


@in_both_rules("unasked-normalising")
def to_unit_length(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    return divided(right.signal_hebb_update(weights, pre, post, rate), np.linalg.norm)


@in_both_rules("unasked-normalising")
def to_unit_columns(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    result = right.signal_hebb_update(weights, pre, post, rate)
    return divided(result, lambda w: np.linalg.norm(w, axis=0))


@in_both_rules("unasked-normalising")
def to_unit_rows(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    result = right.signal_hebb_update(weights, pre, post, rate)
    return divided(result, lambda w: np.linalg.norm(w, axis=1, keepdims=True))


@in_both_rules("unasked-normalising")
def to_unit_maximum(weights: Array, pre: Array, post: Array, rate: float = 1) -> Array:
    return divided(right.signal_hebb_update(weights, pre, post, rate), lambda w: np.abs(w).max())


@mistake("signal_hebb_update", "rate-missing", inlined_in="present")
def no_rate(weights: Array, pre: Array, post: Array, rate: float) -> Array:
    return right.hebb_update(weights, pre, post)


@mistake("signal_hebb_update", "fixed-rate")
def rate_of_a_tenth(weights: Array, pre: Array, post: Array, rate: float) -> Array:
    return right.signal_hebb_update(weights, pre, post, 0.1)


@mistake("signal_hebb_update", "rate-twice")
def rate_squared(weights: Array, pre: Array, post: Array, rate: float) -> Array:
    return right.hebb_update(weights, rate * pre, rate * post)


@mistake("signal_hebb_update", "rate-on-weights")
def all_scaled(weights: Array, pre: Array, post: Array, rate: float) -> Array:
    return rate * right.hebb_update(weights, pre, post)


@mistake("present", "last-layer-only")
def last_learns(layers: list[Array], x: Array, rate: float, activation: Activation) -> list[Array]:
    return [*layers[:-1], right.present(layers, x, rate, activation)[-1]]


@mistake("present", "update-mid-pass")
def learns_first(layers: list[Array], x: Array, rate: float, activation: Activation) -> list[Array]:
    learnt = []
    for weights in layers:
        learnt += right.present([weights], x, rate, activation)
        x = right.layer_output(learnt[-1], x, activation)
    return learnt


@mistake("is_stable", "signed-difference", inlined_in="train")
def rises_only(previous: Array, current: Array, tolerance: float) -> bool:
    return bool((current - previous).max() <= tolerance)


@mistake("is_stable", "signed-difference")
def falls_only(previous: Array, current: Array, tolerance: float) -> bool:
    return rises_only(current, previous, tolerance)


@mistake("is_stable", "signed-difference")
def size_of_largest_rise(previous: Array, current: Array, tolerance: float) -> bool:
    return bool(abs((current - previous).max()) <= tolerance)


@mistake("is_stable", "relative-tolerance")
def near_current(previous: Array, current: Array, tolerance: float) -> bool:
    return np.allclose(previous, current, atol=tolerance)


@mistake("is_stable", "relative-tolerance")
def near_previous(previous: Array, current: Array, tolerance: float) -> bool:
    return np.allclose(current, previous, atol=tolerance)


@mistake("is_stable", "any-for-all")
def one_is_enough(previous: Array, current: Array, tolerance: float) -> bool:
    return bool(np.abs(current - previous).min() <= tolerance)


@mistake("is_stable", "mean-for-max")
def on_average(previous: Array, current: Array, tolerance: float) -> bool:
    return bool(np.abs(current - previous).mean() <= tolerance)


@mistake("is_stable", "sum-for-max")
def in_total(previous: Array, current: Array, tolerance: float) -> bool:
    return bool(np.abs(current - previous).sum() <= tolerance)


@mistake("is_stable", "strict-tolerance", inlined_in="train")
def strictly_within(previous: Array, current: Array, tolerance: float) -> bool:
    return bool(np.abs(current - previous).max() < tolerance)


def states(arguments: tuple[Any, ...]) -> Iterator[tuple[list[Array], Array]]:
    """The layers and their reading, before the first epoch and after each."""
    layers, patterns, rate, activation, _, max_epochs = arguments
    yield layers, right.read_outputs(layers, patterns, activation)
    for _ in range(max_epochs):
        for x in patterns:
            layers = right.present(layers, x, rate, activation)
        yield layers, right.read_outputs(layers, patterns, activation)


def train_until(stable: Callable[[list[Any]], bool], arguments: tuple[Any, ...]) -> Trained:
    history = []
    for epoch, state in enumerate(states(arguments)):
        history.append(state)
        if epoch and stable(history):
            return state[0], epoch, True
    return state[0], epoch, False


@mistake("train", "never-stops")
def never_stable(*arguments: Any) -> Trained:
    return train_until(lambda history: False, arguments)


@mistake("train", "never-stops")
def always_stable_at_the_end(*arguments: Any) -> Trained:
    return train_until(lambda history: len(history) > arguments[-1], arguments)


@mistake("train", "never-stops")
def compares_at_the_end(*arguments: Any) -> Trained:
    *_, (_, previous), (layers, current) = states(arguments)
    return layers, arguments[-1], right.is_stable(previous, current, arguments[-2])


@mistake("train", "never-stops")
def notices_but_goes_on(*arguments: Any) -> Trained:
    return *never_stable(*arguments)[:2], right.train(*arguments)[2]


@mistake("train", "watches-weights")
def weights_compared(*arguments: Any) -> Trained:
    def stable(history: list[Any]) -> bool:
        pairs = zip(history[-2][0], history[-1][0], strict=True)
        return all(right.is_stable(before, after, arguments[-2]) for before, after in pairs)

    return train_until(stable, arguments)


@mistake("train", "watches-weights")
def last_weights_compared(*arguments: Any) -> Trained:
    tolerance = arguments[-2]
    return train_until(lambda h: right.is_stable(h[-2][0][-1], h[-1][0][-1], tolerance), arguments)


@mistake("train", "previous-never-updated")
def compares_with_first(*arguments: Any) -> Trained:
    return train_until(lambda h: right.is_stable(h[0][1], h[-1][1], arguments[-2]), arguments)


@mistake("train", "first-reading-missing")
def skips_first_comparison(*arguments: Any) -> Trained:
    tolerance = arguments[-2]
    return train_until(
        lambda h: len(h) > 2 and right.is_stable(h[-2][1], h[-1][1], tolerance), arguments
    )


@mistake("train", "single-pass")
def one_epoch(*arguments: Any) -> Trained:
    return train_until(
        lambda h: right.is_stable(h[0][1], h[1][1], arguments[-2]), with_cap(1, arguments)
    )


@mistake("train", "single-pass")
def one_epoch_called_all(*arguments: Any) -> Trained:
    layers, _, stable = one_epoch(*arguments)
    return layers, 1 if stable else arguments[-1], stable


@mistake("train", "update-lost")
def starting_weights_returned(*arguments: Any) -> Trained:
    return arguments[0], 1, True


@mistake("train", "last-epoch-success-missed")
def judged_by_count(*arguments: Any) -> Trained:
    layers, epochs, _ = right.train(*arguments)
    return layers, epochs, epochs < arguments[-1]


@mistake("train", "epochs-counted-from-zero")
def loop_index_returned(*arguments: Any) -> Trained:
    layers, epochs, stable = right.train(*arguments)
    return layers, epochs - stable, stable


def with_cap(max_epochs: int, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    return (*arguments[:-1], max_epochs)


@mistake("train", "one-epoch-short")
def stops_early(*arguments: Any) -> Trained:
    return right.train(*with_cap(arguments[-1] - 1, arguments))


@mistake("train", "one-epoch-short")
def stops_early_and_says_all(*arguments: Any) -> Trained:
    layers, epochs, stable = stops_early(*arguments)
    return layers, epochs if stable else arguments[-1], stable


@mistake("train", "one-epoch-extra")
def stops_late(*arguments: Any) -> Trained:
    return right.train(*with_cap(arguments[-1] + 1, arguments))


@mistake("train", "no-cap")
def cap_of_its_own(*arguments: Any) -> Trained:
    return right.train(*with_cap(400, arguments))


@mistake("differential_hebb_update", "difference-of-products")
def products_subtracted(
    weights: Array, pre: Array, post: Array, previous_pre: Array, previous_post: Array, rate: float
) -> Array:
    return weights + rate * (np.outer(pre, post) - np.outer(previous_pre, previous_post))


@mistake("oja_update", "brake-not-squared")
def weak_brake(weights: Array, pre: Array, post: Array, rate: float) -> Array:
    return weights + rate * post * (pre[:, np.newaxis] - weights)
