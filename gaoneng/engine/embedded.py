"""The default engine: segment files in the library's folder, listed in a small SQLite file.

The list changes in one transaction, so a video is searched whole or not at all.
"""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from gaoneng.database import connected, transaction
from gaoneng.engine.interface import Documents, Hit, Query, Scope
from gaoneng.engine.searcher import Part, Searcher
from gaoneng.engine.segment import Segment
from gaoneng.errors import GaonengError

SEGMENT_CHARACTERS = 12_000_000  # of documents; bounds the memory that indexing takes
SMALL_POSTINGS = 300_000
MOST_SMALL = 8  # segments; more are merged, as a search opens each
LISTING = "segments.sqlite"
REMEDY = "run gaoneng reindex"


@lru_cache(1)
def _searcher(folder: Path, listed: tuple[tuple[str, str, int], ...]) -> Searcher:
    """Kept for the next search, until a segment's name, videos or size differs."""
    return Searcher(
        [Part(name, Segment.read(folder / name), json.loads(videos)) for name, videos, _ in listed]
    )


class EmbeddedEngine:
    name = "the embedded engine"

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def _listing(self, lock: str) -> Iterator[sqlite3.Connection]:
        with connected(self._folder / LISTING, REMEDY) as db:
            db.execute("CREATE TABLE IF NOT EXISTS segments (name TEXT, videos TEXT)")
            with transaction(db, lock):
                yield db
            if lock == "IMMEDIATE":
                self._sweep(db)

    def _sweep(self, db: sqlite3.Connection) -> None:
        """Delete unlisted files: replaced segments, and whatever a killed process left."""
        with transaction(db, "EXCLUSIVE"):
            listed = {name for (name,) in db.execute("SELECT name FROM segments")}
            for path in self._folder.glob("*.segment"):
                if path.name not in listed:
                    with suppress(PermissionError):  # Windows keeps a file that is being searched
                        path.unlink()

    def _opened(self, db: sqlite3.Connection) -> Searcher:
        rows = db.execute("SELECT name, videos FROM segments ORDER BY rowid")
        try:
            listed = tuple((*row, (self._folder / row[0]).stat().st_size) for row in rows)
            return _searcher(self._folder, listed)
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
        self, db: sqlite3.Connection, parts: Sequence[Part], without: Collection[str] = ()
    ) -> None:
        db.executemany("DELETE FROM segments WHERE name = ?", [(part.name,) for part in parts])
        if videos := [video for part in parts for video in part.videos if video[0] not in without]:
            kept = dict.fromkeys(key for key, _ in videos)
            self._store(db, Segment.merged([(p.segment, p.mask(kept)) for p in parts]), videos)

    def _drop(self, db: sqlite3.Connection, keys: Collection[str]) -> None:
        for part in self._opened(db).parts:
            if any(key in keys for key, _ in part.videos):
                self._rewrite(db, [part], keys)

    def windows(self) -> int:
        return self._current().windows

    def held(self) -> dict[str, int]:
        return dict(self._current().held)

    def add(self, videos: Iterable[Documents]) -> None:
        batch: dict[str, Documents] = {}
        characters = 0
        for video in videos:
            if video.text:
                batch[video.key] = video
                characters += sum(map(len, video.text)) + sum(map(len, video.pairs))
            if characters >= SEGMENT_CHARACTERS:
                self._add_segment(batch)
                batch, characters = {}, 0
        if batch:
            self._add_segment(batch)

    def _add_segment(self, videos: dict[str, Documents]) -> None:
        segment = Segment.of(list(videos.values()))
        with self._listing("IMMEDIATE") as db:
            self._drop(db, videos)
            self._store(db, segment, [(key, len(video.text)) for key, video in videos.items()])
            parts = self._opened(db).parts
            small = [part for part in parts if len(part.segment.copies) < SMALL_POSTINGS]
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
