"""One stretch of recording: its picture and its tracks, each in the part's own time."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from gaoneng.comments import Comments
from gaoneng.timeline.cues import NO_SPEECH, Speech
from gaoneng.timeline.stamp import Stamp

NO_COMMENTS = Comments.of([], [])

Leaps = tuple[tuple[float, float], ...]
"""Holes in a recording that take no time in its part: the time of each, and its length."""


class SyncPiece(NamedTuple):
    """A stretch of comments, in their own time, and the seconds to add to them."""

    start: float
    end: float
    offset: float


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    """The stem of its files."""
    media: Path | None = None
    length: float | None = None
    """Seconds of picture in `media`: 0 if it has none, and None if it has not been measured."""
    subtitles: Path | None = None
    files: tuple[Path, ...] = ()
    """Those that its comments were read from."""
    comments: Comments = NO_COMMENTS
    """Set them by `with_comments`. A part that the library only lists has none loaded."""
    speech: Speech = NO_SPEECH
    last_comment: float | None = None
    offset: float = 0
    """Seconds that the time map adds to its comments' times."""
    sync: tuple[SyncPiece, ...] = ()
    """Moves its comments further, piece by piece. The first and the last piece have no limit."""
    given_length: float | None = None
    """Its length according to the user or the site, which counts before the measured one."""
    stamp: Stamp = Stamp()  # noqa: RUF009  (it is immutable)
    leaps: Leaps = ()
    """Where the clock of `media` leapt forward."""

    def with_comments(self, comments: Comments) -> Part:
        last = float(comments.times[-1]) if len(comments) else None
        return replace(self, comments=comments, last_comment=last)

    @property
    def picture(self) -> Path | None:
        """Its media file, unless that is gone or is known to hold no picture."""
        return (
            self.media if self.media and self.length != 0 and os.path.isfile(self.media) else None
        )

    @property
    def file(self) -> Path:
        """The file that best stands for it."""
        return (
            (self.media if self.length else None)
            or next(iter(self.files), None)
            or self.media
            or Path(self.name)
        )

    @property
    def seconds(self) -> float:
        """How long it ran, by its picture or else its chat."""
        return self.length or max(self.last_comment or 0, 0)
