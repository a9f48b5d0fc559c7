"""Measuring a part: which of its videos is the recording, and how long that is."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from gaoneng.comments import Reading
from gaoneng.comments.read import read_file
from gaoneng.errors import GaonengError
from gaoneng.media.probe import Media, probe
from gaoneng.recordings.pairing import PartFiles, signature_of
from gaoneng.timeline.part import Leaps
from gaoneng.timeline.video import Video

SAME_LENGTH = 2  # seconds by which a remuxed copy may fall short
TAIL_BYTES = 1 << 14


class Measured(NamedTuple):
    media: Path | None = None
    length: float | None = None
    """0 if the file has no picture."""
    notes: tuple[str, ...] = ()
    """What was mended in it or, if it has no picture, why not."""
    leaps: Leaps = ()


def measure(files: PartFiles) -> Measured:
    """The longest of a part's videos. A reel that was cut from it may have the same stem."""
    best = Measured()
    for path in files.media:
        try:
            media = _probed(path.absolute(), signature_of(path))
        except GaonengError as error:
            best = best if best.media else Measured(path.absolute(), 0.0, (str(error),))
            continue
        is_longer = not best.length or media.duration > best.length + SAME_LENGTH
        if is_longer and (files.media_named or not media.is_reel):
            best = Measured(path.absolute(), media.duration, media.notes, media.leaps)
    return best


def remeasured(video: Video) -> tuple[Video, list[str]]:
    """A stored video, with the pictures measured that never were, and the last, which may grow."""
    parts, notes = list(video.parts), list[str]()
    for place, part in enumerate(parts):
        if (
            part.media
            and os.path.isfile(part.media)
            and (not part.length or part is video.parts[-1])
        ):
            found = measure(PartFiles(part.name, media=(part.media,), media_named=True))
            parts[place] = replace(part, length=found.length, leaps=found.leaps)
            notes += found.notes
    if [part.length for part in parts] == [part.length for part in video.parts]:
        return video, notes
    return Video.of(video.name, parts, video.id), notes


@lru_cache(4096)
def _probed(path: Path, signature: str) -> Media:
    return probe(path)


def seconds_of(files: PartFiles) -> float:
    """How long a part ran, by its picture or else its last comment; 0 if neither can be read."""
    if length := measure(files).length:
        return length
    for path in files.comments[:1]:
        with suppress(OSError, GaonengError), path.open("rb") as file:
            # Recorders write in time order, so the end of an XML file is enough.
            file.seek(max(os.fstat(file.fileno()).st_size - TAIL_BYTES, 0))
            if times := re.findall(rb'<d p="(\d{1,6})[.,]', file.read()):
                return float(times[-1])
            return float(read_file(path, Reading()).comments.times.max(initial=0))
    return 0
