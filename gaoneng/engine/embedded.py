"""The default engine: segment files in the library's folder, listed in a small SQLite file.

The list changes in one transaction, so a video is searched whole or not at all.
"""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from gaoneng.database import connected, transaction
from gaoneng.engine.interface import Documents, Hit, Query, Scope
from gaoneng.engine.searcher import ListedSegment, Searcher
from gaoneng.engine.segment import SHORT_WINDOWS, Batch, Segment, hashed
from gaoneng.errors import GaonengError

SEGMENT_TOKENS = 10_000_000  # bounds the memory that indexing takes, and the time of a removal
SMALL_POSTINGS = 300_000
MOST_SMALL = 8  # segments; more are merged, as a search opens each
LISTING = "segments-2.sqlite"  # the number is the format's; an index in another is rebuilt
REMEDY = "run gaoneng reindex"


_searchers: dict[object, Searcher] = {}
"""The last one, kept for the next search until a segment's name or size differs."""


def _is_small(segment: Segment) -> bool:
    return len(segment.windows) < SMALL_POSTINGS and len(segment.norms) < SHORT_WINDOWS


class EmbeddedEngine:
    name = "the embedded engine"

    def __init__(self, folder: Path, owner: str = "", read_only: bool = False) -> None:
        self._folder, self.owner, self._read_only = folder, owner, read_only

    def _work_on_a_copy(self) -> None:
        """A read-only index that is out of date is mended in a temporary folder."""
        import shutil
        from tempfile import TemporaryDirectory

        self._scratch = TemporaryDirectory(prefix="gaoneng-", ignore_cleanup_errors=True)
        for path in self._folder.glob("*"):
            shutil.copyfile(path, Path(self._scratch.name, path.name))
        self._folder, self._read_only = Path(self._scratch.name), False

    @contextmanager
    def _listing(self, lock: str) -> Iterator[sqlite3.Connection]:
        if self._read_only and (lock == "IMMEDIATE" or not (self._folder / LISTING).exists()):
            self._work_on_a_copy()
        with connected(self._folder / LISTING, REMEDY) as db:
            db.execute("CREATE TABLE IF NOT EXISTS segments (name TEXT, videos TEXT)")
            with transaction(db, lock):
                yield db
            if lock == "IMMEDIATE":
                self._sweep(db)

    def _sweep(self, db: sqlite3.Connection) -> None:
        """Delete unlisted files: replaced segments, and whatever a killed process left."""
        with transaction(db, "EXCLUSIVE"):
            listed = {LISTING, *(name for (name,) in db.execute("SELECT name FROM segments"))}
            for path in (*self._folder.glob("*.segment"), *self._folder.glob("segments*.sqlite")):
                if path.name not in listed:
                    with suppress(PermissionError):  # Windows keeps a file that is being searched
                        path.unlink()

    def _opened(self, db: sqlite3.Connection) -> Searcher:
        names = [name for (name,) in db.execute("SELECT name FROM segments ORDER BY rowid")]
        try:
            sizes = (os.stat(f"{self._folder}/{name}").st_size for name in names)  # noqa: PTH116
            if not (searcher := _searchers.get(key := (self._folder, *names, *sizes))):
                rows = db.execute("SELECT name, videos FROM segments ORDER BY rowid")
                searcher = Searcher(
                    [
                        ListedSegment(name, Segment.read(self._folder / name), json.loads(videos))
                        for name, videos in rows
                    ]
                )
                _searchers.clear()
                _searchers[key] = searcher
            return searcher
        except (FileNotFoundError, ValueError) as error:
            raise GaonengError(f"{self._folder}: the index is damaged; {REMEDY}") from error

    def _current(self) -> Searcher:
        with self._listing("DEFERRED") as db:
            return self._opened(db)

    def _store(
        self, db: sqlite3.Connection, segment: Segment, videos: list[tuple[str, int]]
    ) -> None:
        name = f"{os.urandom(8).hex()}.segment"
        segment.write(self._folder / name)
        db.execute("INSERT INTO segments VALUES (?, ?)", (name, json.dumps(videos)))

    def _rewrite(
        self, db: sqlite3.Connection, parts: Sequence[ListedSegment], without: Collection[str] = ()
    ) -> None:
        db.executemany("DELETE FROM segments WHERE name = ?", [(part.name,) for part in parts])
        videos = [video for part in parts for video in part.videos if video[0] not in without]
        kept = dict.fromkeys(key for key, _ in videos)
        if len(parts) > 1:
            batch = Batch()
            for part in parts:
                batch.add_from(part.segment, part.mask(kept), None)
            self._store(db, batch.segment(), videos)
        elif videos:
            self._store(db, parts[0].segment.only(parts[0].mask(kept)), videos)

    def _drop(self, db: sqlite3.Connection, keys: Collection[str]) -> None:
        for part in self._opened(db).parts:
            if any(key in keys for key, _ in part.videos):
                self._rewrite(db, [part], keys)

    def windows(self) -> int:
        return self._current().windows

    def held(self, keys: Collection[str] | None = None) -> dict[str, int]:
        held = self._current().held
        return dict(held) if keys is None else {key: held[key] for key in keys if key in held}

    def windows_with_words(self) -> int:
        return int(self._current().windows_with["text"])

    def frequencies(self, field: str, terms: Sequence[str]) -> list[int]:
        hashes = hashed(field, terms)[0]
        segments = (part.segment for part in self._current().parts)
        having = (segment.having(*segment.find(hashes)) for segment in segments)
        return list(map(int, sum(having, 0 * hashes.view("i8"))))

    def add(self, videos: Iterable[Documents]) -> None:
        batch, sizes = Batch(), dict[str, int]()
        for video in videos:
            if not video.text or video.key in sizes:
                continue
            is_full = (
                batch.size >= SEGMENT_TOKENS or batch.windows + len(video.text) > SHORT_WINDOWS
            )
            if sizes and is_full:
                self._add_segment(batch.segment(), sizes)
                batch, sizes = Batch(), {}
            batch.add(video)
            sizes[video.key] = len(video.text)
        if sizes:
            self._add_segment(batch.segment(), sizes)

    def _add_segment(self, segment: Segment, videos: dict[str, int]) -> None:
        with self._listing("IMMEDIATE") as db:
            self._drop(db, videos)
            self._store(db, segment, list(videos.items()))
            parts = self._opened(db).parts
            small = [part for part in parts if _is_small(part.segment)]
            if len(small) > MOST_SMALL:
                self._rewrite(db, small)

    def remove(self, keys: Collection[str]) -> None:
        with self._listing("IMMEDIATE") as db:
            self._drop(db, set(keys))

    def clear(self) -> None:
        try:
            self._unlist_all()
        except GaonengError:
            (self._folder / LISTING).unlink()  # too damaged to be in use
            self._unlist_all()

    def _unlist_all(self) -> None:
        with self._listing("IMMEDIATE") as db:
            db.execute("DELETE FROM segments")

    def rank(
        self, queries: Sequence[Query], top: int, scope: Scope | None = None, normed: bool = False
    ) -> list[list[Hit]]:
        return self._current().rank(queries, top, scope, normed)
