"""The training set, and the interface that each model implements."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gaoneng.text.vectors import Table
from gaoneng.vectors.corpus import Corpus
from gaoneng.vectors.recipe import Recipe

Bits = NDArray[np.uint8]
State = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class TrainingSet:
    recipe: Recipe
    corpus: Corpus
    features: Bits
    """A row for each picture, eight features to a byte; no columns if the model uses none."""

    @property
    def bits(self) -> int:
        return 8 * int(self.features.shape[1])


class Learner(Protocol):
    def learn(self, epoch: int, report: Callable[[float], None]) -> None:
        """One pass over the corpus, calling `report` with the share that is done."""

    def validation_loss(self) -> float:
        """NaN if the model holds nothing out."""

    def vectors(self) -> Table:
        """A row for each of the corpus's words."""

    def state(self) -> State: ...

    def restore(self, state: State) -> None: ...
