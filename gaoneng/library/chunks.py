"""Comments as stored: short runs, so that a search reads only those around its hits."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from gaoneng.comments import Comments

COMMENTS_A_CHUNK = 512
COLUMNS = ("times", "texts", "senders", "modes", "colours", "ids", "automatic")


def pack(comments: Comments) -> Iterator[tuple[float, float, bytes]]:
    """Each chunk's first time, last time, and columns as deflated JSON."""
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
