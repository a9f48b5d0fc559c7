"""What each kind of job does. Any may be killed at any point and run again from its start."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from gaoneng.api.finding import find
from gaoneng.api.loading import AS_IT_IS, load
from gaoneng.api.studio.holdings import (
    entry_of,
    files_of,
    fit_name,
    media_of,
    reel_folder,
    uploads_of,
)
from gaoneng.api.studio.queueing import Piece, ReelOptions
from gaoneng.api.studio.reviewing import basis_of
from gaoneng.api.workspace import Workspace
from gaoneng.errors import GaonengError
from gaoneng.library import Entry, Library, Origin
from gaoneng.library.jobs import Job
from gaoneng.library.reviews import Analysis
from gaoneng.methods.registry import DEFAULT
from gaoneng.progress import Progress
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import clock
from gaoneng.timeline.video import Video

Result = dict[str, Any]


class Run(Progress):
    """One attempt at a job, and what it has to tell."""

    def __init__(self, library: Library, job: Job) -> None:
        self.library, self.job = library, job
        self.state = job.state
        self.reached: tuple[str, float | None] = ("", None)
        self.notes: list[str] = []
        self.spare: list[str] = []
        """Files that may be needed no more once the job is done."""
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
    files = {field: Path(path) for field, path in run.job.request["files"].items()}
    run.spare += uploads_of(run.job)
    for field, check in {"video": _check_video, "subtitles": _check_subtitles}.items():
        try:
            if field in files:
                check(files[field], run)
        except GaonengError as error:
            if len(files) == 1:
                raise
            run.note(f"{error} (so it was left out)")
            del files[field]
    if "comments" in files:
        entry, video = _store(run, files["comments"], run.job.title, run.job.video)
    else:
        entry = entry_of(run.library, run.job.video)
        video = run.library.video(entry)
    run.library.jobs.assign(run.job, entry.id, entry.name)
    _take_in(run, entry, video, files.get("video"), files.get("subtitles"))
    return {"videos": [entry.id]}


def _check_video(path: Path, _: Progress) -> None:
    from gaoneng.reel.probe import probe

    probe(path)


def _check_subtitles(path: Path, progress: Progress) -> None:
    from gaoneng.recap.reading import read_story

    if not read_story(path, None, progress).timed:
        raise GaonengError(f"{path} has no times; give subtitles as SRT, VTT or ASS")


def _download(run: Run) -> Result:
    from gaoneng.api.downloading import fetch

    request = run.job.request
    parts = fetch(request["link"], comments_only=request["comments_only"], progress=run)
    run.state = "analysing"
    added: list[int] = []
    for part in parts:
        entry, video = _store(run, part.comments, None, None if added else run.job.video)
        if not added:
            run.library.jobs.assign(run.job, entry.id, entry.name)
        _take_in(run, entry, video, part.video, None)
        added.append(entry.id)
    return {"videos": added}


def _store(run: Run, path: Path, name: str | None, promised: int | None) -> tuple[Entry, Video]:
    """Comments that the library has already stay the same video, with its decisions."""
    run.update("Reading the comments", 0, None)
    library, loaded = run.library, load([path], AS_IT_IS, None, run)
    video = replace(loaded.video, name=name or loaded.video.name)
    run.update("Reading the comments", 0, None)
    free = promised if promised and not library.numbered(promised) else None
    origin = Origin(loaded.source, loaded.stamp)
    return library.copy_of(video) or library.save(video, origin, free), video


def _take_in(
    run: Run, entry: Entry, video: Video, media: Path | None, subtitles: Path | None
) -> None:
    run.spare += files_of(entry)
    run.library.set_companions(entry, media, subtitles)
    entry = entry_of(run.library, entry.id)
    _propose(run, entry, replace(video, media=Path(entry.media) if entry.media else None))
    run.update("Indexing", 0, None)
    Workspace(run.library, None, run).index().sync(wait=False)


def _analyse(run: Run) -> Result:
    entry = entry_of(run.library, run.job.video)
    _propose(run, entry, run.library.video(entry), **run.job.request)
    return {"videos": [entry.id]}


def _propose(run: Run, entry: Entry, video: Video, **finding: Any) -> None:
    run.update("Finding highlights", 0, None)
    basis = basis_of(entry)
    found = find(video, progress=run, **finding)
    analysis = Analysis(basis, found.method, found.curve.lag, found.video.duration)
    run.update("Finding highlights", 1, 1)
    with run.library.writing():
        entry_of(run.library, entry.id)
        run.library.reviews.propose(entry.id, analysis, found.curve.scores, found.clips)


def _curve(run: Run) -> Result:
    entry = entry_of(run.library, run.job.video)
    found = find(run.library.video(entry), progress=run, **run.job.request)
    with run.library.writing():
        entry_of(run.library, entry.id)
        run.library.reviews.set_curve(entry.id, found.method, found.curve.scores)
    return {"method": found.method}


def _cut(run: Run) -> Result:
    from gaoneng.api.studio.previewing import plays_everywhere
    from gaoneng.reel.cutter import Style, cut_reels
    from gaoneng.reel.destination import Destination
    from gaoneng.reel.footage import Footage
    from gaoneng.reel.title import Title

    pieces = [Piece(*piece) for piece in run.job.request["pieces"]]
    options = ReelOptions(**run.job.request["options"])
    videos = list(dict.fromkeys(piece.video for piece in pieces))
    entries = [entry_of(run.library, video) for video in videos]
    paths, folder = list(map(media_of, entries)), reel_folder(run.job)
    shutil.rmtree(folder, ignore_errors=True)  # what a killed attempt left
    target = folder if options.split else folder / fit_name(f"{run.job.title} highlights.mp4")
    style = Style(
        Title(options.title) if options.title else None,
        run.library.video(entries[0]).comments if options.danmaku else None,
        options.vertical,
        reencode=not all(map(plays_everywhere, paths)),
    )
    with Footage(paths) as footage:
        clips = _end_to_end(pieces, dict(zip(videos, footage.lengths, strict=True)), run)
        if not options.split:
            clips = _without_repeats(clips)
        reels = cut_reels(footage, clips, Destination(target, options.split), style, progress=run)
    files = [
        {
            "name": reel.path.name,
            "bytes": reel.path.stat().st_size,
            "duration": reel.duration,
            "chapters": [{"at": at, "title": clip.title} for _, clip, at in reel.clips],
        }
        for reel in reels
    ]
    return {"files": files}


def _end_to_end(pieces: list[Piece], lengths: dict[int, float], progress: Progress) -> list[Clip]:
    """The pieces' times once their videos are joined as the parts of one."""
    offsets = dict(zip(lengths, accumulate(lengths.values(), initial=0.0), strict=False))
    clips = []
    for video, start, end, title in pieces:
        if start < lengths[video]:
            end = min(end, lengths[video])
            clips.append(Clip(offsets[video] + start, offsets[video] + end, title=title))
        else:
            progress.note(f"The clip at {clock(start)} is left out, as its video ends before it")
    return clips


def _without_repeats(clips: list[Clip]) -> list[Clip]:
    """A clip that overlaps the one before it starts where that one ends."""
    apart: list[Clip] = []
    for clip in sorted(clips, key=lambda clip: clip.span):
        reached = apart[-1].end if apart else 0
        if clip.end > reached:
            apart.append(replace(clip, start=max(clip.start, reached)))
    return apart


def _train(run: Run) -> Result:
    from gaoneng.api.studio.learning import lessons
    from gaoneng.api.training import train

    # With nothing but highlights to rank, every model is perfect, and any would pass the test.
    if not any(lesson.has_both_marks for lesson in lessons().videos):
        raise GaonengError("No video has both kept and rejected clips yet; review some of each")
    (done,) = train(DEFAULT, force=run.job.request["force"], progress=run)
    figures = {"method": done.method, "before": done.before, "after": done.after}
    return {**figures, "saved": bool(done.saved), "kept_because": done.kept_because}


class Task(NamedTuple):
    first_state: str
    do: Callable[[Run], Result]


TASKS = {
    "add": Task("analysing", _add),
    "download": Task("downloading", _download),
    "analyse": Task("analysing", _analyse),
    "curve": Task("analysing", _curve),
    "cut": Task("cutting", _cut),
    "train": Task("training", _train),
}
