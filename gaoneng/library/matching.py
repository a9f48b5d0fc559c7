"""Telling which stored part some files are, and what that part takes from them."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gaoneng.errors import GaonengError, WouldReplace
from gaoneng.library.packing import PackedPart
from gaoneng.library.store import Library
from gaoneng.progress import Progress
from gaoneng.recordings.measuring import SAME_LENGTH
from gaoneng.recordings.pairing import (
    SAME_START,
    same_recording,
    seconds_apart,
    signature_of,
    without_copy_mark,
)
from gaoneng.timeline.cues import NO_SPEECH, Speech
from gaoneng.timeline.fingerprint import are_versions
from gaoneng.timeline.part import Part

SAMPLES, SAMPLE_BYTES = 32, 1 << 16


class LostComments(GaonengError):
    """A file that the library holds comments from has none now."""


def matches(library: Library, new: PackedPart) -> Iterator[PackedPart]:
    """The stored parts that `new` is, surest first. Neither a path nor a name is enough alone."""
    parts = library.parts

    def agrees(held: PackedPart) -> bool:
        if new.part.media and not (held.part.files or new.part.files or new.stamp.room):
            return False  # nothing but its path says that it is the same picture
        if held.digest == new.digest or not (held.comments and new.comments):
            return True
        return are_versions(parts.comments_of(held), parts.comments_of(new))

    for path in new.part.files or filter(None, [new.part.media or new.part.subtitles]):
        if known := parts.from_file(path):
            held, signature = known
            # Read with other options, the very same file may give wholly other comments.
            if signature.partition("|")[0] == signature_of(path) or agrees(held):
                yield held
    if new.part.files:
        for held in parts.with_digest(new.digest):
            moved = not any(map(os.path.exists, held.part.files))
            if _stem(held) == _stem(new) or (new.comments and moved):
                yield held
    for held in parts.near(new.stamp):
        if same_recording(held.stamp, new.stamp) and agrees(held):
            yield held
    for held in sorted(
        parts.near(new.stamp), key=lambda held: seconds_apart(held.stamp, new.stamp)
    ):
        halves = not (held.part.files and new.part.files) and not (
            held.part.media and new.part.media
        )
        if halves and seconds_apart(held.stamp, new.stamp) < SAME_START:
            yield held
    named = [] if new.part.files else parts.named(new.name)
    # A picture or subtitles alone join the one part of their name that has none, or has lost them.
    for held in named if len(named) == 1 else ():
        own = held.part.media if new.part.media else held.part.subtitles
        if not (own and own.exists()) or library.uploads.holds(own):
            yield held


def _stem(part: PackedPart) -> str:
    return without_copy_mark(part.name)


class Updating:
    """Brings stored parts up to date. Nothing that only the library holds is lost unasked."""

    def __init__(self, library: Library, may_replace: bool, progress: Progress) -> None:
        self._library, self._may_replace, self._progress = library, may_replace, progress

    def updated(self, held: PackedPart, new: PackedPart) -> PackedPart:
        part = self._with_comments(held, new)
        media = new.part.media if new.part.length or not held.part.picture else None
        if media and self._takes(held, held.part.picture, media):
            part = part.with_part(
                media=new.part.media, length=new.part.length, leaps=new.part.leaps
            )
        if not held.spoken.subtitles and _is_another_picture(held.part, part.part):
            part = part.with_subtitles(NO_SPEECH)  # what was transcribed is not said in it
        if new.part.subtitles and self._takes(held, held.part.subtitles, new.part.subtitles):
            part = part.with_part(subtitles=new.part.subtitles)
            if new.speech and new.spoken.subtitles != held.spoken.subtitles:
                part = self._with_subtitles(part, new.speech)
        if new.part.given_length is not None:
            part = part.with_part(given_length=new.part.given_length)
        return part

    def _with_comments(self, held: PackedPart, new: PackedPart) -> PackedPart:
        old_files, files = (set(map(os.path.realpath, each.part.files)) for each in (held, new))
        if not files:
            return held
        if held.comments and not new.comments and files == old_files:
            raise LostComments(
                f"{new.part.files[0]} holds no comments now, so the library keeps those it had; "
                "to drop them, run gaoneng remove"
            )
        is_upload = self._library.uploads.holds(new.part.files[0])
        if new.digest == held.digest:
            if is_upload and all(map(os.path.exists, old_files)):
                return held
            new = replace(new, chunks=None)
        elif new.comments < held.comments and files != old_files and new.part.given_length is None:
            return held  # an earlier copy, or one of the files that were laid over each other
        # An upload's name has none of the folders that may tell its room.
        stamp = held.stamp if held.stamp.room and (is_upload or not new.stamp.room) else new.stamp
        kept = replace(held.part, name=new.name, files=new.part.files, stamp=stamp)
        kept = replace(kept, comments=new.part.comments, last_comment=new.part.last_comment)
        return replace(
            new,
            part=kept,
            id=held.id,
            video=held.video,
            apart=held.apart,
            speech=None,
            spoken=held.spoken,
        )

    def _with_subtitles(self, part: PackedPart, speech: Speech) -> PackedPart:
        """They may be our own transcript, saved beside the video, of only what was heard."""
        new, old = part.with_subtitles(speech), self._library.parts.cues.read(part.id)
        if part.speech is not None or not all(
            any(a - 1 <= cue.start <= b + 1 for a, b in old.heard) for cue in speech
        ):
            return new
        if not part.spoken.subtitles and {(c.start, c.text) for c in speech} <= {
            (c.start, c.text) for c in old
        }:
            return replace(part, spoken=part.spoken._replace(subtitles=new.spoken.subtitles))
        return replace(new, speech=replace(speech, heard=old.heard))

    def _takes(self, part: PackedPart, held: Path | None, new: Path) -> bool:
        """Whether a video or subtitles file takes the place of the one held."""
        is_upload = self._library.uploads.holds
        if not held or held == new or not held.exists() or not (is_upload(held) or is_upload(new)):
            return True
        if _same_content(held, new):
            return not is_upload(new)
        if is_upload(new) and not self._may_replace:
            raise WouldReplace(f"{part.name} already has {held.name}; {new.name} would replace it")
        if not self._may_replace:
            self._progress.note(f"{new}: left out, as {part.name} has the uploaded {held.name}.")
        return self._may_replace


def _is_another_picture(old: Part, new: Part) -> bool:
    """A file may grow, and a copy of it has its length."""
    growth = (new.length or 0) - (old.length or 0)
    is_same = growth > -SAME_LENGTH if old.media == new.media else abs(growth) < SAME_LENGTH
    return bool(old.length) and not is_same


def _same_content(one: Path, other: Path) -> bool:
    """By samples, as a night is tens of gigabytes, and two encodings differ all through."""

    def samples(path: Path) -> tuple[int, list[bytes]]:
        size = path.stat().st_size
        with path.open("rb") as file:
            places = (max(size - SAMPLE_BYTES, 0) * n // (SAMPLES - 1) for n in range(SAMPLES))
            return size, [file.read(SAMPLE_BYTES) for place in places if file.seek(place) == place]

    return samples(one) == samples(other)
