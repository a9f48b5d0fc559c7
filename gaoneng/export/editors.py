"""Clips as the files that video editors, players and video sites take."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from gaoneng.errors import GaonengError
from gaoneng.export import timelines
from gaoneng.export.chapters import format_chapters
from gaoneng.export.edit import Edit
from gaoneng.text.plain import one_line
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.labels import format_labels

DEFAULT_FRAME_RATE = Fraction(30)

# Where a spreadsheet would begin a formula. Many locales also split cells at a semicolon.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[ "]*[=+\-@＝＋－＠])')
# SRT has no escapes, and players obey both HTML and ASS tags in it.
_INERT_IN_SUBTITLES = str.maketrans("<>{}\\", "＜＞｛｝＼")
# Lenient players start a new cue at any line with such times in it.
_CUE_TIME = re.compile(r"(?<=\d):(?=\d+[.,]\d)")


def _labels(edit: Edit) -> str:
    return format_labels([clip.span for _, clip in edit.in_time_order()])


def _losslesscut(edit: Edit) -> str:
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(
        (_decimal(clip.start), _decimal(clip.end), _FORMULA.sub("'", clip.title))
        for _, clip in edit.in_time_order()
    )
    return table.getvalue()


def _decimal(seconds: float) -> str:
    return f"{seconds:.3f}".rstrip("0").rstrip(".")


def _srt(edit: Edit) -> str:
    from pysubs2 import SSAEvent, SSAFile, make_time

    subtitles = SSAFile()
    subtitles.extend(
        SSAEvent(
            make_time(s=clip.start),
            make_time(s=clip.end),
            _CUE_TIME.sub("：", clip.title.translate(_INERT_IN_SUBTITLES)),
        )
        for _, clip in edit.in_time_order()
    )
    return subtitles.to_string("srt")


_COUNTING_FRAMES: dict[str, Callable[[Edit], str]] = {
    "edl": timelines.format_edl,
    "fcpxml": timelines.format_fcp7_xml,
    "fcpx": timelines.format_fcpx_xml,
    "otio": timelines.format_otio,
}
_WRITERS: dict[str, Callable[[Edit], str]] = {
    "labels": _labels,
    "losslesscut": _losslesscut,
    **_COUNTING_FRAMES,
    "chapters": format_chapters,
    "srt": _srt,
}
FORMATS = tuple(_WRITERS)
FRAME_FORMATS = tuple(_COUNTING_FRAMES)
"""Those that use the frame rate."""


def format_clips(
    name: str,
    clips: Sequence[Clip],
    *,
    video: str,
    media: Path | None = None,
    frame_rate: Fraction | None = None,
    duration: float | None = None,
) -> str:
    """The text of a file in the format `name`, with `clips` (given best first) in time order.

    `video` is the video's name and `media` its file, if known. `duration` is in seconds.
    """
    if name not in _WRITERS:
        raise GaonengError(f"There is no format {name!r}; choose from {', '.join(FORMATS)}.")
    if frame_rate is not None and frame_rate <= 0:
        raise GaonengError(f"{frame_rate} is not a frame rate; give --fps one like 25 or 29.97.")
    edit = Edit(
        [_tidy(clip, rank, duration) for rank, clip in enumerate(clips, 1)],
        one_line(video) or "video",
        media,
        frame_rate or DEFAULT_FRAME_RATE,
        duration,
    )
    return _WRITERS[name](edit)


def _tidy(clip: Clip, rank: int, duration: float | None) -> Clip:
    return replace(
        clip,
        end=duration if duration and clip.start < duration < clip.end else clip.end,
        title=one_line(clip.title) or f"Clip {rank}",
    )
