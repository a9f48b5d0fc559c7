"""Getting a part's video file into a folder, whole or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import av

from gaoneng.download.cache import Record
from gaoneng.download.failures import explain, needs_javascript, refusal
from gaoneng.download.javascript import JAVASCRIPT_REMEDY
from gaoneng.download.pages import Page
from gaoneng.download.session import Session
from gaoneng.errors import GaonengError
from gaoneng.files import replacing
from gaoneng.progress import Progress
from gaoneng.timeline.spans import clock

SUFFIXES = (".mp4", ".webm", ".flv")


def download_video(
    page: Page, name: str, folder: Path, session: Session, progress: Progress
) -> Path:
    """An unfinished download waits in a hidden folder beside its target, to be resumed."""
    if not (page.info.get("formats") or page.info.get("entries")):
        if session.lacked_javascript:
            raise needs_javascript(page.link)
        raise refusal(page.link, session.warnings[-1] if session.warnings else "nothing to play")
    if any("JavaScript runtime" in warning for warning in session.warnings):
        progress.note(
            "YouTube may withhold its better formats from a machine with no JavaScript runtime; "
            f"{JAVASCRIPT_REMEDY}"
        )
    unfinished = folder / f".gaoneng-{page.id}"
    unfinished.mkdir(parents=True, exist_ok=True)
    try:
        saved = session.save_video(page.link, page.info, unfinished, f"Downloading {name}")
        if (length := _length(saved)) is None:
            raise explain(page.link, ValueError("what was served is not a video"))
    except BaseException:
        _keep_only_resumable(unfinished)
        raise
    if page.duration and not page.lasts(length):
        progress.note(
            f"{name}: the video lasts {clock(length)}, but the site says {clock(page.duration)}; "
            "if it is a preview, give --cookies."
        )
    target = saved.replace(folder / f"{name}{saved.suffix}")
    shutil.rmtree(unfinished)
    return target


def _keep_only_resumable(unfinished: Path) -> None:
    """yt-dlp trusts a finished stream, so a damaged one would spoil every later try."""
    with suppress(OSError):
        for path in unfinished.iterdir():
            is_half_merged = ".temp" in path.suffixes or path.stem == "joined"
            if is_half_merged or (path.suffix not in (".part", ".ytdl") and not _length(path)):
                path.unlink()
        unfinished.rmdir()  # Fails, as it should, unless nothing is left.


def found_in_place(page: Page, record: Record, folder: Path) -> Path | None:
    """The video, if it lies in `folder` under its own name though the cache does not know it."""
    for path in (folder / f"{record.name}{suffix}" for suffix in SUFFIXES):
        if path.exists() and not record.wrote(path):
            length = _length(path)
            if length is None or not page.lasts(length):
                raise _in_the_way(path)
            return path
    return None


def copy_video(source: Path, record: Record, folder: Path) -> Path:
    """A hard link where the file system allows one, so that it takes no more room."""
    target = folder / source.name
    if target.exists():
        if target.stat().st_size == source.stat().st_size:
            return target
        if not record.wrote(target):
            raise _in_the_way(target)
    with replacing(target) as draft:
        try:
            os.link(source, draft)
        except OSError:
            shutil.copyfile(source, draft)
    return target


def _in_the_way(path: Path) -> GaonengError:
    return GaonengError(f"{path}: is not the video that the site serves; move it and run again.")


def _length(path: Path) -> float | None:
    try:
        with av.open(path) as container:
            if container.duration:
                return float(container.duration / av.time_base)
    except av.FFmpegError:
        pass
    return None
