"""From what the user typed (files, a link, or a name in the library) to a video."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gaoneng.comments import Reading, read_joined, video_name
from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from gaoneng.indexing.sources import MEDIA_SUFFIXES, companion, listed_files, source_of, stamp_of
from gaoneng.progress import Progress
from gaoneng.timeline.video import Video

if TYPE_CHECKING:
    from gaoneng.download.downloader import Download

PathLike = str | os.PathLike[str]
Source = PathLike | Sequence[PathLike] | Video
"""A comments file, a link, a library video's name, the files of one video's parts, or a Video."""

AS_IT_IS = Reading()


class Loaded(NamedTuple):
    video: Video
    source: str = ""
    stamp: str = ""
    """With `source`, the video's Origin if it was read from files."""


def as_paths(paths: PathLike | Sequence[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]


def load(
    source: Source, reading: Reading, lengths: Sequence[float] | None, progress: Progress
) -> Loaded:
    if isinstance(source, Video):
        loaded = Loaded(source)
    elif isinstance(source, str) and is_link(source):
        loaded = Loaded(_from_downloads(_fetched(source, None, progress), reading))
    elif isinstance(source, str) and not os.path.exists(source):  # noqa: PTH110  (a name may be too long)
        loaded = Loaded(_from_library(source, reading, progress))
    else:
        paths = as_paths(source)
        stamp = stamp_of(paths, reading, lengths)
        media = companion(paths[0], MEDIA_SUFFIXES) if len(paths) == 1 else None
        video = Video(video_name(paths[0]), read_joined(paths, reading, lengths), media)
        loaded = Loaded(video, source_of(paths), stamp)
    for note in loaded.video.comments.notes:
        progress.note(note)
    return loaded


def is_link(text: str) -> bool:
    """Whether the text names a video on a site, and no file here."""
    if os.path.exists(text):  # noqa: PTH110  (share text may be too long for a path)
        return False
    from gaoneng.download import links

    return links.is_link(text)


def _fetched(link: str, cookies: Path | None, progress: Progress) -> "list[Download]":
    from gaoneng.api.downloading import fetch

    return fetch(link, comments_only=True, cookies=cookies, progress=progress)


def _from_downloads(parts: "Sequence[Download]", reading: Reading) -> Video:
    lengths = [part.duration for part in parts if part.duration]
    joined = len(parts) > 1
    files = [part.comments for part in parts]
    comments = read_joined(
        files, reading, lengths if joined and len(lengths) == len(parts) else None
    )
    return Video(video_name(files[0]), comments, None if joined else parts[0].video)


def _from_library(name: str, reading: Reading, progress: Progress) -> Video:
    from gaoneng.api.workspace import opened
    from gaoneng.library.store import FILE_NAME

    # A mistyped path must not quietly stand for a library video of the same stem.
    if Path(name).name != name or not (home_folder() / FILE_NAME).exists():
        raise GaonengError(f"{name}: no such file; give the path of a comments file")
    with opened(None, progress) as workspace:
        video = workspace.library.video(workspace.entry(name, "file, nor video"))
    if reading.offset:
        raise GaonengError(f"{name}: --offset applies to files; index the file with it instead")
    return video


def measured(video: Video, progress: Progress) -> Video:
    """The video with its media's real length, where it has media that can be read."""
    if video.media is None or video.duration is not None or not video.media.exists():
        return video
    from gaoneng.reel.probe import probe

    try:
        return replace(video, duration=probe(video.media).duration)
    except GaonengError as error:
        progress.note(f"{error} (so clips are not kept within its length)")
        return replace(video, media=None)


def sources_of(
    typed: Sequence[str], join: bool, cookies: Path | None, reading: Reading, progress: Progress
) -> list[Source]:
    """One source for each video that the user means: folders are opened and links fetched."""
    if join and len(typed) == 1 and is_link(typed[0]):
        return [_from_downloads(_fetched(typed[0], cookies, progress), reading)]
    sources: list[Source] = []
    for text in typed:
        if os.path.isdir(text):  # noqa: PTH112
            sources += listed_files([Path(text)], progress=progress)
        elif is_link(text):
            parts = _fetched(text, cookies, progress)
            sources += (_from_downloads([part], reading) for part in parts)
        else:
            sources.append(text)
    if not join:
        return sources
    files = [source for source in sources if isinstance(source, str | Path)]
    if len(files) < len(sources):
        raise GaonengError("--join takes files, or one link whose parts it joins")
    return [files]
