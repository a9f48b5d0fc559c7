"""Reading and writing the library."""

import json
import re
import sqlite3
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gaoneng.comments import Comments
from gaoneng.database import connected, transaction
from gaoneng.errors import GaonengError
from gaoneng.library.engines import Engines
from gaoneng.library.jobs import Jobs
from gaoneng.library.migrations import migrate
from gaoneng.library.packing import Packed, unpack
from gaoneng.library.reviews import Reviews
from gaoneng.timeline.example import Example
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video
from gaoneng.timeline.windows import Windowing

FILE_NAME = "library.sqlite"


class Origin(NamedTuple):
    """Where a video's comments came from."""

    source: str
    """The files' full paths, a line each."""
    stamp: str
    """Changes whenever reading them again could give other comments."""


class Entry(NamedTuple):
    """A video as the library lists it."""

    id: int
    name: str
    digest: str
    comments: int
    seconds: int
    source: str
    stamp: str
    media: str | None
    subtitles: str | None
    labels: int
    """Spans from its label file, and clips kept in review."""


_ENTRIES = f"""
    SELECT {", ".join(Entry._fields[:-1])},
        (SELECT count(*) FROM labels WHERE video = videos.id)
        + (SELECT count(*) FROM clips WHERE video = videos.id AND verdict = 'kept')
    FROM videos
"""


class Library:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self._db = connection
        self.id: str = connection.execute("SELECT id FROM settings").fetchone()[0]
        self.jobs, self.reviews = Jobs(folder, connection), Reviews(connection)
        self.engines = Engines(folder, connection)

    @classmethod
    @contextmanager
    def open(cls, folder: Path) -> Iterator["Library"]:
        path = folder / FILE_NAME
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise GaonengError(
                f"{folder} cannot be made a folder ({error.strerror}); set GAONENG_HOME to another"
            ) from None
        with connected(path, "restore it from a backup, or move it away to start anew") as db:
            db.execute("PRAGMA foreign_keys = ON")
            migrate(db, path)
            try:
                yield cls(folder, db)
            except zlib.error as error:  # SQLite has no checksums, but each chunk has one
                raise sqlite3.DatabaseError("some of its comments are damaged") from error

    def check(self) -> None:
        """Read the whole file, and raise if it is damaged."""
        (found,) = self._db.execute("PRAGMA quick_check(1)").fetchone()
        if found != "ok":
            raise sqlite3.DatabaseError("database disk image is malformed")
        for (chunk,) in self._db.execute("SELECT columns FROM chunks"):
            zlib.decompress(chunk)

    def writing(self) -> AbstractContextManager[None]:
        """A block that changes the library wholly or not at all, with no other writer between."""
        return transaction(self._db)

    @property
    def windowing(self) -> Windowing:
        return Windowing(*self._db.execute("SELECT window, step FROM settings").fetchone())

    def set_windowing(self, windowing: Windowing) -> None:
        if windowing != self.windowing:
            self._db.execute(
                "UPDATE settings SET window = ?, step = ?", (windowing.length, windowing.step)
            )

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM videos").fetchone()[0])

    def entries(self) -> list[Entry]:
        return list(map(Entry._make, self._db.execute(f"{_ENTRIES} ORDER BY name")))

    def _where(self, column: str, value: object) -> list[Entry]:
        return list(map(Entry._make, self._db.execute(f"{_ENTRIES} WHERE {column} = ?", (value,))))

    def numbered(self, number: int) -> Entry | None:
        return next(iter(self._where("id", number)), None)

    def all_numbered(self, numbers: Sequence[int]) -> list[Entry]:
        query = f"{_ENTRIES} WHERE id IN (SELECT value FROM json_each(?))"
        return list(map(Entry._make, self._db.execute(query, (json.dumps(numbers),))))

    def named(self, name: str) -> Entry | None:
        return next(iter(self._where("name", name)), None)

    def from_source(self, source: str) -> Entry | None:
        return next(iter(self._where("source", source)), None)

    def with_digest(self, digest: str) -> list[Entry]:
        return self._where("digest", digest)

    def copy_of(self, video: Video | Packed) -> Entry | None:
        """The entry with the same name and comments, as when a file has been moved."""
        named = re.compile(re.escape(video.name) + r"( \(\d+\))?")
        return next((e for e in self.with_digest(video.digest) if named.fullmatch(e.name)), None)

    def copied_from(self, origin: Origin) -> Entry | None:
        """The video that these unchanged files gave, before a copy of them took their place."""
        query = "SELECT video, digest FROM copies WHERE source = ? AND stamp = ?"
        number, digest = self._db.execute(query, origin).fetchone() or (0, "")
        entry = self.numbered(number)
        return entry if entry and entry.digest == digest else None

    def promise_number(self) -> int:
        """A number that no video will get, unless `save` is given it."""
        with transaction(self._db):
            number = self._insert(None, "")
            self._db.execute("DELETE FROM videos WHERE id = ?", (number,))
        return number

    def _insert(self, number: int | None, name: str) -> int:
        inserted = self._db.execute(
            "INSERT INTO videos (id, name, digest, comments, seconds, source, stamp, notes)"
            " VALUES (?, ?, '', 0, 0, '', '', '')",
            (number, name),
        )
        return inserted.lastrowid or 0

    def _free_name(self, name: str) -> str:
        """Found by halving, as a folder for each video may hold thousands of 'danmaku.xml'."""

        def nth(n: int) -> str:
            return f"{name} ({n})" if n > 1 else name

        def is_free(n: int) -> bool:
            return not self.named(nth(n))

        free = next(1 << power for power in count() if is_free(1 << power))
        return nth(bisect_left(range(free), True, free // 2 + 1, key=is_free))

    def save(self, video: Video | Packed, origin: Origin, promised: int | None = None) -> Entry:
        """Store a video. A file replaces its own earlier version, and never another file's.

        Where another file has the name, the entry is named 'name (2)'.
        """
        # Packed first, so that other writers wait only for the writing.
        packed = video if isinstance(video, Packed) else Packed.of(video)
        with transaction(self._db):
            if held := self.from_source(origin.source) or self.copy_of(video):
                number = held.id
                if held.source != origin.source:
                    copy = held.source, held.stamp, held.id, held.digest
                    self._db.execute("REPLACE INTO copies VALUES (?, ?, ?, ?)", copy)
            else:
                number = self._insert(promised, self._free_name(video.name))
            self._db.execute(
                "UPDATE videos SET digest = ?, comments = ?, seconds = ?, source = ?, stamp = ?,"
                " notes = ? WHERE id = ?",
                (
                    packed.digest,
                    packed.comments,
                    packed.seconds,
                    *origin,
                    json.dumps(packed.notes),
                    number,
                ),
            )
            self._db.execute("DELETE FROM chunks WHERE video = ?", (number,))
            self._db.executemany(
                "INSERT INTO chunks VALUES (?, ?, ?, ?)",
                ((number, *chunk) for chunk in packed.chunks),
            )
            return self._where("id", number)[0]

    def set_companions(self, entry: Entry, media: Path | None, subtitles: Path | None) -> None:
        """Note a video's media and subtitle files; None leaves what is known."""
        paths = (str(media or "") or entry.media, str(subtitles or "") or entry.subtitles)
        if paths != (entry.media, entry.subtitles):
            self._db.execute(
                "UPDATE videos SET media = ?, subtitles = ? WHERE id = ?", (*paths, entry.id)
            )

    def revision(self) -> str:
        """Changes when a video is added, removed, read again or given media."""
        (media,) = self._db.execute("SELECT total(length(media)) FROM videos").fetchone()
        return f"{self.engines.generation}-{media}"

    def remove(self, entry: Entry) -> None:
        self._db.execute("DELETE FROM videos WHERE id = ?", (entry.id,))

    def packed(self, entry: Entry) -> Packed | None:
        """None if another process has changed or removed the video since `entry` was read."""
        with transaction(self._db, "DEFERRED"):
            row = self._db.execute(
                "SELECT notes FROM videos WHERE id = ? AND digest = ?", (entry.id, entry.digest)
            ).fetchone()
            if row is None:
                return None
            chunks = self._db.execute(
                "SELECT first, last, columns FROM chunks WHERE video = ? ORDER BY rowid",
                (entry.id,),
            ).fetchall()
        notes = tuple(json.loads(row[0]))
        return Packed(entry.name, entry.digest, entry.comments, entry.seconds, notes, chunks)

    def video(self, entry: Entry) -> Video:
        if packed := self.packed(entry):
            return packed.video(Path(entry.media) if entry.media else None)
        raise GaonengError(f"{entry.name}: changed by another process meanwhile; try again")

    def example(self, entry: Entry) -> Example:
        return Example(self.video(entry), *self.marks(entry))

    def marks(self, entry: Entry) -> tuple[list[Span], list[Span] | None]:
        """An Example's `labels` and `rejected`, from the label file and the review together.

        A label file speaks for the whole video, and a decision overrules it for one clip.
        """
        kept, rejected = (self.reviews.spans(entry.id, each) for each in ("kept", "rejected"))
        typed = self.labels(entry)
        if not typed:
            return kept, rejected if kept or rejected else None
        for hole in rejected:
            typed = [part for span in typed for part in _without(span, hole)]
        return typed + kept, None if typed or kept else [Span(0, entry.seconds)]

    def texts_between(self, entry: Entry, start: float, end: float) -> list[str]:
        comments = self.comments_around(entry, start, end)
        return comments.texts[comments.rows_between(start, end)]

    def comments_around(self, entry: Entry, start: float, end: float) -> Comments:
        """Those from `start` to `end`, and up to a chunk more on either side."""
        stored = self._db.execute(
            "SELECT columns FROM chunks WHERE video = ? AND first < ? AND last >= ? ORDER BY rowid",
            (entry.id, end, start),
        )
        return unpack(chunk for (chunk,) in stored)

    def labels(self, entry: Entry) -> list[Span]:
        """The label file's alone; see `marks`."""
        rows = self._db.execute(
            "SELECT start, end FROM labels WHERE video = ? ORDER BY rowid", (entry.id,)
        )
        return list(map(Span._make, rows))

    def set_labels(self, entry: Entry, spans: Sequence[Span]) -> None:
        if list(spans) == self.labels(entry):
            return
        with transaction(self._db):
            self._db.execute("DELETE FROM labels WHERE video = ?", (entry.id,))
            # Another process may have removed the video.
            self._db.executemany(
                "INSERT INTO labels SELECT id, ?, ? FROM videos WHERE id = ?",
                ((*span, entry.id) for span in spans),
            )


def _without(span: Span, hole: Span) -> list[Span]:
    parts = Span(span.start, min(span.end, hole.start)), Span(max(span.start, hole.end), span.end)
    return [part for part in parts if part.length > 0]
