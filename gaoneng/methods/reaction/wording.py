"""A score for each comment from its 1- to 3-grams of tokens, in a table of hashes.

The table has a number only for n-grams used in several videos, and no text: no comment can be
read back from it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.numerics import in_threads
from gaoneng.text.tokens import BREAK, Hashes, Tokens, extend, slots
from gaoneng.timeline.video import Video

BITS = 18
LEAST_VIDEOS = 3
Table = NDArray[np.float16]
Sums = NDArray[np.float32]


def _grams(tokens: Tokens) -> Iterator[tuple[Hashes, NDArray[np.bool_]]]:
    """The slot of the n-gram at each place, and whether it lies within one comment."""
    ids = tokens.ids
    pairs = extend(ids[:-1], ids[1:])
    yield slots(ids[:-1], BITS), ids[:-1] != BREAK
    yield slots(pairs, BITS), np.ones(len(pairs), bool)
    yield slots(extend(pairs, np.append(ids[2:], ids[-1])), BITS), ids[1:] != BREAK


def _norms(tokens: Tokens) -> NDArray[np.float64]:
    return 1 / np.sqrt(3 * tokens.lengths + 3)


def comment_scores(video: Video, table: Table) -> NDArray[np.float64]:
    values = table.astype(np.float32)

    def scores(batch: Tokens) -> NDArray[np.float64]:
        total = sum(values.take(slot) * inside for slot, inside in _grams(batch))
        return np.asarray(np.add.reduceat(total, batch.breaks[:-1]) * _norms(batch))

    return np.concatenate(in_threads(scores, video.tokens.batches()))


class Evidence(NamedTuple):
    """What one video says of each slot that it uses."""

    slots: NDArray[np.int32]
    lean: NDArray[np.float32]
    """How far its comments lean to highlights, weighted by `weight`."""
    weight: NDArray[np.float32]

    @classmethod
    def of(cls, video: Video, leaning: NDArray[np.float64], known: NDArray[np.bool_]) -> Evidence:
        """From how far each comment leans to a highlight, where that is known."""
        tokens, (lean, uses) = video.tokens, np.zeros((2, 1 << BITS))
        rows = tokens.rows
        each_place = (_norms(tokens) * known)[rows]
        for slot, inside in _grams(tokens):
            uses += np.bincount(slot, each_place * inside, 1 << BITS)
            lean += np.bincount(slot, each_place * inside * leaning[rows], 1 << BITS)
        # Square roots keep a busy video, or one film's catchphrase, from drowning the rest.
        comments = max(int(known.sum()), 1)
        used = np.flatnonzero(uses)
        columns = lean[used] / np.sqrt((uses[used] + 5) * comments), np.sqrt(uses[used] / comments)
        return cls(used.astype(np.int32), *np.array(columns, np.float32))


def tables(evidence: Sequence[Evidence]) -> tuple[Table, Iterator[Table]]:
    """The table of all the videos; and for each video, the table of the others."""
    lean, weight, videos = np.zeros((3, 1 << BITS), np.float32)
    for each in evidence:
        lean[each.slots] += each.lean
        weight[each.slots] += each.weight
        videos[each.slots] += 1
    least = min(LEAST_VIDEOS, max(len(evidence) - 1, 2))

    def means(lean: Sums, weight: Sums, videos: Sums) -> Table:
        return np.where(videos >= least, lean / (weight + 0.05), 0).astype(np.float16)

    def without(own: Evidence) -> Table:
        table, at = whole.copy(), own.slots
        table[at] = means(lean[at] - own.lean, weight[at] - own.weight, videos[at] - 1)
        return table

    whole = means(lean, weight, videos)
    return whole, map(without, evidence)
