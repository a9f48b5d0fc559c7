"""How to read a recording whose clock or tracks are broken, as found by scanning it."""

import io
import os
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

JITTER = 0.1  # seconds by which timestamps may wander and do no harm
# A longer hole in both picture and sound is closed. FFmpeg's dts_delta_threshold is the same.
LEAP = 10.0
FIRST_FRAME_HOLD = 0.5  # seconds; a first frame that stays up longer has a wrong timestamp
INTERLEAVING = 3.0  # seconds by which sound may be stored apart from its picture
TO_THE_END = 1 << 62  # of a file that may still grow

ByteRange = tuple[int, int]
Shift = tuple[int, float | None]
"""From this byte on, add so many seconds to a track's timestamps; or if None, skip its packets."""


class Timestamp(NamedTuple):
    """When a packet is decoded, as the file has it."""

    position: int
    seconds: float
    is_picture: bool
    track: int = 0


@dataclass(frozen=True)
class Section:
    """Bytes that FFmpeg opens as one file: a whole recording, or one of several put end to end.

    Positions count through `ranges`. Times are timestamps in seconds, after shifting.
    """

    ranges: Sequence[ByteRange]
    picture_shifts: Sequence[Shift] = ((0, 0.0),)
    sound_shifts: Sequence[Shift] = ((0, 0.0),)
    origin: float = 0.0
    first_picture: float = 0.0
    leaps: Sequence[tuple[float, float]] = ()
    """Each hole that was closed: the seconds from `origin` to it, and its length."""
    frame_length: float = 0.0
    """The usual one, as measured; 0 if unknown."""

    def shift_at(self, position: int, is_picture: bool) -> float | None:
        shifts = self.picture_shifts if is_picture else self.sound_shifts
        return shifts[bisect_right(shifts, position, key=lambda shift: shift[0]) - 1][1]


class FileView(io.RawIOBase):
    """Ranges of a file's bytes, read as one file. `head` stands in for its first bytes."""

    def __init__(self, path: Path, ranges: Sequence[ByteRange], head: bytes = b"") -> None:
        self._head = head
        self._file, self._ranges, self._position = path.open("rb", buffering=0), ranges, 0
        size = os.fstat(self._file.fileno()).st_size
        self._starts = [*accumulate((min(end, size) - start for start, end in ranges), initial=0)]

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(offset + (0, self._position, self._starts[-1])[whence], 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        place = bisect_right(self._starts, self._position) - 1
        if place >= len(self._ranges):
            return 0
        self._file.seek(self._ranges[place][0] + self._position - self._starts[place])
        count = self._file.readinto(memoryview(buffer)[: self._starts[place + 1] - self._position])
        head = self._head[self._position :][:count]
        buffer[: len(head)] = head
        self._position += count
        return count

    def close(self) -> None:
        self._file.close()
        super().close()
