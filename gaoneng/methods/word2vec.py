"""A window as the sum of its words' Word2Vec vectors."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from gaoneng.errors import CannotLearn
from gaoneng.methods.base import Weights
from gaoneng.methods.embedding import UNK, Embedding, Window
from gaoneng.methods.models import GIVEN
from gaoneng.methods.network import Vectors
from gaoneng.timeline.example import Example

SENTENCE_WORDS = 1000  # gensim cuts off long sentences
KEPT_WORDS = 100_000  # of given vectors: their commonest, besides all that the library has


class Word2Vec(Embedding):
    """Each distinct word counts once. Given vectors are copied into the model, not learnt."""

    takes_vectors = True
    epochs = 15
    context = 5
    """Words either side."""

    def vocabulary(self, comments: Counter[str]) -> list[str]:
        if (given := self.setup.vectors) is None:
            return super().vocabulary(comments)
        if comments and given.rows.keys().isdisjoint(comments):
            raise CannotLearn(
                "--vectors knows none of the comments' words; give vectors of their language"
            )
        return [word for word, row in given.rows.items() if row < KEPT_WORDS or word in comments]

    def embedding_of(self, examples: Sequence[Example]) -> Weights:
        if (given := self.setup.vectors) is None:
            return super().embedding_of(examples)
        table = given.table[[given.rows.get(word, 0) for word in self.rows]]
        table[self.rows[UNK]] = 0
        return {"vectors": table, GIVEN: np.frombuffer(given.digest, np.uint8)}

    def counted(self, window: Window) -> Iterable[str]:
        return dict.fromkeys(window)

    def learn_embedding(self, examples: Sequence[Example]) -> Weights:
        from gensim.models import Word2Vec as Learner

        # Comments are too short to give context, so a video's words run on in time order.
        videos = [self.known(" ".join(example.video.words).split()) for example in examples]
        sentences = [
            words[at : at + SENTENCE_WORDS]
            for words in videos
            for at in range(0, len(words), SENTENCE_WORDS)
        ]
        vectors = Learner(
            sentences,
            vector_size=self.dimensions,
            window=self.context,
            min_count=1,
            sg=1,
            epochs=self.epochs,
            seed=self.setup.seed,
            workers=1,  # more would make the result depend on timing
        ).wv
        if UNK not in vectors:
            vectors[UNK] = np.zeros(self.dimensions, np.float32)
        return {"vectors": vectors[list(self.rows)]}

    def embed(self, windows: Sequence[Window]) -> Vectors:
        vectors = self.learnt["vectors"]
        rows = ([self.rows[word] for word in self.counted(window)] for window in windows)
        return np.stack([vectors[each].sum(0) for each in rows])


class WeightedWord2Vec(Word2Vec):
    """Each word counts as often as it is in the window."""

    def counted(self, window: Window) -> Iterable[str]:
        return window
