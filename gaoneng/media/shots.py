"""Where the shot changes in a second or two of footage."""

import numpy as np

from gaoneng.media.footage import Footage, Stretch
from gaoneng.timeline.spans import Span

# Decoding starts at a keyframe, so in high definition it is slow. It is then done only if a
# frame is large, as a shot's first one is: it cannot be predicted from those before it.
CHEAP_PIXELS = 20_000_000
LARGE = 1.5  # times the largest in the half second before
THUMBNAIL = 32, 18
LEAST_CHANGE, OVER_USUAL = 12, 4  # of 255 levels; and times the change between other frames


def cut_points(footage: Footage, span: Span) -> tuple[list[float], list[float]]:
    """The shot changes and the keyframes within `span`.

    Most encoders start a shot with a keyframe, which may then be only in the second list.
    """
    shots, keyframes = list[float](), list[float]()
    for stretch in footage.stretches(Span(span.start - 0.5, span.end)):
        frames = stretch.frames
        times = np.round(np.array(frames.times) + stretch.offset, 6).tolist()
        ranks = [rank for rank in stretch.ranks[1:] if span.start <= times[rank] <= span.end]
        keys = [rank for rank in ranks if frames.samples[frames.indexes[rank]].key]
        keyframes += (times[rank] for rank in keys)
        if ranks and _is_worth_decoding(stretch, ranks):
            shots += (times[rank] for rank in _changes(stretch, range(ranks[0] - 1, ranks[-1] + 1)))
    return shots, keyframes


def _is_worth_decoding(stretch: Stretch, ranks: list[int]) -> bool:
    frames, picture = stretch.frames, stretch.picture(ranks[0])
    needed = frames.indexes[ranks[-1]] - frames.key_before(ranks[0] - 1)
    if needed * picture.width * picture.height <= CHEAP_PIXELS:
        return True
    samples = [frames.samples[frames.indexes[rank]] for rank in stretch.ranks]
    sizes = [0 if sample.key else sample.size for sample in samples]
    first = ranks[0] - stretch.ranks[0]
    return any(
        sizes[at] > LARGE * max(sizes[max(at - first, 0) : at], default=0) > 0
        for at in range(first, len(sizes))
    )


def _changes(stretch: Stretch, ranks: range) -> list[int]:
    pictures = stretch.load(stretch.frames.encode(ranks), ranks).decode(threads=0)
    small = [
        each.reformat(*THUMBNAIL, "gray", interpolation="AREA").to_ndarray() for each in pictures
    ]
    changes = np.abs(np.diff(np.array(small, np.float32), axis=0)).mean(axis=(1, 2))
    least = max(LEAST_CHANGE, OVER_USUAL * float(np.quantile(changes, 0.4)))
    return [ranks[at + 1] for at in np.flatnonzero(changes >= least).tolist()]
