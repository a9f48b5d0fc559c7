"""The sentences that a recap may be made of: the story's own, and those a model wrote of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from gaoneng.recap.cast import Cast
from gaoneng.recap.language import (
    closed,
    content_words,
    is_closed,
    joined,
    length,
    sentences_of,
    stem,
    words_in,
)
from gaoneng.recap.merging import Sequence
from gaoneng.recap.story import Line, span_of
from gaoneng.timeline.spans import Span

# In words.
SHORTEST = 5
LONGEST = 48
SHORTEST_SPEECH = 9
EXCHANGE = 22
# Of a written sentence's content words, the share that must be in the scenes it tells.
LEAST_GROUNDED = 0.5

_NOT_NARRATIVE = re.compile(
    r"(?i:\b(?:i|me|my|we|us|our|you|your|camera|screen|frame|angle|close-?up|pov|[bf]\.g|[ov]\.[os]"
    r"|cut to|dissolves?|fades?|montage|flashback|slow motion|a beat|cont'd|scene|cnn)\b)"
    r"|[?:]|\.\.\.$|--|\. \."
)
_LEANS_BACK = re.compile(r"(?i)(?:and|but|then|so|or|this|that|these|those|it|its|both)\b")
_PRONOUN = re.compile(r"(?i)\b(?:he|she|they|his|her|him|them|their)\b")
_ASIDE = re.compile(r" ?\([^()]*\)")


@dataclass(frozen=True, eq=False)
class Candidate:
    text: str
    sequence: int
    order: int
    """Within its sequence. Neighbours in the source differ by one."""
    follows: "Candidate | None" = None
    """The sentence without which this one's 'he' or 'but' would make no sense."""
    quoted: bool = False
    written: bool = False
    """By a model."""
    span: Span | None = None

    @cached_property
    def length(self) -> float:
        return length(self.text)

    @cached_property
    def chain(self) -> tuple["Candidate", ...]:
        return (*self.follows.chain, self) if self.follows else (self,)


def extracted(number: int, sequence: Sequence, cast: Cast, english: bool) -> list[Candidate]:
    """From subtitles, short exchanges; from a screenplay, sentences of action, and speeches."""
    if sequence.span:
        return list(_exchanges(number, sequence))
    found: list[Candidate] = []
    order = 0
    for line in sequence.lines:
        if line.speaker is None:
            sentences = sentences_of(_ASIDE.sub("", line.text))
            found += _narrative(sentences, number, order, cast, english)
            order += len(sentences)
        elif SHORTEST_SPEECH <= length(line.text) < LONGEST - 4 and is_closed(line.text):
            found.append(Candidate(_attributed(line), number, order, quoted=True))
        order += 1
    return found


def as_it_stands(number: int, sequence: Sequence) -> list[Candidate]:
    """For a story too terse to have any whole sentence."""
    return list(_exchanges(number, sequence))


def written(
    number: int, summary: str, sequence: Sequence, cast: Cast, english: bool
) -> list[Candidate]:
    """A summary's sentences, less those that are unfinished, copied speech or made up."""
    source = {stem(part) for word in words_in(sequence.text.lower()) for part in word.split("'")}
    sentences = [
        sentence if _is_grounded(sentence, sequence, source, cast) else ""
        for sentence in sentences_of(summary)
    ]
    return _narrative(sentences, number, 0, cast, english, by_model=True)


def _is_grounded(sentence: str, sequence: Sequence, source: set[str], cast: Cast) -> bool:
    names = [word.split("'")[0] for word in words_in(sentence) if word[0].isupper()]
    strangers = {name for name in names if stem(name.lower()) not in source} - cast.other_names
    if strangers and not _opens_plainly(sentence, strangers):
        return False
    if any(number not in sequence.text for number in re.findall(r"\d+", sentence)):
        return False
    # 'Ann tells Ann' is how a model shows that it has lost track of who is who.
    if any(
        len(re.findall(rf"\b{re.escape(n)}\b(?!')", sentence)) > 1 for n in cast.named(sentence)
    ):
        return False
    bare = sentence.rstrip(".!。")
    if any(line.speaker is not None and bare in line.text for line in sequence.lines):
        return False
    words = content_words(sentence)
    return sum(stem(word) in source for word in words) >= LEAST_GROUNDED * len(words) > 0


def _opens_plainly(sentence: str, capitalised: set[str]) -> bool:
    """Whether the only capital unaccounted for is that of an opening 'The' or 'They'."""
    first = words_in(sentence)[0].split("'")[0]
    return capitalised == {first} and not content_words(first)


def _narrative(
    sentences: list[str], number: int, first: int, cast: Cast, english: bool, by_model: bool = False
) -> list[Candidate]:
    found: list[Candidate] = []
    for order, sentence in enumerate(sentences, first):
        if not SHORTEST <= length(sentence) <= LONGEST or not _is_whole(sentence):
            continue
        if english and _NOT_NARRATIVE.search(sentence):
            continue
        follows = None
        if english and _leans_back(sentence, cast):
            if not found or found[-1].order != order - 1:
                continue
            follows = found[-1]
        found.append(Candidate(sentence, number, order, follows, written=by_model))
    return found


def _is_whole(sentence: str) -> bool:
    opens = sentence[0].isalpha() and not sentence[0].islower()
    stray_quote = sentence.count('"') % 2 or re.search(r"(?:^|\s)'\w\w\w", sentence)
    return opens and is_closed(sentence) and not stray_quote


def _leans_back(sentence: str, cast: Cast) -> bool:
    pronoun = _PRONOUN.search(sentence)
    unexplained = pronoun and not cast.named(sentence[: pronoun.start()])
    return bool(unexplained or _LEANS_BACK.match(sentence))


def _attributed(line: Line) -> str:
    return f"{line.speaker}: “{closed(line.text)}”" if line.speaker else closed(line.text)


def _exchanges(number: int, sequence: Sequence) -> Iterator[Candidate]:
    """A line of subtitles alone means little, so runs of them are quoted."""
    runs: list[list[Line]] = []
    words = 0.0
    for line in sequence.lines:
        line = line._replace(text=_cut_short(line.text))
        size = length(_attributed(line))
        if not runs or words >= EXCHANGE or words + size > LONGEST:
            runs.append([])
            words = 0
        runs[-1].append(line)
        words += size
    for order, run in enumerate(runs):
        text = joined(map(_attributed, run))
        yield Candidate(text, number, order, quoted=True, span=span_of(run))


def _cut_short(text: str) -> str:
    while (words := length(text)) > LONGEST - 5:
        text = text[: int(len(text) * (LONGEST - 6) / words) - 1].rsplit(" ", 1)[0] + "…"
    return text
