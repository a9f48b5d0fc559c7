"""Reviewing a library video: its clips, curves and comments, and the user's decisions."""

import os
import zlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaoneng.api.studio.holdings import Missing, entry_of, open_library, turned_out
from gaoneng.api.studio.queueing import JobStatus
from gaoneng.comments import MAX_SECONDS
from gaoneng.errors import GaonengError
from gaoneng.library import Entry, Library
from gaoneng.library.jobs import DONE, FAILED, Job
from gaoneng.library.reviews import Candidate, Verdict
from gaoneng.progress import Progress
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.describing import describe
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

MOST_CLIPS = 2000  # of one video
MOST_COMMENTS = 3000  # in one answer; a screen shows far fewer
SHORTEST_CLIP = 0.1
CONTEXT_SECONDS = 300  # either side of a new clip, to tell what is particular to it
ANALYSING = ("add", "download", "analyse")


@dataclass(frozen=True, kw_only=True)
class ReviewClip(Clip):
    id: int
    verdict: Verdict
    by_hand: bool

    @classmethod
    def of(cls, candidate: Candidate) -> "ReviewClip":
        number, verdict, clip, proposed = candidate
        return cls(**vars(clip), id=number, verdict=verdict, by_hand=proposed is None)


@dataclass(frozen=True)
class Review:
    id: int
    name: str
    state: str
    """That of its job: queued, downloading, analysing or cutting, and in the end done or failed."""
    error: str = ""
    job: JobStatus | None = None
    """The job that `state` speaks of."""
    clips: list[ReviewClip] = field(default_factory=list)
    """Best first."""
    methods: list[str] = field(default_factory=list)
    """Those whose curves are ready. The first proposed the clips."""
    comments: int = 0
    seconds: float = 0
    has_media: bool = False
    lost_media: bool = False
    """It has had a video file, which is gone or cannot be read."""
    has_subtitles: bool = False
    labels: list[Span] = field(default_factory=list)
    """From its label file."""
    files: int = 0
    """Differs once its comments, video or subtitles are other ones."""


@dataclass(frozen=True)
class Said:
    """Comments, as columns."""

    times: list[float]
    texts: list[str]
    modes: list[int]
    colours: list[int]


def basis_of(entry: Entry) -> str:
    """What an analysis rests on. A media file's size is left out, as a recording keeps growing."""
    return ascii((entry.digest, entry.media, os.path.isfile(entry.media or "")))  # noqa: PTH113


def review(video: int) -> Review:
    """A video that was indexed or changed by command is queued for analysis on being asked for."""
    with open_library() as library:
        jobs = library.jobs.of_video(video)
        entry = library.numbered(video)
        if entry is None and (actual := turned_out(video, jobs)) != video:
            return review(actual)
        job = _telling_job(jobs)
        if entry is None:
            if job is None or job.state == DONE:
                raise Missing("This video is not in the library; it may have been removed")
            return Review(video, job.title, job.state, job.error, JobStatus.of(job))
        analysis = library.reviews.analysis(video)
        if (not analysis or analysis.basis != basis_of(entry)) and (not job or job.state == DONE):
            job = library.jobs.add("analyse", entry.name, video, {})
        duration = analysis and analysis.duration
        return Review(
            video,
            entry.name,
            job.state if job else DONE,
            job.error if job and job.state == FAILED else "",
            job and JobStatus.of(job),
            list(map(ReviewClip.of, library.reviews.candidates(video))),
            library.reviews.methods(video),
            entry.comments,
            duration or entry.seconds,
            has_media=bool(duration),
            lost_media=bool(analysis and entry.media and not duration),
            has_subtitles=bool(entry.subtitles),
            labels=library.labels(entry),
            files=zlib.crc32(ascii((entry.digest, entry.media, entry.subtitles)).encode()),
        )


def _telling_job(newest_first: list[Job]) -> Job | None:
    """The one in hand, else the last analysis. A failed cut is no failure of the video."""
    unfinished = (job for job in reversed(newest_first) if not job.finished)
    return next(unfinished, None) or next((j for j in newest_first if j.kind in ANALYSING), None)


def curve(video: int, method: str) -> NDArray[np.float32]:
    with open_library() as library:
        scores = library.reviews.curve(video, method)
    if scores is None:
        raise Missing("This curve has not been worked out; ask for it first")
    return scores


def comments_between(video: int, start: float, end: float) -> Said:
    """Evenly thinned, if there are more than `MOST_COMMENTS`."""
    with open_library() as library:
        comments = library.comments_around(entry_of(library, video), start, end)
    within = comments.rows_between(start, end)
    count = min(max(within.stop - within.start, 0), MOST_COMMENTS)
    shown = comments.take(np.linspace(within.start, within.stop, count, False).astype(np.intp))
    return Said(shown.times.tolist(), shown.texts, shown.modes.tolist(), shown.colours.tolist())


def recap(video: int) -> dict[str, Any]:
    """Extracted from its subtitles, with the scenes weighed by its comments."""
    from gaoneng.api.recapping import recap

    with open_library() as library:
        entry = entry_of(library, video)
        if not entry.subtitles:
            raise Missing(f"{entry.name} has no subtitles; add them first")
        audience = library.video(entry) if entry.comments else None
    return recap(entry.subtitles, comments=audience, fast=True, progress=_Quiet()).as_dict()


class _Quiet(Progress):
    def note(self, message: str) -> None:
        """The analysis has told of the comments already."""


def add_clip(video: int, span: Span, title: str = "", verdict: Verdict = "kept") -> ReviewClip:
    """Unless it is given a title, it is named and quoted from its comments like the others."""
    with open_library() as library:
        entry = entry_of(library, video)
        clip = _within_video(library, entry, Clip(*span))
        around = library.comments_around(
            entry, clip.start - CONTEXT_SECONDS, clip.end + CONTEXT_SECONDS
        )
        nearby, analysis = Video(entry.name, around), library.reviews.analysis(video)
        lag = analysis.lag if analysis else 0
        if len(nearby.audience.times[nearby.answering(clip.span, lag)]):
            (clip,) = describe(nearby, [clip], lag)
        with library.writing():
            if len(library.reviews.candidates(entry_of(library, video).id)) >= MOST_CLIPS:
                raise GaonengError(f"A video may have {MOST_CLIPS:,} clips; delete some first")
            added = library.reviews.add(video, replace(clip, title=title or clip.title), verdict)
        return ReviewClip.of(added)


def change_clip(
    video: int,
    number: int,
    start: float | None = None,
    end: float | None = None,
    title: str | None = None,
    verdict: Verdict | None = None,
) -> ReviewClip:
    """Change only what is given, so that two open pages do not undo each other's work."""
    with open_library() as library, library.writing():
        entry, old = entry_of(library, video), _candidate(library, video, number)
        clip = old.clip if title is None else replace(old.clip, title=title)
        span = Span(clip.start if start is None else start, clip.end if end is None else end)
        if span != clip.span:
            clip = _within_video(library, entry, replace(clip, start=span.start, end=span.end))
        changed = old._replace(clip=clip, verdict=verdict or old.verdict)
        library.reviews.change(video, changed)
        return ReviewClip.of(changed)


def remove_clip(video: int, number: int) -> None:
    with open_library() as library:
        library.reviews.remove(video, _candidate(library, video, number).id)


def _candidate(library: Library, video: int, number: int) -> Candidate:
    for candidate in library.reviews.candidates(video):
        if candidate.id == number:
            return candidate
    raise Missing("This clip is gone; it was deleted, or replaced by a new analysis")


def _within_video(library: Library, entry: Entry, clip: Clip) -> Clip:
    analysis = library.reviews.analysis(entry.id)
    end = min(clip.end, (analysis and analysis.duration) or MAX_SECONDS)
    if not (clip.start >= 0 and round(end - clip.start, 3) >= SHORTEST_CLIP):
        raise GaonengError("A clip must start within the video, and end after it starts")
    return replace(clip, end=end)
