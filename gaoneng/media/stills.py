"""Looking at single frames of a clip, and finding its black bars."""

import math
from collections.abc import Iterator, Sequence

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from gaoneng.media.footage import Stretch
from gaoneng.media.framing import WHOLE, Box
from gaoneng.media.picture import Picture

LOOKED_AT = 640  # pixels along the longer side
BAR_SAMPLES = 12
BLACK = 14  # of 255; a bar is no brighter, whatever noise its encoder left
RAGGED = 0.012  # of the side: compression smears a bar's edge over about so much
THINNEST_BAR, THICKEST_BAR = 0.02, 0.375  # of the picture's side


def still(stretch: Stretch, rank: int) -> av.VideoFrame:
    piece = stretch.frames.encode(range(rank, rank + 1))
    return next(stretch.load(piece, [rank]).decode(threads=1))


def brightness(frame: av.VideoFrame, picture: Picture, region: Box = WHOLE) -> NDArray[np.uint8]:
    """A region of a frame, upright and small."""
    scale = min(LOOKED_AT / max(frame.width, frame.height), 1)
    width, height = (max(round(side * scale), 2) for side in (frame.width, frame.height))
    # The frame's own reformatter would be shared by every thread that holds the frame.
    small = VideoReformatter().reformat(frame, width, height, "gray", interpolation="AREA")
    gray = np.asarray(small.to_ndarray(), np.uint8)
    gray = np.rot90(gray[::-1] if picture.flipped else gray, picture.rotation // 90)
    top, left = (round(a * b) for a, b in zip((region.top, region.left), gray.shape, strict=True))
    down, across = round(region.height * len(gray)), round(region.width * gray.shape[1])
    return gray[top : top + max(down, 1), left : left + max(across, 1)]


def within_bars(stretches: Sequence[Stretch]) -> Box:
    """The picture without the bars that it has throughout. Bars come in pairs, unlike shadows."""
    grays = [
        brightness(still(each, rank), each.picture(rank)) for each, rank in _samples(stretches)
    ]
    top, left = _bar(grays), _bar([gray.T for gray in grays])
    return Box(left, top, 1 - 2 * left, 1 - 2 * top)


def _bar(grays: Sequence[NDArray[np.uint8]]) -> float:
    """The share of the height that is black at both top and bottom, up to a straight edge."""
    share, edge = 1.0, 0.0
    for lit in (gray > BLACK for gray in grays if gray.max() > BLACK):
        across = lit.mean(axis=1)
        rows = min(int((across > 0).argmax()), int((across[::-1] > 0).argmax()))
        if not rows:
            return 0
        share = min(share, rows / len(lit) + RAGGED)
        inside = np.s_[rows : rows + math.ceil(RAGGED * len(lit)) + 2]
        edge = max(edge, across[inside].max(), across[::-1][inside].max())
    return share if THINNEST_BAR <= share <= THICKEST_BAR and edge > 0.5 else 0


def _samples(stretches: Sequence[Stretch]) -> Iterator[tuple[Stretch, int]]:
    """Keyframes, which cost least to decode; in a stretch with none, its first frame."""
    found = [
        (stretch, rank)
        for stretch in stretches
        for rank in [
            rank
            for rank in stretch.ranks
            if stretch.frames.samples[stretch.frames.indexes[rank]].key
        ]
        or stretch.ranks[:1]
    ]
    return iter(found[:: -(-len(found) // BAR_SAMPLES)])
