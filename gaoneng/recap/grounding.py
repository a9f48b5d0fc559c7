"""Word-level checks that a model's sentence comes from its scenes, and finding its source."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from gaoneng.recap.cast import CAPITALISED_PAIR
from gaoneng.recap.language import content_words, is_stop_word, length, stem, words_in
from gaoneng.recap.merging import SceneSequence
from gaoneng.recap.outline import Outline
from gaoneng.recap.story import Line

# Of a sentence's content words, the share that must be in the scenes it tells.
LEAST_GROUNDED = 0.5
# Entailment models judge a few lines far better than a whole scene.
EVIDENCE_WORDS = 110
NEIGHBOURS_SHARE = 0.3
# Summarisers often invent family relations, and entailment models do not catch that.
_RELATIONS = re.compile(
    r"\b(?:wife|husband|(?:boy|girl)friend|fianc|(?:grand)?(?:son|daughter|father|mother)"
    r"|brother|sister|cousin|niece|nephew|uncle|aunt|boss)(?=e*s?\b)"
)
# They also report a killing that is only recalled or threatened as if it happened in the scene.
_KILLINGS = re.compile(r"\b(?:kills|shoots|stabs|murders|dies)\b")
_ONLY_OF_OTHERS = re.compile(r"(?i)(?!.*\b(?:i|my)\b).*\b(?:your?|he|him|she|her|we|us|they)\b")


def is_grounded(sentence: str, sequence: SceneSequence, outline: Outline) -> bool:
    """Whether the scenes have its names, numbers, relations and most of its words."""
    source = {stem(part) for word in words_in(sequence.text.lower()) for part in word.split("'")}
    words = content_words(sentence)
    bare = sentence.rstrip(".!。")
    return (
        sum(stem(word) in source for word in words) >= LEAST_GROUNDED * len(words) > 0
        and all(number in sequence.text for number in re.findall(r"\d+", sentence))
        and set(_RELATIONS.findall(sentence.lower()))
        <= set(_RELATIONS.findall(sequence.text.lower()))
        and _killings_are_shown(sentence, sequence)
        and _subject_fits(sentence, sequence, outline)
        and _names_are_real(sentence, source, outline)
        and not _repeats_itself(sentence, outline)
        and not any(line.speaker is not None and bare in line.text for line in sequence.lines)
    )


def _killings_are_shown(sentence: str, sequence: SceneSequence) -> bool:
    action = " ".join(line.text for line in sequence.lines if line.speaker is None)
    return set(_KILLINGS.findall(sentence)) <= set(_KILLINGS.findall(action))


def _subject_fits(sentence: str, sequence: SceneSequence, outline: Outline) -> bool:
    """Catches a speech credited to the wrong person, as when Bo's 'I quit' becomes 'Ann quits'."""
    names = outline.cast.named(sentence)
    if not names or not sentence.startswith(f"{names[0]} "):
        return True
    wanted = {stem(word) for word in content_words(sentence) if word not in outline.cast.name_words}
    shared = [len(wanted.intersection(map(stem, content_words(n.text)))) for n in sequence.lines]
    return any(
        not line.speaker
        or names[0] in f"{line.speaker} {line.text}"
        or _ONLY_OF_OTHERS.match(line.text)
        for line, count in zip(sequence.lines, shared, strict=True)
        if count == max(shared)
    )


def _names_are_real(sentence: str, source: set[str], outline: Outline) -> bool:
    capitalised = (word.split("'")[0] for word in words_in(sentence) if word[0].isupper())
    names = {name for name in capitalised if not is_stop_word(name.lower())}
    if any(stem(name.lower()) not in source for name in names - outline.cast.other_names):
        return False
    if any(not name.istitle() and name not in outline.story.text for name in names):
        return False
    full_names = (" ".join(pair) for pair in CAPITALISED_PAIR.findall(sentence) if pair[0] in names)
    return all(name in outline.story.text or name in outline.cast.prominence for name in full_names)


def _repeats_itself(sentence: str, outline: Outline) -> bool:
    """As in 'Ann tells Ann' or 'angry and angry', a sign that the sentence is nonsense."""
    for name in outline.cast.named(sentence):
        if len(re.findall(rf"\b{re.escape(name)}\b(?!')", sentence)) > 1:
            return True
    words = words_in(sentence.lower())
    phrases = Counter(zip(words, words[1:], words[2:], strict=False))
    content = content_words(sentence)
    return max(phrases.values(), default=0) > 1 or any(a == b for a, b in pairwise(content))


def evidence_for(sentence: str, sequence: SceneSequence) -> str:
    """The sentence's source, as prose for an entailment model."""
    return " ".join(map(_reported, source_of(sentence, sequence)))


def _reported(line: Line) -> str:
    return f'{line.speaker} says, "{line.text}"' if line.speaker else line.text


def source_of(sentence: str, sequence: SceneSequence) -> tuple[Line, ...]:
    """The lines that share the sentence's rarest words, and their neighbours, in story order."""
    lines = list(map(_reported, sequence.lines))
    wanted = set(map(stem, content_words(sentence)))
    shared = [wanted.intersection(map(stem, content_words(line))) for line in lines]
    spread = Counter(word for words in shared for word in words)
    scores = [sum(1 / spread[word] for word in sorted(words)) for words in shared]
    near = np.convolve(scores, [NEIGHBOURS_SHARE, 1, NEIGHBOURS_SHARE])[1:-1]
    best = np.argsort(-near, kind="stable")
    enough = np.searchsorted(np.cumsum([length(lines[at]) for at in best]), EVIDENCE_WORDS) + 1
    return tuple(sequence.lines[at] for at in sorted(best[:enough]))
