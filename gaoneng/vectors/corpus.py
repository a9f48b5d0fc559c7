"""Sentences as arrays of word numbers, each tied to its picture."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

MOST_VOCABULARY = 50_000
HELD_OUT_SHARE = 0.04  # of the pictures
LEAST_HELD_OUT, MOST_HELD_OUT = 16, 1000


@dataclass(frozen=True, eq=False)
class Corpus:
    words: list[str]
    """The commonest first. All rarer words share the next number, `len(words)`."""
    tokens: Indices
    """All the sentences, end to end."""
    lengths: Indices
    pictures: Indices
    """Each sentence's picture, numbered from 0 in order."""

    @classmethod
    def of(cls, each_picture: Sequence[Sequence[list[str]]], least_count: int) -> Corpus:
        sentences = list(chain.from_iterable(each_picture))
        copies = Counter(chain.from_iterable(sentences))
        words = [word for word, n in copies.most_common(MOST_VOCABULARY) if n >= least_count]
        numbers = {word: number for number, word in enumerate(words)}
        tokens = (numbers.get(word, len(words)) for word in chain.from_iterable(sentences))
        return cls(
            words,
            np.fromiter(tokens, np.int64),
            np.fromiter(map(len, sentences), np.int64),
            np.repeat(np.arange(len(each_picture)), list(map(len, each_picture))),
        )

    @property
    def picture_count(self) -> int:
        return int(self.pictures[-1]) + 1

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def counts(self) -> Indices:
        """The uses of each word, and last those of all rare words together."""
        return np.bincount(self.tokens, minlength=len(self.words) + 1)

    @cached_property
    def _sentence_numbers(self) -> Indices:
        """The sentence that each token is in."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def _picture_edges(self) -> Indices:
        return np.append(self.starts[np.diff(self.pictures, prepend=-1) > 0], len(self.tokens))

    def places(self, picture: int) -> Indices:
        """Where the tokens of a picture's sentences lie."""
        return np.arange(self._picture_edges[picture], self._picture_edges[picture + 1])

    def neighbours(self, places: Indices, reach: int) -> tuple[Indices, Indices]:
        """The words at `places`, each paired with those within `reach` in its sentence."""
        steps = [step for step in range(-reach, reach + 1) if step]
        here = np.repeat(places, len(steps))
        there = np.add.outer(places, steps).ravel()
        sentences = self._sentence_numbers[here]
        offsets = there - self.starts[sentences]
        inside = (offsets >= 0) & (offsets < self.lengths[sentences])
        words, beside = self.tokens[here[inside]], self.tokens[there[inside]]
        known = np.maximum(words, beside) < len(self.words)
        return words[known], beside[known]

    @cached_property
    def each_picture(self) -> list[Indices]:
        """The tokens of all of each picture's sentences."""
        return np.split(self.tokens, self._picture_edges[1:-1])

    @cached_property
    def digest(self) -> str:
        arrays = b"".join(array.tobytes() for array in (self.tokens, self.lengths, self.pictures))
        return hashlib.sha256(" ".join(self.words).encode() + arrays).hexdigest()

    def held_out(self, random: np.random.Generator) -> NDArray[np.bool_]:
        """The validation set: whole pictures, since one picture's sentences are much alike.

        At most a quarter of any word's uses are held out, so that no vector goes untrained.
        """
        share = max(round(HELD_OUT_SHARE * self.picture_count), LEAST_HELD_OUT)
        wanted = min(share, MOST_HELD_OUT, self.picture_count // 5 or 1)
        held, spare = np.zeros(self.picture_count, bool), self.counts // 4
        order = random.permutation(self.picture_count)
        for picture in order:
            words, uses = np.unique(self.each_picture[picture], return_counts=True)
            if np.all(uses <= spare[words]):
                spare[words] -= uses
                held[picture] = True
                if not (wanted := wanted - 1):
                    break
        held[order[0]] |= not held.any()
        return held
