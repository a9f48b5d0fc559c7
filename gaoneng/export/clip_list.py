"""What every editor format is written from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from gaoneng.export.media_facts import MediaFacts
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.time_map import TimeMap


@dataclass(frozen=True)
class ClipList:
    """Clips of one video. The writers take every name and title to be one line."""

    clips: list[Clip]
    """Best first."""
    video: str
    media: Sequence[Path | None]
    """Each part's video file. With none at all, the video counts as one part."""
    time_map: TimeMap
    frame_rate: Fraction
    drafts: Mapping[Path, Path] = field(default_factory=dict)
    """Where media that is still being written can be read."""

    @cached_property
    def facts(self) -> list[MediaFacts]:
        """Of each part's media."""
        return [MediaFacts.of(path and self.drafts.get(path, path)) for path in self.media]

    @property
    def duration(self) -> float | None:
        return self.time_map.duration

    def in_time_order(self) -> list[tuple[int, Clip]]:
        """Each clip with its rank, from 1."""
        return sorted(enumerate(self.clips, 1), key=lambda ranked: ranked[1].span)
