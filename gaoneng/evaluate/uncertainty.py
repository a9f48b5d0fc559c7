"""How far figures from a few videos can be trusted."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from gaoneng.numerics import Floats

CONFIDENCE = 0.95
MOST_EXACT = 16  # videos; with more, the signs are sampled
SAMPLES = 50_000


def t_quantile(freedom: int) -> float:
    """Student's t that `CONFIDENCE` of the distribution lies within."""
    # With t = sqrt(freedom) × tan(angle), the density is a power of the angle's cosine.
    edges = np.linspace(0, math.pi / 2, 20_001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE * mass[-1], mass, edges[1:]))


def margins(leaving_one_out: ArrayLike) -> Floats:
    """Half the width of each column's interval, by the jackknife. Each row leaves out one video.

    For a mean over videos, that is exactly Student's interval.
    """
    figures = np.asarray(leaving_one_out, np.float64)
    freedom = len(figures) - 1
    half: Floats = t_quantile(freedom) * figures.std(0) * math.sqrt(freedom)
    return half


def paired_p(differences: Sequence[float]) -> float:
    """The chance of a mean difference as large, either way, if each video's sign were chance."""
    size = len(differences)
    if size <= MOST_EXACT:
        flipped = np.arange(1 << size)[:, None] >> np.arange(size) & 1
    else:
        flipped = np.random.default_rng(0).integers(0, 2, (SAMPLES, size), np.int8)
        flipped[0] = 0  # the observed signs count, so p is never 0
    sums = np.abs(np.einsum("ij,j->i", 1 - 2 * flipped, differences))  # @ would copy it as floats
    return float(np.mean(sums >= sums[0] - 1e-12))


def holm[Key](ps: Mapping[Key, float]) -> dict[Key, float]:
    """Each p, corrected for there being several tests (Holm, 1979)."""
    corrected, most = {}, 0.0
    for done, key in enumerate(sorted(ps, key=ps.__getitem__)):
        corrected[key] = most = max(most, min(ps[key] * (len(ps) - done), 1))
    return corrected
