"""A video as the library lists it."""

from typing import NamedTuple

from gaoneng.timeline.video import Video


class Entry(NamedTuple):
    id: int
    name: str
    digest: str
    """Of its comments in the video's time."""
    comments: int
    seconds: int
    """Up to its last comment or cue."""
    speech: str
    """Differs once its cues do. Empty if it has none."""
    duration: float | None
    has_media: bool
    streamer: str
    date: str
    labels: int
    """Spans from its label files, and clips kept in review."""

    @property
    def totals(self) -> Totals:
        return Totals(self.digest, self.comments, self.seconds)

    @property
    def basis(self) -> str:
        """What an analysis rests on."""
        return f"{self.digest} {self.duration} {self.speech}"


class Totals(NamedTuple):
    """What is known of a video only once its comments are in place."""

    digest: str
    comments: int
    seconds: int

    @classmethod
    def of(cls, video: Video) -> Totals:
        return cls(video.digest, len(video.comments), video.extent)
