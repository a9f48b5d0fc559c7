"""The base class of the PyTorch models: an epoch of Adam, a validation loss, and saved state."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np
import torch
from numpy.typing import NDArray

from gaoneng.methods.network import repeatable
from gaoneng.text.vectors import Table
from gaoneng.vectors.corpus import Indices
from gaoneng.vectors.learner import State, TrainingSet

# With fewer batches an epoch, the learning rate decays more slowly, so that small sets still learn.
STEADY_BATCHES = 30


class Network(torch.nn.Module):
    RATE: ClassVar[float]
    DECAY: ClassVar[float]
    """The learning rate is multiplied by this after each epoch."""

    def __init__(self, dataset: TrainingSet) -> None:
        super().__init__()
        self.dataset = dataset
        self._held_out = dataset.corpus.held_out(np.random.default_rng(dataset.recipe.seed))

    def batches(self, pictures: NDArray[np.bool_], random: np.random.Generator) -> list[Indices]:
        raise NotImplementedError

    def loss(self, batch: Indices) -> torch.Tensor:
        raise NotImplementedError

    def vectors(self) -> Table:
        raise NotImplementedError

    def features(self, pictures: Indices) -> torch.Tensor:
        return torch.from_numpy(np.unpackbits(self.dataset.features[pictures], axis=1)).float()

    @cached_property
    def _optimiser(self) -> torch.optim.Adam:
        return torch.optim.Adam(self.parameters(), self.RATE, fused=True)

    def learn(self, epoch: int, report: Callable[[float], None]) -> None:
        # Seeding each epoch by its number makes a resumed run the same as an unbroken one.
        random = np.random.default_rng([self.dataset.recipe.seed, epoch])
        batches = self.batches(~self._held_out, random)
        age = epoch * min(len(batches) / STEADY_BATCHES, 1)
        self._optimiser.param_groups[0]["lr"] = self.RATE * self.DECAY**age
        self.train()
        with repeatable(int(random.integers(2**31))):
            for done, batch in enumerate(batches):
                report(done / len(batches))
                self._optimiser.zero_grad()
                self.loss(batch).backward()  # type: ignore[no-untyped-call]
                self._optimiser.step()

    def validation_loss(self) -> float:
        batches = self.batches(self._held_out, np.random.default_rng(0))
        self.eval()
        with repeatable(0), torch.inference_mode():
            losses = [float(self.loss(batch)) for batch in batches]
        return float(np.average(losses, weights=list(map(len, batches))))

    def state(self) -> State:
        state = {}
        for name, parameter in self.named_parameters():
            state[name] = parameter.detach().numpy()
            for moment, value in self._optimiser.state[parameter].items():
                state[f"{name}:{moment}"] = value.numpy()
        return state

    def restore(self, state: State) -> None:
        parameters = dict(self.named_parameters())
        for name, parameter in parameters.items():
            parameter.data = torch.tensor(state[name])
        for key in state.keys() - parameters:
            name, _, moment = key.partition(":")
            self._optimiser.state[parameters[name]][moment] = torch.tensor(state[key])


def in_batches(items: Indices, size: int) -> Sequence[Indices]:
    """Batches of nearly equal size, so that no last batch is tiny."""
    return np.array_split(items, -(-len(items) // size))
