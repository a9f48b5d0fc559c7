"""What a video file really holds."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction


@dataclass(frozen=True)
class Media:
    duration: float
    """Seconds from the start to the end of the last picture, whatever the header claims."""
    frame_rate: Fraction
    """Frames a second; the usual rate, where it varies."""
    is_reel: bool = False
    """Whether gaoneng cut it."""
    notes: tuple[str, ...] = ()
    """What was wrong with its clock or its tracks, and was mended. Each names the file."""
    leaps: tuple[tuple[float, float], ...] = ()
    """Each hole in its clock that was closed: the time at which it was, and its length."""


def probe(path: Path) -> Media:
    """Measure a video's length and rate. A bad file is a `GaonengError`."""
    from gaoneng.media.mended_file import MendedFile

    with MendedFile(path) as recording:
        first = recording.sources[0]
        return Media(
            recording.duration, first.frame_rate, first.is_reel, recording.notes, recording.leaps
        )
