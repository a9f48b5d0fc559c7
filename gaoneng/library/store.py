"""Opening the library, and reading and writing its videos."""

import json
import re
import shutil
import sqlite3
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path

from gaoneng.comments import Comments
from gaoneng.database import transaction
from gaoneng.errors import GaonengError, Missing
from gaoneng.library.connection import library_file
from gaoneng.library.entry import Entry, Totals
from gaoneng.library.index_state import IndexState
from gaoneng.library.jobs import Job, Jobs
from gaoneng.library.labels import Labels
from gaoneng.library.packing import Packed, PackedPart
from gaoneng.library.parts import Layout, Move, Parts, upsert
from gaoneng.library.reviews import Reviews
from gaoneng.library.uploads import Uploads
from gaoneng.library.watched import Watched
from gaoneng.recordings.nights import night_name
from gaoneng.timeline.cues import Speech
from gaoneng.timeline.example import Example
from gaoneng.timeline.part import NO_COMMENTS
from gaoneng.timeline.spans import Span
from gaoneng.timeline.stamp import Stamp
from gaoneng.timeline.video import Video
from gaoneng.timeline.windows import Windowing

_ENTRIES = f"""
    SELECT {", ".join(Entry._fields[:-1])},
        (SELECT count(*) FROM labels WHERE video = videos.id)
        + (SELECT count(*) FROM clips WHERE video = videos.id AND verdict = 'kept')
    FROM videos
"""


class Library:
    def __init__(self, folder: Path, connection: sqlite3.Connection, read_only: bool) -> None:
        self.folder, self.read_only = folder, read_only
        self._db = connection
        self.id: str = connection.execute("SELECT id FROM settings").fetchone()[0]
        self.uploads = Uploads(folder)
        self.parts = Parts(connection, self.uploads)
        self.labels, self.reviews = Labels(connection, self.parts), Reviews(connection, self.parts)
        self.jobs = Jobs(folder, connection, self._undo)
        self.watched = Watched(connection)
        self.index_state = IndexState(folder, connection, read_only)

    @classmethod
    @contextmanager
    def open(cls, folder: Path) -> Iterator[Library]:
        with library_file(folder) as (db, read_only):
            try:
                yield cls(folder, db, read_only)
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

    def reading(self) -> AbstractContextManager[None]:
        """A block that sees the library as it stood at one moment."""
        return transaction(self._db, "DEFERRED")

    @property
    def windowing(self) -> Windowing:
        return Windowing(*self._db.execute("SELECT window, step FROM settings").fetchone())

    def set_windowing(self, windowing: Windowing) -> None:
        if windowing != self.windowing:
            self._db.execute(
                "UPDATE settings SET window = ?, step = ?", (windowing.length, windowing.step)
            )

    def revision(self) -> str:
        """Changes whenever a video or a clip is added, changed or removed."""
        return str(self._db.execute("SELECT revision FROM settings").fetchone()[0])

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM videos").fetchone()[0])

    def entries(self) -> list[Entry]:
        return self._where("1 ORDER BY name")

    def names(self) -> list[tuple[int, str, str, str]]:
        """Each video's number, name, streamer and date."""
        return self._db.execute("SELECT id, name, streamer, date FROM videos").fetchall()

    def _where(self, condition: str, *values: object) -> list[Entry]:
        return list(map(Entry._make, self._db.execute(f"{_ENTRIES} WHERE {condition}", values)))

    def numbered(self, number: int | None) -> Entry | None:
        """A number also finds the video that its own has become a part of."""
        actual = "id = coalesce((SELECT video FROM aliases WHERE aliases.id = ?1), ?1)"
        return next(iter(self._where(actual, number)), None)

    def entry(self, number: int | None) -> Entry:
        if not (entry := self.numbered(number)):
            raise Missing("This video is not in the library; it may have been removed")
        return entry

    def all_numbered(self, numbers: Sequence[int]) -> list[Entry]:
        return self._where("id IN (SELECT value FROM json_each(?))", json.dumps(numbers))

    def named(self, name: str) -> Entry | None:
        return next(iter(self._where("name = ?", name)), None)

    def with_digest(self, digest: str) -> list[Entry]:
        return self._where("digest = ?", digest)

    def packed(self, entry: Entry) -> Packed | None:
        """None if another process has changed or removed the video since `entry` was read."""
        with self.reading():
            if not self._where(
                "id = ? AND digest = ? AND seconds = ?", entry.id, entry.digest, entry.seconds
            ):
                return None
            parts = self.parts.layout(entry.id).parts
            return Packed(entry.name, list(map(self.parts.loaded, parts)), entry.id)

    def video(self, entry: Entry) -> Video:
        if packed := self.packed(entry):
            return packed.video()
        raise GaonengError(f"{entry.name}: changed by another process meanwhile; try again")

    def without_comments(self, entry: Entry) -> Video:
        """Enough to play, cut or export it."""
        parts = tuple(each.part for each in self.parts.layout(entry.id).parts)
        return Video(entry.name, NO_COMMENTS, parts, entry.duration, entry.id)

    def example(self, entry: Entry) -> Example:
        with self.reading():
            return Example(self.video(entry), *self.marks(entry))

    def marks(self, entry: Entry) -> tuple[list[Span], list[Span] | None]:
        """An Example's `labels` and `rejected`, from the label files and the review together.

        A label file speaks for the whole of its video or part, and a decision overrules it for
        one clip.
        """
        kept, rejected = (self.reviews.spans(entry.id, each) for each in ("kept", "rejected"))
        typed = self.labels.spans(entry.id)
        if not typed:
            return kept, rejected if kept or rejected else None
        for hole in rejected:
            typed = [part for span in typed for part in _without(span, hole)]
        if scope := self.labels.scope(entry.id):
            return typed + kept, rejected + [
                Span(s.start, min(s.end, entry.seconds)) for s in scope
            ]
        return typed + kept, None if typed or kept else [Span(0, entry.seconds)]

    def comments_around(self, entry: Entry, start: float, end: float) -> Comments:
        """Those from `start` to `end`, and up to a chunk more on either side."""
        return self.parts.comments_around(entry.id, Span(start, end))

    def speech_around(self, entry: Entry, span: Span) -> Speech:
        """The cues that overlap `span`."""
        return self.parts.speech_around(entry.id, span)

    def add_pending(self) -> int:
        """The number of a video that a job has yet to add."""
        with self.writing():
            (last,) = self._db.execute(
                "SELECT seq FROM sqlite_sequence WHERE name = 'videos'"
            ).fetchone()
            self._db.execute("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'videos'")
            self._db.execute("INSERT INTO aliases VALUES (?, NULL)", (last + 1,))
        return int(last + 1)

    def is_pending(self, number: int | None) -> bool:
        query = "SELECT 1 FROM aliases WHERE id = ? AND video IS NULL"
        return bool(self._db.execute(query, (number,)).fetchone())

    def redirect(self, number: int, video: int) -> None:
        """Make a pending or merged video's number lead to another video, and its jobs too."""
        self._db.execute("UPDATE aliases SET video = ? WHERE video = ?", (video, number))
        self._db.execute("UPDATE jobs SET video = ? WHERE video = ?", (video, number))
        self._db.execute("REPLACE INTO aliases VALUES (?, ?)", (number, video))

    def save(
        self,
        number: int | None,
        name: str,
        parts: Sequence[PackedPart],
        totals: Totals | None = None,
    ) -> Entry:
        """Make the video with this number, or a new one, of exactly these parts.

        Parts may come from other videos, which keep the rest of theirs, or else are merged into
        this one. Where another video has the name, it is named 'name (2)'.
        """
        with self.writing():
            sources = dict.fromkeys(part.video for part in parts if part.video)
            before = [self.parts.layout(video) for video in sources]
            after = [self._write(number, name, parts, totals)]
            number = after[0].parts[0].video
            assert number
            for video in sources.keys() - {number}:
                if rest := self.parts.layout(video).parts:
                    after.append(self._write(video, night_name(rest), rest, None))
                else:
                    self.redirect(video, number)
                    self._db.execute("DELETE FROM videos WHERE id = ?", (video,))
            self._follow_footage(before, after)
            return self.entry(number)

    def _write(
        self, number: int | None, name: str, parts: Sequence[PackedPart], totals: Totals | None
    ) -> Layout:
        whole = Packed(name, [] if totals else list(map(self.parts.loaded, parts)))
        stamp = next((part.stamp for part in parts if part.stamp.room), Stamp())
        time_map = Layout(parts).time_map
        spoken = [
            (at, p.spoken.version)
            for at, p in zip(time_map.starts, parts, strict=True)
            if p.spoken.version
        ]
        columns: dict[str, object] = {
            "name": self._free_name(name, number),
            **(totals or Totals.of(whole.video()))._asdict(),
            "speech": sha256(ascii(spoken).encode()).hexdigest()[:8] if spoken else "",
            "duration": time_map.duration,
            "has_media": any(each.part.media and each.part.length != 0 for each in parts),
            "streamer": stamp.streamer,
            "date": stamp.date,
        }
        number = upsert(self._db, "videos", number, columns)
        self._db.execute("DELETE FROM aliases WHERE id = ?", (number,))
        self._db.execute("UPDATE settings SET revision = revision + 1")
        return Layout(self.parts.write(number, parts))

    def _follow_footage(self, before: Sequence[Layout], after: Sequence[Layout]) -> None:
        for layout in before:
            move = Move(layout, after)
            self.reviews.follow_footage(move)
            self.labels.follow_footage(move)

    def _free_name(self, name: str, number: int | None) -> str:
        """Found by halving, as a folder for each video may hold thousands of 'danmaku.xml'."""

        def nth(n: int) -> str:
            return f"{name} ({n})" if n > 1 else name

        def is_free(n: int) -> bool:
            return not (entry := self.named(nth(n))) or entry.id == number

        own = self.numbered(number) if number else None
        if own and re.fullmatch(re.escape(name) + r"( \(\d+\))?", own.name):
            return own.name
        free = next(1 << power for power in count() if is_free(1 << power))
        return nth(bisect_left(range(free), True, free // 2 + 1, key=is_free))

    def remove(self, number: int) -> None:
        """A video, even a pending one, with its decisions, uploads and jobs. Its reels stay."""
        with self.writing():
            for job in self.jobs.of_video(number):
                if job.kind == "cut":
                    self.jobs.cancel(job)
                else:
                    self.jobs.forget(job)
            self._db.execute("DELETE FROM aliases WHERE id = ?", (number,))
            self._db.execute("DELETE FROM videos WHERE id = ?", (number,))
            self._db.execute("UPDATE settings SET revision = revision + 1")
        self.sweep_uploads()

    def is_marked(self, part: PackedPart) -> bool:
        """Whether a label or a decision lies in it."""
        labelled = self._db.execute("SELECT 1 FROM labels WHERE part = ?", (part.id,)).fetchone()
        return bool(labelled) or self.reviews.is_reviewed(part)

    def _undo(self, job: Job) -> None:
        """Take out the parts that a cancelled job added, unless the user has reviewed them."""
        for number in job.result.get("parts", ()):
            if not (part := self.parts.numbered(number)) or self.is_marked(part):
                continue
            assert part.video
            before = self.parts.layout(part.video)
            self.parts.remove(part)
            if rest := [each for each in before.parts if each.id != number]:
                self._follow_footage(
                    [before], [self._write(part.video, night_name(rest), rest, None)]
                )
            else:
                self._db.execute("DELETE FROM videos WHERE id = ?", (part.video,))
                self._db.execute("UPDATE settings SET revision = revision + 1")
                self._db.execute("REPLACE INTO aliases VALUES (?, NULL)", (part.video,))

    def reel_folder(self, job: Job) -> Path:
        return self.folder.resolve() / "reels" / str(job.id)

    def dismiss(self, job: Job) -> None:
        """Forget a job, and delete the reel that it cut or the uploads that it did not add."""
        with self.writing():
            self.jobs.forget(job)
            if job.video and self.is_pending(job.video) and not self.jobs.of_video(job.video):
                self._db.execute("DELETE FROM aliases WHERE id = ?", (job.video,))
        shutil.rmtree(self.reel_folder(job), ignore_errors=True)
        self.sweep_uploads()

    def sweep_uploads(self) -> None:
        """Delete the uploads that no part uses, and no job that may yet run."""

        def used() -> list[Path]:
            with self.reading():
                waiting = (
                    file for job in self.jobs.not_done() for file in job.request.get("files", ())
                )
                return [
                    *(self.uploads.path_of(f["path"]) for f in waiting),
                    *self.parts.uploaded_files(),
                ]

        self.uploads.sweep(used)


def _without(span: Span, hole: Span) -> list[Span]:
    parts = Span(span.start, min(span.end, hole.start)), Span(max(span.start, hole.end), span.end)
    return [part for part in parts if part.length > 0]
