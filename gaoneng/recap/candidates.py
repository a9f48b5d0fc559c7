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
from gaoneng.recap.merging import Sequence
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
_LEANS_BACK = re.compile(r"(?i)(?:and|but|then|so|or|this|that|these|those|it|its|both)\b")
_NO_SUBJECT = re.compile(
    r"[A-Z][a-z]+s (?:at|to|it|him|her|his|the|a|up|down|out|into|over|back)\b"
)
_ANSWER = re.compile(r"\.\.\.|(?:Because|And|But|Then|So|Or)\b")
_PRONOUN = re.compile(r"(?i)\b(?:he|she|they|his|her|him|them|their)\b")
_APART = 10_000


@dataclass(frozen=True, eq=False)
class Candidate:
    text: str
    sequence: int
    order: int
    """Within its sequence. Neighbours in the source differ by one."""
    first: int
    """The first scene that it tells."""
    last: int
    span: Span | None = None
    follows: "Candidate | None" = None
    """The sentence without which this one's 'he' or 'but' would make no sense."""
    quoted: bool = False
    """Whether it is speech."""
    written: bool = False
    """By a model."""

    @cached_property
    def length(self) -> float:
        return length(self.text)

    @cached_property
    def chain(self) -> tuple["Candidate", ...]:
        return (*self.follows.chain, self) if self.follows else (self,)


def extracted(number: int, outline: Outline) -> list[Candidate]:
    """From subtitles, short exchanges; from a screenplay, sentences of action, and speeches."""
    sequence = outline.sequences[number]
    if sequence.span:
        return exchanges(number, sequence)
    found: list[Candidate] = []
    order = 0
    for line, scene in zip(sequence.lines, sequence.scenes, strict=True):
        place = Candidate("", number, order, scene, scene)
        sayings = _sayings(line)
        if line.speaker is None:
            found += narrative(sayings, place, outline)
        elif SHORTEST_SPEECH <= length(sayings[0]) <= LONGEST and _stands_alone(line.text):
            found.append(replace(place, text=sayings[0], quoted=True))
        order += len(sayings)
    return found


def around(written: list[Candidate], own: list[Candidate], sequence: Sequence) -> list[Candidate]:
    """A sequence's written sentences, set among its own at the speech that they tell."""
    if not written:
        return own
    weights = _shared(written, ("" if n.speaker is None else n.text for n in sequence.lines))
    middle = next(at for at, done in enumerate(accumulate(weights)) if 2 * done >= sum(weights))
    before = sum(len(_sayings(line)) for line in sequence.lines[:middle])
    moved: dict[Candidate, Candidate] = {}
    for candidate in own:
        later = candidate.order >= before
        lead = candidate.follows
        if not candidate.quoted and (
            not lead or (lead in moved and (lead.order >= before) == later)
        ):
            order = candidate.order + (_APART if later else -_APART)
            moved[candidate] = replace(candidate, order=order, follows=lead and moved[lead])
    return [*written, *moved.values()]


def pinned(written: list[Candidate], own: list[Candidate], curve: Floats) -> list[Candidate]:
    """Written sentences, timed by the exchange that they, and the audience, make most of.

    Their whole sequence lasts minutes, and a digest of those would be half the film.
    """
    if not written:
        return own
    scores = standardised(np.array(_shared(written, (each.text for each in own)), float))
    span = own[int((scores + audience_of([each.span for each in own], curve)).argmax())].span
    moved: dict[Candidate, Candidate] = {}
    for each in written:
        moved[each] = replace(each, span=span, follows=each.follows and moved[each.follows])
    return list(moved.values())


def narrative(sentences: list[str], place: Candidate, outline: Outline) -> list[Candidate]:
    """Those of the sentences that tell the story and make sense, in order from `place` on."""
    english = outline.story.language == "English"
    found: list[Candidate] = []
    for order, sentence in enumerate(sentences, place.order):
        shortest = SHORTEST_WRITTEN if place.written else SHORTEST
        shortest = SHORTEST_FATE if outline.tells_a_fate(sentence) else shortest
        if not shortest <= length(sentence) <= LONGEST or not _is_whole(sentence):
            continue
        if english and _NOT_NARRATIVE.search(sentence):
            continue
        follows = None
        if english and _leans_back(sentence, outline.cast):
            if not found or found[-1].order != order - 1:
                continue
            follows = found[-1]
        found.append(replace(place, text=sentence, order=order, follows=follows))
    return found


def exchanges(number: int, sequence: Sequence) -> list[Candidate]:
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
        Candidate(
            joined(map(_attributed, lines[start:end])),
            number,
            order,
            sequence.scenes[start],
            sequence.scenes[end - 1],
            span_of(lines[start:end]),
            quoted=True,
        )
        for order, (start, end) in enumerate(pairwise([*starts, len(lines)]))
    ]


def _shared(written: list[Candidate], texts: Iterable[str]) -> list[int]:
    """How many of the written sentences' words each text has."""
    told = {stem(word) for candidate in written for word in content_words(candidate.text)}
    return [len(told.intersection(map(stem, content_words(text)))) for text in texts]


def _sayings(line: Line) -> list[str]:
    """Action sentence by sentence; a speech whole."""
    return sentences_of(without_asides(line.text)) if line.speaker is None else [_attributed(line)]


def _is_whole(sentence: str) -> bool:
    opens = sentence[0].isalpha() and not sentence[0].islower()
    stray_quote = sentence.count('"') % 2 or re.search(r"(?:^|\s)'\w\w\w", sentence)
    return opens and is_closed(sentence) and not stray_quote


def _stands_alone(speech: str) -> bool:
    return is_closed(speech) and not _ANSWER.match(speech)


def _leans_back(sentence: str, cast: Cast) -> bool:
    if _NO_SUBJECT.match(sentence) and not cast.named(sentence.split()[0]):
        return True
    pronoun = _PRONOUN.search(sentence)
    if pronoun is None:
        return bool(_LEANS_BACK.match(sentence))
    # In 'Sue invites him', the one name is not who 'him' is.
    needed = 2 if pronoun[0] in ("him", "them") and pronoun.start() < 30 else 1
    return len(cast.named(sentence[: pronoun.start()])) < needed or bool(
        _LEANS_BACK.match(sentence)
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
