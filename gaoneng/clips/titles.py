"""Saying why each clip was chosen, in the words of the comments that set it apart."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from gaoneng.clips.terms import Terms, is_content
from gaoneng.numerics import among
from gaoneng.text.decoration import EMOTE, undecorated, unstretched
from gaoneng.text.phrase_flags import FEELING, MEANINGS, Flags, flag_of
from gaoneng.text.phrases import whole_phrase
from gaoneng.text.stopwords import STOP_WORDS
from gaoneng.text.tokens import BREAK, Hashes, Tokens, is_syllable, is_word, locate, terms_of
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import clock
from gaoneng.timeline.video import Video

KINDS = ("laughter", "awe", "tears", "shock", "disbelief")
LEAST_KIND_SHARE = 0.04  # of a clip's comments, beyond half of the video's share
LEAST_QUOTERS = 5
QUOTES, KEYWORDS = 3, 5
CANDIDATES = 200  # comments tried as a title or quote
KEYWORD_TRIES = 20
TITLE_CHARACTERS = 40
ALIKE = 0.5  # share of the shorter text's tokens that the other has

# A comment's substance is its syllables that name something; such a word counts as one and a half.
WORD_SUBSTANCE = 1.5
LEAST_SUBSTANCE, FULL_SUBSTANCE = 2, 6
QUOTED = 3  # the sum of the surprises of a comment's terms
BEST_SIZE, WORD_SIZE = 12, 2  # syllables; a longer comment reads less and less like a title
# Seconds either side of a comment, in which others' feeling shows that it is about the event.
# It takes longer to type than a laugh does.
REACTION_BEFORE, REACTION_AFTER = 14, 3
# What a comment's score is multiplied by, if it has a phrase with any of these meanings.
BY_MEANING = {
    flag_of("argument", "boredom", "outage"): 0.4,
    flag_of("aside"): 0.5,
    # Words that come with a laugh say what is funny.
    flag_of("laughter", "remark"): 1.4,
}

_RITUAL = flag_of("greeting", "goodbye", "thanks", "lottery", "raid", "chant", "credits")
_OFF_TOPIC = flag_of("greeting", "goodbye", "argument", "boredom")


def describe(video: Video, clips: Sequence[Clip], lag: float) -> list[Clip]:
    """The clips with a title, keywords, quotes and a kind of reaction."""
    if not clips:
        return []
    terms, usual_kinds = Terms(video), _kind_shares(video.phrase_flags)
    titles: list[set[int]] = []
    described = []
    for clip in clips:
        said = _ClipComments(video, video.answering(clip.span, lag), terms)
        reaction = said.reaction(usual_kinds)
        title = said.title(titles) or f"{reaction or 'clip'} {clock(clip.start)}"
        keywords, quotes = said.keywords(), said.quotes()
        described.append(
            replace(clip, title=title, keywords=keywords, quotes=quotes, reaction=reaction)
        )
    return described


def _kind_shares(meanings: Flags) -> dict[str, float]:
    comments = max(len(meanings), 1)
    return {kind: int(np.count_nonzero(meanings & MEANINGS[kind])) / comments for kind in KINDS}


def _alike(one: set[int], other: set[int]) -> bool:
    return len(one & other) > ALIKE * min(len(one), len(other))


def _is_new(tokens: Tokens) -> NDArray[np.bool_]:
    """Whether each token is the first of its kind in its comment."""
    new = np.zeros(len(tokens.ids), bool)
    new[np.unique(tokens.rows << 32 | tokens.ids[:-1], return_index=True)[1]] = True
    return new


def _in_codes(ids: Hashes, texts: Iterable[str]) -> NDArray[np.bool_]:
    """Whether each token is an emote of these texts, or lies in a sticker's [code]."""
    opens, closes = ids == ord("["), ids == ord("]")
    marks = np.flatnonzero(opens | closes | (ids == BREAK))
    codes = opens[marks[:-1]] & closes[marks[1:]]
    edges = np.zeros(len(ids), np.intp)
    edges[marks[:-1][codes]], edges[marks[1:][codes]] = 1, -1
    cased = [text for text in texts if text != text.lower()]
    emotes = " ".join(set(EMOTE.findall("\n".join(cased)))).lower()
    return (np.cumsum(edges) > 0) | among(ids, np.sort(locate(emotes)[0]))


class _ClipComments:
    """The comments on one clip, weighed against the rest of the video."""

    def __init__(self, video: Video, rows: slice, terms: Terms) -> None:
        self.texts, self.folded = video.audience.texts[rows], video.audience.folded[rows]
        self.times, self.meanings = video.audience.times[rows], video.phrase_flags[rows]
        self.tokens = tokens = video.tokens.part(rows)
        ids, syllable = tokens.ids, is_syllable(tokens.ids)
        _, firsts, which, copies = np.unique(
            video.audience.text_numbers[rows],
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        self.copies = copies[which]
        coded = _in_codes(ids, [self.texts[row] for row in firsts.tolist()])
        content = is_content(video, rows) & ~coded
        # Everyone laughs at every joke: that tells little of this one.
        named = content.astype(float) + np.where(syllable, np.roll(content, -1), content)
        self.weights = (
            terms.surprises(tokens, video.audience.senders[rows])
            * np.array([0.05, 0.5, 1])[named.astype(int)]
        )
        self.weights[coded] = 0
        new, word = _is_new(tokens) & ~coded, is_word(ids)
        sizes = (syllable + WORD_SIZE * word) * new
        self.substance = tokens.each_comment((syllable + WORD_SUBSTANCE * word) * new * content)
        echoes = tokens.each_comment(self.weights)
        # A line that a crowd quotes is an event, however plain its words: 我养你.
        self.substance += (self.substance == 1) & (echoes > QUOTED)
        scores = self._scores(tokens.each_comment(sizes), echoes)
        order = np.argsort(-scores, kind="stable")
        distinct: dict[str, int] = {}
        for row in order[tokens.lengths[order] > 0].tolist():
            distinct.setdefault(self.folded[row], row)
            if len(distinct) == CANDIDATES:
                break
        self.ranked = list(distinct.values())

    def _scores(
        self, sizes: NDArray[np.float64], echoes: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """How well each comment names the event: briefly, in others' words, as they react."""
        form = np.minimum(self.substance + 0.1, FULL_SUBSTANCE)
        form /= np.maximum(sizes / BEST_SIZE, 1) ** 1.5
        felt = self.times[(self.meanings & FEELING) > 0]
        reach = np.array([[-REACTION_BEFORE], [REACTION_AFTER]])
        nearby = np.diff(np.searchsorted(felt, self.times + reach), axis=0)[0]
        timing = 0.12 + nearby / nearby.max(initial=1)
        topic = np.maximum.reduceat(self.weights, self.tokens.breaks[:-1])
        agreed = self.copies**0.15
        scores: NDArray[np.float64] = (echoes + topic + 0.8) ** 0.7 * agreed * form * timing
        scores[(self.meanings & _RITUAL) > 0] *= 0.1
        for flags, factor in BY_MEANING.items():
            # What several type alike is no aside, whatever its words.
            scores *= np.where(self.meanings & flags, factor ** (1 / self.copies), 1)
        return scores

    def _unlike(self, rows: Iterable[int], taken: list[set[int]]) -> Iterator[str]:
        """The comments that are unlike those `taken`, each of which is then taken too."""
        for row in rows:
            ids = self.tokens.ids[self.tokens.breaks[row] + 1 : self.tokens.breaks[row + 1]]
            tokens = set(ids[ids > 127].tolist() or ids.tolist())
            if not any(_alike(tokens, other) for other in taken):
                taken.append(tokens)
                yield " ".join(self.texts[row].split())

    def title(self, taken: list[set[int]]) -> str:
        rows = (row for row in self.ranked if self.substance[row] >= LEAST_SUBSTANCE)
        titles = map(undecorated, self._unlike(rows, taken))
        title = next((title for title in titles if any(map(str.isalpha, title))), "")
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
        return unstretched(text[starts[token] : starts[token + 1]].strip())

    def reaction(self, usual: dict[str, float]) -> str:
        """The kind of reaction that is both common here and more so than elsewhere."""
        shares = {k: share - usual[k] / 2 for k, share in _kind_shares(self.meanings).items()}
        on_topic = (self.meanings & _OFF_TOPIC) == 0
        lines = compress(self.folded, (on_topic & (self.substance > 0)).tolist())
        # People trail off in their own ways, but start a quoted line alike.
        openings = Counter([line[:12] if line.isascii() else line[:3] for line in lines])
        quoters = max(openings.values(), default=0)
        shares["quote"] = quoters / len(self.texts) if quoters >= LEAST_QUOTERS else 0
        kind = max(shares, key=lambda kind: shares[kind])
        return kind if shares[kind] >= LEAST_KIND_SHARE else ""
