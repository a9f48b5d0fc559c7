"""The library's tables. A format version is a place in MIGRATIONS; add to its end only."""

import sqlite3
from pathlib import Path

from gaoneng.database import transaction
from gaoneng.errors import GaonengError

MIGRATIONS = [
    [
        "CREATE TABLE settings (id TEXT NOT NULL, window INTEGER NOT NULL, step INTEGER NOT NULL)",
        "INSERT INTO settings VALUES (lower(hex(randomblob(4))), 30, 15)",
        """CREATE TABLE videos (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE,
            digest TEXT NOT NULL,
            comments INTEGER NOT NULL,
            seconds INTEGER NOT NULL,
            source TEXT NOT NULL,
            stamp TEXT NOT NULL,
            media TEXT,
            subtitles TEXT,
            notes TEXT NOT NULL
        )""",
        "CREATE INDEX videos_by_source ON videos (source)",
        "CREATE INDEX videos_by_digest ON videos (digest)",
        """CREATE TABLE chunks (
            video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            first REAL NOT NULL,
            last REAL NOT NULL,
            columns BLOB NOT NULL
        )""",
        "CREATE INDEX chunks_by_time ON chunks (video, first, last)",
        """CREATE TABLE labels (
            video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            start REAL NOT NULL,
            end REAL NOT NULL
        )""",
        "CREATE INDEX labels_by_video ON labels (video)",
    ],
]


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    def version() -> int:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])

    if version() > len(MIGRATIONS):
        raise GaonengError(
            f"{path}: a newer gaoneng wrote this library (format {version()}); upgrade gaoneng"
        )
    if version() < len(MIGRATIONS):
        with transaction(connection):
            for statements in MIGRATIONS[version() :]:
                for statement in statements:
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
