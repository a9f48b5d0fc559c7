"""One file to Comments: tell its format, read it, and put its times right."""

from pathlib import Path
from typing import NamedTuple

from gaoneng.comments.collector import Collector
from gaoneng.comments.formats import file_formats
from gaoneng.comments.model import Comments
from gaoneng.comments.source import Reading, Source
from gaoneng.comments.times import with_offset, without_strays
from gaoneng.comments.wrong_kind import wrong_kind
from gaoneng.errors import GaonengError
from gaoneng.files import opened


class Part(NamedTuple):
    """A file's comments, and what it says about where they belong. See `Collector`."""

    path: Path
    comments: Comments
    started: float | None
    video: str
    is_segment: bool


def read_comments(path: Path, reading: Reading = Reading()) -> Comments:  # noqa: B008
    """The viewer comments in a file of any known format, with blanks, repeats and early ones."""
    return with_offset(read_part(path, reading).comments, reading.offset, path)


def read_part(path: Path, reading: Reading) -> Part:
    try:
        with opened(path, "a comment file") as file:
            source = Source(path, file, reading)
            reader = next((each for each in file_formats() if each.recognises(source)), None)
            if reader is None:
                raise wrong_kind(source)
            found = Collector(source)
            reader.read(source, found)
            comments = without_strays(found.finish(), path)
    except MemoryError:
        raise GaonengError(f"{path} does not fit in memory. Split it, or free some.") from None
    return Part(path, comments, found.started, found.video, found.is_segment)


def is_ass_subtitles(path: Path) -> bool:
    """Whether the file holds a film's dialogue in ASS, and not danmaku. Only its head is read."""
    from gaoneng.comments.formats import ass

    try:
        with opened(path, "a subtitle file") as file:
            source = Source(path, file, Reading())
            return ass.recognises(source) and not ass.is_danmaku(source.head)
    except GaonengError:
        return False
