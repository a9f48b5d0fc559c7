"""What a recorder says of a part, in its file's name and header."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

CHINA = 8 * 3600


class Stamp(NamedTuple):
    """Times are Unix times. Any field may be unknown."""

    room: str = ""
    """Equal for the recordings of one live room. Empty if the file is not a recorder's."""
    streamer: str = ""
    title: str = ""
    named: float | None = None
    """The start in the file's name. Names have no time zone, so it is read as China's."""
    stated: float | None = None
    """The start that the file's content gives."""
    number: int = 0
    """Orders parts that have one start in their names."""
    zone: float = CHINA
    """Seconds east of UTC, of `stated`."""
    live_start: float | None = None
    """When the broadcast began."""

    @property
    def start(self) -> float | None:
        return self.stated if self.named is None else self.named

    @property
    def date(self) -> str:
        """As in 2024-03-01, on the recorder's own calendar; empty if unknown."""
        return self.written("%Y-%m-%d")

    def written(self, pattern: str) -> str:
        """Its start by the recorder's clock, as `strftime` writes it; empty if unknown."""
        if not self.room or self.start is None:
            return ""
        local = self.start + (self.zone if self.named is None else CHINA)
        return datetime.fromtimestamp(local, UTC).strftime(pattern)


def start_times(stamps: Sequence[Stamp]) -> list[float]:
    """Each part's start by one clock, or nothing if a part has none.

    Names may be in any time zone, so they are mixed with stated starts only as a last resort.
    """
    clocks = [stamp.stated for stamp in stamps], [stamp.start for stamp in stamps]
    whole = (
        known for each in clocks if len(known := [t for t in each if t is not None]) == len(each)
    )
    # A tool that splits a chat file gives every piece the same header.
    return max(whole, key=lambda starts: len(set(starts)), default=[])
