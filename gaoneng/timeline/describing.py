"""Saying why each clip was chosen, in the words of the comments that set it apart."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gaoneng.text.meanings import MEANINGS, flag_of, token_meanings
from gaoneng.text.phrases import whole_phrase
from gaoneng.text.stopwords import STOP_WORDS
from gaoneng.text.tokens import Tokens, is_syllable, is_word, locate, slots, terms_of
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import clock
from gaoneng.timeline.video import Video

KINDS = ("laughter", "awe", "tears", "shock")
LEAST_KIND_SHARE = 0.04  # of a clip's comments, beyond half of the video's share
LEAST_QUOTERS = 5
QUOTES, KEYWORDS = 3, 5
CANDIDATES = 200  # comments tried as a title or quote
KEYWORD_TRIES = 20
TITLE_CHARACTERS = 40
TITLE_SUBSTANCE = 2  # syllables that are no stock phrase; a word counts one and a half
CHANCE = 1.0  # of the log-likelihood ratio of a term's count
ALIKE = 0.5  # share of the shorter text's tokens that the other has

_BITS = 18
_STOCK = flag_of(*KINDS, "fondness", "warning")
_OFF_TOPIC = flag_of("greeting", "argument", "boredom")
_HELD_DOWN = re.compile(r"(\D|[3678])\1{3,}")
_SAID_AGAIN = re.compile(r"(?<!\S)(\S+)(?: \1)+(?!\S)")


def describe(video: Video, clips: Sequence[Clip], lag: float) -> list[Clip]:
    """The clips with a title, keywords, quotes and a kind of reaction."""
    if not clips:
        return []
    everywhere = np.zeros(1 << _BITS, np.intp)
    for batch in video.tokens.batches():
        everywhere += np.bincount(slots(terms_of(batch.ids), _BITS), minlength=len(everywhere))
    usual_kinds = _kind_shares(video.meanings)
    titles: list[set[int]] = []
    described = []
    for clip in clips:
        scene = _Scene(video, video.answering(clip.span, lag), everywhere)
        reaction = scene.reaction(usual_kinds)
        title = scene.title(titles) or f"{reaction or 'clip'} {clock(clip.start)}"
        said = {"keywords": scene.keywords(), "quotes": scene.quotes()}
        described.append(replace(clip, title=title, reaction=reaction, **said))  # type: ignore[arg-type]
    return described


def _kind_shares(meanings: NDArray[np.uint16]) -> dict[str, float]:
    return {k: int(np.count_nonzero(meanings & MEANINGS[k])) / len(meanings) for k in KINDS}


def _alike(one: set[int], other: set[int]) -> bool:
    return len(one & other) > ALIKE * min(len(one), len(other))


def _surprises(tokens: Tokens, everywhere: NDArray[np.intp], share: float) -> NDArray[np.float64]:
    """At each term's first place in a comment, how surprising the number that have it is."""
    terms = terms_of(tokens.ids)
    places = np.flatnonzero(terms)
    uses = terms[places].astype(np.int64) << 32 | tokens.rows[places]
    uses, firsts = np.unique(uses, return_index=True)
    _, which, copies = np.unique(uses >> 32, return_inverse=True, return_counts=True)
    places, here = places[firsts], copies[which]
    # In a short video a clip is much of the whole, and would otherwise never stand out.
    expected = np.minimum(everywhere[slots(terms[places], _BITS)] * min(share, 0.25), here)
    evidence = (here - 1) * np.log(here / expected) - (here - expected) * (1 - 1 / here)
    surprises = np.zeros(len(terms))
    surprises[places] = np.sqrt(np.maximum(evidence - CHANCE, 0))
    return surprises


class _Scene:
    """The comments on one clip, weighed against the rest of the video."""

    def __init__(self, video: Video, rows: slice, everywhere: NDArray[np.intp]) -> None:
        self.texts, self.folded = video.audience.texts[rows], video.audience.folded[rows]
        self.meanings = video.meanings[rows]
        self.tokens = tokens = video.tokens.part(rows)
        ids, syllable = tokens.ids, is_syllable(tokens.ids)
        stock = (token_meanings(ids) & _STOCK) > 0
        self.weights = _surprises(tokens, everywhere, len(self.texts) / len(video.meanings))
        # Everyone laughs at every joke: that tells little of this one.
        self.weights[stock | (np.roll(stock, -1) & syllable)] *= 0.1
        fresh = ~stock & (ids != np.roll(ids, 1))
        self.substance = tokens.each_comment((syllable + 1.5 * is_word(ids)) * fresh)
        scores = (tokens.each_comment(self.weights) + 0.1) / (tokens.lengths + 3) ** 0.75
        scores *= np.where(self.meanings & _OFF_TOPIC, 0.3, 1) * np.minimum(self.substance + 1, 5)
        order = np.argsort(-scores, kind="stable")
        distinct: dict[str, int] = {}
        for row in order[tokens.lengths[order] > 0].tolist():
            distinct.setdefault(self.folded[row], row)
        self.ranked = list(islice(distinct.values(), CANDIDATES))

    def _unlike(self, rows: Sequence[int], taken: list[set[int]]) -> Iterator[str]:
        """The comments that are unlike those `taken`, each of which is then taken too."""
        for row in rows:
            ids = self.tokens.ids[self.tokens.breaks[row] + 1 : self.tokens.breaks[row + 1]]
            tokens = set(ids[ids > 127].tolist() or ids.tolist())
            if not any(_alike(tokens, other) for other in taken):
                taken.append(tokens)
                yield " ".join(self.texts[row].split())

    def title(self, taken: list[set[int]]) -> str:
        rows = [row for row in self.ranked if self.substance[row] >= TITLE_SUBSTANCE]
        rows.sort(key=lambda row: len(self.texts[row]) > TITLE_CHARACTERS)
        title = next(self._unlike(rows, taken), "")
        title = _SAID_AGAIN.sub(r"\1", _HELD_DOWN.sub(r"\1\1\1", title))
        return title if len(title) <= TITLE_CHARACTERS else title[: TITLE_CHARACTERS - 1] + "…"

    def quotes(self) -> tuple[str, ...]:
        return tuple(islice(self._unlike(self.ranked, []), QUOTES))

    def keywords(self) -> tuple[str, ...]:
        places = np.flatnonzero(self.weights)
        places = places[np.argsort(-self.weights[places], kind="stable")]
        firsts = np.unique(terms_of(self.tokens.ids)[places], return_index=True)[1]
        chosen: list[str] = []
        for place in places[np.sort(firsts)[:KEYWORD_TRIES]].tolist():
            term = self._term_at(place)
            if term.isascii():
                new = len(term) > 1 and term not in chosen
            else:
                new = not set(term) & set("".join(chosen))
                term = whole_phrase(term, self.folded) if new and len(term) > 1 else term
                new = new and not any(term in other or other in term for other in chosen)
            if new and term and term not in STOP_WORDS:
                chosen.append(term)
                if len(chosen) == KEYWORDS:
                    break
        return tuple(chosen)

    def _term_at(self, place: int) -> str:
        ids = self.tokens.ids
        if not is_word(ids[place]):
            return "".join(map(chr, ids[place : place + 1 + int(is_syllable(ids[place]))]))
        row = int(np.searchsorted(self.tokens.breaks, place)) - 1
        text = self.folded[row]
        starts = [*locate(text)[1].tolist(), len(text)]
        token = place - self.tokens.breaks[row] - 1
        return _HELD_DOWN.sub(r"\1\1\1", text[starts[token] : starts[token + 1]].strip())

    def reaction(self, usual: dict[str, float]) -> str:
        """The kind of reaction that is both common here and more so than elsewhere."""
        shares = {k: share - usual[k] / 2 for k, share in _kind_shares(self.meanings).items()}
        on_topic = (self.meanings & _OFF_TOPIC) == 0
        lines = (self.folded[row] for row in np.flatnonzero(on_topic & (self.substance >= 3)))
        # People trail off in their own ways, but start a quoted line alike.
        openings = Counter(line[:12] if line.isascii() else line[:3] for line in lines)
        quoters = max(openings.values(), default=0)
        shares["quote"] = quoters / len(self.texts) if quoters >= LEAST_QUOTERS else 0
        kind = max(shares, key=lambda kind: shares[kind])
        return kind if shares[kind] >= LEAST_KIND_SHARE else ""
