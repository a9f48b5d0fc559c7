"""Pictures' features, cached in SQLite."""

import hashlib
import sqlite3
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from PIL import Image

from gaoneng.database import connected, transaction
from gaoneng.home import home_folder
from gaoneng.pretrained import identity
from gaoneng.progress import Progress
from gaoneng.vectors.pictures import PictureSource, Unreadable

if TYPE_CHECKING:
    from gaoneng.vectors.cnn import Cnn

# Raise it when reading, scaling or binarising pictures changes.
VERSION = 1
BATCH = 8
MOST_NAMED = 50


def features_of(
    pictures: Sequence[PictureSource], cnn: str, progress: Progress
) -> list[bytes | None]:
    """Each picture's packed bits; None for one that cannot be read, which is named."""
    path = home_folder() / "vision" / "features.sqlite"
    with connected(path, "delete it, as it is only a cache") as db:
        db.execute("PRAGMA synchronous = OFF")
        db.execute("CREATE TABLE IF NOT EXISTS features (key BLOB PRIMARY KEY, bits BLOB NOT NULL)")
        cache = _Cache(db, cnn, progress)
        keys = [cache.add(picture) for picture in progress.track("Looking at pictures", pictures)]
        cache.flush()
        if (skipped := keys.count(None)) > MOST_NAMED:
            progress.note(f"Skipped {skipped - MOST_NAMED:,} more pictures.")
        return [key and cache.get(key) for key in keys]


class _Cache:
    def __init__(self, db: sqlite3.Connection, cnn: str, progress: Progress) -> None:
        self._db, self._name, self._progress = db, cnn, progress
        self._salt = f"{VERSION}\0{identity(cnn)}\0".encode(errors="replace")
        self._waiting: dict[bytes, Image.Image] = {}
        self._skipped = 0

    @cached_property
    def _cnn(self) -> Cnn:
        """Loaded only for a picture that is new."""
        from gaoneng.vectors.cnn import Cnn

        return Cnn(self._name, self._progress)

    def get(self, key: bytes) -> bytes | None:
        row = self._db.execute("SELECT bits FROM features WHERE key = ?", (key,)).fetchone()
        return bytes(row[0]) if row else None

    def add(self, picture: PictureSource) -> bytes | None:
        """Queue a picture. Gives the key at which its features will be after a `flush`."""
        try:
            key = hashlib.sha256(self._salt + picture.cache_key()).digest()
            if key not in self._waiting and self.get(key) is None:
                side = self._cnn.side
                image = picture.image(side)
                self._waiting[key] = image.resize((side, side), Image.Resampling.BICUBIC)
        except Unreadable as error:
            self._skipped += 1
            if self._skipped <= MOST_NAMED:
                self._progress.note(f"Skipped: {error}")
            return None
        if len(self._waiting) == BATCH:
            self.flush()
        return key

    def flush(self) -> None:
        if self._waiting:
            rows = zip(self._waiting, map(bytes, self._cnn([*self._waiting.values()])), strict=True)
            with transaction(self._db):
                self._db.executemany("INSERT OR REPLACE INTO features VALUES (?, ?)", rows)
            self._waiting.clear()
