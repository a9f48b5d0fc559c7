"""Comments that fly across the picture, in lanes where none ever touches another."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gaoneng.comments import Comments
from gaoneng.errors import GaonengError
from gaoneng.progress import Progress
from gaoneng.reel.colour import BT709
from gaoneng.reel.lettering import Lettering
from gaoneng.reel.picture import Picture
from gaoneng.text.fonts import FONT_REMEDY
from gaoneng.timeline.spans import Span, merge_spans

CROSSING = 8.0  # seconds from a comment's first pixel to its last
LETTERS_DOWN = 20  # in the picture's shorter side
LANE_HEIGHT = 1.3  # letters
LANES = 9  # they end clear of a wide picture's subtitles, and above the scene in a vertical one
LONGEST = 50  # characters
OPACITY = 0.9
MOST_UNDRAWN = 0.3  # a larger share of the characters means that the font is for another script


class Flight(NamedTuple):
    time: float
    """When its first pixel enters at the right."""
    width: int
    lane: int
    row: int
    """Which comment it is."""

    def left(self, time: float, screen: int) -> float:
        return screen - (screen + self.width) * (time - self.time) / CROSSING


def schedule(
    comments: Iterable[tuple[int, float, int]], screen: int, lanes: int, gap: float
) -> list[Flight]:
    """Give each (row, time, width) the top lane that is free; a comment with none is left out."""
    flights: list[Flight] = []
    last: dict[int, Flight] = {}
    for row, time, width in comments:
        for lane in range(lanes):
            flight, ahead = Flight(time, width, lane, row), last.get(lane)
            # Speeds are steady, so two that are apart at first and at last are always apart.
            if ahead is None or all(
                ahead.left(moment, screen) + ahead.width + gap <= flight.left(moment, screen)
                for moment in (time, max(time, ahead.time + CROSSING))
            ):
                flights.append(flight)
                last[lane] = flight
                break
    return flights


@dataclass(frozen=True)
class _Layer:
    """A comment as drawn on one plane: pixel = (pixel * keep + add) / 256."""

    keep: NDArray[np.uint16]
    add: NDArray[np.uint16]

    def paint(self, plane: NDArray[np.uint8], left: int, top: int) -> None:
        behind = plane[top : top + len(self.keep), max(left, 0) : max(left + self.keep.shape[1], 0)]
        seen = np.s_[: len(behind), max(-left, 0) : max(-left, 0) + behind.shape[1]]
        behind[:] = (behind * self.keep[seen] + self.add[seen]) >> 8


class Danmaku:
    """The comments of some spans of a video, ready to be drawn on 8-bit 4:2:0 frames."""

    def __init__(
        self, comments: Comments, spans: Sequence[Span], picture: Picture, progress: Progress
    ) -> None:
        # Those sent just before a clip are still on their way across.
        seen = merge_spans(Span(span.start - CROSSING, span.end) for span in spans)
        rows = [
            row
            for span in seen
            for row in range(len(comments))[comments.rows_between(*span)]
            if not comments.automatic[row]
        ]
        texts = {row: comments.texts[row][:LONGEST] for row in rows}
        lettering = Lettering(texts.values())
        _check_font(lettering.missing, "".join(texts.values()), progress)
        self._texts = {row: lettering.drawable(text) for row, text in texts.items()}
        self._colours, self._picture = comments.colours, picture
        size = max(8, round(min(picture.width, picture.height) / LETTERS_DOWN))
        self._font, self._outline = lettering.at(size), max(1, round(size / 18))
        self._lane_height = 2 * round(size * LANE_HEIGHT / 2)
        widths = {text: self._width(text) for text in set(self._texts.values())}
        self._flights = schedule(
            (
                (row, float(comments.times[row]), widths[text])
                for row, text in self._texts.items()
                if text
            ),
            picture.width,
            min(LANES, picture.height // self._lane_height),
            gap=size / 2,
        )

    def burn(
        self, frames: Iterable[av.VideoFrame], times: Iterable[float]
    ) -> Iterator[av.VideoFrame]:
        """Frames with the comments that are on screen at their `times` in the video."""
        width, height = self._picture.width, self._picture.height
        drawn: dict[Flight, list[_Layer]] = {}
        for frame, time in zip(frames, times, strict=True):
            first, last = (bisect_left(self._flights, (t,)) for t in (time - CROSSING, time))
            drawn = {f: drawn.get(f) or self._draw(f) for f in self._flights[first:last]}
            # A copy, since the decoder still predicts from its own frames.
            pixels = np.array(frame.to_ndarray(), np.uint8)
            luma, chroma = pixels[:height], pixels[height:].reshape(2, height // 2, width // 2)
            for flight, (bright, *tints) in drawn.items():
                left, top = round(flight.left(time, width)), flight.lane * self._lane_height
                bright.paint(luma, left, top)
                for tint, plane in zip(tints, chroma, strict=True):
                    tint.paint(plane, left // 2, top // 2)
            yield av.VideoFrame.from_ndarray(pixels, "yuv420p")

    def _width(self, text: str) -> int:
        return 2 * round(self._font.getlength(text) / 2 + self._outline + 1)

    def _draw(self, flight: Flight) -> list[_Layer]:
        cover, ink = (self._mask(flight, stroke) for stroke in (self._outline, 0))
        colour = _yuv(int(self._colours[flight.row]), self._picture.matrix)
        edge = _yuv(0xFFFFFF if colour[0] < 40 else 0, self._picture.matrix)
        layers = []
        for plane in range(3):
            if plane == 1:
                cover, ink = (_halved(mask) for mask in (cover, ink))
            keep = np.rint(256 * (1 - cover))
            add = 256 * ink * (colour[plane] - edge[plane]) + (256 - keep) * edge[plane] + 128
            layers.append(_Layer(keep.astype(np.uint16), add.astype(np.uint16)))
        return layers

    def _mask(self, flight: Flight, stroke: int) -> NDArray[np.float32]:
        image = Image.new("L", (flight.width, self._lane_height))
        centre = (image.width // 2, image.height // 2)
        text = self._texts[flight.row]
        ImageDraw.Draw(image).text(centre, text, 255, self._font, "mm", stroke_width=stroke)
        return np.asarray(image, np.float32) * np.float32(OPACITY / 255)


def _check_font(missing: str, text: str, progress: Progress) -> None:
    lacking = set(missing)
    letters = [char for char in text if char.isalnum()]
    if sum(char in lacking for char in letters) > MOST_UNDRAWN * len(letters):
        raise GaonengError(
            f"--danmaku: no installed font draws these comments ({missing[-8:]}); {FONT_REMEDY}"
        )
    if missing:
        progress.note(f"The comments are drawn without characters the font lacks: {missing[-20:]}")


def _halved(mask: NDArray[np.float32]) -> NDArray[np.float32]:
    rows = mask[::2] + mask[1::2]
    return (rows[:, ::2] + rows[:, 1::2]) * np.float32(0.25)


def _yuv(rgb: int, matrix: int) -> tuple[float, float, float]:
    """0xRRGGBB in limited range (ITU-R BT.709 or BT.601)."""
    red, green, blue = (value / 255 for value in (rgb & 0xFFFFFF).to_bytes(3))
    of_red, of_blue = (0.2126, 0.0722) if matrix == BT709 else (0.299, 0.114)
    luma = of_red * red + (1 - of_red - of_blue) * green + of_blue * blue
    return (
        16 + 219 * luma,
        128 + 112 * (blue - luma) / (1 - of_blue),
        128 + 112 * (red - luma) / (1 - of_red),
    )
