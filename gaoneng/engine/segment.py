"""A segment of the embedded index: one immutable file of postings, sorted by term."""

import mmap
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.engine.interface import FIELDS, Documents, length_norm
from gaoneng.files import replacing
from gaoneng.numerics import changes

_TYPES = ("<u8", "<u8", "<u4", "<f4", "<u2", "u1")  # widest first, so that each is aligned
_WINDOWS_AT_ONCE = 128  # so that the temporary arrays stay small

Hashes = NDArray[np.uint64]
Rows = NDArray[np.intp]
Postings = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]
"""The term, the window and the copies of each."""


def hashed(field: str, lines: Sequence[str]) -> tuple[Hashes, Rows]:
    """A 64-bit hash of each space-separated term, and the line that it is on."""
    codes = np.frombuffer("\n".join(lines).encode("utf-32-le"), "<u4")
    edges = np.flatnonzero(np.diff(codes > ord(" "), prepend=False, append=False))
    starts, sizes = edges[::2], edges[1::2] - edges[::2]
    firsts = np.cumsum(sizes) - sizes
    depths = np.arange(sizes.sum()) - np.repeat(firsts, sizes)
    # The sum of SplitMix64's mix of each character with its place and the field.
    mixed = (depths * len(FIELDS) + FIELDS.index(field) << 21 | codes[codes > ord(" ")]).view("u8")
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed *= np.uint64(multiplier)
        mixed ^= mixed >> np.uint64(30)
    lines_of = np.searchsorted(np.flatnonzero(codes == ord("\n")), starts)
    return np.add.reduceat(mixed, firsts), lines_of


class Segment(NamedTuple):
    terms: NDArray[Any]
    """Hashes, ascending."""
    offsets: NDArray[Any]
    """The postings of term `i` lie from `offsets[i]` up to `offsets[i + 1]`."""
    windows: NDArray[Any]
    """The window of each posting."""
    norms: NDArray[Any]
    """For each window."""
    copies: NDArray[Any]
    """For each posting, how often the term is in the window."""
    filled: NDArray[Any]
    """For each window, a bit for each field that has any term."""

    @classmethod
    def of(cls, videos: Sequence[Documents]) -> "Segment":
        norms = np.array([length_norm(line) for video in videos for line in video.text])
        filled = np.zeros(len(norms), np.uint8)
        postings = []
        for bit, field in enumerate(FIELDS):
            lines = [line for video in videos for line in getattr(video, field)]
            for first in range(0, len(lines), _WINDOWS_AT_ONCE):
                hashes, rows = hashed(field, lines[first : first + _WINDOWS_AT_ONCE])
                filled[first + rows] |= 1 << bit
                terms, which = np.unique(hashes, return_inverse=True)
                both, copies = np.unique(which * _WINDOWS_AT_ONCE + rows, return_counts=True)
                which, rows = np.divmod(both, _WINDOWS_AT_ONCE)
                windows, copies = (first + rows).astype("u4"), copies.clip(max=0xFFFF).astype("u2")
                postings.append((terms[which], windows, copies))
        return cls._of_postings(postings, norms, filled)

    @classmethod
    def merged(
        cls, parts: Sequence[tuple["Segment", NDArray[np.bool_]]], terms: Hashes | None = None
    ) -> "Segment":
        """One segment of the windows that are kept from each part; with only `terms`, if given."""
        postings, before = [], 0
        for part, kept in parts:
            wanted = part.terms if terms is None else terms
            starts, sizes = part.find(wanted)
            ends = np.cumsum(sizes)
            rows = np.repeat(starts - ends + sizes, sizes) + np.arange(sizes.sum())
            stays = np.flatnonzero(kept[part.windows[rows]])
            rows, renumbered = rows[stays], (np.cumsum(kept) - 1 + before).astype("u4")
            which = np.searchsorted(ends, stays, "right")
            postings.append((wanted[which], renumbered[part.windows[rows]], part.copies[rows]))
            before += int(kept.sum())
        norms = np.concatenate([part.norms[kept] for part, kept in parts])
        filled = np.concatenate([part.filled[kept] for part, kept in parts])
        return cls._of_postings(postings, norms, filled)

    @classmethod
    def _of_postings(
        cls, postings: Sequence[Postings], norms: NDArray[Any], filled: NDArray[Any]
    ) -> "Segment":
        terms, windows, copies = map(np.concatenate, zip(*postings, strict=True))
        order = np.argsort(terms, kind="stable")
        terms = terms[order]
        firsts = np.flatnonzero(changes(terms))
        offsets = np.append(firsts, len(terms))
        return cls(terms[firsts], offsets, windows[order], norms, copies[order], filled)

    def write(self, path: Path) -> None:
        with replacing(path) as draft, draft.open("wb") as file:
            file.write(np.array([len(array) for array in self], "<u8").data)
            for array, kind in zip(self, _TYPES, strict=True):
                file.write(array.astype(kind, copy=False).data)

    @classmethod
    def read(cls, path: Path) -> "Segment":
        """Map the file: a search reads only the pages that it needs."""
        with path.open("rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        sizes = np.frombuffer(data, "<u8", len(_TYPES))
        arrays, offset = [], sizes.nbytes
        for size, kind in zip(sizes.tolist(), _TYPES, strict=True):
            arrays.append(np.frombuffer(data, kind, size, offset))
            offset += arrays[-1].nbytes
        if offset != len(data):
            raise ValueError(f"{path} is not the size that its header gives")
        return cls(*arrays)

    def find(self, terms: Hashes) -> tuple[Rows, Rows]:
        """Where each term's postings start, and how many there are."""
        first = self.offsets[self.terms.searchsorted(terms, "left")].astype(np.intp)
        return first, self.offsets[self.terms.searchsorted(terms, "right")].astype(np.intp) - first

    def score(self, starts: Rows, sizes: Rows, weights: NDArray[np.float64]) -> NDArray[Any]:
        """Each window's sum of weight × sqrt(copies), over terms located by `find`."""
        runs = list(map(slice, starts.tolist(), (starts + sizes).tolist()))
        gains = np.sqrt(np.concatenate([self.copies[run] for run in runs]), dtype=np.float64)
        gains *= np.repeat(weights, sizes)
        windows = np.concatenate([self.windows[run] for run in runs])
        return np.bincount(windows, gains, len(self.norms))
