"""The folder of one watched night's clips, kept right through kills and a full disk.

Clips are cut in a hidden folder and then moved into place. Each move is recorded in the library
before it is made, so that the next run finishes it. A file that is not ours is never replaced.
"""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any
from zlib import crc32

from gaoneng.api.workspace import open_library
from gaoneng.export.clips_json import FORMAT
from gaoneng.files import write_text
from gaoneng.recordings.part_keys import PartKey
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

LIVE, DRAFTS, LIST = "live", ".drafts", "clips.json"


@dataclass
class MadeClip:
    part: PartKey
    start: float
    """In that part's picture, so that a part which comes later does not move it."""
    length: float
    entry: dict[str, Any]
    """As clips.json has it."""
    endings: dict[str, str]
    """Of the name of each of its files, by the file's kind."""
    stem: str
    """With its folder, below the night's."""
    goes_to: str = ""
    title: str = ""
    """Before any template was filled with it."""
    is_told: bool = False
    """Whether the user's command has been run for it."""

    def span_in(self, video: Video) -> Span:
        place = PartKey(*self.part).place_in(video.parts)
        own = Span(self.start, round(self.start + self.length, 3))
        return Span(0, 0) if place is None else video.time_map.to_video(place, own)

    @property
    def folder(self) -> str:
        return self.stem.rpartition("/")[0]


class NightFolder:
    def __init__(self, output: Path, night: int) -> None:
        with open_library() as library:
            watched = library.watched.night(night)
        self._night, self.path = night, output / watched.folder
        self.clips = [MadeClip(**each) for each in watched.made.get("clips", ())]
        self.handled: int = watched.made.get("handled", 0)
        """How many of the night's live moments have been cut or passed over."""
        self._lists: list[int] = watched.made.get("lists", [])
        """A checksum of each list that we have written."""
        self._finish_moves()

    @property
    def is_anothers(self) -> bool:
        """Whether the night was done with another library, as on another machine."""
        return not self._lists and not self.clips and (self.path / LIST).exists()

    def save(self) -> None:
        made = {"clips": [*map(asdict, self.clips)], "handled": self.handled, "lists": self._lists}
        with open_library() as library:
            library.watched.update(self._night, made=made)

    def files(self, clip: MadeClip, stem: str = "") -> dict[str, Path]:
        return {kind: self.path / f"{stem or clip.stem}{end}" for kind, end in clip.endings.items()}

    def new_drafts(self) -> Path:
        """An empty folder to cut into."""
        drafts = self.path / DRAFTS / "new"
        shutil.rmtree(drafts, ignore_errors=True)
        return drafts

    def drafted(self, video: Video) -> Iterator[MadeClip]:
        """The clips that have been cut there."""
        drafts = self.path / DRAFTS / "new"
        for entry in json.loads((drafts / LIST).read_bytes())["clips"]:
            stem = entry["files"]["video"].removesuffix(".mp4")
            endings = {kind: name.removeprefix(stem) for kind, name in entry["files"].items()}
            place = video.time_map.part_at(entry["start"] + 0.001)
            own = video.time_map.to_part(place, Span(entry["start"], entry["end"]))
            key = PartKey.of(video.parts[place])
            yield MadeClip(key, own.start, own.length, entry, endings, f"{DRAFTS}/new/{stem}")

    def move(self, moves: Sequence[tuple[MadeClip, str]]) -> None:
        """Give clips these stems, or the nearest that are free. New clips are recorded with it."""
        moves = [(clip, stem) for clip, stem in moves if clip.stem != stem]
        leaving = {clip.stem for clip, _ in moves}
        taken = {c.stem.casefold() for c in self.clips if c.stem not in leaving}
        for clip, wanted in moves:
            for stem in chain([wanted], (f"{wanted} ({copy})" for copy in count(2))):
                files = self.files(clip, stem).values()
                is_free = stem in leaving or not any(map(os.path.lexists, files))
                if is_free and stem.casefold() not in taken:
                    clip.goes_to = stem
                    taken.add(stem.casefold())
                    break
        self.save()
        self._finish_moves()

    def _finish_moves(self) -> None:
        # Two clips may swap names, so all step aside first.
        moving = {number: clip for number, clip in enumerate(self.clips) if clip.goes_to}
        for number, clip in moving.items():
            self._rename(clip, f"{DRAFTS}/{number}")
        if moving:
            self.save()
            for clip in moving.values():
                self._rename(clip, clip.goes_to)
                clip.goes_to = ""
            self.save()
        shutil.rmtree(self.path / DRAFTS, ignore_errors=True)
        with suppress(OSError):
            (self.path / LIVE).rmdir()

    def _rename(self, clip: MadeClip, stem: str) -> None:
        for old, new in zip(
            self.files(clip).values(), self.files(clip, stem).values(), strict=True
        ):
            if old != new and old.exists():  # an uploader may have deleted it
                new.parent.mkdir(parents=True, exist_ok=True)
                old.rename(new)
        clip.stem = stem

    def listed(self, clip: MadeClip, video: Video) -> dict[str, Any]:
        start, end = (round(time, 3) for time in clip.span_in(video))
        files = {kind: path.name for kind, path in self.files(clip).items()}
        return clip.entry | {"start": start, "end": end, "files": files}

    def write_lists(self, video: Video) -> None:
        """A clips.json beside the best clips, and one beside the others, unless it was edited."""
        for folder in ("", LIVE):
            entries = [self.listed(clip, video) for clip in self.clips if clip.folder == folder]
            entries.sort(key=lambda entry: entry["start" if folder else "rank"])
            path = self.path / folder / LIST
            if path.exists() and crc32(path.read_bytes()) not in self._lists:
                continue
            if entries:
                listing = {"format": FORMAT, "video": video.name, "clips": entries}
                text = json.dumps(listing, ensure_ascii=False, indent=2) + "\n"
                self._lists = [*{*self._lists, crc32(text.encode())}]
                self.save()
                write_text(path, text)
            else:
                path.unlink(missing_ok=True)
        with suppress(OSError):
            (self.path / LIVE).rmdir()
