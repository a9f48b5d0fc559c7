"""Word vectors trained with contrastive (InfoNCE) losses. This model is not from the paper.

Each word must pick the right one among a batch's candidates, in three tasks:

    picture         the CNN features of its picture
    co-occurrence   the other words written about that picture
    neighbours      the words beside it in its sentence

`contrastive-text` leaves out the first.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding, normalize

from gaoneng.text.vectors import Table
from gaoneng.vectors.corpus import Indices
from gaoneng.vectors.learner import TrainingSet
from gaoneng.vectors.network import STEADY_BATCHES, Network, in_batches
from gaoneng.vectors.subwords import Subwords

BATCH, LEAST_BATCH = 256, 16  # pictures
MOST_TOKENS = 20_000  # of a batch, in the loss of neighbours; it bounds the memory
PICTURE, CO_OCCURRENCE, NEIGHBOURS = 0.6, 1.0, 2.0  # the weights of the three losses
TEMPERATURE = 0.2
REACH = 2  # words either side
COMMON = 30  # a word that is in more pictures than this is weighted down
FEATURE_DROPOUT = 0.5
INITIAL_DEVIATION = 0.02


class Contrastive(Network):
    RATE, DECAY = 0.01, 0.8

    def __init__(self, dataset: TrainingSet) -> None:
        super().__init__(dataset)
        corpus, size = dataset.corpus, dataset.recipe.size
        self._rare = len(corpus.words)
        self._bags = [np.unique(tokens[tokens < self._rare]) for tokens in corpus.each_picture]
        pictures = np.bincount(np.concatenate(self._bags), minlength=self._rare)
        self._weights = torch.tensor(np.sqrt(COMMON / pictures.clip(COMMON))).float()

        def table(rows: int) -> nn.Parameter:
            return nn.Parameter(INITIAL_DEVIATION * torch.randn(rows, size))

        self.own, self.neighbours = table(self._rare), table(self._rare)
        self.subwords = Subwords(corpus.words, size)
        if dataset.recipe.uses_pictures:
            self.projection = table(dataset.bits)
            some = np.arange(0, corpus.picture_count, corpus.picture_count // 10_000 + 1)
            self._mean_features = self.features(some).mean(0)

    def batches(self, pictures: NDArray[np.bool_], random: np.random.Generator) -> list[Indices]:
        chosen = random.permutation(np.flatnonzero(pictures))
        size = np.clip(self.dataset.corpus.picture_count // STEADY_BATCHES, LEAST_BATCH, BATCH)
        return list(in_batches(chosen, size))

    def _unit_vectors(self) -> Tensor:
        return normalize(self.own + self.subwords())

    def loss(self, batch: Indices) -> Tensor:
        vectors = self._unit_vectors()
        bags = [self._bags[picture] for picture in batch]
        owners = torch.from_numpy(np.repeat(np.arange(len(bags)), list(map(len, bags))))
        words = torch.from_numpy(np.concatenate(bags))
        weights = self._weights[words]
        loss = NEIGHBOURS * self._neighbours_loss(vectors, batch)

        # The sum of a random half of a picture's words is the target for the other half.
        shown = torch.rand(len(words)) < 0.5
        said = embedding(words[shown], vectors) * weights[shown, None]
        context = said.new_zeros(len(bags), said.shape[1]).index_add(0, owners[shown], said)
        asked = ~shown
        loss += CO_OCCURRENCE * _info_nce(
            vectors, words[asked], context, owners[asked], weights[asked]
        )

        if self.dataset.recipe.uses_pictures:
            features = dropout(
                self.features(batch) - self._mean_features, FEATURE_DROPOUT, self.training
            )
            loss += PICTURE * _info_nce(vectors, words, features @ self.projection, owners, weights)
        return loss

    def _neighbours_loss(self, vectors: Tensor, batch: Indices) -> Tensor:
        corpus = self.dataset.corpus
        places = np.concatenate([corpus.places(picture) for picture in batch])
        places = places[torch.randperm(len(places))[:MOST_TOKENS].numpy()]
        centres, contexts = map(torch.from_numpy, corpus.neighbours(places, REACH))
        # As in word2vec, common words are sampled down.
        kept = torch.rand(len(centres)) < self._weights[centres] * self._weights[contexts].sqrt()
        choices, answers, copies = torch.unique(
            contexts[kept], return_inverse=True, return_counts=True
        )
        candidates = embedding(choices, self.neighbours)
        evenly = torch.ones(len(answers))
        return _info_nce(vectors, centres[kept], candidates, answers, evenly, copies.log())

    def vectors(self) -> Table:
        return self._unit_vectors().detach().numpy()


def _info_nce(
    vectors: Tensor,
    words: Tensor,
    candidates: Tensor,
    answers: Tensor,
    weights: Tensor,
    priors: Tensor | float = 0,
) -> Tensor:
    """The cross-entropy of each word's right answer among the candidates, scored by cosine.

    `priors` are the candidates' log frequencies, so that a word need not learn those.
    """
    distinct, rows = torch.unique(words, return_inverse=True)
    cosines = embedding(distinct, vectors) @ normalize(candidates).T
    chances = (cosines / TEMPERATURE + priors).log_softmax(1)[rows, answers]
    return -(chances @ weights) / weights.sum().clamp(1e-6)
