"""Naming a part of a night that is still being recorded, renamed and remuxed."""

from collections.abc import Sequence
from typing import NamedTuple

from gaoneng.recordings.nights import Stamped
from gaoneng.recordings.pairing import SAME_START


class PartKey(NamedTuple):
    start: float
    number: int

    @classmethod
    def of(cls, part: Stamped) -> PartKey:
        return cls(part.stamp.start or 0, part.stamp.number)

    def place_in(self, parts: Sequence[Stamped]) -> int | None:
        return self.place_among(list(map(PartKey.of, parts)))

    def place_among(self, keys: Sequence[PartKey]) -> int | None:
        """A rename may move a part's start by some seconds, so the nearest is taken."""
        distances = [(abs(key.start - self.start), key.number != self.number) for key in keys]
        nearest = min(distances, default=(SAME_START, False))
        return distances.index(nearest) if nearest[0] < SAME_START else None
