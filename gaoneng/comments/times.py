"""Moving comments in time, dropping the few whose time cannot be right, and noting holes."""

import math
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments.collector import counted
from gaoneng.comments.limits import MAX_SECONDS
from gaoneng.comments.model import Comments
from gaoneng.errors import GaonengError

STRAY_GAP = 3600
"""A stray follows a silence of at least this many seconds, and half the time before it."""
STRAY_SHARE = 0.01
STRAY_SHARE_PAST_LIMIT = 0.1
FEW_STRAYS = 3
"""So many may be strays even in a file too small for a share to mean much."""
HOLE = 300
"""Seconds without a comment, at least. A missing bilibili segment leaves 360."""
MISSED_IN_A_HOLE = 50
"""Comments that it would hold at the pace of the minutes before it, and of those after."""


def with_holes_noted(comments: Comments, path: Path) -> Comments:
    """A long silence in busy chat is likelier a lost connection or page than a dull stretch."""
    times = comments.times
    before = np.flatnonzero((np.diff(times) >= HOLE) & (times[:-1] >= 0))
    starts, ends = times[before], times[before + 1]
    around = np.minimum(
        before - np.searchsorted(times, starts - HOLE),
        np.searchsorted(times, ends + HOLE) - before - 2,
    )
    holes = np.flatnonzero(around * np.minimum((ends - starts) / HOLE, 5) >= MISSED_IN_A_HOLE)
    if not len(holes):
        return comments
    longest = holes[np.argmax((ends - starts)[holes])]
    start, end = (timedelta(seconds=int(each[longest])) for each in (starts, ends))
    others = f", and {counted(len(holes) - 1, 'shorter hole')}" if len(holes) > 1 else ""
    return noted(
        comments,
        f"{path.name} has no comments from {start} to {end}{others}; if they were lost, "
        "the highlights there will be missed.",
    )


def without_strays(comments: Comments, path: Path) -> Comments:
    first = int(np.searchsorted(comments.times, -MAX_SECONDS))
    last = first + _count_before_strays(comments.times[first:])
    if strays := len(comments) - (last - first):
        if strays == len(comments):
            raise _too_long(path)
        worst = max(comments.times[0], comments.times[-1], key=abs)
        comments = noted(
            comments.take(np.arange(first, last)),
            f"{path.name} has {counted(strays, 'comment')} timed far from the rest "
            f"(out to {worst:.10g} s), skipped.",
        )
    if len(comments) and comments.times[-1] > MAX_SECONDS:
        raise _too_long(path)
    return comments


def _count_before_strays(times: NDArray[np.float64]) -> int:
    size = len(times)
    before, after = np.maximum(times[:-1], 0), times[1:]
    silence = np.where(after > MAX_SECONDS, STRAY_GAP, np.maximum(STRAY_GAP, before / 2))
    for kept in (np.flatnonzero(after - before > silence) + 1).tolist():
        strays = size - kept
        if times[kept] > MAX_SECONDS:
            few = strays <= max(min(FEW_STRAYS, kept), STRAY_SHARE_PAST_LIMIT * size)
        else:
            # Those past the limit go anyway, and say nothing about these.
            strays = int(np.searchsorted(times, MAX_SECONDS, "right")) - kept
            few = strays <= max(min(FEW_STRAYS, kept // 2), STRAY_SHARE * size)
            few &= size - kept <= max(2 * FEW_STRAYS, STRAY_SHARE_PAST_LIMIT * size)
        if few:
            return int(kept)
    return size


def with_offset(comments: Comments, offset: float | None, path: Path) -> Comments:
    offset = offset or 0
    if not math.isfinite(offset) or abs(offset) > MAX_SECONDS:
        raise GaonengError(f"{path} cannot be moved by {offset} s. Give --offset in seconds.")
    comments = shifted(comments, offset)
    if len(comments) and comments.times[-1] > MAX_SECONDS:
        raise _too_long(path, "Check --offset and --lengths, and that the parts are of one video.")
    if early := int(np.searchsorted(comments.times, 0)):
        return noted(
            comments,
            f"{path.name} has {counted(early, 'comment')} before the video starts, not scored.",
        )
    return comments


def shifted(comments: Comments, seconds: float) -> Comments:
    # Rounded, so that 4.1 - 0.1 does not fall into the second before.
    return replace(comments, times=(comments.times + seconds).round(6)) if seconds else comments


def noted(comments: Comments, *notes: str) -> Comments:
    return replace(comments, notes=(*comments.notes, *notes))


def _too_long(
    path: Path, remedy: str = "Split it, or check that its times are seconds into the video."
) -> GaonengError:
    return GaonengError(f"{path} runs past the limit of {MAX_SECONDS // 3600} hours. {remedy}")
