"""The two stages: summarise the salient sequences, then select from the summaries."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

from gaoneng.recap.candidates import LONGEST, Candidate, around, exchanges, extracted, pinned
from gaoneng.recap.language import joined
from gaoneng.recap.outline import Outline
from gaoneng.recap.result import Passage, Recap
from gaoneng.recap.selecting import WEIGHTS, Encode, Weights, select
from gaoneng.timeline.spans import Span

# Only as many sequences are read as a recap can use: one for each so many of its words.
WORDS_A_SEQUENCE = 16
WORDS_A_SUMMARY = 30
LEAST_SEQUENCES = 6


def to_tell(outline: Outline, words: int) -> list[int]:
    return outline.most_salient(max(math.ceil(words / WORDS_A_SEQUENCE), LEAST_SEQUENCES))


def to_summarise(outline: Outline, words: int) -> list[int]:
    """Those with dialogue first: action is narrative already, and can be extracted."""
    numbers = sorted(to_tell(outline, words), key=lambda n: not outline.sequences[n].dialogue)
    return numbers[: max(math.ceil(words / WORDS_A_SUMMARY), LEAST_SEQUENCES)]


def tell(
    outline: Outline,
    words: int,
    written: Sequence[Candidate] = (),
    encode: Encode | None = None,
    model: str | None = None,
    weights: Weights = WEIGHTS,
) -> Recap:
    """The story's own words fill in where nothing trustworthy was `written`."""
    numbers = to_tell(outline, words)
    candidates: list[Candidate] = []
    for number in numbers:
        told = [candidate for candidate in written if candidate.sequence == number]
        own = extracted(number, outline)
        if outline.story.timed:
            candidates += pinned(told, own, outline.curve)
        else:
            candidates += around(told, own, outline.sequences[number])
    # Who the leads are and what becomes of them is told even from a minor scene.
    for number in sorted(set(outline.landmarks.values()).difference(numbers)):
        marks = (c for c in extracted(number, outline) if c.text in outline.landmarks)
        candidates += dict.fromkeys(link for mark in marks for link in mark.chain)
    if not candidates:
        candidates = [c for n in numbers for c in exchanges(n, outline.sequences[n])]
    # A recap of a short film should still be shorter than the film.
    room = min(words, max(sum(sequence.length for sequence in outline.sequences) / 2, LONGEST))
    chosen = select(candidates, outline, room, encode, weights)
    return Recap(
        tuple(_passage(group, outline) for group in _passages(chosen)),
        tuple(outline.topic_words),
        tuple(outline.cast.main),
        len(outline.story.scenes),
        model if any(candidate.written for candidate in chosen) else None,
    )


def _passages(chosen: Sequence[Candidate]) -> list[list[Candidate]]:
    """No scene is in two passages. Nor are a screenplay's merged scenes, which read as one."""
    groups: list[list[Candidate]] = []
    for _, run in groupby(chosen, lambda c: (c.sequence, c.order if c.span else 0)):
        told = list(run)
        if not groups or min(c.first for c in told) > max(c.last for c in groups[-1]):
            groups.append([])
        groups[-1] += told
    return groups


def _passage(chosen: Sequence[Candidate], outline: Outline) -> Passage:
    texts = [chosen[0].text]
    for before, after in pairwise(chosen):
        reads_on = (after.sequence, after.order) == (before.sequence, before.order + 1)
        texts += ["…", after.text] if after.span and after.quoted and not reads_on else [after.text]
    spans = [candidate.span for candidate in chosen if candidate.span]
    first = min(candidate.first for candidate in chosen)
    scene = outline.story.scenes[first]
    return Passage(
        joined(texts),
        first,
        max(candidate.last for candidate in chosen),
        Span(spans[0].start, max(span.end for span in spans)) if spans else None,
        scene.heading,
        None if scene.row is None else scene.row + 1,
        quoted=not any(candidate.written for candidate in chosen),
    )
