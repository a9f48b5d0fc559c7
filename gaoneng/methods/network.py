"""The study's classifier: two hidden layers of 500, ReLU, dropout and a sigmoid output.

PyTorch trains it; numpy alone runs it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from gaoneng.methods.base import Weights
from gaoneng.numerics import sigmoid
from gaoneng.timeline.curve import Scores

Vectors = NDArray[np.float32]

HIDDEN = 500
INITIAL_DEVIATION = 0.05
DROPOUT = 0.25
EPOCHS, BATCH = 80, 128
MOST_STEPS = 800


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """Seed PyTorch and use one thread, whose sums have one order; then put both back."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)


def train_network(vectors: Vectors, positive: NDArray[np.bool_], seed: int) -> Weights:
    import torch
    from torch import nn

    centre, scale = vectors.mean(0), vectors.std(0) + np.float32(1e-6)
    inputs, targets = torch.tensor((vectors - centre) / scale), torch.tensor(positive).float()
    with repeatable(seed):
        layers = [nn.Linear(len(centre), HIDDEN), nn.Linear(HIDDEN, HIDDEN), nn.Linear(HIDDEN, 1)]
        for layer in layers:
            nn.init.normal_(layer.weight, std=INITIAL_DEVIATION)
            nn.init.zeros_(layer.bias)
        hidden = [part for layer in layers[:2] for part in (layer, nn.ReLU(), nn.Dropout(DROPOUT))]
        network = nn.Sequential(*hidden, layers[2])
        optimiser = torch.optim.Adam(network.parameters(), fused=True)
        # Weighting balances the classes without throwing NEG windows away.
        loss = nn.BCEWithLogitsLoss(pos_weight=(1 - targets).sum() / targets.sum())
        for _ in range(max(min(EPOCHS, MOST_STEPS * BATCH // len(inputs)), 1)):
            for batch in torch.split(torch.randperm(len(inputs)), BATCH):
                optimiser.zero_grad()
                loss(network(inputs[batch])[:, 0], targets[batch]).backward()
                optimiser.step()
    weights = {"centre": centre, "scale": scale}
    for depth, layer in enumerate(layers):
        weights[f"weight{depth}"] = layer.weight.detach().numpy()
        weights[f"bias{depth}"] = layer.bias.detach().numpy()
    return weights


def run_network(weights: Weights, vectors: Vectors) -> Scores:
    """The chance that each vector is POS."""
    values = (vectors.astype(np.float64) - weights["centre"]) / weights["scale"]
    for depth in range(3):
        values = np.maximum(values, 0) if depth else values
        values = values @ weights[f"weight{depth}"].T + weights[f"bias{depth}"]
    # The last digits depend on how many threads BLAS has.
    return sigmoid(values[:, 0].astype(np.float32).astype(np.float64))
