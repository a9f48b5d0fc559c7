"""Experts: linear corrections to the score, each for one kind of audience.

What marks a highlight in e-sports chat misleads in a variety stream. So an expert counts only as
far as a video's vocabulary resembles that of the videos that it learnt from.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.methods.reaction import wording
from gaoneng.methods.reaction.features import NAMES, Features, Matrix, tap_names

WORDING_NAMES = tap_names("wording")
# A video's resemblance, as a share of that among the expert's own videos.
STRANGE, FAMILIAR = 0.8, 0.93
LEAST_SHARE = 0.05


class Expert(NamedTuple):
    kind: str
    weights: NDArray[np.float32]
    """For each of NAMES, then for each of WORDING_NAMES if it has a table."""
    table: wording.Table
    """Empty if it does not judge wording."""
    profile: NDArray[np.float16]
    """The mean vocabulary of its videos, as a unit vector; empty if it serves every audience."""
    resemblance: float
    """The cosine with `profile` that one of its own videos would have."""

    def logits(self, features: Features, matrix: Matrix) -> NDArray[np.float32]:
        """`matrix` is that of the features, made once for all the experts."""
        logits: NDArray[np.float32] = self.weights[: len(NAMES)] @ matrix
        if len(self.table):
            logits += self.weights[len(NAMES) :] @ wording_features(features, self.table)
        return logits


def wording_features(features: Features, table: wording.Table) -> Matrix:
    return features.shares(wording.comment_scores(features.video, table), least_spread=1e-4)


def shares(layer: Sequence[Expert], features: Features) -> list[tuple[Expert, float]]:
    """The experts of one layer that apply to a video, each with the weight that it gets."""
    experts = [expert for expert in layer if expert.kind == features.kind]
    if not experts or not len(experts[0].profile):
        return [(expert, 1.0) for expert in experts]
    profiles = np.array([expert.profile for expert in experts], np.float32)
    cosines = profiles @ features.profile
    relative = cosines / [expert.resemblance for expert in experts]
    familiar = np.clip((relative - STRANGE) / (FAMILIAR - STRANGE), 0, 1)
    # Least squares sets aside the words that all audiences share.
    overlaps = profiles @ profiles.T + 1e-3 * np.eye(len(experts))
    parts = np.linalg.solve(overlaps, cosines).clip(1e-6) ** 3
    weights = (familiar * parts / parts.sum()).tolist()
    return [pair for pair in zip(experts, weights, strict=True) if pair[1] >= LEAST_SHARE]
