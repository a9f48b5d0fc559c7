"""A chosen stretch of a video, and why it was chosen."""

from dataclasses import dataclass

from gaoneng.timeline.spans import Span


@dataclass(frozen=True)
class Clip:
    start: float
    """Seconds into the video."""
    end: float
    score: float = 0.0
    title: str = ""
    keywords: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    reaction: str = ""
    """What the audience mostly did: laughter, awe, tears, shock or quote; empty if unclear."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)
