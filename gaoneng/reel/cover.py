"""A clip's cover: its best frame, with the title large."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gaoneng.media.footage import Stretch
from gaoneng.media.frames import ROUNDING
from gaoneng.media.framing import Box, Framing, even
from gaoneng.media.picture import Picture, conform
from gaoneng.media.stills import brightness, still
from gaoneng.reel.captions import rgb
from gaoneng.reel.lettering import WHITE, Lettering
from gaoneng.timeline.spans import Span

EVERY = 0.5  # seconds between the frames that are judged
BEST_LIGHT, LIGHT_SPREAD = 125, 70  # of 255
REACTION = (1, 8)  # seconds after a frame in which comments answer it
LONG_SIDE = 1440  # pixels; bilibili asks for 1146 or more
# A feed may show only the middle 4:3 of a wide cover, and puts its counts along the bottom.
SAFE_ASPECT, MARGIN, FOOT = 4 / 3, 0.05, 0.9
LARGEST = 6.5  # letters in the shorter side
TITLE_HEIGHT = 0.41  # of the shorter side
SHADE = 0.55


def merit(gray: NDArray[np.uint8]) -> float:
    """Higher for a frame that is sharp and well lit."""
    pixels = gray.astype(np.float32)
    middle = pixels[1:-1, 1:-1]
    edges = 4 * middle - pixels[:-2, 1:-1] - pixels[2:, 1:-1] - pixels[1:-1, :-2] - pixels[1:-1, 2:]
    light = np.exp(-(((pixels.mean() - BEST_LIGHT) / LIGHT_SPREAD) ** 2))
    exposed = np.mean((pixels > 28) & (pixels < 228))
    return float(np.sqrt(np.abs(edges).mean() if edges.size else 0) * light * exposed)


class Rating(NamedTuple):
    """Of one frame. The greatest is the cover."""

    score: float
    earliness: float
    """Its time in the video, negated."""
    rank: int


class CoverJudge:
    """Rates frames by how they look and how viewers react. It can be sent to another machine."""

    def __init__(self, clip: Span, region: Box, comment_times: NDArray[np.float64]) -> None:
        self._clip, self.region, self._comment_times = clip, region, comment_times
        self._busiest = self._reaction(np.arange(*clip, EVERY)).max(initial=1)

    def rate(self, frame: av.VideoFrame, time: float, rank: int, picture: Picture) -> Rating:
        reaction = self._reaction(np.array([time]))[0] / self._busiest
        return Rating(merit(brightness(frame, picture, self.region)) * (1 + reaction), -time, rank)

    def due(self, times: Sequence[float]) -> Iterator[bool]:
        """Whether each of the frames with these rising times is to be rated."""
        earliest = self._clip.start - ROUNDING
        for time in times:
            if is_due := earliest <= time < self._clip.end:
                earliest = time + EVERY
            yield is_due

    def _reaction(self, times: NDArray[np.float64]) -> NDArray[np.intp]:
        first, last = (np.searchsorted(self._comment_times, times + lag) for lag in REACTION)
        return last - first


class CoverPicker:
    """Remembers where the best frame is, and makes the cover's picture of it."""

    def __init__(self, judge: CoverJudge) -> None:
        self.judge, self._region = judge, judge.region
        self._best: tuple[Rating, Stretch] | None = None

    def consider(self, ratings: Iterable[Rating], stretch: Stretch) -> None:
        for rating in ratings:
            if not self._best or rating > self._best[0]:
                self._best = rating, stretch

    @cached_property
    def _frame(self) -> tuple[av.VideoFrame, Picture]:
        assert self._best
        (_, _, rank), stretch = self._best
        return still(stretch, rank), stretch.picture(rank)

    def image(self, ratio: str, framing: Framing) -> Image.Image:
        """The best frame, filling a cover of this shape."""
        frame, picture = self._frame
        sides = [int(side) for side in ratio.split(":")]
        width, height = (even(LONG_SIDE * side / max(sides)) for side in sides)
        target = replace(picture.as_rgb(), width=width, height=height)
        if framing.centre is None:
            is_placed = framing.face or framing.region != self._region
            centre = framing.region.centre if is_placed else self._centre(frame, picture, target)
            framing = replace(framing, centre=centre)
        return next(conform([frame], picture, target, framing)).to_image()

    def _centre(self, frame: av.VideoFrame, picture: Picture, cover: Picture) -> float:
        """Where across the picture a cover holds most detail, leaning to the middle."""
        region, gray = self._region, brightness(frame, picture, self._region).astype(np.float32)
        share = region.narrowed(picture.shown_size, cover.width / cover.height).width / region.width
        detail = np.abs(np.diff(gray, axis=1)).mean(axis=0) + 1e-3
        if share > 0.7 or len(detail) < 8:
            return region.centre
        held = np.convolve(detail, np.hanning(max(round(len(detail) * share), 3)), "same")
        across = np.linspace(0, 1, len(held))
        return region.left + region.width * float(across[np.argmax(held * (1 - abs(across - 0.5)))])


def write_cover(
    image: Image.Image, title: str, colour: str, lettering: Lettering, path: Path
) -> None:
    width, height = image.size
    if lettering.drawable(title):
        room = min(width, height * SAFE_ASPECT) * (1 - 2 * MARGIN), min(image.size) * TITLE_HEIGHT
        words = lettering.block(title, room, min(image.size) / LARGEST, [rgb(colour), WHITE], 0.09)
        top = round(height * FOOT) - words.height
        # The picture darkens towards the title, so that it stands out on any frame.
        fade = np.clip((np.arange(height) - top) / (0.25 * height) + 0.6, 0, 1) * SHADE * 255
        image.paste(0, mask=Image.fromarray(fade.astype(np.uint8)[:, None]).resize(image.size))
        image.paste(words, ((width - words.width) // 2, top), words)
    image.save(path, "JPEG", quality=90)
