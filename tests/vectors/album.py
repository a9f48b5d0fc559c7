"""Pictures of four patterns. Each has two names, and only the pictures tell which go together."""

from itertools import combinations
from statistics import fmean

import numpy as np
from PIL import Image

NAMES = [("stripes", "bars"), ("checks", "tiles"), ("static", "snow"), ("rings", "target")]
PHRASES = ["look at {} over there", "we can see some {} now", "{} is what this one shows"]
EACH = 5  # pictures of a name


def pattern(kind, random):
    y, x = np.mgrid[:96, :96] + random.integers(0, 8, (2, 1, 1))
    lit = [x // 6, x // 16 + y // 16, random.integers(0, 2, x.shape), np.hypot(x - 50, y - 50) // 9]
    colours = random.integers(0, 90, (2, 3)) + np.array([[0], [160]])
    return Image.fromarray(colours[lit[kind].astype(int) % 2].astype(np.uint8))


def make_album(folder):
    random, lines = np.random.default_rng(0), []
    for kind, names in enumerate(NAMES):
        for number in range(2 * EACH):
            pattern(kind, random).save(folder / (file := f"{kind}-{number}.png"))
            lines += [f"{file}\t{phrase.format(names[number % 2])}\n" for phrase in PHRASES]
    (folder / "captions.tsv").write_text("".join(lines))


def likeness(vectors, names=NAMES):
    """By how much two names of one pattern are nearer than names of different ones."""
    cosines = {
        pair: vectors.direction(pair[:1]) @ vectors.direction(pair[1:])
        for pair in combinations([name for both in names for name in both], 2)
    }
    return fmean(map(cosines.pop, names)) - fmean(cosines.values())
