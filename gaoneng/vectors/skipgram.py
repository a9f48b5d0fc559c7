"""The baseline: gensim's skip-gram Word2Vec, which sees no pictures."""

from collections.abc import Callable

import numpy as np
from gensim.models import Word2Vec

from gaoneng.text.vectors import Table
from gaoneng.vectors.learner import State, TrainingSet

CONTEXT = 5  # words either side
RATE, LAST_RATE = 0.025, 0.0001
SAMPLE = 1e-3


class SkipGram:
    """It runs all its epochs on all the sentences: stopping early would only weaken it."""

    def __init__(self, dataset: TrainingSet) -> None:
        corpus, self._recipe = dataset.corpus, dataset.recipe
        self._words = corpus.words
        words = np.array([*corpus.words, ""], object)  # gensim passes over what it does not know
        self._sentences = [s.tolist() for s in np.split(words[corpus.tokens], corpus.starts[1:])]
        self._model = Word2Vec(
            vector_size=self._recipe.size,
            window=CONTEXT,
            sample=SAMPLE,
            min_count=1,
            sg=1,
            seed=self._recipe.seed,
            workers=1,  # more would make the result depend on timing
        )
        self._model.build_vocab_from_freq(dict(zip(corpus.words, corpus.counts, strict=False)))

    def learn(self, epoch: int, report: Callable[[float], None]) -> None:
        report(0)
        self._model.random = random = np.random.RandomState([self._recipe.seed, epoch])
        rates = np.linspace(RATE, LAST_RATE, self._recipe.most_epochs + 1)
        self._model.min_alpha_yet_reached = RATE  # or gensim warns of a rate that rises
        self._model.train(
            [self._sentences[at] for at in random.permutation(len(self._sentences))],
            total_examples=len(self._sentences),
            epochs=1,
            start_alpha=rates[epoch],
            end_alpha=rates[epoch + 1],
        )

    def validation_loss(self) -> float:
        return np.nan

    def vectors(self) -> Table:
        return np.array(self._model.wv[self._words])

    def state(self) -> State:
        return {"inputs": self._model.wv.vectors, "outputs": self._model.syn1neg}

    def restore(self, state: State) -> None:
        self._model.wv.vectors[:], self._model.syn1neg[:] = state["inputs"], state["outputs"]
