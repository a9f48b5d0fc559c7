"""A segment of the embedded index: one immutable file of postings, sorted by term.

A term's postings lie in *runs*, one for each number of copies, so that a posting is only its
window's number: two bytes.
"""

import mmap
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.engine.interface import FIELDS, Documents, length_norm, strength
from gaoneng.files import replacing
from gaoneng.numerics import Floats, changes, ranges

SHORT_WINDOWS = 1 << 16  # in a segment with more, a posting takes four bytes
_WINDOW_BITS = 20  # hold the windows of the longest video at the shortest step
_WINDOW_MASK = (1 << _WINDOW_BITS) - 1
_HASH_MASK = ~np.uint64(_WINDOW_MASK)
_WINDOWS_AT_ONCE = 128  # so that the temporary arrays stay small
_TOKENS_AT_ONCE = 100_000

Hashes = NDArray[np.uint64]
"""With the low `_WINDOW_BITS` clear."""
Tokens = NDArray[np.uint64]
"""For each copy of a term, its hash plus its window."""
Rows = NDArray[np.intp]


def hashed(field: str, lines: Sequence[str]) -> tuple[Hashes, Rows]:
    """A hash of each space-separated term, and the line that it is on."""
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
    return np.add.reduceat(mixed, firsts) & _HASH_MASK, lines_of


class Batch:
    """Windows on their way into a segment."""

    def __init__(self) -> None:
        self.tokens = [np.zeros(0, np.uint64)]
        self.norms, self.filled = [np.zeros(0, np.float32)], [np.zeros(0, np.uint8)]
        self.windows = self.size = 0

    def add(self, video: Documents) -> None:
        filled, tokens = np.zeros(len(video.text), np.uint8), []
        for bit, field in enumerate(FIELDS):
            lines = getattr(video, field)
            for first in range(0, len(lines) * any(lines), _WINDOWS_AT_ONCE):
                hashes, rows = hashed(field, lines[first : first + _WINDOWS_AT_ONCE])
                filled[first + rows] |= 1 << bit
                tokens.append(hashes + (first + rows).view("u8"))
        self._extend(tokens, np.array(list(map(length_norm, video.text)), np.float32), filled)

    def add_from(self, segment: Segment, kept: NDArray[np.bool_], terms: Hashes | None) -> None:
        """The windows that are `kept`; with only `terms`, if given."""
        wanted = segment.terms if terms is None else terms
        firsts, ends = segment.find(wanted)
        runs = ranges(firsts, ends)
        starts, stops = (segment.offsets[at].astype(np.intp) for at in (runs, runs + 1))
        windows = segment.windows[ranges(starts, stops)]
        stays = np.flatnonzero(kept[windows])
        run_of = np.cumsum(stops - starts).searchsorted(stays, "right")
        renumbered = (np.cumsum(kept) - 1)[windows[stays]]
        postings = np.repeat(wanted, ends - firsts)[run_of] + renumbered.view("u8")
        tokens = np.repeat(postings, segment.copies[runs[run_of]])
        self._extend([tokens], segment.norms[kept], segment.filled[kept])

    def _extend(self, tokens: list[Tokens], norms: NDArray[Any], filled: NDArray[Any]) -> None:
        if tokens:
            self.tokens.append(np.concatenate(tokens) + np.uint64(self.windows))
            self.size += len(self.tokens[-1])
        self.norms.append(norms)
        self.filled.append(filled)
        self.windows += len(norms)

    def segment(self) -> Segment:
        """The batch is used up."""
        tokens = np.concatenate(self.tokens)
        self.tokens.clear()
        tokens.sort()
        cuts = tokens.searchsorted(tokens[::_TOKENS_AT_ONCE] & _HASH_MASK)
        pieces = (_runs(piece, self.windows) for piece in np.split(tokens, cuts))
        terms, copies, sizes, windows = map(np.concatenate, zip(*pieces, strict=True))
        firsts = np.flatnonzero(changes(terms))
        return Segment(
            terms[firsts],
            np.append(firsts, len(terms)),
            np.append(0, np.cumsum(sizes)),
            np.concatenate(self.norms),
            windows,
            copies,
            np.concatenate(self.filled),
        )


def _runs(tokens: Tokens, windows: int) -> tuple[NDArray[Any], ...]:
    """From sorted tokens: each run's term, copies and size, and the windows of them all."""
    firsts = np.flatnonzero(changes(tokens))
    postings, copies = tokens[firsts], np.diff(firsts, append=len(tokens)).clip(max=0xFFFF)
    terms = postings & _HASH_MASK
    runs = np.cumsum(changes(terms)) << 16 | copies
    # Sorting moves a posting only among those of its own term.
    ordered = np.sort(runs << _WINDOW_BITS | (postings & _WINDOW_MASK).view("i8"))
    starts = np.flatnonzero(changes(ordered >> _WINDOW_BITS))
    return (
        terms[starts],
        (ordered[starts] >> _WINDOW_BITS & 0xFFFF).astype("u2"),
        np.diff(starts, append=len(ordered)),
        (ordered & _WINDOW_MASK).astype(_posting_type(windows)),
    )


def _posting_type(windows: int) -> str:
    return "<u2" if windows <= SHORT_WINDOWS else "<u4"


def _types(windows: int) -> tuple[str, ...]:
    """Of a segment's arrays: widest first, so that each is aligned."""
    return "<u8", "<u4", "<u4", "<f4", _posting_type(windows), "<u2", "u1"


class Segment(NamedTuple):
    terms: NDArray[Any]
    """Hashes, ascending."""
    runs: NDArray[Any]
    """The runs of term `i` lie from `runs[i]` up to `runs[i + 1]`."""
    offsets: NDArray[Any]
    """The postings of run `i` lie from `offsets[i]` up to `offsets[i + 1]`."""
    norms: NDArray[Any]
    """For each window."""
    windows: NDArray[Any]
    """The postings."""
    copies: NDArray[Any]
    """For each run, how often its term is in each of its windows."""
    filled: NDArray[Any]
    """For each window, a bit for each field that has any term."""

    def only(self, kept: NDArray[np.bool_]) -> Segment:
        """With only these windows. That may leave a run empty, but needs no sorting."""
        stays = kept[self.windows]
        renumbered = (np.cumsum(kept) - 1).astype(self.windows.dtype)
        return self._replace(
            offsets=self.offsets - np.flatnonzero(~stays).searchsorted(self.offsets),
            norms=self.norms[kept],
            windows=renumbered[self.windows[stays]],
            filled=self.filled[kept],
        )

    def write(self, path: Path) -> None:
        with replacing(path) as draft, draft.open("wb") as file:
            file.write(np.array([len(array) for array in self], "<u8").data)
            for array, kind in zip(self, _types(len(self.norms)), strict=True):
                file.write(array.astype(kind, copy=False).data)

    @classmethod
    def read(cls, path: Path) -> Segment:
        """Map the file: a search reads only the pages that it needs."""
        with path.open("rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        sizes = np.frombuffer(data, "<u8", len(cls._fields))
        arrays, offset = [], sizes.nbytes
        for size, kind in zip(sizes.tolist(), _types(sizes[-1]), strict=True):
            arrays.append(np.frombuffer(data, kind, size, offset))
            offset += arrays[-1].nbytes
        if offset != len(data):
            raise ValueError(f"{path} is not the size that its header gives")
        return cls(*arrays)

    def find(self, terms: Hashes) -> tuple[Rows, Rows]:
        """Each term's first run, and the run after its last."""
        firsts, ends = self.terms.searchsorted(terms), self.terms.searchsorted(terms, "right")
        return self.runs[firsts].astype(np.intp), self.runs[ends].astype(np.intp)

    def having(self, firsts: Rows, ends: Rows) -> Rows:
        """How many windows have each term that `find` located."""
        sizes: Rows = (self.offsets[ends] - self.offsets[firsts]).astype(np.intp)
        return sizes

    def score(
        self, firsts: Rows, ends: Rows, weights: Floats, is_text: NDArray[np.bool_]
    ) -> NDArray[Any]:
        """Each window's sum of weight × `strength`, over terms that `find` located."""
        runs, each = ranges(firsts, ends), ends - firsts
        gains = strength(self.copies[runs], is_text.repeat(each)) * weights.repeat(each)
        postings = map(slice, self.offsets[firsts].tolist(), self.offsets[ends].tolist())
        windows = np.concatenate([self.windows[term] for term in postings], dtype=np.intp)
        return np.bincount(windows, gains.repeat(self.having(runs, runs + 1)), len(self.norms))
