"""A story's topic words, by latent Dirichlet allocation (LDA).

It is written on numpy so that the default recap needs no extra.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from gaoneng.numerics import Floats
from gaoneng.recap.stopwords import FILLER
from gaoneng.text.folding import fold, is_unspaced

TOPIC_WORDS = 10
TOPICS = 5
VOCABULARY = 1500
ROUNDS = 60
DOCUMENT_PRIOR = 0.2
WORD_PRIOR = 0.1


def topic_words(documents: Sequence[Sequence[str]], stop_words: Collection[str]) -> list[str]:
    """The likeliest words of each topic in turn, the largest topic first."""
    spread = Counter(w for words in documents for w in dict.fromkeys(words) if w not in stop_words)
    vocabulary = [word for word, _ in spread.most_common(VOCABULARY)]
    if not vocabulary:
        return []
    columns = {word: column for column, word in enumerate(vocabulary)}
    counts = np.zeros((len(documents), len(vocabulary)))
    for row, words in enumerate(documents):
        np.add.at(counts[row], [columns[word] for word in words if word in columns], 1)
    # The square root keeps a word that one scene repeats from becoming a topic of the film.
    topics = fit_topics(np.sqrt(counts))
    ranked = np.argsort(-topics[np.argsort(-topics.sum(axis=1))], axis=1, kind="stable")
    return list(dict.fromkeys(vocabulary[column] for column in ranked.T.flat))[:TOPIC_WORDS]


def is_filler(word: str, chinese: bool) -> bool:
    """Whether a word cannot name a topic: a cry, an oath or, in Chinese, anything but a noun."""
    if not (chinese and is_unspaced(word)):
        return word in FILLER or bool(re.search(r"(.)\1\1|'(?:t|ll|ve|d|re)$", word))
    import rjieba

    simplified = fold([word])[0]
    (_, tag), *rest = rjieba.tag(simplified)
    # The tagger calls most words that it does not know nouns, among them 我会 and 猜出来.
    phrase = rest or re.search(r"^[我你佢]|[出起过进回][来去]$|^(.)\1+$", simplified)
    return bool(phrase) or "n" not in tag or simplified in FILLER


def fit_topics(counts: Floats) -> Floats:
    """Each topic's weight on each word, by batch variational inference from a fixed start."""
    topics = np.random.default_rng(0).gamma(100, 0.01, (TOPICS, counts.shape[1]))
    mixes = np.ones((len(counts), TOPICS))
    for _ in range(ROUNDS):
        by_document, by_topic = _geometric_means(mixes), _geometric_means(topics)
        shares = counts / (by_document @ by_topic + 1e-100)
        mixes = DOCUMENT_PRIOR + by_document * (shares @ by_topic.T)
        topics = WORD_PRIOR + by_topic * (by_document.T @ shares)
    return topics


def _geometric_means(dirichlets: Floats) -> Floats:
    return np.exp(_digamma(dirichlets) - _digamma(dirichlets.sum(axis=1, keepdims=True)))


def _digamma(x: Floats) -> Floats:
    shifted = x + 3
    series = np.log(shifted) - 1 / (2 * shifted) - 1 / (12 * shifted**2)
    return series - 1 / x - 1 / (x + 1) - 1 / (x + 2)
