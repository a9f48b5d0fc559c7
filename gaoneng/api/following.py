"""Following a night's comments as they are written, for its moments as they end."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from gaoneng.api.loading import AS_IT_IS, PathLike
from gaoneng.api.method_setup import method_meant, ready_method
from gaoneng.clips.choosing import Choice
from gaoneng.clips.live import LiveChooser
from gaoneng.comments import MAX_SECONDS, Reading
from gaoneng.comments.growing import GrowingFile
from gaoneng.comments.times import shifted
from gaoneng.errors import GaonengError
from gaoneng.methods.base import Method
from gaoneng.progress import LOGGED, Progress
from gaoneng.recordings.finishing import Activity
from gaoneng.recordings.finishing import Waits as Waits
from gaoneng.recordings.growing_night import GrowingNight
from gaoneng.recordings.measuring import measure
from gaoneng.recordings.pairing import PartFiles, signature_of
from gaoneng.recordings.part_keys import PartKey
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.part import NO_COMMENTS, Part
from gaoneng.timeline.time_map import TimeMap
from gaoneng.timeline.video import Video

LOOK_SECONDS = 0.05
FOLLOWING = Waits(next_part=15)
METHOD_OPTIONS = ("vectors", "kind", "window", "step", "solr")


class LiveClip(NamedTuple):
    """A moment that was chosen as the stream ran."""

    clip: Clip
    """In the time of the night's chats, laid end to end."""
    part: PartKey
    at: float
    """Its start in that part's comments."""

    def placed(self, parts: Sequence[Part], time_map: TimeMap) -> Clip | None:
        """In the video's time; None if its part is not among these."""
        if (place := self.part.place_in(parts)) is None:
            return None
        start = max(time_map.comment_time(place, self.at), 0)
        return replace(self.clip, start=start, end=round(start + self.clip.span.length, 6))

    def stored(self) -> list[Any]:
        return [asdict(self.clip), self.part, self.at]

    @classmethod
    def restored(cls, stored: Sequence[Any]) -> LiveClip:
        clip, part, at = stored
        texts = {name: tuple(clip[name]) for name in ("keywords", "quotes")}
        return cls(Clip(**clip | texts), PartKey(*part), at)


class Follower:
    """One night's chat, part after part. A new one may go on from another's `position`."""

    def __init__(
        self,
        method: Method,
        choice: Choice,
        reading: Reading,
        position: float = 0,
        found: Sequence[LiveClip] = (),
        hurry: bool = False,
    ) -> None:
        self._method, self._choice, self._reading, self._hurry = method, choice, reading, hurry
        self.found = list(found)
        self._chooser = LiveChooser(method, choice, position, [each.clip for each in found])
        self._keys: list[PartKey] = []
        self._chat_lengths: list[float] = []
        """Of the parts that have been begun."""
        self._file: GrowingFile | None = None
        self._signature, self._opening = "", list[str]()

    @property
    def position(self) -> float:
        return self._chooser.position

    def update(
        self, parts: Sequence[PartFiles], activity: Activity, is_over: bool
    ) -> Iterator[LiveClip]:
        """The moments that have ended since the last call."""
        chats = [part for part in parts if part.comments]
        while chats:
            if self._keys:
                place = self._keys[-1].place_in(chats)
                later = chats[place + 1 :] if place is not None else self._after(chats)
                if place is not None:
                    is_whole = is_over or (bool(later) and activity.is_finished(chats[place]))
                    yield from self._read(chats[place].comments[0], is_whole)
                    later = later if is_whole else []
                chats = later
            if chats:
                self._keys.append(PartKey.of(chats[0]))
                self._chat_lengths.append(0)
                self._file, self._opening = None, []
        if is_over:
            yield from map(self._anchored, self._chooser.finish())

    def _after(self, chats: Sequence[PartFiles]) -> list[PartFiles]:
        return [part for part in chats if PartKey.of(part) > self._keys[-1]]

    def _read(self, path: Path, is_whole: bool) -> Iterator[LiveClip]:
        signature = f"{signature_of(path)} {is_whole}"
        if self._file and (self._file.path, self._signature) == (path, signature):
            return
        self._file = self._file or GrowingFile(path, self._reading)
        self._file.path, self._signature = path, signature
        start = self._chats().starts[-1]
        try:
            for comments, from_start in self._file.read(complete=is_whole):
                if from_start and self._opening:
                    self._start_again(start, comments.texts[: len(self._opening)] == self._opening)
                self._opening = comments.texts[:1] if from_start else self._opening
                if len(comments) and comments.times[-1] > MAX_SECONDS:
                    comments = comments.take((comments.times <= MAX_SECONDS).nonzero()[0])
                self._chooser.add(shifted(comments, start))
            # Only once all is read, as a file need not be in time order.
            yield from map(self._anchored, self._chooser.advance(self._hurry))
            self._chat_lengths[-1] = max(math.ceil(self._chooser.reached - start), 0)
        except GaonengError:
            # A stub, or a file that is being renamed, costs only itself.
            if not any(key.start for key in self._keys) and path.exists():
                raise

    def _start_again(self, start: float, is_same_stream: bool) -> None:
        """The file has been replaced. What was announced of the same stream is not repeated."""
        chosen = [c for c in self._chooser.chosen if is_same_stream or c.end <= start]
        position = self.position if is_same_stream else start
        self._chooser = LiveChooser(self._method, self._choice, position, chosen)

    def _chats(self) -> TimeMap:
        return TimeMap((*self._chat_lengths[:-1], math.inf))

    def _anchored(self, clip: Clip) -> LiveClip:
        chats = self._chats()
        place = chats.part_at(clip.start)
        self.found.append(LiveClip(clip, self._keys[place], chats.to_part(place, clip.span).start))
        return self.found[-1]

    def listed_parts(self, parts: Sequence[PartFiles]) -> list[Part]:
        """Measured, but with no comments loaded."""
        lengths = {
            k.place_in(parts): n for k, n in zip(self._keys, self._chat_lengths, strict=True)
        }
        return [
            Part(
                files.name,
                measured.media,
                measured.length,
                files=files.comments[:1],
                last_comment=lengths[place] - 1 if lengths.get(place) else None,
                offset=self._reading.offset or 0,
                stamp=files.stamp,
                leaps=measured.leaps,
            )
            for place, files in enumerate(parts)
            for measured in [measure(files)]
        ]


def choice_of(finding: dict[str, Any]) -> Choice:
    """From the keywords of `find`."""
    given = {each.name: finding[each.name] for each in fields(Choice) if each.name in finding}
    return Choice(**given | {"everything": bool(finding.get("all") or finding.get("everything"))})


@contextmanager
def live_method(finding: dict[str, Any], progress: Progress) -> Iterator[Method]:
    """The method that the keywords of `find` ask for."""
    model = Path(finding["model"]) if finding.get("model") else None
    options: dict[str, Any] = {name: finding.get(name) for name in METHOD_OPTIONS}
    options["kind"] = options["kind"] or "live"
    with ready_method(
        method_meant(finding.get("method"), model, options["vectors"]),
        Video("", NO_COMMENTS),
        model=model,
        progress=progress,
        **options,
    ) as method:
        yield method


@dataclass(frozen=True)
class Announced:
    video: str
    clip: Clip
    """In the time of the followed file and the parts after it."""
    file: Path
    """The part in which it starts."""
    in_file: float

    def as_dict(self) -> dict[str, Any]:
        """What `gaoneng find --follow --json` prints."""
        where = {"file": str(self.file), "start_in_file": self.in_file}
        return {"video": self.video, **asdict(self.clip), **where}


def follow(
    path: PathLike,
    *,
    waits: Waits = FOLLOWING,
    reading: Reading = AS_IT_IS,
    progress: Progress = LOGGED,
    **finding: Any,
) -> Iterator[Announced]:
    """Each moment of a growing comments file, soon after it ends. It goes on into later parts.

    A folder stands for its newest night. `finding` holds the keywords of `find`.
    """
    known = {"all", "method", "model", *METHOD_OPTIONS, *(each.name for each in fields(Choice))}
    for name in sorted(finding.keys() - (known - {"total"})):
        raise GaonengError(f"--{name.replace('_', '-')} needs a whole video; leave out --follow")
    choice, night, activity = choice_of(finding), GrowingNight(Path(path)), Activity(waits)
    with live_method(finding, progress) as method:
        follower, is_over = Follower(method, choice, reading, hurry=True), False
        while not is_over:
            activity.look(parts := night.parts())
            # Nothing more is to come for a file that was finished already, or is no recorder's.
            may_go_on = activity.has_grown and parts[-1].stamp.room
            is_over = activity.is_over if may_go_on else activity.is_closed
            for found in follower.update(parts, activity, is_over):
                listed = follower.listed_parts(parts)
                time_map = TimeMap.of(listed)
                if clip := found.placed(listed, time_map):
                    place = time_map.part_at(clip.start)
                    at = time_map.to_part(place, clip.span).start
                    yield Announced(night.name, clip, listed[place].file, at)
            time.sleep(0 if is_over else LOOK_SECONDS)
    if not follower.found:
        progress.note(f"{night.name}: no moments stood out")
