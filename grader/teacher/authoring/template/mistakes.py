"""Wrong programs. A student whose step behaves like one of these is told its message."""

import numpy as np

from grader.mistake import mistake

from . import reference as right


@mistake("spread", "largest-only")
def largest(values: np.ndarray) -> float:
    return float(values.max())


@mistake("rescale", "not-moved")
def only_divided(values: np.ndarray) -> np.ndarray:
    return np.asarray(values / right.spread(values))
