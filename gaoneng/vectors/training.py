"""Running a model's epochs until its validation loss stops falling."""

import math
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from gaoneng.methods.network import repeatable
from gaoneng.progress import Progress
from gaoneng.text.vectors import WordVectors
from gaoneng.vectors.checkpoint import Checkpoint, RunState
from gaoneng.vectors.learner import Learner, TrainingSet
from gaoneng.vectors.recipe import MODELS

PATIENCE = 3  # epochs without a lower loss
LEAST_FALL = 0.001


class TrainedVectors(NamedTuple):
    vectors: WordVectors
    epochs: int
    best_epoch: int
    """The one that the vectors are from, counted from 1."""
    losses: list[float]
    """After each epoch, on the pictures held out. Skip-gram has none."""


def learn(dataset: TrainingSet, progress: Progress) -> TrainedVectors:
    recipe, checkpoint = dataset.recipe, Checkpoint(dataset)
    module, _, name = MODELS[recipe.model].learner.partition(":")
    with repeatable(recipe.seed):
        learner: Learner = getattr(import_module(f"gaoneng.vectors.{module}"), name)(dataset)
    losses, best = [], learner.vectors()
    if (saved := checkpoint.read()) and len(saved.losses) <= recipe.most_epochs:
        progress.status(f"Resuming after epoch {len(saved.losses)}.")
        losses, best = saved.losses, saved.best
        learner.restore(saved.state)
    while len(losses) < recipe.most_epochs and not _stalled(losses):
        task = f"Epoch {len(losses) + 1}"
        learner.learn(len(losses), lambda done: progress.update(task, done, 1))  # noqa: B023
        losses.append(learner.validation_loss())
        if _best_epoch(losses) == len(losses):
            best = learner.vectors()
        checkpoint.write(RunState(losses, best, learner.state()))
        if recipe.validates:
            progress.status(f"{task}: validation loss {losses[-1]:.3f}")
    if _stalled(losses) or not recipe.validates:
        checkpoint.remove()
    # Centre the vectors: their common component would make every cosine high.
    vectors = WordVectors(dataset.corpus.words, best - best.mean(0))
    return TrainedVectors(
        vectors, len(losses), _best_epoch(losses), losses if recipe.validates else []
    )


def _best_epoch(losses: Sequence[float]) -> int:
    """The last epoch that lowered the loss, from 1. If there is no loss, the last epoch."""
    best, lowest = 0, math.inf
    for epoch, loss in enumerate(losses, 1):
        if math.isnan(loss) or loss < lowest - LEAST_FALL:
            best, lowest = epoch, loss
    return best


def _stalled(losses: Sequence[float]) -> bool:
    return len(losses) - _best_epoch(losses) >= PATIENCE
