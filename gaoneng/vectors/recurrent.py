"""The GRU language models of Mao, Xu, Jing and Yuille (2016).

a     the picture sets the first state
b     an added loss pulls the last state towards the picture
c     an added loss pulls each word's embedding towards the picture
text  no picture
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear

from gaoneng.text.vectors import Table
from gaoneng.vectors.corpus import Indices
from gaoneng.vectors.learner import TrainingSet
from gaoneng.vectors.network import Network, in_batches

BATCH = 128  # sentences
SAMPLED = 128  # negative samples for a batch's softmax
DROPOUT = 0.1
INITIAL_DEVIATION = 0.03
PICTURE_LOSS = {"b": 0.1, "c": 0.1}  # weights of the added losses; a word's loss has 1


class Recurrent(Network):
    RATE, DECAY = 0.01, 0.7

    def __init__(self, dataset: TrainingSet) -> None:
        super().__init__(dataset)
        corpus, recipe = dataset.corpus, dataset.recipe
        size, units, self._model = recipe.size, recipe.gru_units, recipe.model
        self._end, self._start = len(corpus.counts), len(corpus.counts) + 1
        shares = torch.tensor(np.append(corpus.counts, len(corpus.lengths))).float() + 1
        self._shares = shares / shares.sum()

        def table(rows: int) -> nn.Parameter:
            return nn.Parameter(INITIAL_DEVIATION * torch.randn(rows, size))

        self.embeddings = table(self._start + 1)
        self.gru = nn.GRU(size, units)
        self.decoder = nn.Linear(units, size)  # down to a word's size, so weights can be shared
        self.outputs = self.embeddings if recipe.share else table(self._end + 1)
        self.biases = nn.Parameter(self._shares.log())
        self.dropout = nn.Dropout(DROPOUT)
        if recipe.uses_pictures:
            self.projection = nn.Linear(dataset.bits, size if self._model == "c" else units)

    def batches(self, pictures: NDArray[np.bool_], random: np.random.Generator) -> list[Indices]:
        """Each batch has sentences of about one length, which keeps padding low."""
        corpus = self.dataset.corpus
        sentences = random.permutation(np.flatnonzero(pictures[corpus.pictures]))
        batches = in_batches(sentences[np.argsort(corpus.lengths[sentences], stable=True)], BATCH)
        return [batches[number] for number in random.permutation(len(batches)).tolist()]

    def loss(self, batch: Indices) -> Tensor:
        """A word's cross-entropy; in training, with the added loss of b or c."""
        corpus = self.dataset.corpus
        lengths = corpus.lengths[batch]
        steps = np.arange(lengths.max() + 1)[:, None]
        tokens = corpus.tokens.take(corpus.starts[batch] + steps, mode="clip")
        targets = torch.from_numpy(np.where(steps < lengths, tokens, self._end))
        inputs = torch.cat([torch.full_like(targets[:1], self._start), targets[:-1]])
        real = torch.from_numpy(steps <= lengths)

        words = nn.functional.embedding(inputs, self.embeddings)
        picture = (
            self._picture(corpus.pictures[batch]) if self.dataset.recipe.uses_pictures else words
        )
        states, _ = self.gru(words, picture[None] if self._model == "a" else None)
        loss = self._cross_entropy(self.decoder(self.dropout(states[real])), targets[real])
        if self.training and self._model == "b":
            last = states[lengths, np.arange(len(batch))]
            loss += PICTURE_LOSS["b"] * (last - picture).norm(dim=1).mean()
        if self.training and self._model == "c":
            loss += PICTURE_LOSS["c"] * (words[1:] - picture).norm(dim=2)[real[1:]].mean()
        return loss

    def _picture(self, pictures: Indices) -> Tensor:
        # Unscaled, Adam's steps on so many inputs of one sign would kill every unit.
        features = self.features(pictures)
        return torch.relu(
            self.projection((features - features.mean(1, True)) / self.dataset.bits**0.5)
        )

    def _cross_entropy(self, states: Tensor, targets: Tensor) -> Tensor:
        if not self.training:
            outputs = self.outputs[: self._end + 1]
            return cross_entropy(linear(states, outputs, self.biases), targets)
        # Sampled softmax: each logit is corrected by the log chance that its word is sampled.
        drawn = torch.randint(self._end + 1, (SAMPLED,))
        words, places = torch.unique(torch.cat([targets, drawn]), return_inverse=True)
        absent = len(targets) * torch.log1p(-self._shares[words]) - SAMPLED / (self._end + 1)
        biases = self.biases[words] - torch.log(-torch.expm1(absent))
        return cross_entropy(linear(states, self.outputs[words], biases), places[: len(targets)])

    def vectors(self) -> Table:
        return self.embeddings.detach().numpy()[: len(self.dataset.corpus.words)].copy()
