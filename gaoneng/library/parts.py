"""The parts that the library holds, with their comments, and the files that they came from."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from gaoneng.comments import Comments, Reading
from gaoneng.comments.join import merge
from gaoneng.comments.times import noted
from gaoneng.library.connection import file_key
from gaoneng.library.cues import Cues
from gaoneng.library.packing import PackedPart, SpeechSummary, unpack, unpack_texts
from gaoneng.library.uploads import Uploads
from gaoneng.timeline.cues import NO_SPEECH, Speech
from gaoneng.timeline.part import NO_COMMENTS, Part, SyncPiece
from gaoneng.timeline.spans import Span
from gaoneng.timeline.stamp import Stamp
from gaoneng.timeline.time_map import TimeMap

NEAR_SECONDS = 48 * 3600  # either side of a part, for the rest of its night in any time zone
_PLAIN_FIELDS = ("length", "last_comment", "offset", "given_length")
KEPT_TIME_MAPS = 4096

_time_maps: dict[tuple[str, ...], TimeMap] = {}


class Layout:
    """A stored video's parts. A stored time is *anchored*: it counts from its part's start."""

    def __init__(self, parts: Sequence[PackedPart]) -> None:
        self.parts = parts
        self.places = {part.id: place for place, part in enumerate(parts)}

    @cached_property
    def time_map(self) -> TimeMap:
        return TimeMap.of([each.part for each in self.parts])

    def anchor(self, span: Span) -> tuple[int | None, Span]:
        """The id of the part in which a span starts, and the span in that part's time."""
        place = self.time_map.part_at(span.start)
        return self.parts[place].id, self.time_map.to_part(place, span)

    def in_video(self, part: int | None, span: Span) -> Span:
        return self.time_map.to_video(self.places[part], span)


class Move:
    """A video's parts before a change, and the videos that hold them after it."""

    def __init__(self, before: Layout, after: Sequence[Layout]) -> None:
        self._before = before
        self._after = {number: layout for layout in after for number in layout.places}
        self.parts = [number for number in before.places if number in self._after]

    def pieces(self, part: int, span: Span) -> list[tuple[PackedPart, Span]]:
        """What an anchored span must become to keep its frames; nothing if it can stay."""
        pieces: list[tuple[PackedPart, Span]] = []
        follows = None
        for old_place, piece in self._before.time_map.pieces(self._before.in_video(part, span)):
            number = self._before.parts[old_place].id
            if not (layout := self._after.get(number)):
                continue
            place = layout.places[number]
            length, start = layout.time_map.lengths[place], layout.time_map.starts[place]
            if piece.start < length < piece.end:
                piece = Span(piece.start, length)
            if follows == (layout, start):
                first, earlier = pieces.pop()
                end = layout.time_map.to_part(
                    layout.places[first.id], layout.in_video(number, piece)
                ).end
                pieces.append((first, Span(earlier.start, end)))
            else:
                pieces.append((layout.parts[place], piece))
            follows = layout, round(start + length, 6)
        return [] if [(each.id, piece) for each, piece in pieces] == [(part, span)] else pieces


class Parts:
    def __init__(self, connection: sqlite3.Connection, uploads: Uploads) -> None:
        self._db, self._uploads, self.cues = connection, uploads, Cues(connection)

    def _where(self, condition: str, *values: object) -> list[PackedPart]:
        rows = self._db.execute(
            "SELECT id, video, name, digest, comments, room IS NULL, reading, details FROM parts"
            f" WHERE {condition} ORDER BY video, place",
            values,
        )
        return [self._part(*row) for row in rows]

    def _part(
        self, number: int, video: int, name: str, digest: str, size: int, apart: int, *texts: str
    ) -> PackedPart:
        reading, details = map(json.loads, texts)
        path = self._uploads.path_of
        part = Part(
            name,
            media=details["media"] and path(details["media"]),
            subtitles=details["subtitles"] and path(details["subtitles"]),
            files=tuple(map(path, details["files"])),
            comments=noted(NO_COMMENTS, *details["notes"]) if details["notes"] else NO_COMMENTS,
            stamp=Stamp(*details["stamp"]),
            sync=tuple(map(SyncPiece._make, details["sync"])),
            leaps=tuple(map(tuple, details.get("leaps", ()))),
            **{field: details[field] for field in _PLAIN_FIELDS},
        )
        stored = part, digest, size, Reading(**reading), None, number, video, bool(apart)
        return PackedPart(*stored, spoken=SpeechSummary(*details["spoken"]))

    def layout(self, video: int) -> Layout:
        return Layout(self._where("video = ?", video))

    def all(self) -> list[PackedPart]:
        return self._where("1")

    def numbered(self, number: int | None) -> PackedPart | None:
        return next(iter(self._where("id = ?", number)), None)

    def named(self, name: str) -> list[PackedPart]:
        return self._where("name = ?", name)

    def with_digest(self, digest: str) -> list[PackedPart]:
        return self._where("digest = ?", digest)

    def near(self, stamp: Stamp) -> list[PackedPart]:
        """Those of its room that may be of its night."""
        if not stamp.room or stamp.start is None:
            return []
        around = stamp.start - NEAR_SECONDS, stamp.start + NEAR_SECONDS
        return self._where("room = ? AND started BETWEEN ? AND ?", stamp.room, *around)

    def read_specially(self, name: str) -> list[PackedPart]:
        """Those of a name that needed an option, such as --encoding, to be read."""
        return self._where("name = ? AND reading != '{}'", name)

    def from_file(self, path: Path) -> tuple[PackedPart, str] | None:
        """The part that a file last gave, and the signature that its files had then."""
        query = "SELECT part, signature FROM files WHERE path = ?"
        number, signature = self._db.execute(query, (file_key(path),)).fetchone() or (0, "")
        return (part, signature) if (part := self.numbered(number)) else None

    def remember(self, path: Path, signature: str, part: int | None) -> None:
        if not self._uploads.holds(path):
            self._db.execute(
                "REPLACE INTO files VALUES (?, ?, ?)", (file_key(path), signature, part)
            )

    def with_chunks(self, part: PackedPart) -> PackedPart:
        if part.chunks is not None:
            return part
        query = "SELECT first, last, columns FROM chunks WHERE part = ? ORDER BY rowid"
        return replace(part, chunks=self._db.execute(query, (part.id,)).fetchall())

    def loaded(self, part: PackedPart) -> PackedPart:
        """With its comments and its speech."""
        speech = self.cues.read(part.id) if part.speech is None else part.speech
        return replace(self.with_chunks(part), speech=speech)

    def speech_around(self, video: int, span: Span) -> Speech:
        """The cues that overlap a span of the video's time."""
        layout, found = self.layout(video), NO_SPEECH
        for place, part in enumerate(layout.parts):
            own = self.cues.read(part.id, layout.time_map.to_part(place, span))
            found += layout.time_map.place_speech(place, own)
        return found

    def comments_of(self, part: PackedPart) -> Comments:
        return self.with_chunks(part).unpacked().comments

    def time_map(self, video: int) -> tuple[list[int], TimeMap]:
        """With its parts' ids. Making one takes longer than reading a scene, so they are kept."""
        query = "SELECT id, details FROM parts WHERE video = ? ORDER BY place"
        rows = self._db.execute(query, (video,)).fetchall()
        details = tuple(text for _, text in rows)
        if not (time_map := _time_maps.get(details)):
            if len(_time_maps) >= KEPT_TIME_MAPS:
                _time_maps.clear()
            parts = [self._part(0, video, "", "", 0, 0, "{}", text).part for text in details]
            time_map = _time_maps[details] = TimeMap.of(parts)
        return [number for number, _ in rows], time_map

    def comments_around(
        self, video: int, span: Span, read: Callable[[list[bytes]], Comments] = unpack
    ) -> Comments:
        """Those in a span of the video's time, and up to a chunk more on either side."""
        parts, time_map = self.time_map(video)
        query = (
            "SELECT columns FROM chunks WHERE part = ? AND first < ? AND last >= ? ORDER BY rowid"
        )
        found = []
        for place, part in enumerate(parts):
            start, end = time_map.comment_span(place, span)
            if chunks := [chunk for (chunk,) in self._db.execute(query, (part, end, start))]:
                found.append(time_map.place(place, read(chunks)))
        return merge(found) if found else NO_COMMENTS

    def typed_during(self, video: int, span: Span) -> tuple[list[float], list[str]]:
        """The times and texts of the comments in a span."""
        comments = self.comments_around(video, span, unpack_texts)
        rows = comments.rows_between(*span)
        return comments.times[rows].tolist(), comments.texts[rows]

    def said_during(self, video: int, span: Span) -> tuple[list[float], list[str]]:
        """The same, of the cues that start in it."""
        parts, time_map = self.time_map(video)
        cues = [
            (time_map.to_video(place, Span(start, start)).start, text)
            for place, part in enumerate(parts)
            for start, text in self.cues.starting(part, time_map.to_part(place, span))
        ]
        return [time for time, _ in cues], [text for _, text in cues]

    def write(self, video: int, parts: Sequence[PackedPart]) -> list[PackedPart]:
        """Make these the video's parts, in this order. Clips and labels move with their part."""
        starts = Layout(parts).time_map.starts
        return [self._write(video, n, starts[n], part) for n, part in enumerate(parts)]

    def row_of(self, packed: PackedPart) -> dict[str, object]:
        """Its columns, but for where it lies."""
        part, text = packed.part, self._uploads.text_of
        details = {
            "media": part.media and text(part.media),
            "subtitles": part.subtitles and text(part.subtitles),
            "files": list(map(text, part.files)),
            "notes": part.comments.notes,
            "stamp": part.stamp,
            "spoken": packed.spoken,
            "sync": part.sync,
            "leaps": part.leaps,
            **{field: getattr(part, field) for field in _PLAIN_FIELDS},
        }
        options = {name: it for name, it in asdict(packed.reading).items() if it is not None}
        return {
            "name": part.name,
            "digest": packed.digest,
            "comments": packed.comments,
            "room": None if packed.apart else part.stamp.room,
            "started": part.stamp.start,
            "reading": json.dumps(options),
            "details": json.dumps(details),
        }

    def _write(self, video: int, place: int, start: float, packed: PackedPart) -> PackedPart:
        columns = {"video": video, "place": place, "start": start, **self.row_of(packed)}
        number = upsert(self._db, "parts", packed.id, columns)
        if packed.id and packed.video != video:
            for table in ("clips", "labels"):
                self._db.execute(f"UPDATE {table} SET video = ? WHERE part = ?", (video, number))
        if packed.chunks is not None:
            # Copies of its old files no longer say what it holds.
            for table in ("chunks", "files") if packed.id else ():
                self._db.execute(f"DELETE FROM {table} WHERE part = ?", (number,))
            rows = ((number, *chunk) for chunk in packed.chunks)
            self._db.executemany("INSERT INTO chunks VALUES (?, ?, ?, ?)", rows)
        if packed.speech is not None:
            self.cues.replace(number, packed.speech)
        return replace(packed, id=number, video=video, chunks=None, speech=None)

    def remove(self, part: PackedPart) -> None:
        self._db.execute("DELETE FROM parts WHERE id = ?", (part.id,))

    def uploaded_files(self) -> Iterator[Path]:
        """Among others, every uploaded file that a part uses."""
        for each in self._where("""details LIKE '%"uploads/%'"""):
            yield from filter(None, (*each.part.files, each.part.media, each.part.subtitles))


def upsert(
    db: sqlite3.Connection, table: str, number: int | None, columns: dict[str, object]
) -> int:
    """Update the row with this id, or insert one. Returns its id."""
    assignments = ", ".join(f"{name} = ?" for name in columns)
    update = f"UPDATE {table} SET {assignments} WHERE id = ?"
    if number and db.execute(update, (*columns.values(), number)).rowcount:
        return number
    insert = f"INSERT INTO {table} (id, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})"
    return db.execute(insert, (number, *columns.values())).lastrowid or 0
