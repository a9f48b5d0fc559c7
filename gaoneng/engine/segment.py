"""A segment of the embedded index: one immutable file of postings, sorted by term."""

import mmap
from collections.abc import Sequence
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.engine.interface import FIELDS, Documents, length_norm
from gaoneng.files import replacing

_TYPES = ("<u8", "<u8", "<u4", "<f4", "<u2", "u1")  # widest first, so that each is aligned


def term_hash(field: str, term: str) -> bytes:
    return blake2b(f"{field} {term}".encode(), digest_size=8).digest()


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
            numbers: dict[str, int] = {}
            fresh = count()
            lines = [
                np.fromiter(map(numbers.setdefault, line.split(), fresh), np.int64)
                for video in videos
                for line in getattr(video, field)
            ]
            sizes = np.array([len(line) for line in lines])
            filled |= (sizes > 0).astype(np.uint8) << bit
            pairs = np.concatenate(lines) * len(norms) + np.repeat(np.arange(len(norms)), sizes)
            pairs, copies = np.unique(pairs, return_counts=True)
            hashes = np.frombuffer(b"".join([term_hash(field, term) for term in numbers]), "<u8")
            which = np.searchsorted(np.fromiter(numbers.values(), np.int64), pairs // len(norms))
            postings.append((hashes[which], pairs % len(norms), copies.clip(max=0xFFFF)))
        return cls._of_postings(postings, norms, filled)

    @classmethod
    def merged(cls, parts: Sequence[tuple["Segment", NDArray[np.bool_]]]) -> "Segment":
        """One segment of the windows that are kept from each part, in order."""
        postings, before = [], 0
        for part, kept in parts:
            stays = kept[part.windows]
            renumbered = np.cumsum(kept) - 1 + before
            terms = np.repeat(part.terms, np.diff(part.offsets).astype(np.intp))
            postings.append((terms[stays], renumbered[part.windows[stays]], part.copies[stays]))
            before += int(kept.sum())
        norms = np.concatenate([part.norms[kept] for part, kept in parts])
        filled = np.concatenate([part.filled[kept] for part, kept in parts])
        return cls._of_postings(postings, norms, filled)

    @classmethod
    def _of_postings(
        cls, postings: Sequence[Sequence[NDArray[Any]]], norms: NDArray[Any], filled: NDArray[Any]
    ) -> "Segment":
        terms, windows, copies = map(np.concatenate, zip(*postings, strict=True))
        order = np.argsort(terms, kind="stable")
        terms = terms[order]
        firsts = np.flatnonzero(np.append(len(terms) > 0, terms[1:] != terms[:-1]))
        offsets = np.append(firsts, len(terms))
        return cls(terms[firsts], offsets, windows[order], norms, copies[order], filled)

    def write(self, path: Path) -> None:
        with replacing(path) as draft, draft.open("wb") as file:
            file.write(np.array([len(array) for array in self], "<u8").data)
            for array, kind in zip(self, _TYPES, strict=True):
                file.write(array.astype(kind).data)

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
        return cls(*arrays)

    def find(self, hashes: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Where each term's postings start, and how many there are."""
        first, last = (
            self.offsets[np.searchsorted(self.terms, hashes, side)].astype(np.intp)
            for side in ("left", "right")
        )
        return first, last - first

    def score(
        self, starts: NDArray[np.intp], sizes: NDArray[np.intp], weights: NDArray[np.float64]
    ) -> NDArray[Any]:
        """Each window's sum of weight × sqrt(copies), over terms located by `find`."""
        postings = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        gains = np.repeat(weights, sizes) * np.sqrt(self.copies[postings], dtype=np.float64)
        return np.bincount(self.windows[postings], gains, len(self.norms))
