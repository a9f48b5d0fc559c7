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


def stable_order(numbers: NDArray[np.intp]) -> NDArray[np.intp]:
    """A stable argsort of numbers under 2**31, several times faster than numpy's."""
    return np.sort(numbers << 32 | np.arange(len(numbers))) & 0xFFFFFFFF


def changes(values: NDArray[np.generic]) -> NDArray[np.bool_]:
    """Whether each value differs from the one before it. The first does."""
    return np.append(np.ones(min(len(values), 1), bool), values[1:] != values[:-1])
