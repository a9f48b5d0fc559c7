"""A video as stored: short runs of comments, so that a search reads only those around its hits."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any, NamedTuple

import orjson

from gaoneng.comments import Comments, Reading
from gaoneng.timeline.cues import NO_SPEECH, Cue, Speech
from gaoneng.timeline.fingerprint import digest_of
from gaoneng.timeline.part import NO_COMMENTS, Part
from gaoneng.timeline.stamp import Stamp
from gaoneng.timeline.video import Video

COMMENTS_A_CHUNK = 128
COLUMNS = ("times", "texts", "senders", "modes", "colours", "ids", "automatic")

Chunk = tuple[float, float, bytes]
"""The first time, the last time, and the columns as deflated JSON."""


class SpeechSummary(NamedTuple):
    """What is known of a part's speech without loading it."""

    version: str = ""
    """Differs once its cues do. Empty if it has none."""
    end: float = 0
    subtitles: str = ""
    """The version that was read from subtitles, before any correction."""

    def then(self, change: Sequence[Cue]) -> SpeechSummary:
        if not change:
            return self
        version = sha256(f"{self.version}{change!a}".encode()).hexdigest()[:12]
        return self._replace(version=version, end=max(self.end, *(cue.end for cue in change)))


@dataclass(frozen=True, eq=False)
class PackedPart:
    part: Part
    """With the notes on its comments, but not the comments."""
    digest: str
    """Of its comments in their own time, so that no offset changes it."""
    comments: int
    reading: Reading = Reading()  # noqa: RUF009  (it is frozen)
    """How its files were read. The offset is the part's."""
    chunks: list[Chunk] | None = None
    """None if they were left in the library."""
    id: int | None = None
    video: int | None = None
    apart: bool = False
    """Whether the user kept it out of its night."""
    speech: Speech | None = None
    """None if it was left in the library."""
    spoken: SpeechSummary = SpeechSummary()  # noqa: RUF009  (it is immutable)

    @classmethod
    def of(cls, part: Part, reading: Reading = Reading()) -> PackedPart:  # noqa: B008
        comments = part.comments
        bare = replace(part, comments=replace(NO_COMMENTS, notes=comments.notes), speech=NO_SPEECH)
        plain = replace(reading, offset=None)
        packed = cls(bare, digest_of(comments), len(comments), plain, list(chunks_of(comments)))
        return packed.with_subtitles(part.speech)

    def with_subtitles(self, speech: Speech) -> PackedPart:
        """With this speech in place of any that it has."""
        spoken = SpeechSummary().then(speech.cues)
        return replace(self, speech=speech, spoken=spoken._replace(subtitles=spoken.version))

    @property
    def name(self) -> str:
        return self.part.name

    @property
    def stamp(self) -> Stamp:
        return self.part.stamp

    def with_part(self, **changes: Any) -> PackedPart:
        return replace(self, part=replace(self.part, **changes))

    def unpacked(self) -> Part:
        assert self.chunks is not None
        columns = (columns for _, _, columns in self.chunks)
        part = replace(self.part, speech=NO_SPEECH if self.speech is None else self.speech)
        return part.with_comments(unpack(columns, self.part.comments.notes))


class Packed(NamedTuple):
    """A whole video, small enough to pass to another process."""

    name: str
    parts: Sequence[PackedPart]
    id: int | None = None

    @property
    def size(self) -> int:
        """About how many bytes it takes once unpacked."""
        return 5 * sum(len(chunk) for part in self.parts for _, _, chunk in part.chunks or ())

    def video(self) -> Video:
        return Video.of(self.name, [part.unpacked() for part in self.parts], self.id)


def chunks_of(comments: Comments) -> Iterator[Chunk]:
    for start in range(0, len(comments), COMMENTS_A_CHUNK):
        rows = slice(start, start + COMMENTS_A_CHUNK)
        columns = {name: getattr(comments, name)[rows] for name in COLUMNS}
        packed = zlib.compress(orjson.dumps(columns, option=orjson.OPT_SERIALIZE_NUMPY), 1)
        yield float(columns["times"][0]), float(columns["times"][-1]), packed


def unpack(chunks: Iterable[bytes], notes: Iterable[str] = ()) -> Comments:
    columns: dict[str, Any] = {name: [] for name in COLUMNS}
    for chunk in chunks:
        for name, values in orjson.loads(zlib.decompress(chunk)).items():
            columns[name] += values
    return Comments.of(**columns, notes=tuple(notes))


def unpack_texts(chunks: Iterable[bytes]) -> Comments:
    """Only the first two columns, which takes half as long."""
    times, texts = [], []
    for chunk in chunks:
        columns = orjson.loads(zlib.decompress(chunk).partition(b',"senders":')[0] + b"}")
        times += columns["times"]
        texts += columns["texts"]
    return Comments.of(times, texts)
