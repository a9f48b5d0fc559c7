"""Clips as the files that video editors, players and video sites take."""

import csv
import io
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from gaoneng.errors import GaonengError
from gaoneng.export import timelines
from gaoneng.export.chapters import format_chapters
from gaoneng.export.clip_list import ClipList
from gaoneng.speech.subtitles import format_srt
from gaoneng.text.plain import one_line
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.cues import Cue
from gaoneng.timeline.labels import format_labels
from gaoneng.timeline.time_map import TimeMap
from gaoneng.timeline.video import Video

DEFAULT_FRAME_RATE = Fraction(30)

# Where a spreadsheet would begin a formula. Many locales also split cells at a semicolon.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[ "]*[=+\-@＝＋－＠])')


def _labels(edit: ClipList) -> str:
    clips = [clip for _, clip in edit.in_time_order()]
    return format_labels([clip.span for clip in clips], [clip.title for clip in clips])


def _losslesscut(edit: ClipList) -> str:
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(
        (_decimal(clip.start), _decimal(clip.end), _FORMULA.sub("'", clip.title))
        for _, clip in edit.in_time_order()
    )
    return table.getvalue()


def _decimal(seconds: float) -> str:
    return f"{seconds:.3f}".rstrip("0").rstrip(".")


def _srt(edit: ClipList) -> str:
    return format_srt(Cue(*clip.span, clip.title) for _, clip in edit.in_time_order())


_COUNTING_FRAMES: dict[str, Callable[[ClipList], str]] = {
    "edl": timelines.format_edl,
    "fcpxml": timelines.format_fcp7_xml,
    "fcpx": timelines.format_fcpx_xml,
    "otio": timelines.format_otio,
}
_WRITERS: dict[str, Callable[[ClipList], str]] = {
    "labels": _labels,
    "losslesscut": _losslesscut,
    **_COUNTING_FRAMES,
    "chapters": format_chapters,
    "srt": _srt,
}
FORMATS = tuple(_WRITERS)
FRAME_FORMATS = tuple(_COUNTING_FRAMES)
"""Those that use the frame rate."""


def check_format(name: str) -> None:
    if name not in _WRITERS:
        raise GaonengError(f"There is no format {name!r}; choose from {', '.join(FORMATS)}.")


def format_clips(
    name: str, clips: Sequence[Clip], video: Video, frame_rate: Fraction | None = None
) -> str:
    """The text of a file in the format `name`, with `clips` (given best first) in time order."""
    check_format(name)
    if frame_rate is not None and frame_rate <= 0:
        raise GaonengError(f"{frame_rate} is not a frame rate; give --fps one like 25 or 29.97.")
    media, time_map = [part.media if part.length else None for part in video.parts], video.time_map
    if not any(media):
        media = [video.parts[0].media if len(video.parts) == 1 else None]
        time_map = TimeMap((video.duration or math.inf,))
    edit = ClipList(
        [_within(clip, video.duration) for clip in clips],
        one_line(video.name) or "video",
        media,
        time_map,
        frame_rate or DEFAULT_FRAME_RATE,
    )
    return format_list(name, edit)


def format_list(name: str, edit: ClipList) -> str:
    clips = [
        replace(clip, title=one_line(clip.title) or f"Clip {rank}")
        for rank, clip in enumerate(edit.clips, 1)
    ]
    return _WRITERS[name](replace(edit, clips=clips))


def _within(clip: Clip, duration: float | None) -> Clip:
    return replace(clip, end=duration) if duration and clip.start < duration < clip.end else clip
