"""A window as a Doc2Vec paragraph vector (PV-DBOW; Le and Mikolov, 2014)."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from gaoneng.methods.base import Weights
from gaoneng.methods.embedding import Embedding, Window
from gaoneng.methods.network import Vectors
from gaoneng.timeline.example import Example

RATES = (0.05, 0.02, 0.005)  # of inference, each for several passes over the window
PASSES = 4


class Doc2Vec(Embedding):
    epochs = 20

    def _learner(self, counts: Sequence[int]) -> Any:
        """gensim's model, its rows in the order of the vocabulary."""
        from gensim.models import Doc2Vec as Learner

        learner = Learner(
            dm=0,
            vector_size=self.dimensions,
            min_count=1,
            alpha=RATES[0],
            epochs=self.epochs,
            seed=self.setup.seed,
            workers=1,  # more would make the result depend on timing
        )
        learner.sorted_vocab = False
        learner.raw_vocab = dict(zip(self.rows, counts, strict=True))
        return learner

    def learn_embedding(self, examples: Sequence[Example]) -> Weights:
        from gensim.models.doc2vec import TaggedDocument

        windows = [window for e in examples for window in self.windows(e.video) if window]
        copies = Counter(word for window in windows for word in window)
        counts = [copies[word] + 1 for word in self.rows]
        learner = self._learner(counts)
        learner.dv.index_to_key = list(range(len(windows)))
        learner.prepare_vocab()
        learner.prepare_weights()
        documents = [TaggedDocument(window, [tag]) for tag, window in enumerate(windows)]
        learner.train(documents, total_examples=len(documents), epochs=self.epochs)
        return {"counts": np.array(counts), "outputs": learner.syn1neg}

    def embed(self, windows: Sequence[Window]) -> Vectors:
        """Infer each vector from zero: gensim's own start depends on the process's string hash."""
        self.check_installed("doc2vec")
        from gensim.models.doc2vec_inner import train_document_dbow

        learner = self._learner(self.learnt["counts"].tolist())
        learner.prepare_vocab()
        learner.prepare_weights()
        learner.syn1neg = np.array(self.learnt["outputs"], np.float32)
        vectors = np.zeros((len(windows), self.dimensions), np.float32)
        unlocked, work = np.ones(1, np.float32), np.zeros(self.dimensions, np.float32)
        for row, window in enumerate(windows):
            for rate in RATES:
                train_document_dbow(
                    learner,
                    window * PASSES,
                    [row],
                    rate,
                    work,
                    learn_words=False,
                    learn_hidden=False,
                    doctag_vectors=vectors,
                    doctags_lockf=unlocked,
                )
        return vectors
