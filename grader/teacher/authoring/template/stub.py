"""Scaling data. Replace each `raise NotImplementedError`, then run `neurograde check`."""

import numpy as np


def spread(values: np.ndarray) -> float:
    """Step 1. Return the largest of the values minus the smallest.

    >>> float(spread(np.array([1.0, 5.0, 2.0])))
    4.0
    """
    raise NotImplementedError


def rescale(values: np.ndarray) -> np.ndarray:
    """Step 2. Return the values moved and scaled so that they run from 0 to 1.

    The values are never all equal. Do not round.

    >>> np.asarray(rescale(np.array([1.0, 5.0, 2.0]))).tolist()
    [0.0, 1.0, 0.25]
    """
    raise NotImplementedError
