"""Frames of a video, each with the comments just after it."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import av
import numpy as np
from PIL import Image

from gaoneng.errors import GaonengError
from gaoneng.media.footage import Footage
from gaoneng.media.picture import conform
from gaoneng.methods.reaction.kind import kind_of
from gaoneng.timeline.spans import Span, clock
from gaoneng.timeline.video import Video
from gaoneng.vectors.pictures import Unreadable

# Seconds.
EVERY = 4
LAGS = {"film": 0, "live": 10}  # danmaku is stamped with the video's own time; chat comes late
KEYFRAME_REACH = 1  # a keyframe this little earlier will do, and spares decoding what follows it


def moments(video: Video, every: float, lag: float | None) -> Iterator[tuple[float, list[str]]]:
    """Times `every` seconds apart, each with the comments of that interval, shifted by `lag`."""
    audience = video.audience
    if not len(audience.times):
        return
    slots = (audience.times - (LAGS[kind_of(video)] if lag is None else lag)) // every
    numbers, starts = np.unique(slots, return_index=True)
    for number, start, end in zip(numbers.tolist(), starts, [*starts[1:], None], strict=True):
        if number >= 0:
            yield number * every, audience.folded[start:end]


class Projector(ExitStack):
    """Keeps one video open at a time, however many the library has."""

    _shown: Footage | None = None

    def footage(self, path: Path) -> Footage:
        if self._shown is None or self._shown.paths != [path]:
            self._shown = None
            self.close()
            self._shown = self.enter_context(Footage([path]))
        return self._shown


@dataclass(frozen=True)
class Frame:
    projector: Projector
    path: Path
    time: float

    def cache_key(self) -> bytes:
        found = self.path.stat()
        return repr((self.path.name, found.st_size, found.st_mtime_ns, self.time)).encode()

    def image(self, side: int) -> Image.Image:
        try:
            stretch = self.projector.footage(self.path).stretches(Span(self.time, self.time + 1))[0]
            frames, rank = stretch.frames, stretch.ranks[0]
            if self.time - stretch.keyframe(rank).time <= KEYFRAME_REACH:
                rank = frames.ranks[frames.key_before(rank)]
            loaded = stretch.load(frames.encode(range(rank, rank + 1)), [rank])
            picture = stretch.picture(rank)
            plain = picture.plain()
            scale = min(side / min(plain.width, plain.height), 1)
            width, height = (2 * round(scale * each / 2) for each in (plain.width, plain.height))
            small = replace(plain, width=width, height=height)
            (frame,) = conform(loaded.decode(threads=0), picture, small)
        except GaonengError, av.FFmpegError, IndexError:
            raise Unreadable(f"{self.path} cannot be decoded at {clock(self.time)}") from None
        return frame.to_image()
