"""Small numerical helpers."""

import os
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

MOST_THREADS = 4  # each has temporary arrays of its own


def in_threads[Batch, Result](
    work: Callable[[Batch], Result], batches: Sequence[Batch]
) -> list[Result]:
    """`map`, on several cores as far as `work` is done by numpy. A few batches need no threads."""
    if len(batches) <= MOST_THREADS:
        return list(map(work, batches))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(os.process_cpu_count() or 1, MOST_THREADS)) as pool:
        return list(pool.map(work, batches))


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
    if len(values) > reach > 0:  # the same as np.pad, which takes longer than the convolution
        padded = np.concatenate([values[reach - 1 :: -1], values, values[: -reach - 1 : -1]])
    else:
        padded = np.pad(values, reach, "symmetric")
    return np.asarray(np.convolve(padded, kernel / kernel.sum(), "valid"), np.float64)


def stable_order(numbers: NDArray[np.intp]) -> NDArray[np.intp]:
    """A stable argsort of numbers under 2**31, several times faster than numpy's."""
    return np.sort(numbers << 32 | np.arange(len(numbers))) & 0xFFFFFFFF


def ranges(starts: NDArray[np.intp], stops: NDArray[np.intp]) -> NDArray[np.intp]:
    """The numbers from each start up to its stop, one range after another."""
    sizes = stops - starts
    return np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())


def changes(values: NDArray[np.generic]) -> NDArray[np.bool_]:
    """Whether each value differs from the one before it. The first does."""
    return np.append(np.ones(min(len(values), 1), bool), values[1:] != values[:-1])


def count_near(times: NDArray[np.float64], seconds: float) -> NDArray[np.intp]:
    """How many of the sorted `times` lie within `seconds` of each, itself included."""
    return np.searchsorted(times, times + seconds) - np.searchsorted(times, times - seconds)


def among(values: NDArray[np.integer], known: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Whether each value is one of the sorted `known`. np.isin would import masked arrays."""
    if not len(known):
        return np.zeros(len(values), bool)
    return np.asarray(known.take(np.searchsorted(known, values), mode="clip") == values)
