"""How often search finds the moment that a fan's caption describes, in the stream's transcript."""

import os
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import gaoneng
from benchmarks.timing import print_table
from gaoneng.progress import QUIET
from gaoneng.retrieval.scenes import Scene
from tests.shared import DATA

CAPTIONS = DATA / "captions"
BEFORE, AFTER, TOP = 5, 30, 5  # a hit is right if it overlaps these seconds about the fan's time


def answers(timelines: list[Path]) -> Iterator[tuple[float, list[Scene]]]:
    """Each caption's time, and the scenes that the library gives for it."""
    for path in timelines:
        for line in path.read_text("utf-8").splitlines():
            time, caption = line.split("\t", 1)
            yield float(time), gaoneng.search(caption, video=path.stem, top=TOP, progress=QUIET)


def shares(answered: list[tuple[float, list[Scene]]]) -> tuple[float, float]:
    """Of the captions, those whose first hit is right, and those with a right one at all."""
    right = [
        [scene.start < time + AFTER and scene.end > time - BEFORE for scene in scenes]
        for time, scenes in answered
    ]
    return statistics.fmean(any(each[:1]) for each in right), statistics.fmean(map(any, right))


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["GAONENG_HOME"] = home
        gaoneng.index(CAPTIONS / "transcripts", progress=QUIET)
        answered = list(answers(sorted((CAPTIONS / "timelines").glob("*.tsv"))))
    length = statistics.fmean(scene.end - scene.start for _, each in answered for scene in each[:1])
    figures = (f"{share:.3f}" for share in shares(answered))
    print_table(
        ["captions", "first", "in five", "the first hit's mean length"],
        [[len(answered), *figures, f"{length:.0f} s"]],
    )
