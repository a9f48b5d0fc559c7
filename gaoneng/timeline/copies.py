"""Telling two downloads of one video, whatever their names, formats and offsets.

A method that learns from one and is tested on the other has seen the answers.
"""

from zlib import crc32

import numpy as np

from gaoneng.numerics import quantile

SKETCH_TEXTS = 256
LEAST_SHARED, LEAST_SHARE = 5, 0.3
SAME_MOMENT = 1.0  # seconds; some formats keep only whole ones

Sketch = dict[int, float]


def sketch_of(times: list[float], texts: list[str]) -> Sketch:
    """When each text first came, for the texts with the lowest hashes."""
    firsts = dict(zip(reversed(texts), reversed(times), strict=True))
    hashed = {crc32(text.encode()): time for text, time in firsts.items()}
    return {key: hashed[key] for key in sorted(hashed)[:SKETCH_TEXTS]}


def same_video(one: Sketch, other: Sketch) -> bool:
    """Whether many of their texts come the same number of seconds apart."""
    shifts = np.array([one[key] - other[key] for key in one.keys() & other.keys()])
    if len(shifts) < LEAST_SHARED:
        return False
    reach = min(max(one), max(other))
    comparable = min(sum(key <= reach for key in sketch) for sketch in (one, other))
    aligned = np.count_nonzero(np.abs(shifts - quantile(shifts)) <= SAME_MOMENT)
    return bool(aligned >= max(LEAST_SHARED, LEAST_SHARE * comparable))
