"""The library's tables. A released format is never edited: a later one alters it."""

FORMAT_1 = [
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
]

FORMAT_2 = [
    "ALTER TABLE analyses ADD model TEXT NOT NULL DEFAULT ''",
    # `start` is the time map's, kept for queries. A part with no `room` joins no night.
    """CREATE TABLE parts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
        place INTEGER NOT NULL,
        start REAL NOT NULL,
        name TEXT NOT NULL,
        digest TEXT NOT NULL,
        comments INTEGER NOT NULL,
        room TEXT,
        started REAL,
        reading TEXT NOT NULL,
        details TEXT NOT NULL
    )""",
    "CREATE INDEX parts_by_video ON parts (video)",
    "CREATE INDEX parts_by_name ON parts (name)",
    "CREATE INDEX parts_by_digest ON parts (digest)",
    "CREATE INDEX parts_by_room ON parts (room, started)",
    "CREATE INDEX parts_read_specially ON parts (name) WHERE reading != '{}'",
    """CREATE TABLE files (
        path BLOB PRIMARY KEY,
        signature TEXT NOT NULL,
        part INTEGER NOT NULL REFERENCES parts ON DELETE CASCADE
    )""",
    "CREATE INDEX files_by_part ON files (part)",
    # A number that leads to another video or, with none, to one that a job has yet to add.
    """CREATE TABLE aliases (
        id INTEGER PRIMARY KEY,
        video INTEGER REFERENCES videos ON DELETE CASCADE
    )""",
    "CREATE INDEX aliases_by_video ON aliases (video)",
    "DROP INDEX chunks_by_time",
    "ALTER TABLE chunks RENAME TO old_chunks",
    """CREATE TABLE chunks (
        part INTEGER NOT NULL REFERENCES parts ON DELETE CASCADE,
        first REAL NOT NULL,
        last REAL NOT NULL,
        columns BLOB NOT NULL
    )""",
    "CREATE INDEX chunks_by_time ON chunks (part, first, last)",
    """CREATE TABLE cues (
        part INTEGER NOT NULL REFERENCES parts ON DELETE CASCADE,
        start REAL NOT NULL,
        end REAL NOT NULL,
        text TEXT NOT NULL,
        words BLOB NOT NULL,
        speaker TEXT NOT NULL
    )""",
    "CREATE INDEX cues_by_time ON cues (part, end, start)",
    """CREATE TABLE heard (
        part INTEGER NOT NULL REFERENCES parts ON DELETE CASCADE,
        start REAL NOT NULL,
        end REAL NOT NULL
    )""",
    "CREATE INDEX heard_by_part ON heard (part)",
    "ALTER TABLE videos ADD speech TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE clips ADD part INTEGER REFERENCES parts ON DELETE CASCADE",
    "CREATE INDEX clips_by_part ON clips (part)",
    "ALTER TABLE labels ADD part INTEGER REFERENCES parts ON DELETE CASCADE",
    "ALTER TABLE labels ADD owner INTEGER",
    "CREATE INDEX labels_by_part ON labels (part)",
    "ALTER TABLE videos ADD duration REAL",
    "ALTER TABLE videos ADD has_media INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE videos ADD streamer TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE videos ADD date TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE settings ADD revision INTEGER NOT NULL DEFAULT 0",
    """INSERT INTO sqlite_sequence SELECT 'videos', 0
        WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'videos')""",
    "DELETE FROM engines",
    "ALTER TABLE engines ADD recipe TEXT NOT NULL DEFAULT ''",
    # Each version of a video that an engine may still hold.
    """CREATE TABLE changes (
        generation INTEGER PRIMARY KEY,
        video INTEGER NOT NULL,
        digest TEXT NOT NULL,
        seconds INTEGER NOT NULL,
        speech TEXT NOT NULL
    )""",
    # The nights that a watcher has met. `output` is its folder of clips, or empty for the page's.
    """CREATE TABLE watched (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        output BLOB NOT NULL,
        room TEXT NOT NULL,
        first REAL NOT NULL,
        last REAL NOT NULL,
        name TEXT NOT NULL,
        streamer TEXT NOT NULL,
        folder TEXT NOT NULL,
        video INTEGER,
        live_until REAL NOT NULL DEFAULT 0,
        followed TEXT NOT NULL DEFAULT '{}',
        made TEXT NOT NULL DEFAULT '{}',
        done TEXT NOT NULL DEFAULT '[]'
    )""",
    "CREATE INDEX watched_by_room ON watched (output, room, last)",
    "CREATE INDEX watched_by_folder ON watched (output, folder)",
    "CREATE INDEX watched_by_time ON watched (live_until)",
    """CREATE TABLE hints (
        event TEXT PRIMARY KEY,
        received REAL NOT NULL,
        closed TEXT NOT NULL,
        ended TEXT NOT NULL
    )""",
    "DROP TRIGGER video_changed",
    "DROP TRIGGER video_removed",
    *(
        f"""CREATE TRIGGER video_{name} AFTER {event} BEGIN
            UPDATE settings SET generation = generation + 1;
            INSERT INTO changes SELECT generation, {before} FROM settings;
        END"""
        for name, event, before in (
            ("added", "INSERT ON videos", "new.id, '', 0, ''"),
            ("removed", "DELETE ON videos", "old.id, old.digest, old.seconds, old.speech"),
            (
                "changed",
                "UPDATE ON videos WHEN (new.digest, new.seconds, new.speech)"
                " != (old.digest, old.seconds, old.speech)",
                "old.id, old.digest, old.seconds, old.speech",
            ),
        )
    ),
]

DROPPED_IN_2 = [
    "DROP TABLE old_chunks",
    "DROP TABLE copies",
    "DROP INDEX videos_by_source",
    *(f"ALTER TABLE videos DROP {c}" for c in ("source", "stamp", "media", "subtitles", "notes")),
    "ALTER TABLE analyses DROP duration",
    "DROP INDEX jobs_by_promise",
    "ALTER TABLE jobs DROP promised",
]
"""Once the data has been moved."""
