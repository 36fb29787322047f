"""The answers. Let later steps call earlier ones, as a student's would."""

import numpy as np


def spread(values: np.ndarray) -> float:
    return float(np.max(values) - np.min(values))


def rescale(values: np.ndarray) -> np.ndarray:
    return np.asarray((values - np.min(values)) / spread(values))
