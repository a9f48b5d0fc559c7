"""A named video's comments, and what methods derive from them, each worked out once."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gaoneng.comments import Comments
from gaoneng.text.folding import fold
from gaoneng.text.meanings import Flags, comment_meanings
from gaoneng.text.spam import Discount, find_spam, numbered, sender_numbers
from gaoneng.text.tokens import Tokens
from gaoneng.timeline.copies import Sketch, same_video, sketch_of
from gaoneng.timeline.spans import Span
from gaoneng.timeline.windows import Windowing

FOLDED_AT_ONCE = 20_000


class Audience(NamedTuple):
    """The comments that count: within the video, and not spam."""

    times: NDArray[np.float64]
    texts: list[str]
    folded: list[str]
    senders: NDArray[np.intp]
    discounts: list[Discount]


@dataclass(frozen=True, eq=False)
class Video:
    name: str
    comments: Comments
    media: Path | None = None
    duration: float | None = None
    """The media's real length in seconds, where known."""

    @cached_property
    def seconds(self) -> int:
        """The length of a curve: to the last comment, or the media's end if that is sooner."""
        commented = max(math.floor(self.comments.times[-1]) + 1, 0) if len(self.comments) else 0
        return commented if self.duration is None else min(commented, math.ceil(self.duration))

    @cached_property
    def audience(self) -> Audience:
        comments = self.comments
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
        spam, discounts = find_spam(comments, folded, texts, senders)
        counts = ~spam & (comments.times >= 0) & (comments.times < self.seconds)
        kept = counts.tolist()
        return Audience(
            comments.times[counts],
            list(compress(comments.texts, kept)),
            list(compress(folded, kept)),
            senders[counts],
            [discount for discount in discounts if discount.end >= 0],
        )

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens.of(self.audience.folded)

    @cached_property
    def meanings(self) -> Flags:
        return comment_meanings(self.tokens)

    @cached_property
    def words(self) -> list[str]:
        """The keywords of each of the audience's comments, joined by spaces."""
        from gaoneng.text.words import words_of_each

        return words_of_each(self.audience.folded)

    @cached_property
    def digest(self) -> str:
        """Equal for videos whose comments are the same."""
        import hashlib

        digest = hashlib.sha256(self.comments.times.tobytes() + self.comments.automatic.tobytes())
        for column in (self.comments.texts, self.comments.senders):
            digest.update("\0".join(column).encode())
        return digest.hexdigest()[:16]

    @cached_property
    def _sketch(self) -> Sketch:
        return sketch_of(self.comments.times.tolist(), self.comments.texts)

    def is_copy_of(self, other: "Video") -> bool:
        """Whether the two are downloads of one video."""
        return self.digest == other.digest or same_video(self._sketch, other._sketch)

    def answering(self, span: Span, lag: float) -> slice:
        """Where the audience's comments on a stretch lie, if they trail it by about `lag`."""
        return slice(*np.searchsorted(self.audience.times, [span.start + lag / 2, span.end + lag]))

    def each_second(self, weights: ArrayLike | None = None) -> NDArray[np.float64]:
        """The audience's comments in each second, or the sum of a weight for each comment."""
        seconds = self.audience.times.astype(np.intp)
        return np.bincount(seconds, weights, self.seconds).astype(np.float64)

    def window_texts(self, windowing: Windowing, each_comment: list[str]) -> list[str]:
        """A column such as `words`, joined into one line for each window."""
        rows = windowing.rows(self.audience.times, self.seconds)
        return [" ".join(filter(None, each_comment[window])) for window in rows]

    def window_words(self, windowing: Windowing) -> list[list[str]]:
        return [line.split() for line in self.window_texts(windowing, self.words)]
