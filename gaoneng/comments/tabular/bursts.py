"""Whether times are in seconds, judged by how long a crowd's bursts last in them.

On films and streams alike, a text is repeated about ten times as often within 5 seconds as 30 to
100 seconds later, and hardly more often within half a second than after 3 to 10. In a wrong unit,
that fall comes at a wrong scale.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

NEAR = 5
FAR = (30, 100)
CLEAR_FALL = 1.0
"""As a natural logarithm."""
ERRORS = 2.5
"""Standard errors by which a fall must pass that."""
_APART = 1e7
"""Seconds put between different texts, so that only equal ones pair up."""


def fit_seconds(times: NDArray[np.float64], texts: Sequence[str]) -> bool:
    """Whether there are bursts, and they last some seconds."""
    of_all, error = _fall(np.sort(times), 1, _extent(times))
    of_repeats, its_error = _fall(_by_text(times, texts), 1, _extent(times))
    return of_all - 2 * error > CLEAR_FALL / 3 or of_repeats - its_error > CLEAR_FALL


def are_too_slow(times: NDArray[np.float64], texts: Sequence[str]) -> bool:
    """Whether bursts would last minutes or hours, as when tenths are taken for seconds."""
    extent = _extent(times)
    for lined_up in (np.sort(times), _by_text(times, texts)):
        own, error = _fall(lined_up, 1, extent)
        for scale in (10, 100, 1000):
            fall, its_error = _fall(lined_up, scale, extent)
            if fall - ERRORS * its_error > CLEAR_FALL and own < min(fall / 3, fall - 2 * error):
                return True
    return False


def are_too_quick(times: NDArray[np.float64], texts: Sequence[str]) -> bool:
    """Whether bursts would be over within a second, as when minutes are taken for seconds."""
    # Equal times say only that a tool saved comments in batches, or twice.
    falls = (
        _fall(np.unique(lined_up), scale, _extent(times))
        for lined_up in (times, _by_text(times, texts))
        for scale in (1 / 10, 1 / 60)
    )
    return any(fall - ERRORS * error > CLEAR_FALL for fall, error in falls)


def _extent(times: NDArray[np.float64]) -> float:
    return float(np.ptp(np.quantile(times, [0.02, 0.98])))


def _by_text(times: NDArray[np.float64], texts: Sequence[str]) -> NDArray[np.float64]:
    numbers: dict[str, int] = {}
    numbered = np.array([numbers.setdefault(text, len(numbers)) for text in texts])
    return np.sort(times + numbered * _APART)


def _fall(times: NDArray[np.float64], scale: float, extent: float) -> tuple[float, float]:
    """The log of how much denser pairs are when near than when far, and its standard error."""
    near, far, farthest = NEAR * scale, FAR[0] * scale, min(FAR[1] * scale, extent / 2)
    if farthest < 1.5 * far:
        return 0, np.inf
    ends = [np.searchsorted(times, times + lag, "right") for lag in (near, far, farthest)]
    close = ends[0] - np.arange(1, len(times) + 1)
    room = 1 - (far + farthest) / 2 / extent  # a long lag fits into a video less often
    expected = (ends[2] - ends[1]).sum() * near / (farthest - far) / room
    # Pairs that share a comment are not independent, so the error counts comments.
    error = 1 / np.sqrt(np.count_nonzero(close) + 1)
    return float(np.log((close.sum() + 1) / (expected + 1))), float(error)
