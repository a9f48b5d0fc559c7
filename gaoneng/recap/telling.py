"""The two stages: summarise the salient sequences, then select from the summaries."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

from gaoneng.recap.candidates import LONGEST, Candidate, as_it_stands, extracted, written
from gaoneng.recap.language import joined
from gaoneng.recap.outline import Outline
from gaoneng.recap.result import Passage, Recap
from gaoneng.recap.selecting import WEIGHTS, Encode, Weights, select
from gaoneng.timeline.spans import Span

# Only as many sequences are read as a recap can use: one for each so many of its words.
WORDS_A_SEQUENCE = 22
LEAST_SEQUENCES = 6


def to_tell(outline: Outline, words: int) -> list[int]:
    return outline.most_salient(max(math.ceil(words / WORDS_A_SEQUENCE), LEAST_SEQUENCES))


def tell(
    outline: Outline,
    words: int,
    summaries: Sequence[str] = (),
    encode: Encode | None = None,
    model: str | None = None,
    weights: Weights = WEIGHTS,
) -> Recap:
    """`summaries` are of the sequences `to_tell`; with none, the recap is extracted."""
    english = outline.story.language == "English"
    numbers = to_tell(outline, words)
    summary_of = dict(zip(numbers, summaries, strict=False))
    candidates: list[Candidate] = []
    for number in numbers:
        sequence = outline.sequences[number]
        told = written(number, summary_of.get(number, ""), sequence, outline.cast, english)
        candidates += told or extracted(number, sequence, outline.cast, english)
    if not candidates:
        candidates = [c for n in numbers for c in as_it_stands(n, outline.sequences[n])]
    # A recap of a short film should still be shorter than the film.
    room = min(words, max(sum(sequence.length for sequence in outline.sequences) / 2, LONGEST))
    chosen = select(candidates, outline, room, encode, weights)
    passages = [
        _passage(list(group), outline) for _, group in groupby(chosen, lambda c: c.sequence)
    ]
    return Recap(
        tuple(passages),
        tuple(outline.topic_words),
        tuple(outline.cast.main),
        len(outline.story.scenes),
        model if any(candidate.written for candidate in chosen) else None,
    )


def _passage(chosen: Sequence[Candidate], outline: Outline) -> Passage:
    sequence = outline.sequences[chosen[0].sequence]
    texts = [chosen[0].text]
    for before, after in pairwise(chosen):
        skips = after.span and after.order > before.order + 1
        texts += ["…", after.text] if skips else [after.text]
    spans = [candidate.span for candidate in chosen if candidate.span]
    scene = outline.story.scenes[sequence.first]
    return Passage(
        joined(texts),
        sequence.first,
        sequence.last,
        Span(spans[0].start, max(span.end for span in spans)) if spans else sequence.span,
        scene.heading,
        None if scene.row is None else scene.row + 1,
        quoted=not any(candidate.written for candidate in chosen),
    )
