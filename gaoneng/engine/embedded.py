"""The default engine: segment files in the library's folder, listed in a small SQLite file.

The list changes in one transaction, so a video is searched whole or not at all.
"""

import os
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.database import connected, transaction
from gaoneng.engine.interface import FIELDS, Documents, Hit, Query, Scope, clauses
from gaoneng.engine.segment import Segment, term_hash
from gaoneng.errors import GaonengError

SEGMENT_CHARACTERS = 12_000_000  # of documents; bounds the memory that indexing takes
SMALL_POSTINGS = 300_000
MOST_SMALL = 8  # segments; more are merged, as a search opens each
REMEDY = "run gaoneng reindex"


class _Part(NamedTuple):
    """A segment, and the key and number of windows of each video in it."""

    name: str
    segment: Segment
    videos: list[tuple[str, int]]

    def mask(self, scope: Scope) -> NDArray[np.bool_]:
        allowed, first = np.zeros(len(self.segment.norms), bool), 0
        for key, size in self.videos:
            if key in scope:
                windows = scope[key]
                allowed[first : first + size][slice(None) if windows is None else [*windows]] = True
            first += size
        return allowed

    def best(self, scores: NDArray[np.float64], top: int) -> list[Hit]:
        found = np.flatnonzero(scores)
        if len(found) > top:
            found = found[scores[found] >= np.partition(scores[found], -top)[-top]]
        firsts = np.cumsum([0, *(size for _, size in self.videos)])
        videos = np.searchsorted(firsts, found, "right") - 1
        places = np.argsort(np.argsort([key for key, _ in self.videos]))
        order = np.lexsort((places[videos], -scores[found]))[:top]
        found, videos = found[order], videos[order]
        columns = videos.tolist(), (found - firsts[videos]).tolist(), scores[found].tolist()
        return [Hit(self.videos[v][0], w, score) for v, w, score in zip(*columns, strict=True)]


class EmbeddedEngine:
    name = "the embedded engine"

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def _listing(self, lock: str) -> Iterator[sqlite3.Connection]:
        with connected(self._folder / "segments.sqlite", REMEDY) as db:
            db.execute(
                "CREATE TABLE IF NOT EXISTS videos (key TEXT UNIQUE, segment TEXT, windows INTEGER)"
            )
            with transaction(db, lock):
                yield db
            if lock == "IMMEDIATE":
                self._sweep(db)

    def _sweep(self, db: sqlite3.Connection) -> None:
        """Delete unlisted files: replaced segments, and whatever a killed process left."""
        with transaction(db, "EXCLUSIVE"):
            listed = {name for (name,) in db.execute("SELECT DISTINCT segment FROM videos")}
            for path in self._folder.glob("*.segment"):
                if path.name not in listed:
                    with suppress(PermissionError):  # Windows keeps a file that is being searched
                        path.unlink()

    def _parts(self, db: sqlite3.Connection) -> list[_Part]:
        videos = defaultdict(list)
        for key, name, size in db.execute("SELECT * FROM videos ORDER BY rowid"):
            videos[name].append((key, size))
        try:
            return [_Part(name, Segment.read(self._folder / name), videos[name]) for name in videos]
        except (FileNotFoundError, ValueError) as error:
            raise GaonengError(f"{self._folder}: the index is damaged; {REMEDY}") from error

    def _store(
        self, db: sqlite3.Connection, segment: Segment, videos: Iterable[tuple[str, int]]
    ) -> None:
        name = f"{os.urandom(8).hex()}.segment"
        segment.write(self._folder / name)
        db.executemany(
            "INSERT INTO videos VALUES (?, ?, ?)", [(key, name, size) for key, size in videos]
        )

    def _rewrite(
        self, db: sqlite3.Connection, parts: Sequence[_Part], without: Collection[str] = ()
    ) -> None:
        db.executemany("DELETE FROM videos WHERE segment = ?", [(part.name,) for part in parts])
        if videos := [video for part in parts for video in part.videos if video[0] not in without]:
            kept = dict.fromkeys(key for key, _ in videos)
            self._store(db, Segment.merged([(p.segment, p.mask(kept)) for p in parts]), videos)

    def _drop(self, db: sqlite3.Connection, keys: Collection[str]) -> None:
        for part in self._parts(db):
            if any(key in keys for key, _ in part.videos):
                self._rewrite(db, [part], keys)

    def held(self) -> dict[str, int]:
        with self._listing("DEFERRED") as db:
            return dict(db.execute("SELECT key, windows FROM videos"))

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
            small = [part for part in self._parts(db) if len(part.segment.copies) < SMALL_POSTINGS]
            if len(small) > MOST_SMALL:
                self._rewrite(db, small)

    def remove(self, keys: Collection[str]) -> None:
        with self._listing("IMMEDIATE") as db:
            self._drop(db, set(keys))

    def clear(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self._folder)

    def rank(
        self, queries: Sequence[Query], top: int, scope: Scope | None = None, normed: bool = False
    ) -> list[list[Hit]]:
        with self._listing("DEFERRED") as db:
            parts = self._parts(db)
        windows_with = {
            field: sum(np.count_nonzero(part.segment.filled & (1 << bit)) for part in parts)
            for bit, field in enumerate(FIELDS)
        }
        factors = [
            (part.segment.norms if normed else 1.0) * (True if scope is None else part.mask(scope))
            for part in parts
        ]
        searched = [place for place, factor in enumerate(factors) if np.any(factor)]
        ranked = []
        for terms in map(clauses, queries):
            hashes = np.frombuffer(b"".join(term_hash(f, term) for f, term, _ in terms), "<u8")
            found = [part.segment.find(hashes) for part in parts]
            windows = np.array([windows_with[field] for field, _, _ in terms])
            idf = 1 + np.log((windows + 1) / (sum(sizes for _, sizes in found) + 1))
            weights = idf * [weight for _, _, weight in terms]
            hits = [
                hit
                for at in searched
                for hit in parts[at].best(
                    parts[at].segment.score(*found[at], weights) * factors[at], top
                )
            ]
            ranked.append(sorted(hits, key=lambda hit: (-hit.score, hit.key, hit.window))[:top])
        return ranked
