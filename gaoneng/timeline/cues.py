"""What is said in a video: cues, as subtitles show them. Times are seconds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.timeline.spans import Span, merge_spans


class Word(NamedTuple):
    start: float
    end: float
    text: str
    """With the space before it, if any, so that a cue's words join to its text."""


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    """One line of plain text."""
    words: tuple[Word, ...] = ()
    """Empty where only the whole cue is timed, as in subtitles."""
    speaker: str = ""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def moved(self, seconds: float) -> Cue:
        words = tuple(Word(*_moved(w.start, w.end, seconds), w.text) for w in self.words)
        return Cue(*_moved(self.start, self.end, seconds), self.text, words, self.speaker)


@dataclass(frozen=True)
class Speech:
    """Cues in order of their starts. Build one with `Speech.of`. With no cues it is false."""

    cues: tuple[Cue, ...] = ()
    heard: tuple[Span, ...] = ()
    """The stretches that were transcribed, silent ones too. Of the rest, nothing is known."""

    @classmethod
    def of(cls, cues: Iterable[Cue], heard: Iterable[Span] = ()) -> Speech:
        return cls(tuple(sorted(cues)), tuple(merge_spans(heard)))

    def __len__(self) -> int:
        return len(self.cues)

    def __iter__(self) -> Iterator[Cue]:
        return iter(self.cues)

    def __add__(self, other: Speech) -> Speech:
        return Speech.of(self.cues + other.cues, self.heard + other.heard)

    @cached_property
    def times(self) -> NDArray[np.float64]:
        """When each cue starts."""
        return np.array([cue.start for cue in self.cues], np.float64)

    @cached_property
    def texts(self) -> list[str]:
        return [cue.text for cue in self.cues]

    @cached_property
    def _ends(self) -> NDArray[np.float64]:
        return np.array([cue.end for cue in self.cues], np.float64)

    @property
    def end(self) -> float:
        """When the last word is over."""
        return float(self._ends.max(initial=0))

    def during(self, span: Span) -> list[Cue]:
        """The cues that overlap `span`, whole."""
        rows = np.flatnonzero((self.times < span.end) & (self._ends > span.start))
        return [self.cues[row] for row in rows.tolist()]

    def moved(self, seconds: float) -> Speech:
        if not seconds:
            return self
        heard = tuple(Span(*_moved(*span, seconds)) for span in self.heard)
        return Speech(tuple(cue.moved(seconds) for cue in self.cues), heard)


NO_SPEECH = Speech()


def _moved(start: float, end: float, seconds: float) -> tuple[float, float]:
    return round(start + seconds, 3), round(end + seconds, 3)
