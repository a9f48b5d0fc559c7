"""Which files make up one part. This is the only such rule, for folders and for the page alike."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from gaoneng.comments import COMMENT_SUFFIXES, video_name
from gaoneng.progress import QUIET, Progress
from gaoneng.recordings.kinds import MEDIA_SUFFIXES, SUBTITLE_SUFFIXES, File, files_among
from gaoneng.recordings.recorders import head_of, stamp_of
from gaoneng.timeline.stamp import Stamp

SAME_START = 60  # seconds between a video and a chat file that began together under other names
ZONE_STEP = 900  # every time zone is a multiple of this many seconds from UTC
_PREFERENCE = {
    "comments": COMMENT_SUFFIXES,
    "video": MEDIA_SUFFIXES,
    "subtitles": SUBTITLE_SUFFIXES,
}
_LANGUAGE = re.compile(r"(?i)\.[a-z]{2,3}(-[a-z]{2,4})?$")  # of subtitles, as in film.zh-CN.srt
_COPY = re.compile(r"(?i)(?<=.)( ?\(\d{1,2}\)|( - |[ _])(copy|副本|複製)( ?\(?\d{1,2}\)?)?)$")


@dataclass(frozen=True)
class PartFiles:
    """A part that has yet to be read."""

    name: str
    comments: tuple[Path, ...] = ()
    """The first that can be read is used. The others are raw logs and converted copies."""
    media: tuple[Path, ...] = ()
    """The longest is used, unless it is a reel."""
    subtitles: Path | None = None
    stamp: Stamp = Stamp()  # noqa: RUF009  (it is immutable)
    given_length: float | None = field(default=None, compare=False)
    media_named: bool = False
    """Whether the user named the media, which is then used even if it is a reel."""

    @classmethod
    def of(cls, files: Sequence[File]) -> PartFiles:
        """From files that belong together, each kind in order of preference."""
        comments, media, subtitles = ([f for f in files if f.kind == kind] for kind in _PREFERENCE)
        first = (comments or media or subtitles)[0]
        stamp = stamp_of(first.stem, first.path if comments else None)
        if comments and media and not stamp.room:
            stamp = stamp_of(media[0].stem, None)
        return cls(
            first.stem.rpartition("/")[2],
            tuple(file.path for file in comments),
            tuple(file.path for file in media),
            next((file.path for file in subtitles), None),
            stamp,
        )

    @property
    def paths(self) -> list[Path]:
        return [*self.comments, *self.media, *filter(None, [self.subtitles])]

    def signature(self) -> str:
        """Differs once any of its files does. It starts with the first file's own."""
        return "|".join(map(signature_of, self.paths))


def signature_of(path: Path) -> str:
    """Differs once the file has been written to; empty if it is not there."""
    try:
        state = path.stat()
    except OSError:
        return ""
    return f"{state.st_size} {state.st_mtime_ns} {state.st_ctime_ns}"


def pair(files: Iterable[File], progress: Progress) -> list[PartFiles]:
    """Files go together by their stem or, if a recorder wrote them, by room and start time."""
    by_stem, files = defaultdict[str, list[File]](list), [file for file in files if file.kind]
    stems = {file.stem for file in files if file.kind != "subtitles"}
    for file in files:
        plain = _LANGUAGE.sub("", file.stem) if file.stem not in stems else file.stem
        by_stem[plain if plain in stems else file.stem].append(file)
    parts = {stem: PartFiles.of(sorted(group, key=_rank)) for stem, group in by_stem.items()}
    for stem, part in list(parts.items()):
        original = parts.get(without_copy_mark(stem), part)
        if original is not part and _same_bytes(part.comments, original.comments):
            parts[without_copy_mark(stem)] = _merged(original, parts.pop(stem))
    paired = _by_start(_with_rooms(_with_true_starts(parts)))
    for part in paired:
        for copy in part.comments[1:]:
            progress.note(
                f"{copy}: taken for a copy of {part.comments[0].name}; name it to read it"
            )
    return paired


def without_copy_mark(stem: str) -> str:
    """'film (1)' or 'film - 副本' → 'film'."""
    return _COPY.sub("", stem)


def same_recording(one: Stamp, other: Stamp) -> bool:
    """Whether two stamps are of copies, or of the chat and the picture, of one part."""
    if not one.room or (one.room, one.number) != (other.room, other.number):
        return False
    pairs = (one.named, other.named), (one.stated, other.stated)
    agree = [abs(a - b) < 0.5 for a, b in pairs if a is not None and b is not None]
    return bool(agree) and all(agree)


def seconds_apart(one: Stamp, other: Stamp) -> float:
    """Infinite unless they are of one room."""
    if not one.room or one.room != other.room or one.start is None or other.start is None:
        return float("inf")
    return abs(one.start - other.start)


class Neighbours:
    """Finds the files that lie beside a named one. Each folder is listed once."""

    def __init__(self) -> None:
        self._stems: dict[Path, dict[str, list[str]]] = {}
        self._parts: dict[Path, list[PartFiles]] = {}

    def part_of(self, named: File) -> PartFiles:
        """The part that a comments file or a video belongs to, with no other of its kind."""
        names = self._names_in(named.path.parent).get(video_name(named.path), [])
        others = [name for name in names if name != named.path.name]
        beside = [
            file for file in files_among(named.path.parent, others) if file.kind != named.kind
        ]
        part = PartFiles.of([named, *sorted(beside, key=_rank)])
        if part.stamp.named is not None and not (part.comments and part.media):
            whole = (each for each in self.parts_in(named.path.parent) if named.path in each.paths)
            part = next(whole, part)
        if named.kind == "video":
            return replace(part, media=(named.path,), media_named=True)
        if named.kind == "subtitles":
            return replace(part, subtitles=named.path)
        return replace(part, comments=(named.path,))

    def parts_in(self, folder: Path) -> list[PartFiles]:
        if folder not in self._parts:
            names = [name for group in self._names_in(folder).values() for name in group]
            self._parts[folder] = pair(files_among(folder, names), QUIET)
        return self._parts[folder]

    def _names_in(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._stems:
            stems = self._stems[folder] = defaultdict(list)
            with suppress(OSError):  # reading the named file will say what is wrong
                for name in os.listdir(folder):  # noqa: PTH208
                    stems[stem := video_name(name)].append(name)
                    if name.lower().endswith((".srt", ".vtt")) and _LANGUAGE.search(stem):
                        stems[_LANGUAGE.sub("", stem)].append(name)
        return self._stems[folder]


def _rank(file: File) -> tuple[int, int]:
    """Of x.json and x.live_chat.json, the longer name is sure to be comments."""
    suffixes, name = _PREFERENCE[file.kind or "comments"], file.name.lower()
    return next((n for n, s in enumerate(suffixes) if name.endswith(s)), len(suffixes)), -len(name)


def _same_bytes(one: Sequence[Path], other: Sequence[Path]) -> bool:
    import filecmp

    with suppress(OSError, IndexError):
        return filecmp.cmp(one[0], other[0], shallow=False)
    return False


def _merged(first: PartFiles, second: PartFiles) -> PartFiles:
    return replace(
        first,
        comments=first.comments + second.comments,
        media=first.media + second.media,
        subtitles=first.subtitles or second.subtitles,
    )


def _with_true_starts(parts: dict[str, PartFiles]) -> dict[str, PartFiles]:
    """DDTV numbers a night's chat files under the first one's name, and their videos not.

    A chat file's own start is told by when its comments were sent, and the first file shows the
    time zone of the names.
    """
    zones: dict[Stamp, float] = {}
    for stem, part in sorted(parts.items(), key=lambda item: item[1].stamp.number):
        stamp = part.stamp
        if not (stamp.number and stamp.named and part.comments) or part.media or stamp.stated:
            continue
        said = re.findall(r'<d p="([\d.]{1,12})(?:,[^,"]*){3},(\d{10}),', head_of(part.comments[0]))
        if said:
            start = int(said[-1][1]) - float(said[-1][0])
            first = round((stamp.named - start) / ZONE_STEP) * ZONE_STEP
            zone = zones.setdefault(stamp._replace(number=0), first)
            parts[stem] = replace(part, stamp=stamp._replace(named=start + zone))
    return parts


def _with_rooms(parts: dict[str, PartFiles]) -> list[PartFiles]:
    """A part with no header takes the room and streamer that the headers beside it agree on."""
    stated = defaultdict[str, set[tuple[str, str]]](set)
    for stem, part in parts.items():
        if part.stamp.stated is not None:
            stated[stem.rpartition("/")[0]].add(part.stamp[:2])
    for stem, part in parts.items():
        rooms = stated[stem.rpartition("/")[0]]
        if len(rooms) == 1 and part.stamp.room and part.stamp.stated is None:
            ((room, streamer),) = rooms
            # Unless its name gives another room.
            folder = stem.split("/")[-2:][0]
            if part.stamp.room in (room, streamer, folder, part.stamp.title):
                parts[stem] = replace(part, stamp=part.stamp._replace(room=room, streamer=streamer))
    return list(parts.values())


def _by_start(parts: list[PartFiles]) -> list[PartFiles]:
    """Copies of a recorder's part become one, and so do its chat and video under two names."""

    def size(part: PartFiles) -> int:
        return sum(os.path.getsize(path) for path in part.comments[:1] if os.path.isfile(path))  # noqa: PTH202

    by_room = defaultdict[str, list[int]](list)
    for number, part in enumerate(parts):
        if part.stamp.room:
            by_room[part.stamp.room].append(number)
    kept = dict(enumerate(parts))
    for numbers in by_room.values():
        numbers.sort(key=lambda n: (parts[n].stamp.start, parts[n].stamp.number))
        for earlier, later in pairwise(numbers):
            copies = kept[earlier], kept[later]
            # Whether two chat files with only a header in common are copies, their comments tell.
            is_sure = all(p.stamp.named for p in copies) or not all(p.comments for p in copies)
            if is_sure and same_recording(copies[0].stamp, copies[1].stamp):
                del kept[earlier]
                kept[later] = _merged(*sorted(copies, key=lambda p: (-size(p), len(p.name))))
        chats = [n for n in numbers if n in kept and kept[n].comments and not kept[n].media]
        videos = [n for n in numbers if n in kept and kept[n].media and not kept[n].comments]
        halves = (
            (seconds_apart(kept[c].stamp, kept[v].stamp), c, v) for c in chats for v in videos
        )
        for _, chat, video in sorted(half for half in halves if half[0] < SAME_START):
            if video in kept and not kept[chat].media:
                kept[chat] = _merged(kept[chat], kept.pop(video))
    return list(kept.values())
