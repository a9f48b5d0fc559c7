"""Moving some of a video's comments by hand, on top of the offsets that they have."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gaoneng.timeline.part import Part, SyncPiece
from gaoneng.timeline.time_map import TimeMap


def shifted_from(part: Part, seconds: float, at: float = -math.inf) -> Part:
    """With `seconds` added to the comments that now land from `at` on, in the part's time."""
    if at <= 0:
        return replace(part, offset=round(part.offset + seconds, 6))
    pieces = part.sync or (SyncPiece(0, (part.last_comment or 0) + 1, 0),)
    return replace(part, sync=tuple(_split(pieces, at - part.offset, seconds)))


def _split(pieces: Sequence[SyncPiece], at: float, seconds: float) -> Iterator[SyncPiece]:
    for place, (start, end, offset) in enumerate(pieces):
        cut, moved = round(at - offset, 6), round(offset + seconds, 6)
        # The first piece reaches back without limit, and the last onward.
        if cut > start or place == 0:
            yield SyncPiece(min(start, cut - 1) if place == 0 else start, min(cut, end), offset)
        if cut < end:
            yield SyncPiece(max(cut, start) if place else cut, end, moved)


def offsets_of(parts: Sequence[Part]) -> list[tuple[float, float]]:
    """Each time in the video from which its comments have another offset, with that offset."""
    time_map, offsets = TimeMap.of(parts), []
    for part, start, length in zip(parts, time_map.starts, time_map.lengths, strict=True):
        for place, piece in enumerate(part.sync or [SyncPiece(0, 0, 0)]):
            offset = round(part.offset + piece.offset, 3)
            if (at := max(piece.start + offset, 0) if place else 0) < length:
                offsets.append((round(start + at, 3), offset))
    return offsets
