"""Hypothesis strategies for `cases.py`: arrays that are varied, readable and safe to compare."""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from grader.assignment.values import Code

Floats = NDArray[Any]
Fields = dict[str, Any]

_DRAWN_ONE_BY_ONE = 16  # larger arrays are filled from one drawn seed
seeds = st.integers(0, 2**32 - 1)
# Among the first four normal draws are one at 5.5 deviations, and two past 3.3 on one side.
OUTLYING_SEEDS = (986200, 154215)


def seeded(seed: int) -> Code:
    return Code(f"np.random.default_rng({seed})")


generators = seeds.map(seeded)


def whole_numbers(low: int, high: int, *shape: int) -> st.SearchStrategy[Floats]:
    size = math.prod(shape)
    if size > _DRAWN_ONE_BY_ONE:
        return seeds.map(lambda s: np.random.default_rng(s).integers(low, high + 1, shape) * 1.0)
    elements = st.lists(st.integers(low, high), min_size=size, max_size=size)
    return elements.map(lambda values: np.array(values, dtype=float).reshape(shape))


def bits(*shape: int) -> st.SearchStrategy[Floats]:
    return whole_numbers(0, 1, *shape)


def fractions(denominator: int, *shape: int, limit: int = 2) -> st.SearchStrategy[Floats]:
    """Multiples of 1/`denominator` within ±`limit`. A power of two makes all sums exact."""
    top = limit * denominator
    return whole_numbers(-top, top, *shape).map(lambda array: array / denominator)


def reals(*shape: int, limit: int = 2) -> st.SearchStrategy[Floats]:
    """Numbers that no rounding leaves alone. Keep them away from ties."""
    return fractions(30, *shape, limit=limit)


# Coarse values make ties common and counterexamples easy to work by hand.
grains = st.sampled_from([1, 2, 4, 8])
