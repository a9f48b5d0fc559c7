"""From clips to finished files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import av

from gaoneng.errors import GaonengError
from gaoneng.progress import LOGGED, Progress
from gaoneng.reel.destination import Destination
from gaoneng.reel.edit import Edit, choose_form, lay_out
from gaoneng.reel.footage import Footage, Stretch
from gaoneng.reel.mux import CONTAINERS, write_reel
from gaoneng.reel.names import chapter_name, file_name
from gaoneng.reel.render import Effects
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import clock, merge_spans

if TYPE_CHECKING:
    from gaoneng.comments import Comments
    from gaoneng.reel.title import Title

NEARLY_TOUCHING = 3.0  # seconds; a shorter skip looks like a glitch
SLACK = 2.0  # seconds by which a loose bound may move
OVERRUN = 0.5  # seconds past the video's end that are not worth a note


@dataclass(frozen=True)
class Style:
    title: "Title | None" = None
    comments: "Comments | None" = None
    """To burn in."""
    vertical: bool = False
    reencode: bool = False

    @property
    def copies(self) -> bool:
        return not (self.comments is not None or self.vertical or self.reencode)


class Placed(NamedTuple):
    rank: int
    clip: Clip
    """With the times at which it was really cut."""
    at: float
    """Seconds into its reel."""


@dataclass(frozen=True)
class Reel:
    path: Path
    duration: float
    clips: list[Placed]
    """In time order."""
    frames: int
    copied: int
    """How many of its frames are the source's own, untouched."""

    def as_dict(self) -> dict[str, Any]:
        """What `gaoneng cut --json` prints."""
        clips = [{**vars(clip), "rank": rank, "at": at} for rank, clip, at in self.clips]
        return {**vars(self), "path": str(self.path), "clips": clips}


class _Take(NamedTuple):
    rank: int
    clip: Clip
    stretches: list[Stretch]


def join_close(clips: Sequence[Clip]) -> list[Clip]:
    """Best first, with clips that nearly touch made one under the name of the best."""
    spans = merge_spans((clip.span for clip in clips), NEARLY_TOUCHING)
    best = {}
    for clip in clips:
        span = next(span for span in spans if clip.start <= span.end)
        if span not in best:
            best[span] = replace(clip, start=span.start, end=span.end)
    return list(best.values())


def cut_reels(
    footage: Footage,
    clips: Sequence[Clip],
    destination: Destination,
    style: Style = Style(),
    *,
    exact: bool = True,
    progress: Progress = LOGGED,
) -> list[Reel]:
    """Write `clips`, given best first, as one reel in time order or as a file each.

    Unless `exact`, their bounds may move by up to `SLACK` seconds to save encoding.
    """
    takes = _takes(footage, clips, 0 if exact or not style.copies else SLACK, progress)
    if destination.split:
        groups = {
            destination.path / file_name(take.rank, len(clips), take.clip): [take]
            for take in sorted(takes, key=lambda take: take.rank)
        }
    else:
        groups = {destination.path: takes}
    edits = [_edit(group, path, style, progress) for path, group in groups.items()]
    *befores, whole = accumulate((edit.duration for edit in edits), initial=0.0)

    def report(before: float, length: float, share: float) -> None:
        progress.update("cutting", before + share * length, whole)

    reels = []
    with destination.drafts(list(groups)) as drafts:
        for draft, path, edit, before in zip(drafts, groups, edits, befores, strict=True):
            group = groups[path]
            firsts = accumulate((len(take.stretches) for take in group[:-1]), initial=0)
            starts = [edit.bounds[first] for first in firsts]
            # A chapter list must start at zero, so the title belongs to the first clip.
            chapters = [*zip([0, *starts[1:]], (chapter_name(t.clip) for t in group), strict=True)]
            effects = _effects(edit, style, progress)
            try:
                write_reel(edit, effects, chapters, draft, partial(report, before, edit.duration))
            except av.FFmpegError as error:
                if isinstance(error, OSError):
                    raise
                raise edit.stretches[0].track.source.fault(
                    f"FFmpeg cannot cut it ({error.strerror})"
                ) from error
            reels.append(_reel(path, edit, group, starts))
        progress.update("cutting", whole, whole)
    return reels


def _takes(
    footage: Footage, clips: Sequence[Clip], slack: float, progress: Progress
) -> list[_Take]:
    """In time order."""
    name, length = footage.paths[-1], clock(footage.duration)
    takes: list[_Take] = []
    late = []
    in_order = sorted(enumerate(clips, 1), key=lambda ranked: ranked[1].span)
    for rank, clip in progress.track("finding keyframes", in_order):
        stretches = footage.stretches(clip.span, slack, takes[-1].clip.end if takes else 0)
        if stretches:
            start, end = stretches[0].in_video.start, stretches[-1].in_video.end
            real = replace(clip, start=round(start, 6) + 0.0, end=round(end, 6))
            takes.append(_Take(rank, real, stretches))
        if not stretches or clip.end > footage.duration + OVERRUN:
            outcome = "cut short" if stretches else "left out"
            late.append(f"{name} ends at {length}, so the clip at {clock(clip.start)} is {outcome}")
    if not takes:
        raise GaonengError(f"{name} ends at {length}, before any of the clips; check their times")
    for note in late:
        progress.note(note)
    return takes


def _edit(takes: Sequence[_Take], path: Path, style: Style, progress: Progress) -> Edit:
    stretches = [stretch for take in takes for stretch in take.stretches]
    copyable = CONTAINERS[path.suffix.lower()].codecs if style.copies else ()
    form = choose_form(stretches, copyable, vertical=style.vertical, titled=bool(style.title))
    if form.codec != "h264":
        progress.status(
            f"The picture stays {form.codec.upper()}, which not every player takes; "
            "--reencode makes it H.264"
        )
    opening = style.title.seconds if style.title else 0
    return lay_out(stretches, form, opening, steady=style.comments is not None)


def _effects(edit: Edit, style: Style, progress: Progress) -> Effects:
    danmaku = None
    if style.comments is not None:
        from gaoneng.reel.danmaku import Danmaku

        spans = [stretch.in_video for stretch in edit.stretches]
        danmaku = Danmaku(style.comments, spans, edit.form.picture, progress)
    return Effects(style.title, danmaku, backdrop=style.vertical)


def _reel(path: Path, edit: Edit, takes: Sequence[_Take], starts: Sequence[int]) -> Reel:
    placed = [
        Placed(take.rank, take.clip, round(start / edit.clock.per_second, 6))
        for take, start in zip(takes, starts, strict=True)
    ]
    frames = sum(len(shot.ticks) for shot in edit.shots)
    copied = sum(len(shot.ticks) for shot in edit.shots if shot.piece.copied)
    return Reel(path, round(edit.duration, 6), placed, frames, copied)
