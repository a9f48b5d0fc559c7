"""Reviewing a library video: its clips, curves and comments, and the user's decisions."""

import os
import zlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaoneng.api.dropping import without_folders
from gaoneng.api.workspace import open_library
from gaoneng.clips.titles import describe
from gaoneng.comments import MAX_SECONDS
from gaoneng.errors import GaonengError, Missing
from gaoneng.library import Entry, Library
from gaoneng.library.jobs import DONE, FAILED, Job, JobStatus
from gaoneng.library.reviews import StoredClip
from gaoneng.library.reviews import Verdict as Verdict
from gaoneng.progress import QUIET
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.shifting import offsets_of, shifted_from
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video, list_parts

MOST_CLIPS = 2000  # of one video
MOST_COMMENTS = 3000  # in one answer; a screen shows far fewer
SHORTEST_CLIP = 0.1
CONTEXT_SECONDS = 300  # either side of a new clip, to tell what is particular to it
BRINGING = ("add", "download", "read")
ANALYSING = (*BRINGING, "analyse")


@dataclass(frozen=True, kw_only=True)
class ReviewClip(Clip):
    id: int
    verdict: Verdict
    by_hand: bool

    @classmethod
    def of(cls, stored: StoredClip) -> ReviewClip:
        number, verdict, clip, proposed = stored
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
    parts: list[dict[str, str | float]] = field(default_factory=list)
    offset: float = 0
    offsets: list[tuple[float, float]] = field(default_factory=list)
    """Each time from which its comments have another offset, with that offset."""
    notes: list[str] = field(default_factory=list)
    """On its files and its last analysis."""
    speech: str = ""
    """Differs once its transcript does. Empty if it has none."""
    stale: bool = False
    """Whether it has had no analysis since it was added or changed by a command."""
    model: str = ""
    """Which model proposed the clips: shipped or trained. Empty if the method has neither."""
    live: bool = False
    """Whether it is still being recorded, so that its length, curve and clips grow."""


@dataclass(frozen=True)
class CommentColumns:
    times: list[float]
    texts: list[str]
    modes: list[int]
    colours: list[int]


def actual_number(video: int) -> int:
    """A number may lead to another video, which its own has become a part of."""
    with open_library() as library:
        return entry.id if (entry := library.numbered(video)) else video


def review(video: int) -> Review:
    with open_library() as library, library.reading():
        entry = library.numbered(video)
        job = _telling_job(library.jobs.of_video(entry.id if entry else video))
        if job and not entry and job.state != DONE:
            return Review(video, job.title, job.state, job.error, JobStatus.of(job))
        entry = library.entry(video)
        analysis = library.reviews.analysis(entry.id)
        parts = library.without_comments(entry).parts
        has_media = any(part.picture for part in parts)
        unmeasured = any(part.picture and part.length is None for part in parts)
        files = [entry.digest, entry.duration, *((part.picture, part.subtitles) for part in parts)]
        is_live = entry.id in library.watched.live_videos()
        listed = list_parts(parts, entry.seconds)
        return Review(
            entry.id,
            entry.name,
            job.state if job else DONE,
            job.error if job and job.state == FAILED else "",
            job and JobStatus.of(job),
            list(map(ReviewClip.of, library.reviews.clips(entry.id))),
            library.reviews.methods(entry.id),
            entry.comments,
            entry.duration or max(entry.seconds, float(listed[-1]["start"]) if listed else 0),
            has_media=has_media,
            lost_media=not has_media and any(part.media for part in parts),
            has_subtitles=bool(entry.speech),
            labels=library.labels.spans(entry.id),
            files=zlib.crc32(ascii(files).encode()),
            parts=[part | {"file": os.path.basename(str(part["file"]))} for part in listed],  # noqa: PTH119
            offset=parts[0].offset,
            notes=list(
                dict.fromkeys([*notes_on(library, entry, is_live), *(job.notes if job else ())])
            ),
            speech=entry.speech,
            offsets=offsets_of(parts),
            stale=not analysis or analysis.basis != entry.basis or unmeasured,
            model=analysis.model if analysis else "",
            live=is_live,
        )


def notes_on(library: Library, entry: Entry, is_live: bool) -> list[str]:
    """Those on its comments, and those of the job that last brought it files."""
    jobs = library.jobs.of_video(entry.id)
    last = next((job for job in jobs if job.kind in BRINGING and job.state == DONE), None)
    parts = library.parts.layout(entry.id).parts
    parts = parts[:-1] if is_live else parts  # a file that is still written is always cut short
    on_comments = (without_folders(note) for each in parts for note in each.part.comments.notes)
    return list(dict.fromkeys([*on_comments, *(last.notes if last else ())]))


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


def comments_between(video: int, start: float, end: float) -> CommentColumns:
    """Evenly thinned, if there are more than `MOST_COMMENTS`."""
    with open_library() as library:
        comments = library.comments_around(library.entry(video), start, end)
    within = comments.rows_between(start, end)
    count = min(max(within.stop - within.start, 0), MOST_COMMENTS)
    shown = comments.take(np.linspace(within.start, within.stop, count, False).astype(np.intp))
    return CommentColumns(
        shown.times.tolist(), shown.texts, shown.modes.tolist(), shown.colours.tolist()
    )


def shift_comments(video: int, seconds: float, start: float = 0, part: int | None = None) -> None:
    """Add `seconds` to the comments from `start` on, or to one part's. Clips keep their frames."""
    with open_library() as library, library.writing():
        entry = library.entry(video)
        layout = library.parts.layout(entry.id)
        parts, first = list(layout.parts), layout.time_map.part_at(start) if start else 0
        if part is not None and part >= len(parts):
            raise Missing("The video has no such part")
        for place in range(first, len(parts)) if part is None else [part]:
            at = layout.time_map.to_part(place, Span(start, start)).start
            parts[place] = replace(parts[place], part=shifted_from(parts[place].part, seconds, at))
        library.save(entry.id, entry.name, parts)


def recap(video: int) -> dict[str, Any]:
    """Extracted from its subtitles, with the scenes weighed by its comments."""
    from gaoneng.api.recapping import recap_video

    with open_library() as library:
        loaded = library.video(library.entry(video))
    return recap_video(loaded, QUIET).as_dict()  # the analysis has told of the comments


def add_clip(video: int, span: Span, title: str = "", verdict: Verdict = "kept") -> ReviewClip:
    """Unless it is given a title, it is named and quoted from its comments like the others."""
    with open_library() as library:
        entry = library.entry(video)
        clip = _within_video(entry, Clip(*span))
        around = library.comments_around(
            entry, clip.start - CONTEXT_SECONDS, clip.end + CONTEXT_SECONDS
        )
        nearby, analysis = Video(entry.name, around), library.reviews.analysis(video)
        lag = analysis.lag if analysis else 0
        if len(nearby.audience.times[nearby.answering(clip.span, lag)]):
            (clip,) = describe(nearby, [clip], lag)
        with library.writing():
            if len(library.reviews.clips(library.entry(video).id)) >= MOST_CLIPS:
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
        entry, old = library.entry(video), _stored_clip(library, video, number)
        clip = old.clip if title is None else replace(old.clip, title=title)
        span = Span(clip.start if start is None else start, clip.end if end is None else end)
        if span != clip.span:
            clip = _within_video(entry, replace(clip, start=span.start, end=span.end))
        changed = old._replace(clip=clip, verdict=verdict or old.verdict)
        library.reviews.change(video, changed)
        return ReviewClip.of(changed)


def remove_clip(video: int, number: int) -> None:
    with open_library() as library:
        library.reviews.remove(video, _stored_clip(library, video, number).id)


def _stored_clip(library: Library, video: int, number: int) -> StoredClip:
    for stored in library.reviews.clips(video):
        if stored.id == number:
            return stored
    raise Missing("This clip is gone; it was deleted, or replaced by a new analysis")


def _within_video(entry: Entry, clip: Clip) -> Clip:
    end = min(clip.end, entry.duration or MAX_SECONDS)
    if not (clip.start >= 0 and round(end - clip.start, 3) >= SHORTEST_CLIP):
        raise GaonengError("A clip must start within the video, and end after it starts")
    return replace(clip, end=end)
