"""The library's tables. A format version is a place in MIGRATIONS; add to its end only."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from gaoneng.database import transaction
from gaoneng.errors import GaonengError

MIGRATIONS = [
    [
        """CREATE TABLE settings (
            id TEXT NOT NULL,
            window INTEGER NOT NULL,
            step INTEGER NOT NULL,
            generation INTEGER NOT NULL
        )""",
        "INSERT INTO settings VALUES (lower(hex(randomblob(4))), 30, 15, 0)",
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
        """CREATE TABLE analyses (
            video INTEGER PRIMARY KEY REFERENCES videos ON DELETE CASCADE,
            basis TEXT NOT NULL,
            method TEXT NOT NULL,
            lag REAL NOT NULL,
            duration REAL,
            outline BLOB NOT NULL
        )""",
        """CREATE TABLE curves (
            video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            method TEXT NOT NULL,
            scores BLOB NOT NULL,
            PRIMARY KEY (video, method)
        )""",
        """CREATE TABLE clips (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            verdict TEXT NOT NULL CHECK (verdict IN ('open', 'kept', 'rejected')),
            start REAL NOT NULL,
            end REAL NOT NULL CHECK (end > start),
            score REAL NOT NULL,
            clip TEXT NOT NULL,
            proposed TEXT
        )""",
        "CREATE INDEX clips_by_video ON clips (video, verdict)",
        """CREATE TABLE jobs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,
            title TEXT NOT NULL,
            video INTEGER,
            promised INTEGER,
            state TEXT NOT NULL DEFAULT 'queued',
            task TEXT NOT NULL DEFAULT '',
            progress REAL,
            error TEXT NOT NULL DEFAULT '',
            cancelled INTEGER NOT NULL DEFAULT 0,
            deaths INTEGER NOT NULL DEFAULT 0,
            created REAL NOT NULL,
            request TEXT NOT NULL,
            result TEXT NOT NULL DEFAULT '{}',
            notes TEXT NOT NULL DEFAULT '[]'
        )""",
        "CREATE INDEX jobs_by_video ON jobs (video)",
        "CREATE INDEX jobs_by_promise ON jobs (promised)",
        "CREATE INDEX jobs_by_state ON jobs (state)",
        """CREATE TRIGGER video_changed AFTER UPDATE OF digest ON videos
            WHEN new.digest != old.digest
            BEGIN UPDATE settings SET generation = generation + 1; END""",
        """CREATE TRIGGER video_removed AFTER DELETE ON videos
            WHEN old.digest != ''
            BEGIN UPDATE settings SET generation = generation + 1; END""",
        """CREATE TABLE engines (
            engine TEXT PRIMARY KEY,
            generation INTEGER NOT NULL,
            windows INTEGER NOT NULL
        )""",
        """CREATE TABLE copies (
            source TEXT PRIMARY KEY,
            stamp TEXT NOT NULL,
            video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            digest TEXT NOT NULL
        )""",
        "CREATE INDEX copies_by_video ON copies (video)",
    ],
]


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    def version() -> int:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])

    if version() > len(MIGRATIONS):
        raise GaonengError(
            f"{path}: a newer gaoneng wrote this library (format {version()}); upgrade gaoneng"
        )
    # With a write-ahead log no reader waits for a writer. SQLite refuses the switch while another
    # process is in the file; the library then works as it is until a later opening makes it.
    with suppress(sqlite3.OperationalError):
        connection.execute("PRAGMA journal_mode = WAL")
    if version() < len(MIGRATIONS):
        with transaction(connection):
            for statements in MIGRATIONS[version() :]:
                for statement in statements:
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
