"""Small numerical helpers."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def quantile(values: NDArray[np.number], share: float = 0.5) -> float:
    """The nearest item. numpy's own would spend 7 ms importing masked arrays."""
    place = round(share * (len(values) - 1))
    return float(np.partition(values, place)[place])


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def smoothed(values: NDArray[np.number], width: float) -> Floats:
    """Under a Gaussian `width` items wide, mirrored at the ends."""
    reach = int(3 * width + 0.5)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    return np.convolve(np.pad(values, reach, "symmetric"), kernel / kernel.sum(), "valid")
