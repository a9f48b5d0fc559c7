"""Turning videos into the text of their windows: the part of indexing that workers do."""

from typing import NamedTuple

from gaoneng.library import Packed
from gaoneng.numerics import Floats
from gaoneng.text.folding import fold
from gaoneng.timeline.video import Video
from gaoneng.timeline.windows import Windowing

# Raise this when folding, segmenting or discounting changes: every index then rebuilds itself.
TEXT_VERSION = 3

Prepared = tuple[list[str], list[str], list[str]]
"""The fields of `Documents`."""


def prepare(video: Video, windowing: Windowing) -> Prepared:
    from gaoneng.text.search_terms import spellings, terms_of_each

    def lines(times: Floats, folded: list[str], windowing: Windowing) -> list[str]:
        terms = terms_of_each(spellings(folded))
        return ["".join(terms[rows]) for rows in windowing.rows(times, video.extent)]

    typed, speech = video.audience.searchable, video.speech
    silent = [""] * (windowing.count(video.extent) - windowing.count(video.seconds))
    return (
        video.window_texts(windowing, video.words) + silent,
        # Once each: a comment stands alone, while a sentence runs on through several cues.
        lines(typed.times, typed.folded, Windowing(windowing.step, windowing.step)),
        lines(speech.times, fold(speech.texts), windowing),
    )


class Stored(NamedTuple):
    """A video that the library holds, and the key to index it under."""

    key: str
    packed: Packed
    windowing: Windowing

    def size(self) -> int:
        return self.packed.size

    def prepare(self) -> tuple[str, Prepared]:
        return self.key, prepare(self.packed.video(), self.windowing)
