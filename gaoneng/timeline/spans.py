"""Stretches of a video's time, in seconds."""

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


def merge_spans(spans: Iterable[Span], gap: float = 0) -> list[Span]:
    """Spans in time order, those that overlap or lie within `gap` seconds made one."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end + gap:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def clock(seconds: float) -> str:
    """3725.4 → '01:02:05'."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour:02}:{minute:02}:{second:02}"


def precise_clock(seconds: float) -> str:
    """3725.4 → '01:02:05.400'."""
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{clock(whole)}.{thousandths:03}"
