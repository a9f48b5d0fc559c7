"""Saying why each clip was chosen, in the words of the comments that set it apart."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gaoneng.text.meanings import MEANINGS, flag_of, token_meanings
from gaoneng.text.stopwords import STOP_WORDS
from gaoneng.text.tokens import BREAK, Hashes, Tokens, extend, is_syllable, is_word, locate, slots
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import clock
from gaoneng.timeline.video import Video

Weights = NDArray[np.float64]

KINDS = ("laughter", "awe", "tears", "shock")
QUOTES, KEYWORDS = 3, 5
CANDIDATES = 30
TITLE_CHARACTERS = 40
ALIKE = 0.5  # share of the shorter text's tokens that the other has
_BITS = 20
_STOCK = flag_of(*KINDS, "warning")
_OFF_TOPIC = flag_of("greeting", "argument", "boredom")
_PARTICLES = "的了啊呀吧吗呢啦嘛是"
_STRETCHED = re.compile(r"(\D|6|8|3)\1{3,}")


def describe(video: Video, clips: Sequence[Clip], lag: float) -> list[Clip]:
    """The clips with a title, keywords, quotes and a kind of reaction."""
    if not clips:
        return []
    everywhere = sum(
        np.bincount(slots(_terms(batch.ids), _BITS), minlength=1 << _BITS)
        for batch in video.tokens.batches()
    )
    titles: list[set[int]] = []
    described = []
    for clip in clips:
        bounds = np.searchsorted(video.audience.times, [clip.start + lag / 2, clip.end + lag])
        scene = _Scene(video, slice(*bounds.tolist()), np.asarray(everywhere))
        reaction = scene.reaction()
        title = scene.title(titles) or f"{reaction or 'clip'} {clock(clip.start)}"
        described.append(
            replace(
                clip,
                title=title,
                keywords=scene.keywords(),
                quotes=scene.quotes(),
                reaction=reaction,
            )
        )
    return described


def _terms(ids: Hashes) -> Hashes:
    """The term starting at each token: two syllables, a word or an emoji; else 0."""
    syllable = is_syllable(ids)
    pairs = np.where(syllable & np.roll(syllable, -1), extend(ids, np.roll(ids, -1)), 0)
    return np.where(is_word(ids) | (ids >= 0x1F000), ids, pairs)


def _alike(one: set[int], other: set[int]) -> bool:
    return len(one & other) > ALIKE * min(len(one), len(other))


def _tidy(text: str) -> str:
    return _STRETCHED.sub(
        lambda run: run[0] if run[1] == "0" else run[1] * 3, " ".join(text.split())
    )


class _Scene:
    """The comments on one clip, weighed against the rest of the video."""

    def __init__(self, video: Video, rows: slice, everywhere: NDArray[np.intp]) -> None:
        self.texts, self.folded = video.audience.texts[rows], video.audience.folded[rows]
        self.meanings, self.all_meanings = video.meanings[rows], video.meanings
        self.tokens = tokens = video.tokens.part(rows)
        stock = (token_meanings(tokens.ids) & _STOCK) > 0
        self.weights = self._weigh(tokens, everywhere, len(self.texts) / len(video.meanings))
        # Everyone laughs at every joke: that tells little of this one.
        self.weights[stock | (np.roll(stock, -1) & is_syllable(tokens.ids))] *= 0.1
        telling = (is_syllable(tokens.ids) + 1.5 * is_word(tokens.ids)) * ~stock
        self.substance = self._each_comment(telling)
        scores = (self._each_comment(self.weights) + 0.1) / (tokens.lengths + 3) ** 0.75
        scores *= np.where(self.meanings & _OFF_TOPIC, 0.3, 1) * np.minimum(self.substance + 1, 5)
        first = {self.folded[row]: row for row in np.argsort(scores, kind="stable").tolist()}
        distinct = [row for row in first.values() if tokens.lengths[row : row + 1].any()]
        self.ranked = sorted(distinct, key=lambda row: -scores[row])[:CANDIDATES]

    @staticmethod
    def _weigh(tokens: Tokens, everywhere: NDArray[np.intp], share: float) -> Weights:
        """How surprising the number of comments with each term is: a damped G statistic."""
        terms = _terms(tokens.ids)
        places = np.flatnonzero(terms)
        rows = tokens.rows_at(places)
        pairs, firsts = np.unique(terms[places].astype(np.int64) << 32 | rows, return_index=True)
        _, which, copies = np.unique(pairs >> 32, return_inverse=True, return_counts=True)
        places, here = places[firsts], copies[which]
        expected = everywhere[slots(terms[places], _BITS)] * min(share, 0.25)
        surprise = (here - 1) * np.log(np.maximum(here / expected, 1))
        weights = np.zeros(len(terms))
        weights[places] = np.sqrt(surprise)
        return weights

    def _each_comment(self, each_token: Weights) -> Weights:
        return np.diff(np.cumsum(each_token)[self.tokens.breaks])

    def _token_set(self, row: int) -> set[int]:
        ids = self.tokens.ids[self.tokens.breaks[row] + 1 : self.tokens.breaks[row + 1]]
        return set(ids[ids > 127].tolist() or ids.tolist())

    def title(self, taken: list[set[int]]) -> str:
        """The most telling comment that is unlike the titles `taken`, to which it is added."""
        for row in sorted(self.ranked, key=lambda row: len(self.texts[row]) > TITLE_CHARACTERS):
            tokens = self._token_set(row)
            if self.substance[row] >= 2 and not any(_alike(tokens, other) for other in taken):
                taken.append(tokens)
                title = _tidy(self.texts[row])
                return title if len(title) <= TITLE_CHARACTERS else title[:TITLE_CHARACTERS] + "…"
        return ""

    def quotes(self) -> tuple[str, ...]:
        chosen: dict[str, set[int]] = {}
        for row in self.ranked:
            tokens = self._token_set(row)
            if not any(_alike(tokens, other) for other in chosen.values()):
                chosen[" ".join(self.texts[row].split())] = tokens
                if len(chosen) == QUOTES:
                    break
        return tuple(chosen)

    def keywords(self) -> tuple[str, ...]:
        """Phrases made of neighbouring terms that are about equally surprising."""
        lines = "\n" + "\n".join(self.folded[row] for row in self.ranked) + "\n"
        ids, starts = locate(lines)
        terms, weights = _terms(ids).tolist(), self._term_weights()
        phrases: dict[str, float] = {}
        place = 0
        while place < len(ids) - 1:
            first, weight = place, weights.get(terms[place], 0)
            place += 1
            if not weight or ids[first] == BREAK:
                continue
            if joins := bool(is_syllable(ids[first])):
                while 0.75 < weights.get(terms[place], 0) / weight < 1.33 and is_syllable(
                    ids[place]
                ):
                    place += 1
            phrase = lines[starts[first] : starts[place + joins]].strip()
            phrase = phrase.strip(_PARTICLES) if len(phrase.strip(_PARTICLES)) > 1 else phrase
            if phrase not in STOP_WORDS and not (
                joins and set(phrase) <= STOP_WORDS and len(phrase) < 3
            ):
                phrases[_tidy(phrase)] = weight * min(place - first, 3) ** 0.25
        chosen: list[str] = []
        for phrase in sorted(phrases, key=lambda phrase: -phrases[phrase]):
            letters = {phrase} if phrase.isascii() else set(phrase)
            if not any(letters & ({o} if o.isascii() else set(o)) for o in chosen):
                chosen.append(phrase)
        return tuple(chosen[:KEYWORDS])

    def _term_weights(self) -> dict[int, float]:
        places = np.flatnonzero(self.weights)
        terms = _terms(self.tokens.ids)[places]
        return dict(zip(terms.tolist(), self.weights[places].tolist(), strict=True))

    def reaction(self) -> str:
        """The kind of reaction that is both common here and more so than elsewhere."""
        shares: dict[str, float] = {}
        for kind in KINDS:
            here = np.count_nonzero(self.meanings & MEANINGS[kind]) / max(len(self.texts), 1)
            usual = np.count_nonzero(self.all_meanings & MEANINGS[kind]) / len(self.all_meanings)
            shares[kind] = float(here - usual / 2)
        lines = [self.folded[row] for row in np.flatnonzero(self.substance >= 3).tolist()]
        openings = Counter(line[:3] for line in lines if not line[:3].isascii())
        openings.update(line for line in lines if line[:3].isascii() and line.count(" ") > 1)
        copies = max(openings.values(), default=0)
        shares["quote"] = copies / len(self.texts) if copies >= 5 else 0
        kind = max(shares, key=lambda kind: shares[kind])
        return kind if shares[kind] >= 0.04 else ""
