"""One file to Comments: tell its format, read it, and put its times right."""

import re
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import NamedTuple

from gaoneng.comments.collector import Collector
from gaoneng.comments.formats import FileFormat, file_formats
from gaoneng.comments.model import Comments
from gaoneng.comments.source import Reading, Source
from gaoneng.comments.times import with_holes_noted, with_offset, without_strays
from gaoneng.comments.wrong_kind import wrong_kind
from gaoneng.errors import GaonengError
from gaoneng.files import opened


class CommentFile(NamedTuple):
    """A file's comments, and what it says about where they belong. See `Collector`."""

    path: Path
    comments: Comments
    started: float | None
    video: str
    is_segment: bool


def read_comments(path: Path, reading: Reading = Reading()) -> Comments:  # noqa: B008
    """The viewer comments in a file of any known format, with blanks, repeats and early ones."""
    return with_offset(read_file(path, reading).comments, reading.offset, path)


def read_file(
    path: Path, reading: Reading, length: float | None = None, data: bytes | None = None
) -> CommentFile:
    """The comments in the file's own time. The video's `length` helps to tell a table's unit.

    Given the file's `data`, it opens nothing.
    """
    given: BufferedReader | None = None if data is None else BufferedReader(BytesIO(data))
    try:
        with given or opened(path, "a comment file") as file:
            found = collected(Source(path, file, reading, length))
            comments = with_holes_noted(without_strays(found.finish(), path), path)
    except MemoryError:
        raise GaonengError(f"{path} does not fit in memory. Split it, or free some.") from None
    return CommentFile(path, comments, found.started, found.video, found.is_segment)


def reader_of(source: Source) -> FileFormat | None:
    return next((each for each in file_formats() if each.recognises(source)), None)


def collected(source: Source) -> Collector:
    if (reader := reader_of(source)) is None:
        raise wrong_kind(source)
    reader.read(source, found := Collector(source))
    return found


def looks_like_chat(path: Path) -> bool:
    """Whether a .txt or .log file holds chat, not labels, notes or a program's log.

    Only its head is read.
    """
    try:
        with opened(path, "a comment file") as file:
            source = Source(path, file, Reading())
            reader: object = reader_of(source)
            return hasattr(reader, "is_surely_chat") and bool(reader.is_surely_chat(source))
    except GaonengError:
        return False


def is_gift_table(path: Path) -> bool:
    """Whether a CSV file lists a stream's gifts, and no comments. Only its head is read."""
    from gaoneng.comments.tabular.headings import name_gifts

    try:
        with opened(path, "a comment file") as file:
            header = Source(path, file, Reading()).head[:2000].partition("\n")[0]
            return name_gifts(re.split("[,;\t]", header))
    except GaonengError:
        return False


def is_ass_subtitles(path: Path) -> bool:
    """Whether the file holds a film's dialogue in ASS, and not danmaku. Only its head is read."""
    from gaoneng.comments.formats import ass

    try:
        with opened(path, "a subtitle file") as file:
            source = Source(path, file, Reading())
            return ass.recognises(source) and not ass.is_danmaku(source.head)
    except GaonengError:
        return False
