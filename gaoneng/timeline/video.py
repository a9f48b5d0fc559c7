"""One film or one night: its parts, its comments, and what methods derive from those."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments import MAX_SECONDS, Comments
from gaoneng.comments.collector import counted
from gaoneng.comments.join import merge
from gaoneng.comments.times import with_offset
from gaoneng.errors import GaonengError
from gaoneng.files import as_text
from gaoneng.text.phrase_flags import Flags, Phrases, find_phrases
from gaoneng.text.tokens import Tokens
from gaoneng.timeline.audience import Audience
from gaoneng.timeline.cues import NO_SPEECH, Speech
from gaoneng.timeline.fingerprint import Fingerprint, digest_of, fingerprint_of, same_video
from gaoneng.timeline.part import Part
from gaoneng.timeline.spans import Span
from gaoneng.timeline.time_map import TimeMap
from gaoneng.timeline.windows import Windowing


@dataclass(frozen=True, eq=False)
class Video:
    name: str
    comments: Comments
    """In the video's time."""
    parts: tuple[Part, ...] = ()
    """In order. A video made from comments in memory has none."""
    duration: float | None = None
    """The real length in seconds, where the picture was measured."""
    id: int | None = None
    """Its number in the library, if it came from there."""
    is_live: bool = False
    """Whether it is still being recorded, so that its last seconds are no ending."""

    @classmethod
    def of(cls, name: str, parts: Sequence[Part], number: int | None = None) -> Video:
        """The parts one after another, with their comments put in place by the time map."""
        for part in parts:
            if not abs(part.offset) <= MAX_SECONDS:
                raise GaonengError(
                    f"{name} cannot be moved by {part.offset} s. Give --offset in seconds."
                )
        time_map = TimeMap.of(parts)
        placed = [time_map.place(place, part.comments) for place, part in enumerate(parts)]
        comments = merge(placed)
        notes = [note for part in parts for note in part.comments.notes]
        notes += _placing_notes(parts, time_map)
        comments = replace(comments, notes=tuple(dict.fromkeys(notes)))
        comments = with_offset(comments, 0, next(iter(parts[0].files), Path(name)))
        return cls(name, comments, tuple(parts), time_map.duration, number)

    @cached_property
    def time_map(self) -> TimeMap:
        return TimeMap.of(self.parts) if self.parts else TimeMap()

    @property
    def files(self) -> list[Path]:
        return [f for p in self.parts for f in (*p.files, p.media, p.subtitles) if f]

    def listed_parts(self) -> list[dict[str, str | float]]:
        return list_parts(self.parts, self.seconds)

    def with_speech(self, spoken: Sequence[Speech]) -> Video:
        """With each part's speech. What has been derived from the comments is kept."""
        parts = (replace(p, speech=own) for p, own in zip(self.parts, spoken, strict=True))
        video = replace(self, parts=tuple(parts))
        vars(video).update(
            {k: v for k, v in vars(self).items() if k not in ("parts", "speech", "extent")}
        )
        return video

    def moved(self, offset: float) -> Video:
        """With this offset for its comments, in place of any that it had."""
        parts = self.parts or [Part(self.name).with_comments(self.comments)]
        return Video.of(
            self.name, [replace(part, offset=offset, sync=()) for part in parts], self.id
        )

    @cached_property
    def seconds(self) -> int:
        """The length of a curve: to the last comment, or the media's end if that is sooner."""
        commented = max(math.floor(self.comments.times[-1]) + 1, 0) if len(self.comments) else 0
        return commented if self.duration is None else min(commented, math.ceil(self.duration))

    @cached_property
    def speech(self) -> Speech:
        """In the video's time."""
        spoken = (self.time_map.place_speech(n, part.speech) for n, part in enumerate(self.parts))
        return sum(spoken, NO_SPEECH)

    @cached_property
    def extent(self) -> int:
        """The seconds that are indexed: `seconds`, or up to the last cue if that is later."""
        return max(self.seconds, math.ceil(min(self.speech.end, self.duration or math.inf)))

    @cached_property
    def audience(self) -> Audience:
        return Audience.of(self.comments, self.seconds)

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens.of(self.audience.folded)

    @cached_property
    def phrases(self) -> Phrases:
        return find_phrases(self.tokens)

    @property
    def phrase_flags(self) -> Flags:
        return self.phrases.flags

    @cached_property
    def words(self) -> list[str]:
        """The keywords of each of the audience's comments, joined by spaces."""
        from gaoneng.text.words import words_of_each

        return words_of_each(self.audience.folded)

    @cached_property
    def digest(self) -> str:
        """Equal for videos whose comments are the same."""
        return digest_of(self.comments)

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return fingerprint_of(self.comments.times.tolist(), self.comments.texts)

    def is_copy_of(self, other: Video) -> bool:
        """Whether the two are downloads of one video."""
        return self.digest == other.digest or same_video(self.fingerprint, other.fingerprint)

    def answering(self, span: Span, lag: float) -> slice:
        """Where the audience's comments on a stretch lie, if they trail it by about `lag`."""
        return slice(*np.searchsorted(self.audience.times, [span.start + lag / 2, span.end + lag]))

    def each_second(self, weights: NDArray[Any] | None = None) -> NDArray[np.float64]:
        """The audience's comments in each second, or the sum of a weight for each comment."""
        seconds = self.audience.times.astype(np.intp)
        return np.bincount(seconds, weights, self.seconds).astype(np.float64)

    def window_texts(self, windowing: Windowing, each_comment: list[str]) -> list[str]:
        """A column such as `words`, joined into one line for each window."""
        rows = windowing.rows(self.audience.times, self.seconds)
        return [" ".join(filter(None, each_comment[window])) for window in rows]

    def window_words(self, windowing: Windowing) -> list[list[str]]:
        return [line.split() for line in self.window_texts(windowing, self.words)]


def list_parts(parts: Sequence[Part], seconds: float) -> list[dict[str, str | float]]:
    """As `--json` has them, without stubs. A last part that has no picture ends at `seconds`."""
    time_map = TimeMap.of(parts)
    return [
        {
            "file": as_text(str(part.file)),
            "start": start,
            "length": length if math.isfinite(length) else max(seconds - start, 0),
        }
        for part, start, length in zip(parts, time_map.starts, time_map.lengths, strict=False)
        if length
    ]


def _placing_notes(parts: Sequence[Part], time_map: TimeMap) -> Iterator[str]:
    for part, dropouts in zip(parts, time_map.dropouts, strict=True):
        if dropouts:
            lost = round(sum(seconds for _, seconds in dropouts))
            yield f"{part.name} lost {lost:,} s of footage, so that time's comments are skipped."
    if not parts[1:]:
        return
    filmed = any(part.length for part in parts)
    if not (filmed or all(part.given_length for part in parts[:-1])):
        yield (
            f"{parts[0].name}: no video lies beside its parts, so they are placed by their start "
            "times; if the video leaves out the breaks between them, give --join --lengths."
        )
    for part, length, chat_end in zip(parts, time_map.lengths, time_map.chat_ends, strict=True):
        if not length:
            yield f"{part.name} is a stub with no picture, so it takes no time."
        elif filmed and not part.length:
            yield f"{part.name} has no picture, so its clips cannot be cut."
        elif late := int((part.comments.times >= chat_end).sum()):
            yield f"{part.name} has {counted(late, 'comment')} after its part ends, skipped."
