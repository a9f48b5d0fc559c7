"""Telling what a model took from a scene from what it made up."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from gaoneng.recap.cast import CAPITALISED_PAIR
from gaoneng.recap.language import content_words, is_stop_word, length, stem, words_in
from gaoneng.recap.merging import Sequence
from gaoneng.recap.outline import Outline

# Of a sentence's content words, the share that must be in the scenes it tells.
LEAST_GROUNDED = 0.5
# Models of entailment judge a few lines far better than a whole scene.
EVIDENCE_WORDS = 110
NEIGHBOURS_SHARE = 0.3
# Models make a wife or a son of anyone, and models of entailment let it pass.
_TIES = re.compile(
    r"\b(?:wife|husband|(?:boy|girl)friend|fianc|(?:grand)?(?:son|daughter|father|mother)"
    r"|brother|sister|cousin|niece|nephew|uncle|aunt|boss)(?=e*s?\b)"
)
# They also tell a killing that someone recalls or threatens as if it happened now.
_DEEDS = re.compile(r"\b(?:kills|shoots|stabs|murders|dies)\b")
_ONLY_OF_OTHERS = re.compile(r"(?i)(?!.*\b(?:i|my)\b).*\b(?:your?|he|him|she|her|we|us|they)\b")


def is_grounded(sentence: str, sequence: Sequence, outline: Outline) -> bool:
    """Whether it reports the scenes, with their names, numbers, ties and mostly their words."""
    source = {stem(part) for word in words_in(sequence.text.lower()) for part in word.split("'")}
    words = content_words(sentence)
    bare = sentence.rstrip(".!。")
    return (
        sum(stem(word) in source for word in words) >= LEAST_GROUNDED * len(words) > 0
        and all(number in sequence.text for number in re.findall(r"\d+", sentence))
        and set(_TIES.findall(sentence.lower())) <= set(_TIES.findall(sequence.text.lower()))
        and _deeds_are_shown(sentence, sequence)
        and _subject_fits(sentence, sequence, outline)
        and _names_are_real(sentence, source, outline)
        and not _stammers(sentence, outline)
        and not any(line.speaker is not None and bare in line.text for line in sequence.lines)
    )


def _deeds_are_shown(sentence: str, sequence: Sequence) -> bool:
    action = " ".join(line.text for line in sequence.lines if line.speaker is None)
    return set(_DEEDS.findall(sentence)) <= set(_DEEDS.findall(action))


def _subject_fits(sentence: str, sequence: Sequence, outline: Outline) -> bool:
    """Models give the lead what others say of themselves: Bo's 'I quit' becomes 'Ann quits'."""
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


def _stammers(sentence: str, outline: Outline) -> bool:
    """'Ann tells Ann', or 'angry and angry': a model that has lost its thread repeats itself."""
    for name in outline.cast.named(sentence):
        if len(re.findall(rf"\b{re.escape(name)}\b(?!')", sentence)) > 1:
            return True
    words = words_in(sentence.lower())
    phrases = Counter(zip(words, words[1:], words[2:], strict=False))
    content = content_words(sentence)
    return max(phrases.values(), default=0) > 1 or any(a == b for a, b in pairwise(content))


def evidence_for(sentence: str, sequence: Sequence) -> str:
    """The lines that share the sentence's rarest words, and their neighbours, in story order."""
    lines = [f'{n.speaker} says, "{n.text}"' if n.speaker else n.text for n in sequence.lines]
    wanted = set(map(stem, content_words(sentence)))
    shared = [wanted.intersection(map(stem, content_words(line))) for line in lines]
    spread = Counter(word for words in shared for word in words)
    scores = [sum(1 / spread[word] for word in sorted(words)) for words in shared]
    near = np.convolve(scores, [NEIGHBOURS_SHARE, 1, NEIGHBOURS_SHARE])[1:-1]
    best = np.argsort(-near, kind="stable")
    enough = np.searchsorted(np.cumsum([length(lines[at]) for at in best]), EVIDENCE_WORDS) + 1
    return " ".join(lines[at] for at in sorted(best[:enough]))
