"""A folder of screenplays, each with `script.txt`, `summary.txt` and `labels.json`."""

import json
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from gaoneng.progress import LOGGED
from gaoneng.recap.reading import read_story
from gaoneng.recap.story import Story


@dataclass(frozen=True)
class Film:
    folder: Path

    @property
    def script(self) -> Path:
        return self.folder / "script.txt"

    @cached_property
    def story(self) -> Story:
        return read_story(self.script, None, LOGGED)

    @cached_property
    def summary(self) -> str:
        return (self.folder / "summary.txt").read_text(encoding="utf-8")

    @cached_property
    def labels(self) -> dict[str, Any]:
        return json.loads((self.folder / "labels.json").read_bytes())

    @property
    def for_tuning(self) -> bool:
        """TRIPOD's own split: its training films tune, and its test films are reported."""
        return self.labels["tripod_split"] == "train"

    def labelled_scenes(self, first: int, last: int) -> set[int]:
        """Our scenes `first` to `last`, as the labels number them."""
        starts = self.labels["scene_start_lines"]
        rows = (scene.row or 0 for scene in self.story.scenes[first : last + 1])
        return {bisect_right(starts, row) - 1 for row in rows} - {-1}


def films_in(folder: Path) -> list[Film]:
    return [Film(script.parent) for script in sorted(folder.glob("*/script.txt"))]
