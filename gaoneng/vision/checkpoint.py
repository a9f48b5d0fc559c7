"""A run as it stood after its last whole epoch: plain arrays, so loading one runs no code."""

import hashlib
import zipfile
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gaoneng.files import replacing
from gaoneng.home import home_folder
from gaoneng.text.vectors import Table
from gaoneng.vision.learner import Lesson, State

# Raise it when a model or its training changes. A run of another edition is never looked for.
EDITION = 1
KEPT = 5  # unfinished runs


class Saved(NamedTuple):
    losses: list[float]
    """One for each epoch so far."""
    best: Table
    state: State


class Checkpoint:
    """Named after all that decides the run, so that only the same run can resume from it."""

    def __init__(self, lesson: Lesson) -> None:
        recipe = lesson.recipe
        # Skip-gram's rate falls over its epochs. Any other run can go on for more of them.
        recipe = replace(recipe, epochs=None) if recipe.validates else recipe
        facts = repr((EDITION, recipe, lesson.corpus.digest)).encode() + lesson.features.tobytes()
        name = hashlib.sha256(facts).hexdigest()[:32]
        self.path = home_folder() / "vision" / "runs" / f"{name}.npz"

    def read(self) -> Saved | None:
        """None if it is absent or damaged."""
        try:
            with self.path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                state = dict(archive)
            return Saved(state.pop("losses").tolist(), state.pop("best"), state)
        except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile):
            return None

    def write(self, saved: Saved) -> None:
        with replacing(self.path) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, losses=saved.losses, best=saved.best, **saved.state)
        with suppress(FileNotFoundError):  # another run may be clearing up too
            runs = sorted(self.path.parent.glob("[!.]*.npz"), key=lambda run: run.stat().st_mtime)
            for run in runs[:-KEPT]:
                run.unlink()

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
