"""A chosen stretch of a video, and why it was chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gaoneng.progress import QUIET, Progress
from gaoneng.timeline.spans import Span, clock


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
    """What the audience mostly did: laughter, awe, tears, shock, disbelief or quote, if clear."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True)
class ListedClip(Clip):
    """A clip from a clips.json, with what else was written there, by gaoneng or by the user."""

    rank: int = 0
    """0 if none was."""
    description: str | None = None
    tags: tuple[str, ...] | None = None


def without_repeats(clips: Sequence[Clip], progress: Progress = QUIET) -> list[Clip]:
    """In their order. A clip that overlaps an earlier one starts where that one ends."""
    apart, reached = {}, 0.0
    for rank, clip in sorted(enumerate(clips), key=lambda each: (each[1].start, -each[1].end)):
        if clip.end > reached:
            apart[rank], reached = replace(clip, start=max(clip.start, reached)), clip.end
        else:
            progress.note(f"The clip at {clock(clip.start)} lies inside another, and is shown once")
    return [apart[rank] for rank in sorted(apart)]
