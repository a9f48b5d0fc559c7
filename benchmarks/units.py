"""How often a table whose heading names no unit is read right, refused or misread.

Real videos' comments are thinned and written in each unit under the heading 'time'.
"""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table
from gaoneng.comments import Comments, Reading, read_comments
from gaoneng.comments.read import read_file
from gaoneng.errors import GaonengError
from tests.comments.crowd import table
from tests.shared import DATA

UNITS: dict[str, Callable[[float], object]] = {
    "seconds": lambda time: f"{time:.3f}",
    "whole seconds": int,
    "milliseconds": lambda time: round(time * 1000),
    "hundredths": lambda time: int(time * 100),
    "tenths": lambda time: int(time * 10),
    "minutes": lambda time: f"{time / 60:.3f}",
    "days": lambda time: f"{time / 86400:.9f}",
}
CASES = [(2000, True), (150, True), (2000, False), (150, False)]
"""Comments in the table, and whether the video's length is known."""


def thinned(size: int, videos: list[Comments]) -> Iterator[tuple[list[float], list[str]]]:
    chance = np.random.default_rng(0)
    for video in videos:
        kept = video.take(np.sort(chance.permutation(np.flatnonzero(video.times >= 0))[:size]))
        is_whole = not (kept.times % 1).any()  # Twitch keeps no fractions
        yield (kept.times + is_whole * chance.random(len(kept))).tolist(), kept.texts


def outcome(path: Path, times: list[float], length: float | None) -> str:
    try:
        read = read_file(path, Reading(), length).comments.times
    except GaonengError:
        return "refused"
    return "right" if 0.8 < np.median(read) / np.median(times) < 1.2 else "misread"


def rows(path: Path, videos: list[Comments]) -> Iterator[list[str]]:
    for unit, spell in UNITS.items():
        cells = []
        for size, has_video in CASES:
            counts = Counter[str]()
            for times, texts in thinned(size, videos):
                cells_by_row = zip(map(spell, times), texts, strict=True)
                path.write_text(table(["time", "text"], cells_by_row), "utf-8")
                counts[outcome(path, times, max(times) if has_video else None)] += 1
            cells.append(" / ".join(str(counts[each]) for each in ("right", "refused", "misread")))
        yield [unit, *cells]


def main() -> None:
    files = [*sorted(DATA.glob("sets/*/data/*.json")), *sorted(DATA.glob("live/*.json.gz"))[:12]]
    header = [f"{size:,}, {'with' if has_video else 'no'} video" for size, has_video in CASES]
    with tempfile.TemporaryDirectory() as folder:
        videos = list(map(read_comments, files))
        print_table(["unit", *header], rows(Path(folder, "chat.csv"), videos))
