"""Bringing a library to the current format, in one transaction, so that a kill loses nothing."""

import json
import math
import os
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from gaoneng.comments import Comments, Reading, video_name
from gaoneng.comments.times import shifted
from gaoneng.database import transaction
from gaoneng.errors import GaonengError
from gaoneng.library import schema
from gaoneng.library.connection import FORMAT, format_of
from gaoneng.library.entry import Totals
from gaoneng.library.packing import PackedPart, unpack
from gaoneng.library.parts import Layout
from gaoneng.library.store import Library
from gaoneng.progress import QUIET
from gaoneng.recordings.kinds import File
from gaoneng.recordings.pairing import Neighbours
from gaoneng.recordings.recorders import stamp_of
from gaoneng.speech.subtitles import read_subtitles
from gaoneng.timeline.part import NO_COMMENTS, Part

_UPLOAD = re.compile(r"[/\\]uploads[/\\]([0-9a-f]{16})[/\\]([^/\\]+)$")


def migrate(db: sqlite3.Connection, folder: Path) -> None:
    def run(statements: Iterable[str]) -> None:
        for statement in statements:
            db.execute(statement)

    with transaction(db):
        found = format_of(db)  # another process may have done it meanwhile
        if found < 1:
            run(schema.FORMAT_1)
        if found < 2:
            run(schema.FORMAT_2)
            _ToFormat2(db, Library(folder, db, read_only=False)).run()
            run(schema.DROPPED_IN_2)
        db.execute(f"PRAGMA user_version = {FORMAT}")


class _ToFormat2:
    """Format 1 had no parts: it stored comments already joined and moved by their offset."""

    def __init__(self, db: sqlite3.Connection, library: Library) -> None:
        self._db, self._library = db, library

    def run(self) -> None:
        rows = self._db.cursor()
        rows.row_factory = sqlite3.Row
        videos = """SELECT id, name, digest, comments, seconds, source, stamp, media, subtitles,
            notes, basis, analyses.duration FROM videos LEFT JOIN analyses ON video = id"""
        for video in rows.execute(videos).fetchall():
            self._video(video)
        for job in rows.execute("SELECT * FROM jobs").fetchall():
            self._job(job)

    def _path(self, text: str) -> Path:
        """Format 1 had an upload's full path, which is wrong once the library has been moved."""
        found = _UPLOAD.search(text)
        return self._library.uploads.folder.joinpath(*found.groups()) if found else Path(text)

    def _video(self, old: sqlite3.Row) -> None:
        library, number = self._library, old["id"]
        how = json.loads(old["stamp"] or "{}")
        reading = Reading(**how.get("reading", {}))
        files = tuple(self._path(line) for line in old["source"].split("\n") if os.path.isabs(line))  # noqa: PTH117
        whole = Part(
            video_name(files[0]) if files else old["name"],
            media=old["media"] and self._path(old["media"]),
            length=old["duration"] if not files[1:] else None,
            subtitles=old["subtitles"] and self._path(old["subtitles"]),
            files=files,
            comments=replace(NO_COMMENTS, notes=tuple(json.loads(old["notes"]))),
            offset=reading.offset or 0,
        )
        if len(files) == 1:
            whole = replace(whole, stamp=stamp_of(File.at(files[0]).stem, files[0]))
        query = "SELECT first, last, columns FROM old_chunks WHERE video = ? ORDER BY rowid"
        chunks = self._db.execute(query, (number,)).fetchall()
        self._db.execute("DELETE FROM old_chunks WHERE video = ?", (number,))  # its room is reused
        if whole.offset or files[1:]:
            comments = unpack((columns for _, _, columns in chunks), whole.comments.notes)
            split = _split(whole, shifted(comments, -whole.offset), how.get("lengths"))
            parts, totals = [PackedPart.of(part, reading) for part in split], None
        else:  # its chunks are right as they are
            whole = replace(whole, last_comment=chunks[-1][1] if chunks else None)
            plain = replace(reading, offset=None)
            parts = [PackedPart(whole, old["digest"], old["comments"], plain, chunks)]
            seconds = min(old["seconds"], math.ceil(whole.length or old["seconds"]))
            totals = Totals(old["digest"], old["comments"], seconds)
        for place, part in enumerate(parts):
            with suppress(GaonengError):  # `doctor` tells of a file that is gone
                if subtitles := part.part.subtitles:
                    parts[place] = part.with_subtitles(read_subtitles(subtitles, None, QUIET))
                    totals = None
        entry = library.save(number, old["name"], parts, totals)
        layout = library.parts.layout(number)
        self._anchor(number, layout)
        states = dict(zip(files, how.get("files", ()), strict=False))
        for part in layout.parts:
            for path in part.part.files:
                # Never equal to a file's whole signature, so it is read again when next indexed.
                signature = f"{' '.join(map(str, states.get(path, ())))}|migrated"
                library.parts.remember(path, signature, part.id)
        if old["basis"] and old["digest"] in old["basis"]:
            self._db.execute("UPDATE analyses SET basis = ? WHERE video = ?", (entry.basis, number))

    def _anchor(self, video: int, layout: Layout) -> None:
        """Anchor all clips and labels to the first part, which starts at zero, then move them."""
        library, first = self._library, layout.parts[0].id
        owner = None if layout.parts[1:] else first
        self._db.execute("UPDATE clips SET part = ? WHERE video = ?", (first, video))
        self._db.execute(
            "UPDATE labels SET part = ?, owner = ? WHERE video = ?", (first, owner, video)
        )
        if layout.parts[1:]:
            for stored in library.reviews.clips(video):
                library.reviews.change(video, stored)
            library.labels.replace(video, library.labels.spans(video))

    def _job(self, old: sqlite3.Row) -> None:
        library, request = self._library, json.loads(old["request"])
        if old["kind"] == "add":
            paths = {kind: self._path(path) for kind, path in request["files"].items()}
            files = [
                {"path": library.uploads.text_of(path), "name": path.name, "kind": kind}
                for kind, path in paths.items()
            ]
            request = {"files": files, "attach": "comments" not in paths}
        elif old["kind"] == "cut":
            request["pieces"] = [
                (video, part, start, end, title)
                for video, start, end, title in request["pieces"]
                for part in [next((p.id for p in library.parts.layout(video).parts), None)]
            ]
        self._db.execute(
            "UPDATE jobs SET request = ? WHERE id = ?", (json.dumps(request), old["id"])
        )
        if old["promised"] and not library.numbered(old["promised"]):
            entry = library.numbered(old["video"])
            if entry or (old["kind"] in ("add", "download") and old["state"] != "done"):
                alias = old["promised"], entry and entry.id
                self._db.execute("REPLACE INTO aliases VALUES (?, ?)", alias)


def _split(whole: Part, comments: Comments, lengths: Sequence[float] | None) -> list[Part]:
    """The parts that were joined by their lengths or start times; else the whole as one."""
    if not whole.files[1:]:
        return [whole.with_comments(comments)]
    neighbours = Neighbours()
    beside = [neighbours.part_of(File.at(path)._replace(kind="comments")) for path in whole.files]
    stated = [each.stamp.stated for each in beside if each.stamp.stated is not None]
    if lengths:
        starts = list(accumulate(lengths, initial=0.0))[: len(beside)]
    elif len(stated) == len(beside):
        starts = [round(start - min(stated), 3) for start in stated]
    else:
        return [whole.with_comments(comments)]
    parts = []
    for start, end in pairwise([*sorted(set(starts)), math.inf]):
        own = [each for each, at in zip(beside, starts, strict=True) if at == start]
        rows = comments.rows_between(start or -math.inf, end)
        fields: dict[str, Any] = {
            "media": next((path for each in own for path in each.media), None),
            "subtitles": own[0].subtitles,
        }
        part = replace(
            whole,
            name=own[0].name,
            files=tuple(each.comments[0] for each in own),
            given_length=round(end - start, 6) if lengths and end < math.inf else None,
            stamp=own[0].stamp,
            **{
                field: (None if start else getattr(whole, field)) or it
                for field, it in fields.items()
            },
        )
        parts.append(
            part.with_comments(shifted(comments.take(np.arange(rows.start, rows.stop)), -start))
        )
    return parts
