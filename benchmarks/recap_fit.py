"""Learn gaoneng/recap/learnt.json from the tuning films.

python -m benchmarks.recap_fit ../shared/data/screenplays
"""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from benchmarks.recap_films import Film, films_in
from gaoneng.files import write_text
from gaoneng.numerics import Floats
from gaoneng.recap.language import content_words, stem
from gaoneng.recap.learnt import SHIPPED, Learnt
from gaoneng.recap.merging import SceneSequence
from gaoneng.recap.outline import Outline
from gaoneng.recap.salience import standardised
from gaoneng.recap.terms import terms_of

# A term is kept only if this many films share it, so no one text can be read back.
LEAST_SUMMARIES = 2
LEAST_SCRIPTS = 5
NOTHING = Learnt({}, {}, [], [], {})


class Example:
    def __init__(self, film: Film) -> None:
        self.film = film
        self.outline = Outline(film.story, learnt=NOTHING)
        self.terms = self.outline.terms
        self.wanted = Counter(t for line in film.summary.splitlines() for t in terms_of(line))
        self.in_summary = self._general(self.wanted)
        self.in_script = self._general(self.terms.acted + self.terms.spoken)

    def _general(self, counts: Counter[str]) -> Counter[str]:
        return Counter(map(self.terms.general, counts.elements()))


def priors(examples: Sequence[Example]) -> Learnt:
    def means(counts: list[Counter[str]], least: int) -> dict[str, float]:
        films, total = Counter(), Counter()
        for each in counts:
            films.update(each.keys())
            total.update(each)
        return {t: round(total[t] / len(counts), 2) for t, n in films.items() if n >= least}

    in_summaries = means([example.in_summary for example in examples], LEAST_SUMMARIES)
    in_scripts = means([example.in_script for example in examples], LEAST_SCRIPTS)
    kept = {t: mean for t, mean in in_scripts.items() if " " not in t or t in in_summaries}
    return replace(NOTHING, in_summaries=in_summaries, in_scripts=kept)


def geometric_regression(features: Floats, counts: Floats) -> list[float]:
    """Weights of the log of the mean, by Fisher scoring."""
    weights = np.zeros(features.shape[1])
    ridge = np.eye(len(weights))
    for _ in range(25):
        means = np.exp(features @ weights)
        slope = features.T @ ((counts - means) / (1 + means)) - weights
        information = (features.T * (means / (1 + means))) @ features + ridge
        weights += np.clip(np.linalg.solve(information, slope), -1, 1)
    return np.round(weights, 4).tolist()


def term_weights(examples: Sequence[Example], pairs: bool) -> list[float]:
    rows, counts = [], []
    for example in examples:
        terms = example.terms
        common = (term for term in terms.learnt.in_summaries if "@" not in term)
        for term in sorted({*terms.acted, *terms.spoken, *common}):
            if (" " in term) == pairs:
                rows.append(terms.features(term))
                counts.append(example.wanted[term])
    return geometric_regression(np.array(rows, float), np.array(counts, float))


def importance(film: Film, sequences: Sequence[SceneSequence]) -> Floats:
    """How well each sequence matches the summary's sentences, and MENSA's label if it has one."""
    stems = [set(map(stem, sequence.words)) for sequence in sequences]
    spread = Counter(word for words in stems for word in words)
    matched = np.zeros(len(sequences))
    sentences = film.summary.splitlines()
    places = np.linspace(0, 1, len(sequences))
    for number, sentence in enumerate(sentences):
        wanted = set(map(stem, content_words(sentence)))
        rarity = [sum(np.log(len(stems) / spread[w]) for w in wanted & words) for words in stems]
        near = np.exp(-(((places - number / (len(sentences) - 1)) / 0.35) ** 2))
        matched[np.argsort(-near * rarity)[:2]] += (1, 0.5)
    target = standardised(np.sqrt(matched))
    if salient := set(film.labels.get("salient_scenes", ())):
        scenes = [film.labelled_scenes(s.first, s.last) for s in sequences]
        shares = [len(each & salient) / max(len(each), 1) for each in scenes]
        target = (target + standardised(np.array(shares))) / 2
    return target


def salience_weights(examples: Sequence[Example]) -> dict[str, float]:
    rows, targets = [], []
    for example in examples:
        features = example.outline.features
        rows.append(np.column_stack(list(features.values())))
        targets.append(importance(example.film, example.outline.sequences))
    x, y = np.concatenate(rows), np.concatenate(targets)
    weights = np.linalg.solve(x.T @ x + 100 * np.eye(x.shape[1]), x.T @ y)
    return dict(zip(features, np.round(weights, 4).tolist(), strict=True))


def fit(examples: Sequence[Example]) -> Learnt:
    # A film's own summary must not be among the priors that predict it.
    for example in examples:
        example.terms.learnt = priors([other for other in examples if other is not example])
    learnt = priors(examples)
    for field, pairs in (("word_weights", False), ("pair_weights", True)):
        fitted = {field: term_weights(examples, pairs)}
        learnt = replace(learnt, **fitted)
        for example in examples:
            example.terms.learnt = replace(example.terms.learnt, **fitted)
    return replace(learnt, salience_weights=salience_weights(examples))


if __name__ == "__main__":
    tuning = [Example(film) for film in films_in(Path(sys.argv[1])) if film.for_tuning]
    write_text(SHIPPED, json.dumps(asdict(fit(tuning)), sort_keys=True) + "\n")
