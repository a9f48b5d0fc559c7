"""What each kind of job does. Any may be killed at any point and run again from its start."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from gaoneng.api import analysing, dropping, learning, login, rereading
from gaoneng.api.ingesting import Ingest
from gaoneng.api.loading import downloaded
from gaoneng.api.workspace import Workspace
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError, Missing, WouldReplace
from gaoneng.jobs.queue import ReelOptions
from gaoneng.library import Library
from gaoneng.library.jobs import Job
from gaoneng.library.placing import Placed
from gaoneng.methods.registry import DEFAULT
from gaoneng.progress import Progress
from gaoneng.recordings.recording import Recording, nights_of
from gaoneng.text.file_names import fit_name
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

Result = dict[str, Any]


class Run(Progress):
    """One attempt at a job, and what it has to tell."""

    def __init__(self, library: Library, job: Job) -> None:
        self.library, self.job = library, job
        self.state = job.state
        self.reached: tuple[str, float | None] = ("", None)
        self.notes: list[str] = []
        self.cancelled = False

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    def update(self, task: str, done: float, total: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        self.reached = (task, min(done / total, 1) if total else None)


class Cancelled(Exception):
    pass


def _add(run: Run) -> Result:
    library, request = run.library, run.job.request
    files = dropping.files_of(library, run.job)
    if not request["attach"]:
        return _ingest(run, dropping.usable(files, run))
    if others := dropping.attach(library, run.job.video, files, run):
        _ingest(run, nights_of(others, None, run))
    return _analyse_all(run, [_video(run)])


def _download(run: Run) -> Result:
    from gaoneng.api.downloading import fetch

    request = run.job.request
    parts = fetch(
        request["link"],
        comments_only=request["comments_only"],
        cookies=login.kept_cookies(),
        progress=run,
    )
    run.state = "analysing"
    return _ingest(run, downloaded(parts, join=False))


def _ingest(run: Run, recordings: Sequence[Recording]) -> Result:
    library = run.library

    def record(placed: Placed) -> None:
        """In the transaction that stores the parts, so that cancelling can always undo them."""
        if not (job := library.jobs.get(run.job.id)) or job.cancelled:
            raise Cancelled
        if job.video and library.is_pending(job.video):
            library.redirect(job.video, placed.entry.id)
        first = library.numbered(job.video) or placed.entry
        library.jobs.record(
            job, first.id, first.name, {"parts": job.result.get("parts", []) + placed.new_parts}
        )

    reading = Reading(**run.job.request.get("reading", {}))
    ingest = Ingest(library, run, reading, may_replace=run.job.request.get("replace", False))
    videos: dict[int | None, Video] = {}
    for recording in recordings:
        run.update("Reading the comments", 0, None)
        try:
            videos |= {video.id: video for video in ingest.add(recording, run.job.video, record)}
        except GaonengError as error:
            if isinstance(error, WouldReplace) or (not videos and recording is recordings[-1]):
                raise
            run.note(f"Left out: {error}")
    if not videos:
        raise GaonengError("None of these files holds comments; add the comments file too")
    return _analyse_all(run, list(videos.values()))


def _analyse_all(run: Run, videos: Sequence[Video], **finding: Any) -> Result:
    for video in videos:
        analysing.analyse(run.library, video, run, **finding)
    # Last, so that the clips can be reviewed meanwhile.
    run.update("Indexing", 0, None)
    Workspace(run.library, None, run).index().sync(wait=False)
    return {"videos": [video.id for video in videos]}


def _video(run: Run) -> Video:
    with run.library.reading():  # a live night changes every few seconds
        return run.library.video(run.library.entry(run.job.video))


def _analyse(run: Run) -> Result:
    analysing.analyse(run.library, video := _video(run), run, **run.job.request)
    return {"videos": [video.id]}


def _read(run: Run) -> Result:
    run.update("Reading the comments", 0, None)
    rereading.read_again(run.library, run.job.video, Reading(**run.job.request), run)
    return _analyse_all(run, [_video(run)])


def _curve(run: Run) -> Result:
    analysing.add_curve(run.library, _video(run), run.job.request["method"], run)
    return {"method": run.job.request["method"]}


def _transcribe(run: Run) -> Result:
    from gaoneng.api.transcribing import transcribe

    video = _video(run)
    clips = [
        each.clip for each in run.library.reviews.clips(video.id or 0) if each.verdict != "rejected"
    ]
    done = transcribe(video, all=run.job.request["all"], clips=clips or None, progress=run)
    return {"cues": len(done.cues)}


def _sync(run: Run) -> Result:
    from gaoneng.api.syncing import sync

    synced = sync(_video(run), progress=run)
    return synced.as_dict() | _analyse_all(run, [synced.video] if synced.pieces else [])


def _cut(run: Run) -> Result:
    from gaoneng.api.cutting import cut, end_to_end, without_repeats
    from gaoneng.media.previews import plays_everywhere

    library, options = run.library, ReelOptions(**run.job.request["options"])
    videos: dict[int, Video] = {}
    excerpts = []
    with library.reading():
        for video_id, number, start, end, title in run.job.request["pieces"]:
            if not (part := library.parts.numbered(number)):
                name = run.job.request.get("names", {}).get(str(video_id), run.job.title)
                raise Missing(f"{name} has been removed from the library; cut the reel without it")
            entry = library.entry(part.video)
            if entry.id not in videos:
                videos[entry.id] = (library.without_comments if options.is_bare else library.video)(
                    entry
                )
            span = library.parts.layout(entry.id).in_video(number, Span(start, end))
            excerpts.append((videos[entry.id], Clip(*span, title=title)))
    video, clips = end_to_end(list(videos.values()), excerpts, run)
    folder = library.reel_folder(run.job)
    shutil.rmtree(folder, ignore_errors=True)  # what a killed attempt left
    split = options.split or options.post or bool(options.editor)
    reels = cut(
        video,
        output=folder if split else folder / fit_name(f"{run.job.title} highlights.mp4"),
        clips=clips if split else without_repeats(clips, run),
        split=split,
        post=options.post,
        editor=options.editor,
        shape=options.shape,
        captions=options.captions,
        title=options.title or None,
        danmaku=options.danmaku or None,
        vertical=options.vertical,
        keep_order=options.keep_order,
        # The page has to play it.
        reencode=not all(plays_everywhere(part.picture) for part in video.parts if part.picture),
        progress=run,
    )
    files = [
        {
            "name": reel.path.name,
            "bytes": reel.path.stat().st_size,
            "duration": reel.duration,
            "shape": reel.shape,
            "chapters": [{"at": at, "title": clip.title} for _, clip, at in reel.clips],
        }
        for reel in reels
    ]
    return {"files": files, "video": video.name, "options": asdict(options)}


def _train(run: Run) -> Result:
    from gaoneng.api.training import train

    (done,) = train(DEFAULT, force=run.job.request["force"], progress=run)
    figures = {"method": done.method, "before": done.before, "after": done.after}
    figures["model"] = learning.model_in_use().changed
    return {**figures, "saved": bool(done.saved), "kept_because": done.kept_because}


class Task(NamedTuple):
    first_state: str
    do: Callable[[Run], Result]


TASKS = {
    "add": Task("analysing", _add),
    "read": Task("analysing", _read),
    "download": Task("downloading", _download),
    "analyse": Task("analysing", _analyse),
    "curve": Task("analysing", _curve),
    "transcribe": Task("analysing", _transcribe),
    "sync": Task("analysing", _sync),
    "cut": Task("cutting", _cut),
    "train": Task("training", _train),
}
