"""Beyond the paper: words that learn by picking out their own company (InfoNCE).

Among a batch's, each word must pick

    its picture, from the CNN's features       what it looks like
    the other words about that picture         what it is seen with
    the words beside it in its sentence        how it is used

`contrastive-text` leaves out the first.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding, normalize

from gaoneng.text.vectors import Table
from gaoneng.vision.corpus import Numbers
from gaoneng.vision.learner import Lesson
from gaoneng.vision.network import STEADY_BATCHES, Network, in_batches
from gaoneng.vision.spelling import Spelling

BATCH, LEAST_BATCH = 256, 16  # pictures
MOST_TOKENS = 20_000  # of a batch, in the loss of neighbours; it bounds the memory
PICTURE, COMPANY, NEIGHBOURS = 0.6, 1.0, 2.0  # the weights of the three losses
TEMPERATURE = 0.2
REACH = 2  # words either side
COMMON = 30  # pictures: a word that is in more counts for less each time
FEATURE_DROPOUT = 0.5
INITIAL_DEVIATION = 0.02


class Contrastive(Network):
    RATE, DECAY = 0.01, 0.8

    def __init__(self, lesson: Lesson) -> None:
        super().__init__(lesson)
        corpus, size = lesson.corpus, lesson.recipe.size
        self._rare = len(corpus.words)
        self._bags = [np.unique(tokens[tokens < self._rare]) for tokens in corpus.each_picture]
        pictures = np.bincount(np.concatenate(self._bags), minlength=self._rare)
        self._weights = torch.tensor(np.sqrt(COMMON / pictures.clip(COMMON))).float()

        def table(rows: int) -> nn.Parameter:
            return nn.Parameter(INITIAL_DEVIATION * torch.randn(rows, size))

        self.own, self.neighbours = table(self._rare), table(self._rare)
        self.spelling = Spelling(corpus.words, size)
        if lesson.recipe.sees:
            self.projection = table(lesson.bits)
            some = np.arange(0, corpus.picture_count, corpus.picture_count // 10_000 + 1)
            self._usual = self.features(some).mean(0)

    def batches(self, pictures: NDArray[np.bool_], random: np.random.Generator) -> list[Numbers]:
        chosen = random.permutation(np.flatnonzero(pictures))
        size = np.clip(self.lesson.corpus.picture_count // STEADY_BATCHES, LEAST_BATCH, BATCH)
        return list(in_batches(chosen, size))

    def _directions(self) -> Tensor:
        return normalize(self.own + self.spelling())

    def loss(self, batch: Numbers) -> Tensor:
        directions = self._directions()
        bags = [self._bags[picture] for picture in batch]
        owners = torch.from_numpy(np.repeat(np.arange(len(bags)), list(map(len, bags))))
        words = torch.from_numpy(np.concatenate(bags))
        weights = self._weights[words]
        loss = NEIGHBOURS * self._neighbours_loss(directions, batch)

        # Half of a picture's words stand for it, and the other half must find them.
        shown = torch.rand(len(words)) < 0.5
        said = embedding(words[shown], directions) * weights[shown, None]
        company = said.new_zeros(len(bags), said.shape[1]).index_add(0, owners[shown], said)
        asked = ~shown
        loss += COMPANY * _picking(directions, words[asked], company, owners[asked], weights[asked])

        if self.lesson.recipe.sees:
            features = dropout(self.features(batch) - self._usual, FEATURE_DROPOUT, self.training)
            loss += PICTURE * _picking(
                directions, words, features @ self.projection, owners, weights
            )
        return loss

    def _neighbours_loss(self, directions: Tensor, batch: Numbers) -> Tensor:
        corpus = self.lesson.corpus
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
        return _picking(directions, centres[kept], candidates, answers, evenly, copies.log())

    def vectors(self) -> Table:
        return self._directions().detach().numpy()


def _picking(
    directions: Tensor,
    words: Tensor,
    candidates: Tensor,
    answers: Tensor,
    weights: Tensor,
    priors: Tensor | float = 0,
) -> Tensor:
    """The cross-entropy of each word's picking its answer from the candidates, by cosine.

    `priors` are the candidates' log frequencies, so that a word need not learn those.
    """
    distinct, rows = torch.unique(words, return_inverse=True)
    cosines = embedding(distinct, directions) @ normalize(candidates).T
    chances = (cosines / TEMPERATURE + priors).log_softmax(1)[rows, answers]
    return -(chances @ weights) / weights.sum().clamp(1e-6)
