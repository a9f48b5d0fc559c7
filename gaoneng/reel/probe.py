"""What a video file really holds."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path


@dataclass(frozen=True)
class Media:
    duration: float
    """Seconds from the start to the end of the last picture, whatever the header claims."""
    frame_rate: Fraction
    """Frames a second; the usual rate, where it varies."""


def probe(path: Path) -> Media:
    """Read a video's length and rate from its two ends. A bad file is a `GaonengError`."""
    from gaoneng.reel.source import Source

    with Source(path) as source:
        return Media(source.duration, source.frame_rate)
