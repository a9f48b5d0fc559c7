"""From an outline to a recap: gather candidate sentences, select some, and group them."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

from gaoneng.recap.candidates import (
    LONGEST,
    CandidateSentence,
    exchanges,
    extracted,
    interleaved,
    timed_by_exchange,
)
from gaoneng.recap.grounding import source_of
from gaoneng.recap.language import joined
from gaoneng.recap.outline import Outline
from gaoneng.recap.result import MARK, Passage, PassageLine, Recap
from gaoneng.recap.selecting import WEIGHTS, Encode, SelectionWeights, select
from gaoneng.recap.story import Line
from gaoneng.timeline.spans import Span

# Only as many sequences are read as a recap can use: one for each so many of its words.
WORDS_A_SEQUENCE = 10
WORDS_A_SUMMARY = 30
LEAST_SEQUENCES = 6


def salient_sequences(outline: Outline, words: int) -> list[int]:
    return outline.most_salient(max(math.ceil(words / WORDS_A_SEQUENCE), LEAST_SEQUENCES))


def to_summarise(outline: Outline, words: int) -> list[int]:
    """Those with dialogue first: action is narrative already, and can be extracted."""
    numbers = sorted(
        salient_sequences(outline, words), key=lambda n: not outline.sequences[n].dialogue
    )
    return numbers[: max(math.ceil(words / WORDS_A_SUMMARY), LEAST_SEQUENCES)]


def make_recap(
    outline: Outline,
    words: int,
    written: Sequence[CandidateSentence] = (),
    encode: Encode | None = None,
    model: str | None = None,
    weights: SelectionWeights = WEIGHTS,
) -> Recap:
    """A recap of the story's own sentences, and of any that a model has `written`."""
    numbers = salient_sequences(outline, words)
    candidates: list[CandidateSentence] = []
    for number in numbers:
        summary = [candidate for candidate in written if candidate.sequence == number]
        own = extracted(number, outline)
        if outline.story.timed:
            candidates += timed_by_exchange(summary, own, outline.curve)
        else:
            candidates += interleaved(summary, own, outline.sequences[number])
    # A lead's introduction and fate belong in a recap even if their scene is minor.
    for number in sorted(set(outline.key_sentences.values()).difference(numbers)):
        marks = (c for c in extracted(number, outline) if c.text in outline.key_sentences)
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


def _passages(chosen: Sequence[CandidateSentence]) -> list[list[CandidateSentence]]:
    """Groups of sentences. A scene, or a screenplay's sequence, is never split between two."""
    groups: list[list[CandidateSentence]] = []
    for _, run in groupby(chosen, lambda c: (c.sequence, c.order if c.span else 0)):
        sentences = list(run)
        if not groups or min(c.first for c in sentences) > max(c.last for c in groups[-1]):
            groups.append([])
        groups[-1] += sentences
    return groups


def _passage(chosen: Sequence[CandidateSentence], outline: Outline) -> Passage:
    texts = [MARK * chosen[0].written + chosen[0].text]
    for before, after in pairwise(chosen):
        reads_on = (after.sequence, after.order) == (before.sequence, before.order + 1)
        if after.span and after.quoted and not reads_on:
            texts.append("…")
        texts.append(MARK * after.written + after.text)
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
        tuple(line for candidate in chosen for line in _lines(candidate, outline)),
    )


def _lines(candidate: CandidateSentence, outline: Outline) -> list[PassageLine]:
    if candidate.quoted:
        return list(map(PassageLine, candidate.speech))
    sequence = outline.sequences[candidate.sequence]
    source = source_of(candidate.text, sequence) if candidate.written else ()
    return [PassageLine(Line(candidate.text, None, candidate.span), source)]
