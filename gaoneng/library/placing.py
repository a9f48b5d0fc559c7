"""Putting parts into the library: each in its own video, or in the night that it belongs to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from gaoneng.library.entry import Entry, Totals
from gaoneng.library.matching import LostComments, Updating, matches
from gaoneng.library.packing import PackedPart
from gaoneng.library.store import Library
from gaoneng.progress import Progress
from gaoneng.recordings.nights import group_nights, in_time_order, is_second_copy, night_name
from gaoneng.recordings.pairing import same_recording, signature_of
from gaoneng.timeline.time_map import TimeMap


@dataclass(frozen=True)
class Arrival:
    """One recording, read."""

    name: str
    parts: Sequence[PackedPart]
    """One whose files have not changed is the library's own, with its id."""
    totals: Totals | None = None
    """Of these parts as one video, if they were all read."""
    join: bool | None = None
    """True for one video of exactly these, False to keep them out of their night."""
    offset: float | None = None
    """None leaves a part its own, or gives it that of its night."""
    may_replace: bool = False
    """Whether an upload may take the place of another video or subtitles."""
    number: int | None = None
    """A pending number, for a new video."""
    may_be_bare: bool = False
    """Whether a picture alone makes a video, as when it is about to be transcribed."""


class Placed(NamedTuple):
    entry: Entry
    outcome: Literal["added", "changed", "unchanged"]
    parts: Sequence[PackedPart]
    new_parts: list[int]


def place(library: Library, arrival: Arrival, progress: Progress) -> list[Placed]:
    """The videos that hold the arrival: one, unless the user has kept some of its parts apart."""
    with library.writing():
        parts = list(_matched(library, arrival, progress))
        if arrival.join is not None or parts[1:]:
            parts = [replace(part, apart=arrival.join is False) for part in parts]
        if arrival.join is False:
            videos = [[part] for part in parts]
        elif arrival.join:
            videos = [_joined(library, parts)]
        else:
            videos = [_with_its_video(library, [part]) for part in parts if part.apart]
            videos.append(_night(library, [part for part in parts if not part.apart], progress))
        # With neither comments nor speech, there is nothing to find or to search.
        videos = [
            parts
            for parts in filter(None, videos)
            if arrival.may_be_bare or any(p.part.files or p.id or p.speech for p in parts)
        ]
        return [_save(library, parts, arrival, progress) for parts in videos]


def _matched(library: Library, arrival: Arrival, progress: Progress) -> Iterator[PackedPart]:
    updating = Updating(library, arrival.may_replace, progress)
    taken = {part.id for part in arrival.parts}
    for new in arrival.parts:
        if new.id:  # as it stands now, which another process may have changed
            yield from filter(None, [library.parts.numbered(new.id)])
        elif held := next((each for each in matches(library, new) if each.id not in taken), None):
            taken.add(held.id)
            try:
                yield updating.updated(held, new)
            except LostComments as error:
                if not arrival.parts[1:]:
                    raise
                progress.note(str(error))
                yield held
        else:
            _take_over_files(library, new)
            yield new


def _take_over_files(library: Library, new: PackedPart) -> None:
    """Where another stream was saved over a part's files, that part no longer has its picture."""
    for held, signature in filter(None, map(library.parts.from_file, new.part.files)):
        media = held.part.media
        if media and media == new.part.media and signature_of(media) not in signature.split("|"):
            entry, parts = (
                library.entry(held.video),
                _with_its_video(library, [held.with_part(media=None)]),
            )
            library.save(entry.id, entry.name, parts, entry.totals)


def _with_its_video(library: Library, parts: Sequence[PackedPart]) -> list[PackedPart]:
    """Every part of the videos that these are in, with these in their places, and then new ones."""
    given = {part.id: part for part in parts}
    videos = dict.fromkeys(part.video for part in parts if part.video)
    held = (each for video in videos for each in library.parts.layout(video).parts)
    return [*(given.get(each.id, each) for each in held), *(part for part in parts if not part.id)]


def _joined(library: Library, parts: list[PackedPart]) -> list[PackedPart]:
    """Naming some of one video's parts again does not take the others from it."""
    whole, numbers = _with_its_video(library, parts), [part.id for part in parts]
    in_order = [part.id for part in whole if part.id in numbers] == numbers
    return whole if in_order and all(numbers) and len({p.video for p in parts}) == 1 else parts


def _night(library: Library, parts: list[PackedPart], progress: Progress) -> list[PackedPart]:
    own = {part.id for part in parts}
    near = {each.id: each for part in parts for each in library.parts.near(part.stamp)}
    others = [each for each in near.values() if each.id not in own]
    # Two chats that start together and differ cannot follow one another.
    rivals = {o.video for o in others for p in parts if same_recording(o.stamp, p.stamp)}
    others = [each for each in others if each.video not in rivals]
    if others:
        nights = group_nights([*others, *parts], lambda each: each.part.seconds)
        parts = [each for night in nights if not set(parts).isdisjoint(night) for each in night]
    night = _with_its_video(library, parts)
    for new in [part for part in night if not part.id]:
        for held in [part for part in night if part.id]:
            if copy := _second_copy(library, new, held):
                progress.note(
                    f"{copy.name} is passed over, as another recorder's part holds the same."
                )
                night.remove(copy)
                if copy is new:
                    break
                library.parts.remove(copy)
    return night if len({part.video for part in night}) == 1 else in_time_order(night)


def _second_copy(library: Library, new: PackedPart, held: PackedPart) -> PackedPart | None:
    """Whichever of the two lies within the other. One that has been marked always stays."""
    of_new, of_held = (partial(library.parts.comments_of, each) for each in (new, held))
    if is_second_copy(new.part, held.part, of_new, of_held):
        return new
    if is_second_copy(held.part, new.part, of_held, of_new):
        return new if library.is_marked(held) else held
    return None


def _save(
    library: Library, parts: list[PackedPart], arrival: Arrival, progress: Progress
) -> Placed:
    usual = next((part.part.offset for part in parts if part.id), 0)
    offsets = (part.part.offset if part.id else usual for part in parts)
    parts = [
        part.with_part(offset=own)
        if arrival.offset is None
        else part.with_part(offset=arrival.offset, sync=())
        for part, own in zip(parts, offsets, strict=True)
    ]
    numbers = {part.id for part in parts}
    layouts = {
        v: library.parts.layout(v).parts for v in sorted({p.video for p in parts if p.video})
    }
    number = next((v for v, held in layouts.items() if all(p.id in numbers for p in held)), None)
    before, held = (library.entry(number), layouts[number]) if number else (None, [])
    if before and list(map(library.parts.row_of, held)) == list(map(library.parts.row_of, parts)):
        return Placed(before, "unchanged", held, [])
    if before and len(held) == len(parts):
        name = before.name
    else:
        name = night_name(parts) if arrival.join is None and layouts else arrival.name
    totals = arrival.totals if _timeline(parts) == _timeline(arrival.parts) else None
    if before and _timeline(parts) == _timeline(held):
        totals = before.totals
    pending = arrival.number if library.is_pending(arrival.number) else None
    entry = library.save(number or pending, name, parts, totals)
    if entry.name != name and not before:
        progress.note(
            f'{parts[0].part.file}: the library has other comments named "{name}", '
            f'so these are "{entry.name}"'
        )
    if before and len(parts) > len(arrival.parts) and len(parts) > len(held):
        progress.note(
            f"{entry.name}: now {len(parts)} parts of one night; --no-join keeps them apart."
        )
    saved = library.parts.layout(entry.id).parts
    new_parts = [part.id for part in saved if part.id and part.id not in numbers]
    same = before and (before.totals, before.speech) == (entry.totals, entry.speech)
    return Placed(
        entry, "unchanged" if same else "changed" if before else "added", saved, new_parts
    )


def _timeline(parts: Sequence[PackedPart]) -> tuple[list[str], TimeMap]:
    """Equal for parts that make the same comments at the same times."""
    return [part.digest + part.spoken.version for part in parts], TimeMap.of(
        [each.part for each in parts]
    )
