"""Telling what a file is, and listing those of a folder that may belong to a video."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from gaoneng.comments import COMMENT_SUFFIXES, video_name
from gaoneng.comments.names import readable
from gaoneng.comments.read import is_ass_subtitles, is_gift_table, looks_like_chat
from gaoneng.progress import Progress

Kind = Literal["comments", "video", "subtitles"]

# Of equally long videos with one stem, the earliest here is used.
MEDIA_SUFFIXES = (
    *(".mp4", ".mkv", ".flv", ".ts", ".webm", ".mov", ".m4v", ".avi", ".m2ts"),
    *(".f4v", ".m4s", ".wmv", ".mpg", ".mpeg", ".rmvb"),
)
SUBTITLE_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa")
# What recorders and downloaders leave beside a video: covers, metadata, playlists and gift tables.
_BYPRODUCT = re.compile(
    r"(?i)\.(jpe?g|png|webp|gif|info\.json|meta\.json|meta|m3u8|part)$"
    r"|_(礼物|舰队|舰长|上舰|大航海|醒目留言|sc)\.csv$"
)
CLIP_MARK = "<!--gaoneng-clip-->"  # near the start of the comments that are written beside a clip
# The lists of clips and the timelines that are written beside them.
_LIST = re.compile(r"[/.]clips\.json$|/draft_(content|info|meta_info)\.json$| timeline\.xml$")


class File(NamedTuple):
    path: Path
    name: str
    """Its path as the user has it, with slashes. An uploaded file lies elsewhere."""
    kind: Kind | None
    """None if it is no part of a video."""

    @classmethod
    def at(cls, path: Path, name: str | None = None) -> File:
        name = name or "/".join(map(readable, os.path.abspath(path).split(os.sep)))  # noqa: PTH100, PTH206
        return cls(path, name, _kind_of(path, name.rpartition("/")[2]))

    @property
    def stem(self) -> str:
        """With its folder. The files of one part have the same."""
        folder, slash, name = self.name.rpartition("/")
        return folder + slash + video_name(name).removesuffix("_弹幕")


def is_byproduct(name: str) -> bool:
    return bool(_BYPRODUCT.search(name))


def _kind_of(path: Path, name: str) -> Kind | None:
    lower = name.lower()
    if name.startswith(".") or is_byproduct(name):
        return None
    if lower.endswith(MEDIA_SUFFIXES):
        return "video"
    if lower.endswith((".ass", ".ssa")):
        return "subtitles" if is_ass_subtitles(path) else "comments"
    if lower.endswith(SUBTITLE_SUFFIXES):
        return "subtitles"
    if lower.endswith(".csv") and is_gift_table(path):
        return None
    is_log = lower.endswith((".txt", ".log")) and looks_like_chat(path)
    return "comments" if is_log or lower.endswith(COMMENT_SUFFIXES) else None


def files_below(top: Path, progress: Progress) -> Iterator[File]:
    """In and below a folder, by name."""

    def unreadable(error: OSError) -> None:
        progress.note(f"{error.filename}: skipped ({error.strerror}); check its permissions")

    for folder, folders, names in os.walk(top, onerror=unreadable):
        folders[:] = sorted((name for name in folders if not name.startswith(".")), key=in_order)
        for link in filter(os.path.islink, (Path(folder, name) for name in folders)):
            progress.note(f"{link}: skipped, as it is a link to a folder; name it to read it")
        yield from without_our_own(list(files_among(Path(folder), names)))


def without_our_own(files: list[File]) -> Iterator[File]:
    """Clips that were cut into a recorder's folder are no recordings, though they have comments."""
    clips = {file.stem for file in files if _is_clips_comments(file.path)}
    for file in files:
        if not (
            {file.stem, file.stem.removesuffix("_vertical")} & clips or _LIST.search(file.name)
        ):
            yield file


def _is_clips_comments(path: Path) -> bool:
    if path.suffix == ".xml":
        with suppress(OSError), path.open("rb") as file:
            return CLIP_MARK.encode() in file.read(100)
    return False


def files_among(folder: Path, names: list[str]) -> Iterator[File]:
    for name in sorted(names, key=in_order):
        path = folder / name
        # Opening a pipe would wait for ever. A broken link stays, to be listed as a failure.
        if (os.path.isfile(path) or not os.path.exists(path)) and (file := File.at(path)).kind:
            yield file


def in_order(name: str) -> str:
    """A key that sorts P2 before P10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name)
