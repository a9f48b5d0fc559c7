"""Checkpoints of a training run, after each epoch. They are plain arrays, with no pickle."""

import hashlib
import zipfile
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gaoneng.files import replacing
from gaoneng.home import home_folder
from gaoneng.text.vectors import Table
from gaoneng.vectors.learner import State, TrainingSet

# Raise it when a model or its training changes. Older checkpoints are then ignored.
VERSION = 1
MOST_RUNS = 5  # unfinished runs


class RunState(NamedTuple):
    losses: list[float]
    """One for each epoch so far."""
    best: Table
    state: State


class Checkpoint:
    """Its file is named by a hash of the settings and the data, so only that run resumes it."""

    def __init__(self, dataset: TrainingSet) -> None:
        recipe = dataset.recipe
        # Skip-gram's learning rate depends on --epochs. Other runs may resume with more epochs.
        recipe = replace(recipe, epochs=None) if recipe.validates else recipe
        inputs = (
            repr((VERSION, recipe, dataset.corpus.digest)).encode() + dataset.features.tobytes()
        )
        name = hashlib.sha256(inputs).hexdigest()[:32]
        self.path = home_folder() / "vision" / "runs" / f"{name}.npz"

    def read(self) -> RunState | None:
        """None if it is absent or damaged."""
        try:
            with self.path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                state = dict(archive)
            return RunState(state.pop("losses").tolist(), state.pop("best"), state)
        except OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile:
            return None

    def write(self, saved: RunState) -> None:
        with replacing(self.path) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, losses=saved.losses, best=saved.best, **saved.state)
        with suppress(FileNotFoundError):  # another run may be clearing up too
            runs = sorted(self.path.parent.glob("[!.]*.npz"), key=lambda run: run.stat().st_mtime)
            for run in runs[:-MOST_RUNS]:
                run.unlink()

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
