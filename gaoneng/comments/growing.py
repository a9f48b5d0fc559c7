"""Reading a comments file while its recorder writes it.

Each read gives the file's own reader the head of the file and then the newest records, so every
format keeps its one reader, and a read costs what is new. A format whose records are not simply
appended, such as a table or one JSON array, is read whole each time.
"""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from gaoneng.comments.model import Comments
from gaoneng.comments.read import collected, read_file, reader_of
from gaoneng.comments.source import Reading, Source
from gaoneng.errors import GaonengError
from gaoneng.files import opened

HEAD_COMMENTS = 20  # enough to tell a file's encoding, its senders and its clock
# In bytes.
LEAST_HEAD, MOST_HEAD = 1 << 12, 1 << 20
BLOCK, LONGEST_CONTEXT, END_BYTES = 1 << 19, 1 << 18, 256
_CLOSING_MARK = re.compile(rb"(?:</i>|<i\s*/>|</packet>|# Stop logging at [^\n]*)[\s\0]*\Z")

type _Seen = Counter[tuple[float, str, str]]


class Growth(NamedTuple):
    comments: Comments
    """In the file's own time."""
    from_start: bool
    """Whether they take the place of all that came before, as when the file was replaced."""


def is_closed(path: Path) -> bool:
    """Whether the file ends with the mark by which a recorder says that it is complete."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(max(file.seek(0, io.SEEK_END) - END_BYTES, 0))
        return bool(_CLOSING_MARK.search(file.read()))
    return False


class GrowingFile:
    def __init__(self, path: Path, reading: Reading) -> None:
        self.path = path
        """Set it anew when the recorder renames the file."""
        self._reading = reading
        self._restart()

    def _restart(self) -> None:
        self._head = self._record_end = self._last_bytes = b""
        self._in_head: _Seen = Counter()
        self._seen: _Seen = Counter()
        """What the head and the bytes from `_context` to `_position` gave."""
        self._context = self._position = 0
        self._last_time, self._is_new = 0.0, True

    def read(self, *, complete: bool = False) -> Iterator[Growth]:
        """The comments since the last read. A half-written record waits, unless `complete`."""
        with opened(self.path, "a comment file") as file:
            if self._head and not self._is_continued(file):
                self._restart()
            if not self._head and (comments := self._from_the_start(file, complete)):
                if self._seen - _keys(comments):
                    self._seen, self._is_new = Counter(), True
                yield self._growth(comments)
            while self._head and (growth := self._read_block(file, complete)):
                yield growth

    def _is_continued(self, file: BinaryIO) -> bool:
        head = file.read(len(self._head))
        file.seek(self._position - len(self._last_bytes))
        return head == self._head and file.read(len(self._last_bytes)) == self._last_bytes

    def _from_the_start(self, file: BinaryIO, complete: bool) -> Comments | None:
        """Those of the head, once there are enough to take one; else all that there are."""
        file.seek(0)
        start, comments = file.read(MOST_HEAD), None
        self._record_end, size = self._record_end_in(start), LEAST_HEAD
        while self._record_end and size < 2 * max(len(start), LEAST_HEAD):
            head, size = self._whole_records(start[:size]), 2 * size
            with suppress(GaonengError):
                if len(comments := self._parsed(head)) >= HEAD_COMMENTS:
                    self._head, self._in_head = head, _keys(comments)
                    self._context = self._position = len(head)
                    return comments
        is_short = len(start) < MOST_HEAD
        if self._record_end and is_short and not complete:
            return comments
        try:
            return read_file(self.path, self._reading).comments
        except GaonengError:
            if complete or not is_short:
                raise
            return None  # its first record is not whole yet

    def _record_end_in(self, start: bytes) -> bytes:
        with suppress(GaonengError):
            source = self._source(start)
            # Neither packed nor UTF-16, so that its bytes may be cut where a record ends.
            if source.start[:64] == start[:64] and b"\0" not in start[:64]:
                record_end = getattr(reader_of(source), "record_end", None)
                return bytes(record_end(source)) if record_end else b""
        return b""

    def _read_block(self, file: BinaryIO, complete: bool) -> Growth | None:
        file.seek(self._context)
        context, new = file.read(self._position - self._context), file.read(BLOCK)
        if not complete or len(new) == BLOCK:
            # A whole block with no record's end in it is gifts, or damage.
            new = self._whole_records(new) or (new if len(new) == BLOCK else b"")
        if not new:
            return None
        before = self._last_time
        growth = self._growth(self._parsed(self._head + context + new))
        # Records are read again until time moves on, as only then do blrec's outages show.
        if self._last_time > before or len(context) > LONGEST_CONTEXT:
            self._context, self._seen = self._position, self._in_head + _keys(growth.comments)
        self._position += len(new)
        self._last_bytes = new[-END_BYTES:]
        return growth

    def _growth(self, comments: Comments) -> Growth:
        """Those of `comments` that have not been given yet."""
        known, rows = self._seen.copy(), []
        for row, key in enumerate(_rows(comments)):
            if known[key] > 0:
                known[key] -= 1
            else:
                rows.append(row)
                self._seen[key] += 1
        growth = Growth(comments.take(np.array(rows, np.intp)), self._is_new)
        self._last_time = float(growth.comments.times[-1]) if rows else self._last_time
        self._is_new = False
        return growth

    def _whole_records(self, data: bytes) -> bytes:
        return b"".join(data.rpartition(self._record_end)[:2])

    def _source(self, data: bytes) -> Source:
        return Source(self.path, io.BufferedReader(io.BytesIO(data)), self._reading)

    def _parsed(self, data: bytes) -> Comments:
        return collected(self._source(data)).finish()


def _rows(comments: Comments) -> Iterator[tuple[float, str, str]]:
    return zip(comments.times.tolist(), comments.texts, comments.senders, strict=True)


def _keys(comments: Comments) -> _Seen:
    return Counter(_rows(comments))
