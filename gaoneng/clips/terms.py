"""Which terms set a stretch of comments apart from the rest of its video."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from gaoneng.numerics import among, changes, in_threads
from gaoneng.text.stopwords import FUNCTION_CHARACTERS, STOP_WORDS
from gaoneng.text.tokens import Hashes, Tokens, is_syllable, locate, slots, terms_of
from gaoneng.timeline.video import Video

CHANCE = 1.0  # of the log-likelihood ratio of a term's count

_BITS = 18
# Counted once a video, though choosing clips and giving them titles both need it. Only the last
# video's are kept, as they take 2 MiB.
_COPIES: WeakKeyDictionary[Video, NDArray[np.intp]] = WeakKeyDictionary()
_FUNCTION = np.sort(locate(" ".join([*FUNCTION_CHARACTERS, *filter(str.isascii, STOP_WORDS)]))[0])


def _count_slots(tokens: Tokens) -> NDArray[np.intp]:
    return np.bincount(slots(terms_of(tokens.ids), _BITS), minlength=1 << _BITS)


def is_content(video: Video, rows: slice) -> NDArray[np.bool_]:
    """Whether each token of some comments is neither a function word nor in a stock phrase."""
    breaks = video.tokens.breaks
    places = slice(breaks[rows.start], breaks[rows.stop] + 1)
    return ~video.phrases.stock[places] & ~among(video.tokens.ids[places], _FUNCTION)


class Terms:
    """How often a video's audience uses each term: two syllables, a word or an emoji."""

    def __init__(self, video: Video) -> None:
        self.video = video

    def copies(self, terms: Hashes) -> NDArray[np.intp]:
        if (copies := _COPIES.get(self.video)) is None:
            _COPIES.clear()
            counts = in_threads(_count_slots, self.video.tokens.batches())
            copies = _COPIES[self.video] = sum(counts, np.zeros(1 << _BITS, np.intp))
        return copies[slots(terms, _BITS)]

    def surprises(self, tokens: Tokens, senders: NDArray[np.intp]) -> NDArray[np.float64]:
        """At each term's first place in a comment, how surprising the number who use it is."""
        terms = terms_of(tokens.ids)
        places = np.flatnonzero(terms)
        rows, keys = tokens.rows[places], terms[places].astype(np.int64) << 32
        firsts = np.unique(keys | rows, return_index=True)[1]
        places, rows, keys = places[firsts], rows[firsts], keys[firsts]
        users = np.sort(keys | senders[rows])
        users = users[changes(users)]
        here = np.searchsorted(users, keys | 0xFFFFFFFF) - np.searchsorted(users, keys)
        # In a short video a clip is much of the whole, and would otherwise never stand out.
        share = min(len(tokens.lengths) / len(self.video.audience.times), 0.25)
        expected = np.minimum(self.copies(terms[places]) * share, here)
        evidence = (here - 1) * np.log(here / expected) - (here - expected) * (1 - 1 / here)
        surprises = np.zeros(len(terms))
        surprises[places] = np.sqrt(np.maximum(evidence - CHANCE, 0))
        return surprises

    def shared_topic(self, earlier: slice, later: slice) -> float:
        """How far two stretches of comments use the same terms that are rare in the rest.

        Of stretches that lie far apart in real streams, 19 in 20 get less than 0.6.
        """
        later = slice(max(later.start, earlier.stop), max(later.stop, earlier.stop))
        (first, in_first), (second, in_second) = self._used(earlier), self._used(later)
        terms, one, other = np.intersect1d(first, second, assume_unique=True, return_indices=True)
        sizes = earlier.stop - earlier.start, later.stop - later.start
        elsewhere = self.copies(terms) - in_first[one] - in_second[other] + 1
        shared = np.minimum(in_first[one], in_second[other])
        expected = np.minimum(elsewhere * sum(sizes) / 2 / len(self.video.audience.times), shared)
        evidence = shared * np.log(shared / expected) - shared + expected - 2 * CHANCE
        return float(np.sqrt(evidence.clip(0)).sum() / (sizes[0] * sizes[1] + 1) ** 0.25)

    def _used(self, rows: slice) -> tuple[Hashes, NDArray[np.intp]]:
        """The terms with content in these comments, and how often each is used."""
        ids = self.video.tokens.part(rows).ids
        content = is_content(self.video, rows)
        terms = terms_of(ids)[content | (np.roll(content, -1) & is_syllable(ids))]
        return np.unique(terms[terms > 0], return_counts=True)
