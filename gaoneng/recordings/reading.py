"""Reading a recording's files into parts. A file that cannot be used costs only its own part."""

import os
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gaoneng.comments import Reading
from gaoneng.comments.collector import counted
from gaoneng.comments.join import check_one_timeline, merge
from gaoneng.comments.limits import MAX_COMMENTS
from gaoneng.comments.read import CommentFile, read_file
from gaoneng.errors import GaonengError
from gaoneng.progress import Noted
from gaoneng.recordings.measuring import measure
from gaoneng.recordings.nights import in_time_order, is_second_copy
from gaoneng.recordings.pairing import PartFiles
from gaoneng.recordings.recording import Recording
from gaoneng.timeline.part import Part


class ReadParts(NamedTuple):
    parts: list[Part]
    notes: list[str]
    """On the files and the pictures. Those on the comments are in each part's own."""


class _Read(NamedTuple):
    part: Part
    file: CommentFile | None
    fault: GaonengError | None
    """Why its comments could not be read."""
    notes: tuple[str, ...]


class _ChatFile(NamedTuple):
    path: Path
    absolute: Path
    exists: bool
    data: bytes | None = None


class BegunPart(NamedTuple):
    """A part with all but its comments."""

    part: Part
    notes: tuple[str, ...]
    chat_files: list[_ChatFile]


def fetch_recording(recording: Recording, reading: Reading, *, whole: bool) -> list[BegunPart]:
    """All that `read_recording` takes from the disk, so that another machine can do the rest.

    A comments file that cannot be opened is an OSError.
    """
    several = len(recording.parts) > 1 or not whole
    fetched = []
    for files in recording.parts:
        begun = _begin(files, reading, True, several)
        loaded = [
            each._replace(path=each.absolute, data=each.path.read_bytes())
            for each in begun.chat_files
        ]
        fetched.append(begun._replace(chat_files=loaded))
    return fetched


def read_recording(
    recording: Recording,
    reading: Reading,
    *,
    chat: bool = True,
    whole: bool = True,
    fetched: Sequence[BegunPart] = (),
) -> ReadParts:
    """Without `chat`, only the comments that decide a part's length are read.

    Unless it is `whole`, the rest of the night is elsewhere, and these parts may all be stubs.
    """
    several = len(recording.parts) > 1 or not whole
    shares_chat = recording.joined and not any(files.comments for files in recording.parts[1:])
    read: list[_Read] = []
    # Only their comments tell a second recorder's parts from the first's.
    reads_chat = chat or (several and not recording.joined)
    for place, files in enumerate(recording.parts):
        begun = fetched[place] if fetched else _begin(files, reading, reads_chat, several)
        read.append(_read(begun, reading, several and shares_chat))
        if sum(len(each.part.comments) for each in read) > MAX_COMMENTS:
            raise GaonengError(
                f"{files.paths[0]} takes the join over the limit of {MAX_COMMENTS:,} comments. "
                "Join fewer."
            )
    faults = [each.fault for each in read if each.fault]
    if faults and whole and not any(each.file or (several and each.part.length) for each in read):
        raise faults[0]
    if not several:
        ((part, _, _, notes),) = read
        if part.length == 0:
            notes = (f"{notes[0]} (so clips are not kept within its length)", *notes[1:])
        return ReadParts([part], list(notes))
    notes_on_all = [note for each in read for note in _notes_on(each, chat)]
    usable = [each for each in read if each.file or each.part.length or each.part.given_length]
    if recording.joined:
        return ReadParts(_placed(usable), notes_on_all)
    return ReadParts(_without_copies([each.part for each in usable], notes_on_all), notes_on_all)


def _begin(files: PartFiles, reading: Reading, chat: bool, several: bool) -> BegunPart:
    media, length, notes, leaps = measure(files)
    if files.media_named and length == 0 and not (several and os.path.isfile(files.media[0])):
        raise GaonengError(notes[0])
    subtitles = files.subtitles and files.subtitles.absolute()
    part = Part(files.name, media, length, subtitles, stamp=files.stamp, leaps=leaps)
    part = replace(part, offset=reading.offset or 0, given_length=files.given_length)
    if subtitles and chat:
        heard = Noted()
        try:
            from gaoneng.speech.subtitles import read_subtitles

            part = replace(part, speech=read_subtitles(subtitles, reading.encoding, heard))
        except GaonengError as error:
            if not (files.comments or files.media):
                raise
            heard.note(f"{error} (so it was left out)")
        notes += tuple(heard.notes)
    paths = files.comments if chat or not length else ()
    return BegunPart(part, notes, [_ChatFile(p, p.absolute(), os.path.lexists(p)) for p in paths])


def _read(begun: BegunPart, reading: Reading, shared: bool) -> _Read:
    """`shared` says that its comments file serves for the later parts too."""
    (part, notes, chat_files), fault = begun, None
    for path, absolute, exists, data in chat_files:
        try:
            file = read_file(path, reading, None if shared else part.length or None, data)
        except GaonengError as error:
            if not exists:
                raise  # a mistyped name is no stub
            fault = fault or error
            continue
        stamp = part.stamp._replace(stated=part.stamp.stated or file.started)
        part = replace(part, files=(absolute,), stamp=stamp).with_comments(file.comments)
        return _Read(part, file, None, notes)
    return _Read(part, None, fault, notes)


def _notes_on(read: _Read, chat: bool) -> list[str]:
    part = read.part
    if not (part.length or len(part.comments) or part.given_length):
        cause = f" ({read.fault})" if read.fault and not part.media else ""
        return [] if read.file else [f"{part.name} is a stub, so it is left out{cause}."]
    if chat and not read.file:
        return [*read.notes, f"{part.name} has no chat{f' ({read.fault})' if read.fault else '.'}"]
    return list(read.notes)


def _without_copies(parts: list[Part], notes: list[str]) -> list[Part]:
    def is_copy(part: Part, of: Part) -> bool:
        return is_second_copy(part, of, lambda: part.comments, lambda: of.comments)

    kept: list[Part] = []
    for part in sorted(parts, key=lambda part: -part.seconds):
        if original := next((other for other in kept if is_copy(part, other)), None):
            notes.append(f"{part.name} is passed over, as {original.name} holds the same.")
        else:
            kept.append(part)
    return [part for part in parts if part in kept]


def _placed(read: list[_Read]) -> list[Part]:
    """Files that the user joined. Each is a part, or shares another's timeline."""
    parts = [each.part for each in read]
    if any(part.given_length is not None for part in parts):
        ends = [sum(part.given_length != 0 for part in parts[:n]) for n in range(len(parts))]
        return _overlaid_by(parts, ends)
    videos = list(dict.fromkeys(part.media for part in parts if part.media))
    telling = [part for part in parts if len(part.comments) or part.stamp.start or part.length]
    timed = all(part.stamp.start is not None for part in telling)
    if videos[1:]:
        firsts = [next(o for o in parts if o.media == p.media) if p.media else p for p in parts]
        return _overlaid_by(parts, [parts.index(first) for first in firsts])
    if telling and timed:
        ordered = in_time_order(telling)
        return _overlaid_by(ordered, [(part.stamp.start, part.stamp.number) for part in ordered])
    check_one_timeline([each.file for each in read if each.file])
    return [_overlaid(parts)]


def _overlaid_by(parts: Sequence[Part], keys: Sequence[Hashable]) -> list[Part]:
    groups = defaultdict[Hashable, list[Part]](list)
    for part, key in zip(parts, keys, strict=True):
        groups[key].append(part)
    return list(map(_overlaid, groups.values()))


def _overlaid(parts: Sequence[Part]) -> Part:
    """Segments or repeated downloads, which share one timeline, as one part."""
    if len(parts) == 1:
        return parts[0]
    merged = merge([part.comments for part in parts])
    notes = [note for part in parts for note in part.comments.notes]
    if doubles := sum(len(part.comments) for part in parts) - len(merged):
        repeated = counted(doubles, "comment")
        notes.append(f"{parts[0].name} and the files joined to it repeat {repeated}, kept once.")
    whole = replace(
        max(parts, key=lambda part: part.length or 0),
        name=parts[0].name,
        files=tuple(path for part in parts for path in part.files),
        given_length=parts[-1].given_length,
    )
    return whole.with_comments(replace(merged, notes=tuple(notes)))
