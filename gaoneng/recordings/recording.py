"""From the paths that a user gave to the videos that they stand for. Only headers are read."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gaoneng.comments import MAX_SECONDS
from gaoneng.comments.collector import counted
from gaoneng.errors import GaonengError
from gaoneng.progress import Progress
from gaoneng.recordings.kinds import File, Kind, files_below, in_order, is_byproduct
from gaoneng.recordings.measuring import seconds_of
from gaoneng.recordings.nights import group_nights, in_time_order, night_name
from gaoneng.recordings.pairing import Neighbours, PartFiles, pair

SecondsOf = Callable[[PartFiles], float]
STUB_BYTES = 1 << 16


@dataclass(frozen=True)
class Recording:
    """One video's files, part by part, before they are read."""

    name: str
    parts: tuple[PartFiles, ...]
    joined: bool = False
    """Whether the user said that these are one video, and not only their recorder."""

    @property
    def has_comments(self) -> bool:
        return any(part.comments for part in self.parts)

    @property
    def has_media(self) -> bool:
        return any(part.media for part in self.parts)

    @property
    def paths(self) -> list[Path]:
        return [path for part in self.parts for path in part.paths]

    def with_lengths(self, lengths: Sequence[float]) -> Recording:
        """Each part's length, but perhaps the last's. 0 lays a file under the next one."""
        if len(self.parts) - len(lengths) not in (0, 1) or not all(
            0 <= n <= MAX_SECONDS for n in lengths
        ):
            raise GaonengError(
                f"{self.paths[0]}: {counted(len(self.parts), 'file')} "
                "cannot be joined with the lengths "
                f"{', '.join(f'{n:g}' for n in lengths)}. Give --lengths one length for each file."
            )
        given = zip(self.parts, [*lengths, None], strict=False)
        return replace(self, parts=tuple(replace(part, given_length=n) for part, n in given))


def recordings_at(
    paths: Sequence[Path],
    join: bool | None,
    progress: Progress,
    *,
    lengths: Sequence[float] | None = None,
    skipped: Collection[Path] = (),
    seconds_of: SecondsOf = seconds_of,
    usual: Kind = "comments",
) -> list[Recording]:
    """The videos in files and folders, other than the `skipped` files.

    With `join`, all are one video. Unless it is False, a folder's parts are grouped into nights.
    A named file of no known kind is taken for the `usual`.
    """
    neighbours, taken = Neighbours(), set(map(os.path.realpath, skipped))

    def is_new(path: Path) -> bool:
        before = len(taken)
        taken.add(os.path.realpath(path))
        return len(taken) > before

    found: list[Recording] = []
    for path in paths:
        if path.is_dir():
            parts = pair(
                (file for file in files_below(path, progress) if is_new(file.path)), progress
            )
            if join:
                found += map(alone, _wanted(parts))
            else:
                found += without_stubs(nights_of(parts, join, progress, seconds_of), progress)
        elif not (paths[1:] and is_byproduct(path.name)) and is_new(path):
            file = File.at(path)
            if not file.kind:
                file = file._replace(kind=usual)
            part = neighbours.part_of(file)
            # A part whose video and comments are both named is one part.
            if all(map(is_new, part.comments[:1] if file.kind != "comments" else ())):
                taken.update(map(os.path.realpath, part.media))
                found.append(alone(part))
    if not found:
        named = ", ".join(map(str, paths))
        raise GaonengError(f"{named}: no comment files there; name a file or another folder")
    if not join:
        return found
    parts = [recording.parts[0] for recording in found]
    if lengths:
        return [Recording(parts[0].name, tuple(parts), joined=True).with_lengths(lengths)]
    if any(path.is_dir() for path in paths):
        return [Recording(night_name(parts := in_time_order(parts)), tuple(parts), joined=True)]
    whole = in_time_order(_with_unnamed(parts, neighbours))
    return [Recording(parts[0].name, tuple(whole), joined=True)]


def nights_of(
    parts: Sequence[PartFiles],
    join: bool | None,
    progress: Progress,
    seconds_of: SecondsOf = seconds_of,
) -> list[Recording]:
    """Leaves out a picture that is no recorder's and has nothing beside it."""
    parts = [part for part in parts if part.comments or part.subtitles or part.stamp.room]
    if join is False:
        return list(map(alone, parts))
    nights = [
        Recording(night_name(night), tuple(night)) for night in group_nights(parts, seconds_of)
    ]
    for night in nights:
        if night.parts[1:]:
            progress.note(
                f"{night.name}: {len(night.parts)} parts are one night; --no-join keeps them apart."
            )
    return nights


def without_stubs(nights: list[Recording], progress: Progress) -> list[Recording]:
    """Without what a recorder wrote on trying a room that was not live."""
    stubs = [night for night in nights if all(map(is_stub, night.parts))]
    for part in (part for night in stubs for part in night.parts):
        progress.note(f"{part.name} is a stub, so it is left out.")
    return [night for night in nights if night not in stubs]


def is_stub(part: PartFiles) -> bool:
    small = all(os.path.isfile(path) and path.stat().st_size < STUB_BYTES for path in part.paths)
    return bool(part.stamp.room) and small and not seconds_of(part)


def alone(part: PartFiles) -> Recording:
    return Recording(part.name, (part,))


def _wanted(parts: list[PartFiles]) -> list[PartFiles]:
    """A folder's parts, when it is one video. A stray video without comments is not among them."""
    chats = [part for part in parts if part.comments]
    return [
        part
        for part in parts
        if part.comments
        or (part.media and (part.stamp.room or not chats or _is_between(part, chats)))
    ]


def _with_unnamed(named: list[PartFiles], neighbours: Neighbours) -> list[PartFiles]:
    """With the parts that `*.xml` or `*.flv` misses, as they lack a file of that kind.

    Otherwise the comments and the videos of one night would give two different timelines.
    """
    if len(named) < 2 or not any(part.media for part in named):
        return named
    paths = {path for part in named for path in part.paths}
    by_video = named[0].media_named
    beside = [
        part for folder in {path.parent for path in paths} for part in neighbours.parts_in(folder)
    ]
    others = [
        part for part in beside if paths.isdisjoint(part.paths) and (part.comments or part.media)
    ]
    unnameable = [part for part in others if not (part.media if by_video else part.comments)]
    if not unnameable:
        return named
    if not all(part.stamp.room for part in named):
        between = [part for part in unnameable if _is_between(part, named)]
        return sorted(named + between, key=lambda part: in_order(part.name)) if between else named
    nights = group_nights([*named, *others], seconds_of)
    rest = [part for night in nights if named[0] in night for part in night if part not in named]
    # If the user left out a part that could have been named, the choice was meant.
    return named + rest if all(part in unnameable for part in rest) else named


def _is_between(part: PartFiles, parts: Sequence[PartFiles]) -> bool:
    """As P2 is between P1 and P3."""
    names = [in_order(each.name) for each in parts]
    alike = len({re.sub(r"\d+", "", each.name) for each in (part, *parts)}) == 1
    return alike and names == sorted(names) and names[0] < in_order(part.name) < names[-1]
