"""Asking for work, and following it. What each kind of job does is in `tasks`."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from gaoneng.api.studio.holdings import (
    Missing,
    Upload,
    entry_of,
    files_of,
    job_of,
    media_of,
    open_library,
    reel_folder,
    release_uploads,
    uploads_of,
)
from gaoneng.comments import video_name
from gaoneng.errors import GaonengError
from gaoneng.library import Library
from gaoneng.library.jobs import Job
from gaoneng.methods.registry import METHODS

DONE_SHOWN = 50


@dataclass(frozen=True)
class JobStatus:
    id: int
    kind: str
    title: str
    video: int | None
    state: str
    task: str
    progress: float | None
    error: str
    cancelled: bool
    created: float
    result: dict[str, Any]
    notes: list[str]

    @classmethod
    def of(cls, job: Job) -> "JobStatus":
        return cls(*(getattr(job, field.name) for field in fields(cls)))


@dataclass(frozen=True)
class Activity:
    jobs: list[JobStatus]
    """The unfinished in their order, then the failed and the last done, newest first."""
    revision: str
    """Changes when the library's list does, whoever changed it."""


class Piece(NamedTuple):
    """A stretch of a library video, for a reel."""

    video: int
    start: float
    end: float
    title: str = ""


@dataclass(frozen=True)
class ReelOptions:
    split: bool = False
    title: str = ""
    danmaku: bool = False
    vertical: bool = False


def check_room() -> None:
    """Call before receiving a file, so that a full queue is told at once."""
    with open_library() as library:
        library.jobs.check_room()


def add_files(files: Mapping[str, Upload], video: int | None = None) -> JobStatus:
    """Add `comments`, `video` and `subtitles` as a new video, or the last two to a known one."""
    if video is None and "comments" not in files:
        raise GaonengError("The comments file is missing; send it in the field 'comments'")
    if video is not None and ("comments" in files or not files):
        raise GaonengError("Send the field 'video' or 'subtitles'; other comments are a new video")
    request = {"files": {field: str(upload.path) for field, upload in files.items()}}
    with open_library() as library, library.writing():
        if video is None:
            title = video_name(Path(files["comments"].name)) or "video"
            video = library.promise_number()
        else:
            title = entry_of(library, video).name
        return JobStatus.of(library.jobs.add("add", title, video, request))


def add_link(text: str, comments_only: bool = False) -> JobStatus:
    """Only an address built anew from a supported site's video id is ever queued."""
    from gaoneng.download.links import parse_link

    request = {"link": (link := parse_link(text).url), "comments_only": comments_only}
    with open_library() as library, library.writing():
        same = (job for job in library.jobs.unfinished() if job.request == request)
        job = next((job for job in same if not job.cancelled), None)
        return JobStatus.of(
            job or library.jobs.add("download", link, library.promise_number(), request)
        )


def analyse(video: int, method: str | None, top: int | None, length: float) -> JobStatus:
    """Propose clips afresh. Those that the user has decided on or edited stay."""
    request = {"method": method and _built_in(method), "top": top, "length": length}
    return _add_for("analyse", video, request)


def add_curve(video: int, method: str) -> JobStatus:
    """Work out another method's curve, and leave the clips alone."""
    return _add_for("curve", video, {"method": _built_in(method)})


def _add_for(kind: str, video: int, request: Mapping[str, Any]) -> JobStatus:
    with open_library() as library:
        return JobStatus.of(library.jobs.add(kind, entry_of(library, video).name, video, request))


def _built_in(method: str) -> str:
    # The command line also takes a file's path here, and runs that file.
    if method not in METHODS:
        raise GaonengError(f"There is no such method; choose from {', '.join(METHODS)}")
    return method


def cut(pieces: Sequence[Piece], options: ReelOptions) -> JobStatus:
    """A reel of one or more videos, each one's pieces in time order."""
    with open_library() as library:
        entries = [entry_of(library, n) for n in dict.fromkeys(piece.video for piece in pieces)]
        if not entries:
            raise GaonengError("There are no clips to cut; keep at least one")
        if any(piece.end <= piece.start for piece in pieces):
            raise GaonengError("A clip must end after it starts")
        for entry in entries:
            media_of(entry)
        if options.danmaku and entries[1:]:
            raise GaonengError("Comments can be burnt into a reel of one video only")
        name = entries[0].name + (f" +{len(entries) - 1}" if entries[1:] else "")
        video = None if entries[1:] else entries[0].id
        request = {"pieces": pieces, "options": asdict(options)}
        return JobStatus.of(library.jobs.add("cut", options.title or name, video, request))


def train(force: bool = False) -> JobStatus:
    with open_library() as library:
        return JobStatus.of(library.jobs.add("train", "", None, {"force": force}))


def activity() -> Activity:
    with open_library() as library:
        # In this order, a job that ends meanwhile is seen twice rather than never.
        seen = library.jobs.not_done() + library.jobs.done(most=DONE_SHOWN)
        latest = {job.id: job for job in seen}.values()
        jobs = sorted(latest, key=lambda job: (job.finished, -job.id if job.finished else job.id))
        return Activity(list(map(JobStatus.of, jobs)), library.revision())


def status(number: int) -> JobStatus:
    with open_library() as library:
        return JobStatus.of(job_of(library, number))


def cancel(number: int) -> JobStatus:
    with open_library() as library:
        library.jobs.cancel(job_of(library, number))
    return status(number)


def retry(number: int) -> JobStatus:
    with open_library() as library:
        library.jobs.retry(job_of(library, number))
    return status(number)


def dismiss(number: int) -> None:
    """Forget a finished job, and delete the reel that it cut or the files that it did not add."""
    with open_library() as library:
        if not _forget(library, job_of(library, number)):
            raise GaonengError("This job has not finished; cancel it first")


def _forget(library: Library, job: Job) -> bool:
    if forgotten := library.jobs.forget(job):
        shutil.rmtree(reel_folder(job), ignore_errors=True)
        release_uploads(library, uploads_of(job))
    return forgotten


def remove_video(video: int) -> None:
    """With its decisions and the copies uploaded for it. Its reels and the user's files stay."""
    from gaoneng.api.keeping import remove

    with open_library() as library:
        entry = entry_of(library, video)
        remove(entry.name)
        for job in library.jobs.of_video(video):
            library.jobs.cancel(job)
            if job.kind != "cut":
                _forget(library, job)
        release_uploads(library, files_of(entry))


def reels() -> list[JobStatus]:
    """Newest first."""
    with open_library() as library:
        return list(map(JobStatus.of, library.jobs.done("cut")))


def reel_file(number: int, place: int) -> Path:
    with open_library() as library:
        job = job_of(library, number)
    for file in job.result.get("files", [])[place : place + 1]:
        if (path := reel_folder(job) / str(file["name"])).is_file():
            return path
    raise Missing("There is no such reel; cut it again")
