"""A recorder's whole folder, looked at again and again. A look costs what has changed."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gaoneng.home import home_folder
from gaoneng.progress import QUIET, Progress
from gaoneng.recordings.kinds import File, files_among, without_our_own
from gaoneng.recordings.measuring import seconds_of
from gaoneng.recordings.pairing import PartFiles, pair
from gaoneng.recordings.recorders import HEAD_BYTES
from gaoneng.recordings.recording import Recording, is_stub, nights_of

UNFINISHED = ".part"  # ends a video's name until biliup or yt-dlp has written it all


class Tree:
    def __init__(self, top: Path, progress: Progress, output: Path | None = None) -> None:
        self._top, self._progress = top, progress
        ours = filter(None, (output, home_folder().resolve()))
        self._skipped = [each for each in ours if each != top and each.is_relative_to(top)]
        self._sizes: dict[Path, dict[str, int]] = {}
        """Of each folder's files."""
        self._parts: dict[Path, list[PartFiles]] = {}
        self._seconds: dict[PartFiles, float] = {}

    def knows(self, file: Path) -> bool:
        """Whether it has been listed with all of its header, so that its growth is no news."""
        return self._sizes.get(file.parent, {}).get(file.name, 0) >= HEAD_BYTES

    def look(self, folders: Iterable[Path] | None = None, below: bool = True) -> list[Recording]:
        """The nights that have changed in these folders, or anywhere; a room's are in order.

        With `below`, the new folders in them are looked at too.
        """
        waiting = [self._top] if folders is None else list(filter(self._is_inside, folders))
        unseen = set(self._sizes if folders is None else ())
        touched: set[PartFiles] = set()
        while waiting:
            sizes, inside = self._listing(folder := waiting.pop())
            waiting += (e for e in inside if folders is None or (below and e not in self._sizes))
            unseen.discard(folder)
            touched |= self._changed_parts(folder, sizes)
        for folder in unseen:
            touched |= self._changed_parts(folder, {})
            del self._sizes[folder], self._parts[folder]
        rooms, by_room = set(map(room_of, touched)), defaultdict[str, list[PartFiles]](list)
        for parts in self._parts.values() if rooms else ():
            for part in parts:
                if (room := room_of(part)) in rooms:
                    by_room[room].append(part)
        shrunk = set(map(room_of, touched.difference(*by_room.values())))
        return [
            night
            for room, parts in by_room.items()
            for night in nights_of(parts, None, QUIET, self._seconds_of)
            if (room in shrunk or not touched.isdisjoint(night.parts))
            and not all(map(is_stub, night.parts))
        ]

    def _is_inside(self, folder: Path) -> bool:
        if not folder.is_relative_to(self._top):
            return False
        is_hidden = any(name.startswith(".") for name in folder.relative_to(self._top).parts)
        return folder == self._top or not (is_hidden or self._is_skipped(folder))

    def _is_skipped(self, folder: Path) -> bool:
        return any(map(folder.is_relative_to, self._skipped))

    def _listing(self, folder: Path) -> tuple[dict[str, int], list[Path]]:
        sizes, below = {}, []
        try:
            with os.scandir(folder) as entries:
                for entry in (each for each in entries if not each.name.startswith(".")):
                    with suppress(OSError):  # it was renamed meanwhile
                        if entry.is_dir(follow_symlinks=False):
                            below.append(Path(entry.path))
                        elif entry.is_file():
                            sizes[entry.name] = entry.stat().st_size
        except FileNotFoundError, NotADirectoryError:
            pass
        except OSError as error:
            self._progress.note(f"{folder}: skipped ({error.strerror}); check its permissions")
        return sizes, [each for each in below if not self._is_skipped(each)]

    def _changed_parts(self, folder: Path, sizes: dict[str, int]) -> set[PartFiles]:
        """As they were, and as they are."""
        before, old_parts = self._sizes.get(folder), self._parts.get(folder, [])
        if sizes == before:
            return set()
        self._sizes[folder], before = sizes, before or {}
        if not old_parts or _headers(sizes) != _headers(before):
            self._parts[folder] = _parts_in(folder, list(sizes))
        changed = {name for name, _ in sizes.items() ^ before.items()}
        touched = [
            part
            for part in (*old_parts, *self._parts[folder])
            if any(path.name in changed for path in part.paths)
        ]
        for part in touched:
            self._seconds.pop(part, None)
        return set(touched)

    def _seconds_of(self, part: PartFiles) -> float:
        if part not in self._seconds:
            self._seconds[part] = chat_seconds(part) or seconds_of(part)
        return self._seconds[part]


def _headers(sizes: dict[str, int]) -> dict[str, int]:
    """Equal for two listings whose files have the same kinds and stamps."""
    return {name: min(size, HEAD_BYTES) for name, size in sizes.items()}


def _parts_in(folder: Path, names: list[str]) -> list[PartFiles]:
    unfinished = (file_at(folder / name) for name in names if name.endswith(UNFINISHED))
    videos = [file for file in unfinished if file.kind == "video"]
    return pair([*without_our_own(list(files_among(folder, names))), *videos], QUIET)


def file_at(path: Path) -> File:
    """Under the name that it will have once it is finished."""
    return File.at(path, File.at(path).name.removesuffix(UNFINISHED))


def room_of(part: PartFiles) -> str:
    """A part that is no recorder's is a room of its own."""
    return part.stamp.room or File.at(part.paths[0].with_name(part.name)).name


def chat_seconds(part: PartFiles) -> float:
    """Its last comment's time, which is told far sooner than its picture's length."""
    return seconds_of(replace(part, media=()))
