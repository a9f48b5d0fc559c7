"""Turning videos into the text of their windows: the part of indexing that workers do."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gaoneng.comments import Reading, read_joined, video_name
from gaoneng.errors import GaonengError
from gaoneng.library import Packed
from gaoneng.timeline.video import Video
from gaoneng.timeline.windows import Windowing

# Raise this when folding, segmenting or discounting changes: every index then rebuilds itself.
TEXT_VERSION = 1

Fields = tuple[list[str], list[str]]
"""A line for each window: its words, and its pairs."""


def fields_of(video: Video, windowing: Windowing) -> Fields:
    from gaoneng.text.pairs import pairs_of_each

    pairs = pairs_of_each(video.audience.folded)
    return video.window_texts(windowing, video.words), video.window_texts(windowing, pairs)


class Stored(NamedTuple):
    """A video that the library holds, and the key to index it under."""

    key: str
    packed: Packed
    windowing: Windowing

    def size(self) -> int:
        return 5 * sum(len(chunk) for _, _, chunk in self.packed.chunks)  # about, once inflated

    def prepare(self) -> tuple[str, Fields]:
        return self.key, fields_of(self.packed.video(), self.windowing)


class Unread(NamedTuple):
    """A video's files. With no `windowing` it is only to be stored."""

    paths: Sequence[Path]
    reading: Reading
    lengths: Sequence[float] | None
    windowing: Windowing | None

    def size(self) -> int:
        return sum(path.stat().st_size for path in self.paths if os.path.isfile(path))  # noqa: PTH113

    def prepare(self) -> tuple[Packed, Fields] | str:
        """The video, or why it cannot be read."""
        try:
            comments = read_joined(self.paths, self.reading, self.lengths)
        except GaonengError as error:
            return str(error)
        video = Video(video_name(self.paths[0]), comments)
        return Packed.of(video), fields_of(video, self.windowing) if self.windowing else ([], [])
