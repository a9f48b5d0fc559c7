"""The comments that methods read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments import Comments
from gaoneng.numerics import count_near, stable_order
from gaoneng.text.folding import fold
from gaoneng.text.senders import numbered, sender_numbers
from gaoneng.text.spam import Discount, find_spam
from gaoneng.timeline.presence import present_spans
from gaoneng.timeline.spans import Span

FOLDED_AT_ONCE = 20_000
BUSY_COPIES, BUSY_SECONDS = 3, 15  # a sender counts 3 times at most, within 15 s either way


class Searchable(NamedTuple):
    """All that people typed within the video, whether it counts or not. Only notices are out."""

    times: NDArray[np.float64]
    folded: list[str]
    counted: NDArray[np.bool_]
    """Whether each is also in the audience."""


def _searchable(
    times: NDArray[np.float64],
    folded: list[str],
    typed: NDArray[np.bool_],
    counted: NDArray[np.bool_],
) -> Searchable:
    return Searchable(times[typed], list(compress(folded, typed.tolist())), counted[typed])


@dataclass(frozen=True, eq=False)
class Audience:
    """The comments that count: within the video, and not spam."""

    times: NDArray[np.float64]
    texts: list[str]
    folded: list[str]
    senders: NDArray[np.intp]
    text_numbers: NDArray[np.intp]
    """Equal for comments that are typed alike."""
    discounts: list[Discount]
    list_searchable: Callable[[], Searchable]
    present: list[Span]
    """When there is an audience at all. Usual levels are measured over this time only."""
    passwords: NDArray[np.float64]
    """The times of the lottery entries that were typed, and not sent by a button."""
    raids: NDArray[np.float64]
    """The times at which a notice announces a raid."""
    spam: NDArray[np.bool_]
    """For each of the video's comments, whether it was discounted as spam."""

    @cached_property
    def searchable(self) -> Searchable:
        return self.list_searchable()

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        """1 for most comments; less where their sender says much at once."""
        order = stable_order(self.senders)
        when = self.senders[order] * 1e6 + self.times[order]
        weights = np.empty(len(order))
        weights[order] = np.minimum(BUSY_COPIES / count_near(when, BUSY_SECONDS), 1)
        return weights

    def which(self, test: Callable[[str], object], among: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which of some comments pass a test of their folded text, made once for each text."""
        rows = np.flatnonzero(among)
        numbers = self.text_numbers[rows]
        examples = np.full(numbers.max(initial=0) + 1, -1)
        examples[numbers] = rows
        used = examples >= 0
        passes, found = np.zeros(len(examples), bool), np.zeros(len(among), bool)
        passes[used] = [bool(test(self.folded[row])) for row in examples[used].tolist()]
        found[rows] = passes[numbers]
        return found

    @classmethod
    def of(cls, comments: Comments, seconds: int) -> Audience:
        texts, senders = numbered(comments.texts), sender_numbers(comments)
        # Chat repeats itself, so each distinct text is folded and kept once.
        firsts = np.flatnonzero(texts == np.arange(len(texts)))
        column = np.empty(len(texts), object)
        for at in range(0, len(firsts), FOLDED_AT_ONCE):
            rows = firsts[at : at + FOLDED_AT_ONCE]
            typed = [comments.texts[row] for row in rows.tolist()]
            # Many a text is folded already, and need not be held twice.
            column[rows] = [a if a == b else b for a, b in zip(typed, fold(typed), strict=True)]
        folded = column[texts].tolist()
        spam = find_spam(comments, folded, texts, senders)
        inside = (comments.times >= 0) & (comments.times < seconds)
        counts, typed_here = inside & ~spam.ignored, inside & ~spam.notices
        kept = counts.tolist()
        return cls(
            comments.times[counts],
            list(compress(comments.texts, kept)),
            list(compress(folded, kept)),
            senders[counts],
            texts[counts],
            [discount for discount in spam.discounts if discount.end >= 0],
            partial(_searchable, comments.times, folded, typed_here, counts),
            present_spans(comments.times[counts], seconds),
            comments.times[inside & spam.passwords],
            comments.times[inside & spam.raids],
            spam.ignored,
        )
