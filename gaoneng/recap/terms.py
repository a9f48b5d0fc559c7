"""How likely a plot summary is to use each term of a story. A term is a word or a pair of words.

Choosing sentences that cover the likely terms favours names, places and events over gestures.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from operator import mul

from gaoneng.recap.cast import Cast
from gaoneng.recap.language import content_words, is_stop_word, stem, words_in
from gaoneng.recap.learnt import Learnt
from gaoneng.recap.story import Story

NAME = "@"
"""Stands for any character, so that what is learnt of 'Ann tells' serves for 'Bo tells'."""
_UNSEEN = 0.02
_SUMMARY_SHARE = 1 / 30  # of a screenplay's length
_TERMS_A_FEATURE = 42_000


def terms_of(text: str) -> list[str]:
    """'Ann waits up' → ['ann', 'wait', 'up', 'ann wait', 'wait up']."""
    stems = [stem(part) for word in words_in(text.lower()) for part in word.split("'")]
    return stems + [f"{first} {second}" for first, second in pairwise(stems)]


class Terms:
    def __init__(self, story: Story, cast: Cast, learnt: Learnt) -> None:
        self.learnt = learnt
        self._english = story.language == "English"
        # Pairs such as 'after the' mark narrative sentences in English. Subtitles have none.
        self._small_words_count = self._english and not story.timed
        self.acted: Counter[str] = Counter()
        self.spoken: Counter[str] = Counter()
        self._scenes: Counter[str] = Counter()
        self._capitals: Counter[str] = Counter()
        for scene in story.scenes:
            seen: set[str] = set()
            for line in scene.lines:
                terms = terms_of(line.text)
                (self.acted if line.speaker is None else self.spoken).update(terms)
                seen.update(terms)
                self._capitals.update(_capitalised(line.text))
            self._scenes.update(seen)
        self._prominence = {
            stem(word): share
            for name, share in reversed(cast.prominence.items())
            for word in words_in(name.lower())
            if not is_stop_word(word) and self._is_proper(stem(word), name)
        }
        self._features_long = (self.acted.total() + self.spoken.total()) / _TERMS_A_FEATURE
        self.expected = cache(self._expected)

    def _is_proper(self, word: str, name: str) -> bool:
        """Whether a word of a speaker's name is a proper noun. 'Waiter' is not."""
        uses = self.acted[word] + self.spoken[word]
        return not name.istitle() or self._capitals[word] >= uses / 5

    def general(self, term: str) -> str:
        """The term with each character's name made NAME."""
        return " ".join(NAME if word in self._prominence else word for word in term.split(" "))

    def is_commonplace(self, word: str) -> bool:
        """Whether the story uses the word little more than any screenplay of its length would."""
        usual = self.learnt.in_scripts.get(stem(word), 0) if self._english else 0
        return self.acted[stem(word)] + self.spoken[stem(word)] < 2 * usual * self._features_long

    def eventfulness(self, word: str) -> float:
        """How much more summaries use a word than scripts do: high for 'dies', 0 for 'nods'."""
        general = self.general(stem(word))
        if general == NAME or not self._english:
            return 0
        told, shown = (
            self.learnt.in_summaries.get(general, 0),
            self.learnt.in_scripts.get(general, 0),
        )
        return max(math.log((told + _UNSEEN) / (shown * _SUMMARY_SHARE + 4 * _UNSEEN)), 0)

    def _expected(self, term: str) -> float:
        """How many times a summary would use it."""
        weights = self.learnt.pair_weights if " " in term else self.learnt.word_weights
        return math.exp(min(sum(map(mul, weights, self.features(term))), 4))

    def features(self, term: str) -> list[float]:
        acted, spoken = self.acted[term], self.spoken[term]
        general = self.general(term)
        in_summaries = self.learnt.in_summaries.get(general, 0) if self._english else 0
        in_scripts = self.learnt.in_scripts.get(general, 0) if self._english else 0
        words = term.split(" ")
        prominence = [math.log(self._prominence[w]) for w in words if w in self._prominence]
        shared = [
            1,
            math.log1p(acted),
            math.log1p(spoken),
            math.log1p(acted + spoken),
            math.log1p(self._scenes[term]),
            len(prominence),
            sum(prominence),
        ]
        priors = [math.log(in_summaries + _UNSEEN), math.log(in_scripts + 10 * _UNSEEN)]
        if len(words) == 2:
            alone = sorted(math.log(self.expected(word)) for word in words)
            return [*shared, *priors, *(bool(prominence) * prior for prior in priors), *alone]
        capitals = self._capitals[term] / (acted + spoken + 1)
        unnamed = [0 if prominence else prior for prior in priors]
        return [*shared, *unnamed, capitals, min(len(term), 10) / 10]

    def worth(self, terms: Iterable[str], used: Mapping[str, int]) -> tuple[float, float]:
        """How many of these words, and of these pairs, a summary would have beyond `used`."""
        totals = [0.0, 0.0]
        for term, count in Counter(terms).items():
            if not self._small_words_count and not content_words(term):
                continue
            # Uses of a term are taken to be geometric, so each is less likely than the last.
            odds = self.expected(term) / (1 + self.expected(term))
            before = used.get(term, 0)
            totals[" " in term] += sum(odds ** (before + use + 1) for use in range(count))
        return totals[0], totals[1]


def _capitalised(text: str) -> Sequence[str]:
    return [stem(word.lower().split("'")[0]) for word in words_in(text)[1:] if word[0].isupper()]
