"""The sentences that a recap may be made of."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from gaoneng.numerics import Floats
from gaoneng.recap.cast import Cast
from gaoneng.recap.language import (
    closed,
    content_words,
    is_closed,
    joined,
    length,
    sentences_of,
    stem,
    without_asides,
)
from gaoneng.recap.merging import SceneSequence
from gaoneng.recap.outline import Outline
from gaoneng.recap.salience import audience_of, standardised
from gaoneng.recap.story import Line, span_of
from gaoneng.recap.subtitles import SCENE_PAUSE
from gaoneng.timeline.spans import Span

# In words.
SHORTEST = 5
SHORTEST_WRITTEN = 4
SHORTEST_FATE = 2
LONGEST = 48
SHORTEST_SPEECH = 9
EXCHANGE = 22

_NOT_NARRATIVE = re.compile(
    r"(?i:\b(?:i|me|my|we|us|our|you|your|camera|screen|frame|angle|close-?up|pov|[bf]\.g|[ov]\.[os]"
    r"|cut to|dissolves?|fades?|montage|flashback|slow motion"
    r"|(?:enters|into) shot|a beat|cont'd|scene|screenplays?)\b)"
    r"|CNN|[?:]|\.\.\.$|--|\. \."
)
_CONNECTIVE = re.compile(r"(?i)(?:and|but|then|so|or|this|that|these|those|it|its|both)\b")
_NO_SUBJECT = re.compile(
    r"[A-Z][a-z]+s (?:at|to|it|him|her|his|the|a|up|down|out|into|over|back)\b"
)
_ANSWER = re.compile(r"\.\.\.|(?:Because|And|But|Then|So|Or)\b")
_SPOKEN = re.compile(r"(?i)\b(?:i|me|my|we|us|our|you|your)\b|^\S+[,.!]|[?!]")
_PRONOUN = re.compile(r"(?i)\b(?:he|she|they|his|her|him|them|their)\b")
_APART = 10_000  # added to an order, it moves a sentence past all that a model wrote


@dataclass(frozen=True, eq=False)
class CandidateSentence:
    text: str
    sequence: int
    order: int
    """Its position in its sequence. Neighbours in the source differ by one."""
    first: int
    """The first scene that it covers."""
    last: int
    span: Span | None = None
    follows: CandidateSentence | None = None
    """The sentence without which this one's 'he' or 'but' would make no sense."""
    speech: tuple[Line, ...] = ()
    """The lines that it quotes, if it is speech."""
    written: bool = False
    """Whether a model wrote it."""

    @property
    def quoted(self) -> bool:
        return bool(self.speech)

    @cached_property
    def length(self) -> float:
        return length(self.text)

    @cached_property
    def chain(self) -> tuple[CandidateSentence, ...]:
        """This sentence, after all those that it needs."""
        return (*self.follows.chain, self) if self.follows else (self,)


def extracted(number: int, outline: Outline) -> list[CandidateSentence]:
    """From subtitles, short exchanges; from a screenplay, sentences of action, and speeches."""
    sequence = outline.sequences[number]
    if sequence.span:
        return exchanges(number, sequence)
    found: list[CandidateSentence] = []
    order = 0
    for line, scene in zip(sequence.lines, sequence.scenes, strict=True):
        place = CandidateSentence("", number, order, scene, scene)
        units = _units(line)
        if line.speaker is None:
            found += narrative(units, place, outline)
        elif SHORTEST_SPEECH <= length(units[0]) <= LONGEST and _is_quotable(line, outline.cast):
            found.append(replace(place, text=units[0], speech=(line,)))
        order += len(units)
    return found


def interleaved(
    written: list[CandidateSentence], own: list[CandidateSentence], sequence: SceneSequence
) -> list[CandidateSentence]:
    """A sequence's action, with the model's sentences in place of the dialogue they sum up."""
    if not written:
        return own
    weights = _shared(written, ("" if n.speaker is None else n.text for n in sequence.lines))
    middle = next(at for at, done in enumerate(accumulate(weights)) if 2 * done >= sum(weights))
    before = sum(len(_units(line)) for line in sequence.lines[:middle])
    moved: dict[CandidateSentence, CandidateSentence] = {}
    for candidate in own:
        later = candidate.order >= before
        lead = candidate.follows
        if not candidate.quoted and (
            not lead or (lead in moved and (lead.order >= before) == later)
        ):
            order = candidate.order + (_APART if later else -_APART)
            moved[candidate] = replace(candidate, order=order, follows=lead and moved[lead])
    return [*written, *moved.values()]


def timed_by_exchange(
    written: list[CandidateSentence], own: list[CandidateSentence], curve: Floats
) -> list[CandidateSentence]:
    """The model's sentences, with the time of the exchange that best fits them and the comments.

    Their whole sequence lasts minutes, and a digest of such spans would be half the film.
    """
    if not written:
        return own
    scores = standardised(np.array(_shared(written, (each.text for each in own)), float))
    span = own[int((scores + audience_of([each.span for each in own], curve)).argmax())].span
    moved: dict[CandidateSentence, CandidateSentence] = {}
    for each in written:
        moved[each] = replace(each, span=span, follows=each.follows and moved[each.follows])
    return list(moved.values())


def narrative(
    sentences: list[str], place: CandidateSentence, outline: Outline
) -> list[CandidateSentence]:
    """The sentences that are whole and are narrative, numbered from `place.order`."""
    english = outline.story.language == "English"
    found: list[CandidateSentence] = []
    for order, sentence in enumerate(sentences, place.order):
        shortest = SHORTEST_WRITTEN if place.written else SHORTEST
        shortest = SHORTEST_FATE if outline.tells_a_fate(sentence) else shortest
        if not shortest <= length(sentence) <= LONGEST or not _is_whole(sentence):
            continue
        if english and _NOT_NARRATIVE.search(sentence):
            continue
        follows = None
        if english and _needs_previous(sentence, outline.cast):
            if not found or found[-1].order != order - 1:
                continue
            follows = found[-1]
        found.append(replace(place, text=sentence, order=order, follows=follows))
    return found


def exchanges(number: int, sequence: SceneSequence) -> list[CandidateSentence]:
    """Runs of lines, since one line of subtitles alone means little."""
    lines = [line._replace(text=_cut_short(line.text)) for line in sequence.lines]
    starts, words = [0], 0.0
    for at, line in enumerate(lines):
        size = length(_attributed(line))
        paused = words >= SHORTEST_SPEECH and _pause(lines[at - 1], line) >= SCENE_PAUSE
        if at and (paused or words >= EXCHANGE or words + size > LONGEST):
            starts.append(at)
            words = 0
        words += size
    return [
        CandidateSentence(
            joined(map(_attributed, lines[start:end])),
            number,
            order,
            sequence.scenes[start],
            sequence.scenes[end - 1],
            span_of(lines[start:end]),
            speech=tuple(lines[start:end]),
        )
        for order, (start, end) in enumerate(pairwise([*starts, len(lines)]))
    ]


def _shared(written: list[CandidateSentence], texts: Iterable[str]) -> list[int]:
    """How many of the written sentences' words each text has."""
    told = {stem(word) for candidate in written for word in content_words(candidate.text)}
    return [len(told.intersection(map(stem, content_words(text)))) for text in texts]


def _units(line: Line) -> list[str]:
    """What may be quoted of a line: each sentence of action, or a speech as a whole."""
    return sentences_of(without_asides(line.text)) if line.speaker is None else [_attributed(line)]


def _is_whole(sentence: str) -> bool:
    opens = sentence[0].isalpha() and not sentence[0].islower()
    stray_quote = sentence.count('"') % 2 or re.search(r"(?:^|\s)'\w\w\w", sentence)
    return opens and is_closed(sentence) and not stray_quote


def _is_quotable(speech: Line, cast: Cast) -> bool:
    """Whether a speech makes sense alone, and is surely all the speaker's."""
    if not is_closed(speech.text) or _ANSWER.match(speech.text):
        return False
    # In a script that has lost its indents, action can run on from the speech above it.
    return not any(
        cast.named(sentence.split()[0]) and not _SPOKEN.search(sentence)
        for sentence in sentences_of(speech.text)[1:]
    )


def _needs_previous(sentence: str, cast: Cast) -> bool:
    if _NO_SUBJECT.match(sentence) and not cast.named(sentence.split()[0]):
        return True
    pronoun = _PRONOUN.search(sentence)
    if pronoun is None:
        return bool(_CONNECTIVE.match(sentence))
    # In 'Sue invites him', the one name is not who 'him' is.
    needed = 2 if pronoun[0] in ("him", "them") and pronoun.start() < 30 else 1
    return len(cast.named(sentence[: pronoun.start()])) < needed or bool(
        _CONNECTIVE.match(sentence)
    )


def _attributed(line: Line) -> str:
    return f"{line.speaker}: “{closed(line.text)}”" if line.speaker else closed(line.text)


def _pause(before: Line, after: Line) -> float:
    return after.span.start - before.span.end if before.span and after.span else 0


def _cut_short(text: str) -> str:
    text = text[: 10 * LONGEST] + "…" if len(text) > 10 * LONGEST else text
    while (words := length(text)) > LONGEST - 5:
        text = text[: int(len(text) * (LONGEST - 6) / words) - 1].rsplit(" ", 1)[0] + "…"
    return text
