"""Running a model's epochs until its validation loss stops falling."""

import math
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from gaoneng.methods.network import repeatable
from gaoneng.progress import Progress
from gaoneng.text.vectors import WordVectors
from gaoneng.vision.checkpoint import Checkpoint, Saved
from gaoneng.vision.learner import Learner, Lesson
from gaoneng.vision.recipe import MODELS

PATIENCE = 3  # epochs without a lower loss
LEAST_FALL = 0.001


class Learnt(NamedTuple):
    vectors: WordVectors
    epochs: int
    best_epoch: int
    """The one that the vectors are from, counted from 1."""
    losses: list[float]
    """After each epoch, on the pictures held out. Skip-gram has none."""


def learn(lesson: Lesson, progress: Progress) -> Learnt:
    recipe, checkpoint = lesson.recipe, Checkpoint(lesson)
    module, _, name = MODELS[recipe.model].learner.partition(":")
    with repeatable(recipe.seed):
        learner: Learner = getattr(import_module(f"gaoneng.vision.{module}"), name)(lesson)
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
        checkpoint.write(Saved(losses, best, learner.state()))
        if recipe.validates:
            progress.status(f"{task}: validation loss {losses[-1]:.3f}")
    if _stalled(losses) or not recipe.validates:
        checkpoint.remove()
    # What all words share says nothing of any, and would make every cosine high.
    vectors = WordVectors(lesson.corpus.words, best - best.mean(0))
    return Learnt(vectors, len(losses), _best_epoch(losses), losses if recipe.validates else [])


def _best_epoch(losses: Sequence[float]) -> int:
    """The last to fall below the best before it. Without a loss, simply the last."""
    best, lowest = 0, math.inf
    for epoch, loss in enumerate(losses, 1):
        if math.isnan(loss) or loss < lowest - LEAST_FALL:
            best, lowest = epoch, loss
    return best


def _stalled(losses: Sequence[float]) -> bool:
    return len(losses) - _best_epoch(losses) >= PATIENCE
