"""What every editor format is written from."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from gaoneng.timeline.clip import Clip


@dataclass(frozen=True)
class Edit:
    """Clips of one video. Every name and title is one line, and none is empty."""

    clips: list[Clip]
    """Best first."""
    video: str
    media: Path | None
    frame_rate: Fraction
    duration: float | None

    def in_time_order(self) -> list[tuple[int, Clip]]:
        """Each clip with its rank, from 1."""
        return sorted(enumerate(self.clips, 1), key=lambda ranked: ranked[1].span)
