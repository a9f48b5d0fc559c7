"""What the library holds for the web page, by number, and the files that it keeps of its own.

uploads/RANDOM/NAME    a file that was dropped on the page, alone in its folder
reels/JOB/NAME.mp4     what a job cut
"""

import os
import re
import shutil
import time
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from gaoneng.library import Entry, Library
from gaoneng.library.jobs import Job
from gaoneng.text.plain import visible_line, within_bytes

STEM_BYTES = 180  # of a file name's 255
PARTIAL = ".partial"
ABANDONED_SECONDS = 3600

_UNFIT = re.compile(r'[<>:"/\\|?*]|^[. ]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.I)


class Missing(GaonengError):
    """There is no such video, clip, job or file."""


def open_library() -> AbstractContextManager[Library]:
    return Library.open(home_folder())


def entry_of(library: Library, video: int | None) -> Entry:
    if video is None or not (entry := library.numbered(video)):
        raise Missing("This video is not in the library; it may have been removed")
    return entry


def turned_out(video: int, newest_first: Sequence[Job]) -> int:
    """The number that a promised one stands for, given its jobs.

    It is another if the upload's comments proved to be those of a video already here.
    """
    return next((job.video for job in reversed(newest_first) if job.video), video)


def actual_number(video: int) -> int:
    with open_library() as library:
        return video if library.numbered(video) else turned_out(video, library.jobs.of_video(video))


def job_of(library: Library, number: int) -> Job:
    if not (job := library.jobs.get(number)):
        raise Missing("There is no such job; it may have been dismissed")
    return job


def media_of(entry: Entry) -> Path:
    if not entry.media:
        raise Missing(f"{entry.name} has only comments; add its video first")
    if not Path(entry.media).is_file():
        raise Missing(f"{entry.media} is no longer there; put it back, or add the video again")
    return Path(entry.media)


def media_file(video: int) -> Path:
    with open_library() as library:
        return media_of(entry_of(library, video))


def fit_name(name: str) -> str:
    """Any text as the name of one file, on every system: '../a?.xml' → '_._a_.xml'."""
    stem, suffix = os.path.splitext(visible_line(name))  # noqa: PTH122  (it is not a path yet)
    short = within_bytes(stem, STEM_BYTES) + suffix[:12]
    return _UNFIT.sub("_", short) or "_"


def uploads_folder() -> Path:
    return home_folder().resolve() / "uploads"


def reel_folder(job: Job) -> Path:
    return home_folder().resolve() / "reels" / str(job.id)


def without_folders(message: str) -> str:
    """A message that calls an uploaded file by its name alone, as its sender knows it."""
    return re.sub(re.escape(f"{uploads_folder()}{os.sep}") + r"\w+[/\\]", "", message)


class Upload:
    """A file that is arriving. It lies apart until it is whole."""

    def __init__(self, name: str) -> None:
        self.name = visible_line(re.split(r"[/\\]", name)[-1])[:255]
        self.path = uploads_folder() / os.urandom(8).hex() / fit_name(self.name)
        self.size = 0
        self._partial = self.path.parent.with_suffix(PARTIAL)
        self._partial.mkdir(parents=True)
        self._file = (self._partial / self.path.name).open("wb")

    def write(self, data: bytes | memoryview) -> None:
        self.size += self._file.write(data)

    def finish(self) -> None:
        with self._file as file:
            file.flush()
            os.fsync(file.fileno())
        self._partial.rename(self.path.parent)

    def discard(self) -> None:
        with suppress(OSError):  # a full disk refuses the last bytes too
            self._file.close()
        for folder in (self._partial, self.path.parent):
            shutil.rmtree(folder, ignore_errors=True)


def free_bytes() -> int:
    return shutil.disk_usage(home_folder()).free


def sweep_partial_uploads() -> None:
    """Delete what a killed server was receiving, but not what another server is."""
    for path in uploads_folder().glob(f"*{PARTIAL}/*"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(path.parent)


def files_of(entry: Entry) -> list[str]:
    return [path for path in (entry.source, entry.media, entry.subtitles) if path]


def release_uploads(library: Library, paths: Iterable[str]) -> None:
    """Delete those of `paths` that are uploaded copies which no video or job needs."""
    uploads = uploads_folder()
    if copies := {path for path in paths if Path(path).parent.parent == uploads}:
        copies -= {path for job in library.jobs.not_done() for path in uploads_of(job)}
        copies -= {path for entry in library.entries() for path in files_of(entry)}
        for path in copies:
            shutil.rmtree(Path(path).parent, ignore_errors=True)


def uploads_of(job: Job) -> list[str]:
    return list(job.request.get("files", {}).values())
