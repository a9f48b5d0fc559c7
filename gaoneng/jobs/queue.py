"""Asking for work, and following it. What each kind of job does is in `tasks`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from gaoneng.api.dropping import (
    Transfer,
    Upload,
    failed_add,
    files_of,
    identified,
    recordings_among,
    transfers,
)
from gaoneng.api.learning import model_in_use
from gaoneng.api.workspace import open_library
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError, Missing
from gaoneng.library import Library
from gaoneng.library.jobs import Job
from gaoneng.library.jobs import JobStatus as JobStatus
from gaoneng.methods.registry import METHODS as METHODS
from gaoneng.progress import QUIET
from gaoneng.recordings.kinds import File
from gaoneng.timeline.spans import Span

DONE_SHOWN = 50


@dataclass(frozen=True)
class Activity:
    jobs: list[JobStatus]
    """The unfinished in their order, then the failed and the last done, newest first."""
    revision: str
    """Changes with the library's videos, their clips and the model in use, whoever changed them."""
    uploads: list[Transfer]
    """Those that are under way or broke off."""


class Excerpt(NamedTuple):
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
    shape: str | None = None
    captions: bool | None = None
    post: bool = False
    editor: str | None = None
    keep_order: bool = False

    @property
    def is_bare(self) -> bool:
        """Whether the cut has no use for comments or speech."""
        dressed = self.danmaku, self.vertical, self.captions, self.post, self.editor
        return not any(dressed) and self.shape in (None, "wide")


def check_room() -> None:
    """Call before receiving a file, so that a full queue is told at once."""
    with open_library() as library:
        library.jobs.check_room()


def add_files(uploads: Sequence[Upload], video: int | None = None) -> JobStatus:
    """Add videos or, to the one given, pictures and subtitles in place of any that it has."""
    files = [identified(upload.path, upload.name) for upload in uploads]
    files = [
        file._replace(kind=each.kind or file.kind)
        for file, each in zip(files, uploads, strict=True)
    ]
    with open_library() as library:
        return _add(library, files, video)


def add_transfers(uploads: Sequence[str], video: int | None = None) -> JobStatus:
    """As `add_files`, of uploads that were sent in pieces."""
    held, files = transfers(), []
    for each in map(held.get, uploads):
        if each.received < each.size:
            raise GaonengError(
                f"{each.name} has {each.received} of its {each.size} bytes; "
                "send those that come next"
            )
        files.append(identified(held.path_of(each), each.name))
    with open_library() as library:
        job = _add(library, files, video)
    for upload in uploads:
        held.end(upload)
    return job


def add_in_place(
    videos: Sequence[Sequence[File]], reading: Reading | None = None
) -> list[JobStatus]:
    """A job for each video's files, or none if the queue cannot take them all."""
    with open_library() as library, library.writing():
        return [_add(library, files, None, reading) for files in videos]


def _add(
    library: Library, files: Sequence[File], video: int | None, reading: Reading | None = None
) -> JobStatus:
    def listed(files: Sequence[File]) -> list[dict[str, Any]]:
        return [file._asdict() | {"path": library.uploads.text_of(file.path)} for file in files]

    if job := failed_add(library, video):  # these take the place of its files of their kinds
        kinds = {file.kind for file in files}
        kept = [file for file in files_of(library, job) if file.kind not in kinds]
        library.jobs.retry(job, files=listed([*kept, *files]), reading={})
        return JobStatus.of(_job(library, job.id))
    if video is None and not (recordings := recordings_among(files, QUIET, lambda _: 0)):
        raise GaonengError("The comments file is missing; send it in the field 'comments'")
    if video is not None and (not files or any(file.kind == "comments" for file in files)):
        raise GaonengError("Send the field 'video' or 'subtitles'; other comments are a new video")
    with library.writing():
        request = {"files": listed(files), "attach": video is not None}
        request |= {"reading": asdict(reading)} if reading else {}
        title = library.entry(video).name if video is not None else recordings[0].name or "video"
        return JobStatus.of(library.jobs.add("add", title, video or library.add_pending(), request))


def read_again(video: int, reading: Reading) -> JobStatus:
    """Read a video's comments with other choices, even if they could not be read before."""
    with open_library() as library:
        if job := failed_add(library, video):
            library.jobs.retry(job, reading=asdict(reading))
            return JobStatus.of(_job(library, job.id))
    return _add_for("read", video, asdict(reading))


def add_link(text: str, comments_only: bool = False) -> JobStatus:
    """Only an address built anew from a supported site's video id is ever queued."""
    from gaoneng.download.links import parse_link

    request = {"link": (link := parse_link(text).url), "comments_only": comments_only}
    with open_library() as library, library.writing():
        same = (job for job in library.jobs.unfinished() if job.request == request)
        job = next((job for job in same if not job.cancelled), None)
        return JobStatus.of(
            job or library.jobs.add("download", link, library.add_pending(), request)
        )


def analyse(
    video: int,
    method: str | None,
    top: int | None,
    length: float | None,
    before: float = 0,
    after: float = 0,
) -> JobStatus:
    """Propose clips afresh. Those that the user has decided on or edited stay."""
    request = {"method": method and _built_in(method), "top": top, "length": length}
    return _add_for("analyse", video, request | {"before": before, "after": after})


def add_curve(video: int, method: str) -> JobStatus:
    """Work out another method's curve, and leave the clips alone."""
    return _add_for("curve", video, {"method": _built_in(method)})


def transcribe(video: int, everything: bool) -> JobStatus:
    return _add_for("transcribe", video, {"all": everything})


def sync(video: int) -> JobStatus:
    return _add_for("sync", video, {})


def _add_for(kind: str, video: int, request: Mapping[str, Any]) -> JobStatus:
    with open_library() as library:
        return JobStatus.of(library.jobs.add(kind, library.entry(video).name, video, request))


def _built_in(method: str) -> str:
    # The command line also takes a file's path here, and runs that file.
    if method not in METHODS:
        raise GaonengError(f"There is no such method; choose from {', '.join(METHODS)}")
    return method


def cut(excerpts: Sequence[Excerpt], options: ReelOptions) -> JobStatus:
    """A reel of one or more videos, each one's excerpts in time order unless `keep_order`."""
    from gaoneng.media.footage import Footage

    if not excerpts:
        raise GaonengError("There are no clips to cut; keep at least one")
    if any(each.end <= each.start for each in excerpts):
        raise GaonengError("A clip must end after it starts")
    with open_library() as library, library.writing():
        actual = {
            number: library.entry(number) for number in dict.fromkeys(e.video for e in excerpts)
        }
        entries = list(dict.fromkeys(actual.values()))
        for entry in entries:
            Footage.check(library.without_comments(entry))
        if (options.danmaku or options.post) and entries[1:]:
            raise GaonengError("Comments can be burnt into a reel of one video only")
        layouts = {entry: library.parts.layout(entry.id) for entry in entries}
        # Anchored, as a part may be added before the job runs.
        pieces = [
            (actual[video].id, part, *span, title)
            for video, start, end, title in excerpts
            for part, span in [layouts[actual[video]].anchor(Span(start, end))]
        ]
        name = entries[0].name + (f" +{len(entries) - 1}" if entries[1:] else "")
        about = None if entries[1:] else entries[0].id
        names = {entry.id: entry.name for entry in entries}
        request = {"pieces": pieces, "names": names, "options": asdict(options)}
        is_named = options.title and "{" not in options.title  # a template names no one reel
        return JobStatus.of(
            library.jobs.add("cut", options.title if is_named else name, about, request)
        )


def train(force: bool = False) -> JobStatus:
    with open_library() as library:
        return JobStatus.of(library.jobs.add("train", "", None, {"force": force}))


def activity() -> Activity:
    with open_library() as library:
        # In this order, a job that ends meanwhile is seen twice rather than never.
        seen = library.jobs.not_done() + library.jobs.done(most=DONE_SHOWN)
        latest = {job.id: job for job in seen}.values()
        jobs = sorted(latest, key=lambda job: (job.finished, -job.id if job.finished else job.id))
        revision = f"{library.revision()} {model_in_use().changed}"
        return Activity(list(map(JobStatus.of, jobs)), revision, transfers().unfinished())


def _job(library: Library, number: int) -> Job:
    if not (job := library.jobs.get(number)):
        raise Missing("There is no such job; it may have been dismissed")
    return job


def status(number: int) -> JobStatus:
    with open_library() as library:
        return JobStatus.of(_job(library, number))


def cancel(number: int) -> JobStatus:
    with open_library() as library:
        library.jobs.cancel(_job(library, number))
    return status(number)


def retry(number: int, replace: bool = False) -> JobStatus:
    """With `replace`, its uploads may take the place of a video's picture and subtitles."""
    with open_library() as library:
        library.jobs.retry(_job(library, number), **({"replace": True} if replace else {}))
    return status(number)


def dismiss(number: int) -> None:
    """Forget a finished job, and delete the reel that it cut or the files that it did not add."""
    with open_library() as library:
        if not (job := _job(library, number)).finished:
            raise GaonengError("This job has not finished; cancel it first")
        library.dismiss(job)


def reels() -> list[JobStatus]:
    """Newest first."""
    with open_library() as library:
        return list(map(JobStatus.of, library.jobs.done("cut")))


def reel_file(number: int, place: int) -> Path:
    with open_library() as library:
        job = _job(library, number)
    for file in job.result.get("files", [])[place : place + 1]:
        if (path := library.reel_folder(job) / str(file["name"])).is_file():
            return path
    raise Missing("There is no such reel; cut it again")
