"""A video as stored: short runs of comments, so that a search reads only those around its hits."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from gaoneng.comments import Comments
from gaoneng.timeline.video import Video

COMMENTS_A_CHUNK = 128
COLUMNS = ("times", "texts", "senders", "modes", "colours", "ids", "automatic")

Chunk = tuple[float, float, bytes]
"""The first time, the last time, and the columns as deflated JSON."""


class Packed(NamedTuple):
    name: str
    digest: str
    comments: int
    seconds: int
    notes: tuple[str, ...]
    chunks: list[Chunk]

    @classmethod
    def of(cls, video: Video) -> "Packed":
        comments = video.comments
        chunks = list(_chunks(comments))
        return cls(video.name, video.digest, len(comments), video.seconds, comments.notes, chunks)

    def video(self, media: Path | None = None) -> Video:
        return Video(self.name, unpack((each for _, _, each in self.chunks), self.notes), media)


def _chunks(comments: Comments) -> Iterator[Chunk]:
    for start in range(0, len(comments), COMMENTS_A_CHUNK):
        rows = slice(start, start + COMMENTS_A_CHUNK)
        columns = {name: getattr(comments, name)[rows] for name in COLUMNS}
        packed = zlib.compress(orjson.dumps(columns, option=orjson.OPT_SERIALIZE_NUMPY), 1)
        yield float(columns["times"][0]), float(columns["times"][-1]), packed


def unpack(chunks: Iterable[bytes], notes: Iterable[str] = ()) -> Comments:
    columns: dict[str, Any] = {name: [] for name in COLUMNS}
    for chunk in chunks:
        for name, values in orjson.loads(zlib.decompress(chunk)).items():
            columns[name] += values
    return Comments.of(**columns, notes=tuple(notes))
