"""Comments that fly across the picture or are pinned to it, in lanes where none touches another."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gaoneng.comments import Comments
from gaoneng.media.picture import Picture
from gaoneng.reel.layout import Layout
from gaoneng.reel.lettering import Lettering, line_height, line_width
from gaoneng.reel.sprites import Placed, Sprite
from gaoneng.reel.style import DanmakuStyle
from gaoneng.text.folding import fold
from gaoneng.timeline.spans import Span, merge_spans
from gaoneng.timeline.video import Video

CROSSING = 8.0  # seconds from a comment's first pixel to its last, at a speed of 1
PINNED = 4.0  # seconds that a top or bottom comment stays
BOTTOM, TOP = 4, 5  # modes
LETTERS_DOWN = 26  # letters that fit in the picture's shorter side, at a size of 1
LONGEST = 50  # characters


class Flight(NamedTuple):
    time: float
    """When its first pixel enters at the right."""
    width: int
    lane: int
    row: int
    """The comment's row."""
    seconds: float = CROSSING
    is_pinned: bool = False

    def left(self, time: float, screen: int) -> float:
        if self.is_pinned:
            return (screen - self.width) / 2
        return screen - (screen + self.width) * (time - self.time) / self.seconds


Waiting = tuple[int, float, int]
"""A comment's row, time and width."""


def shown_comments(video: Video, spans: Iterable[Span], style: DanmakuStyle) -> Comments:
    """Those in and just before `spans`, less spam and those with a blocked word."""
    comments, lead = video.comments, max(CROSSING / style.speed, PINNED)
    near = np.zeros(len(comments), bool)
    for span in merge_spans(Span(span.start - lead, span.end) for span in spans):
        near[comments.rows_between(*span)] = True
    comments = comments.take(np.flatnonzero(near & ~video.audience.spam if near.any() else near))
    if blocked := [word for word in map(str.strip, fold(style.blocked)) if word]:
        clean = [not any(word in text for word in blocked) for text in fold(comments.texts)]
        return comments.take(np.flatnonzero(clean))
    return comments


def pin(comments: Iterable[Waiting], lanes: Sequence[int]) -> list[Flight]:
    """Give each the first of `lanes` that is free; a comment with none is left out."""
    flights, free_at = [], dict.fromkeys(lanes, -np.inf)
    for row, time, width in comments:
        if (lane := next((lane for lane in lanes if free_at[lane] <= time), None)) is not None:
            flights.append(Flight(time, width, lane, row, PINNED, is_pinned=True))
            free_at[lane] = time + PINNED
    return flights


def schedule(
    comments: Iterable[Waiting],
    screen: int,
    lanes: Sequence[int],
    gap: float,
    seconds: float = CROSSING,
    pinned: Iterable[Flight] = (),
) -> list[Flight]:
    """Give each the first lane in which it meets no other; a comment with none is left out."""
    flights: list[Flight] = []
    last: dict[int, Flight] = {}
    pins = defaultdict(list)
    for each in pinned:
        pins[each.lane].append(each)

    def meets_pin(flight: Flight) -> bool:
        own = pins[flight.lane]
        first, end = (bisect_left(own, (flight.time + wait,)) for wait in (-PINNED, seconds))
        return any(
            flight.left(each.time + PINNED, screen) < (screen + each.width) / 2 + gap
            and flight.left(each.time, screen) + flight.width + gap > (screen - each.width) / 2
            for each in own[first:end]
        )

    for row, time, width in comments:
        for lane in lanes:
            flight, ahead = Flight(time, width, lane, row, seconds), last.get(lane)
            # Speeds are steady, so two that are apart at first and at last are always apart.
            is_clear = ahead is None or all(
                ahead.left(moment, screen) + ahead.width + gap <= flight.left(moment, screen)
                for moment in (time, max(time, ahead.time + seconds))
            )
            if is_clear and not meets_pin(flight):
                flights.append(flight)
                last[lane] = flight
                break
    return flights


class DanmakuOverlay:
    def __init__(
        self,
        comments: Comments,
        style: DanmakuStyle,
        lettering: Lettering,
        picture: Picture,
        layout: Layout,
    ) -> None:
        self._lettering, self._picture, self._opacity = lettering, picture, style.opacity
        lettering.check(typed := [text[:LONGEST] for text in comments.texts], "--danmaku")
        drawable = {text: lettering.drawable(text) for text in set(typed)}
        self._texts, self._colours = [drawable[text] for text in typed], comments.colours
        short_side = min(picture.width, picture.height)
        self._size = size = max(8, round(short_side / LETTERS_DOWN * style.size))
        self._outline, height = max(1, round(size / 18)), line_height(size)
        widths = {
            text: line_width(lettering.width(text, size), self._outline)
            for text in drawable.values()
        }

        def waiting(wanted: Callable[[int], bool]) -> list[Waiting]:
            columns = zip(
                self._texts, comments.times.tolist(), comments.modes.tolist(), strict=True
            )
            return [
                (row, time, widths[text])
                for row, (text, time, mode) in enumerate(columns)
                if text and wanted(mode)
            ]

        # A lane is known by its top row.
        lanes = layout.lanes(height, style.area * picture.height)
        few = (len(lanes) + 2) // 3  # pinned comments must leave room for the rest
        lowest = layout.lanes(height, picture.height)[::-1]
        pinned = [
            *pin(waiting(TOP.__eq__), lanes[:few]),
            *pin(
                waiting(BOTTOM.__eq__), [lane for lane in lowest[:few] if lane not in lanes[:few]]
            ),
        ]
        scrolling = waiting(lambda mode: mode not in (TOP, BOTTOM))
        seconds = CROSSING / style.speed
        flying = schedule(scrolling, picture.width, lanes, size / 2, seconds, pinned)
        self._flights, self._longest = sorted([*pinned, *flying]), max(seconds, PINNED)

    def during(self, times: Sequence[float]) -> Iterator[list[Placed]]:
        drawn: dict[Flight, Sprite] = {}
        for time in times:
            first, last = (bisect_left(self._flights, (t,)) for t in (time - self._longest, time))
            flights = (f for f in self._flights[first:last] if time < f.time + f.seconds)
            drawn = {flight: drawn.get(flight) or self._draw(flight) for flight in flights}
            yield [
                (sprite, round(flight.left(time, self._picture.width)), flight.lane)
                for flight, sprite in drawn.items()
            ]

    def _draw(self, flight: Flight) -> Sprite:
        red, green, blue = (int(self._colours[flight.row]) & 0xFFFFFF).to_bytes(3)
        text = self._texts[flight.row]
        image = self._lettering.line(text, self._size, (red, green, blue), self._outline)
        return Sprite(image, self._picture.matrix, self._opacity)
