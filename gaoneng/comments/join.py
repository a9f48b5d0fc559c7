"""Several files as one video: segments, a recording's parts, or repeated downloads."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments.collector import counted
from gaoneng.comments.limits import MAX_COMMENTS, MAX_SECONDS
from gaoneng.comments.model import Comments
from gaoneng.comments.read import Part, read_comments, read_part
from gaoneng.comments.source import Reading
from gaoneng.comments.times import noted, shifted, with_offset
from gaoneng.errors import GaonengError

SAME_MOMENT = 0.011
"""Seconds by which two copies of a comment may differ, as ASS keeps only hundredths."""
LATE_REACTION = 20
"""Seconds after a part's end in which viewers may still be answering it."""
SHARED_BY_REPEATS = 0.05
"""Of the comments where two files overlap. Parts of one video share a comment only by chance."""


def read_joined(
    paths: Sequence[Path],
    reading: Reading = Reading(),  # noqa: B008
    lengths: Sequence[float] | None = None,
) -> Comments:
    """The files' comments on one timeline, each comment once.

    With `lengths`, in seconds, each file starts where the lengths before it add up to;
    the last length may be left out.
    """
    if not paths:
        raise GaonengError("There are no comment files to join. Give at least one.")
    starts = _starts_from_lengths(paths, lengths) if lengths else None
    if len(paths) == 1:
        return read_comments(paths[0], reading)
    parts: list[Part] = []
    for path in paths:
        parts.append(read_part(path, reading))
        if sum(len(part.comments) for part in parts) > MAX_COMMENTS:
            raise GaonengError(
                f"{path} takes the join over the limit of {MAX_COMMENTS:,} comments. Join fewer."
            )
    for place, length in enumerate((lengths or ())[: len(parts) - 1]):
        if length:
            parts[place] = _until(parts[place], length + LATE_REACTION - reading.offset)
    notes = list(dict.fromkeys(chain.from_iterable(part.comments.notes for part in parts)))
    if starts is None:
        starts = _starts_from_content(parts, notes)
    placed = [shifted(part.comments, start) for part, start in zip(parts, starts, strict=True)]
    joined = replace(_merge(placed), notes=tuple(notes))
    if doubles := sum(map(len, placed)) - len(joined):
        joined = noted(
            joined,
            f"{paths[0].name} and the files joined to it repeat "
            f"{counted(doubles, 'comment')}, kept once.",
        )
    return with_offset(joined, reading.offset, paths[0])


def _until(part: Part, end: float) -> Part:
    """Without the chat of the break after it, which would land on the next part's picture."""
    kept = np.flatnonzero(part.comments.times < end)
    if not (late := len(part.comments) - len(kept)):
        return part
    note = f"{part.path.name} has {counted(late, 'comment')} after its part ends, skipped."
    return part._replace(comments=noted(part.comments.take(kept), note))


def _starts_from_lengths(paths: Sequence[Path], lengths: Sequence[float]) -> list[float]:
    if len(paths) - len(lengths) not in (0, 1) or not all(0 <= n <= MAX_SECONDS for n in lengths):
        raise GaonengError(
            f"{paths[0]}: {counted(len(paths), 'file')} cannot be joined with the lengths "
            f"{', '.join(f'{n:g}' for n in lengths)}. Give --lengths one length for each file."
        )
    return list(accumulate(lengths, initial=0.0))[: len(paths)]


def _starts_from_content(parts: list[Part], notes: list[str]) -> list[float]:
    # An empty part still marks where a recording began, but needs no place of its own.
    telling = [part for part in parts if len(part.comments) or part.started is not None]
    recorded = [part.started for part in telling if part.started is not None]
    if not recorded or len(recorded) < len(telling):
        _check_one_timeline([part for part in telling if len(part.comments)])
        return [0.0] * len(parts)
    zero = min(recorded)
    starts = [round((part.started or zero) - zero, 3) for part in parts]
    notes += [
        f"{part.path.name} is placed at {start:.0f} s by its recorded start time; "
        "if the video leaves out the breaks between parts, give --lengths."
        for part, start in zip(parts, starts, strict=True)
        if start
    ]
    return starts


def _check_one_timeline(parts: list[Part]) -> None:
    """Refuse files whose times may each count from their own start."""
    parts = sorted(parts, key=lambda part: part.comments.times[0])
    for index, part in enumerate(parts[1:], 1):
        earlier = parts[:index]
        # A later part of a recording starts near zero, so it would overlap the earlier ones.
        follows = all(part.comments.times[0] >= other.comments.times[-1] for other in earlier)
        rivals = any(part.video and other.video not in ("", part.video) for other in earlier)
        if (follows and not rivals) or any(_same_video(part, other) for other in earlier):
            continue
        raise GaonengError(
            f"{part.path} does not say where it lies beside {parts[0].path.name}. Give --lengths "
            "with each part's length, or with 0 for files that cover the same stretch of video."
        )


def _same_video(one: Part, other: Part) -> bool:
    if one.video and other.video:
        return one.video == other.video
    if one.is_segment and other.is_segment:
        return True
    # Recorders put their backlog at zero, where any two parts have greetings in common.
    pair = [part.comments.take(np.flatnonzero(part.comments.times > 0)) for part in (one, other)]
    start = max(one.comments.times[0], other.comments.times[0])
    end = min(one.comments.times[-1], other.comments.times[-1])
    shared = sum(map(len, pair)) - len(_merge(pair))
    within = min(len(each.times[each.rows_between(start, end)]) for each in pair)
    return shared > SHARED_BY_REPEATS * within


def _merge(parts: Sequence[Comments]) -> Comments:
    times = np.concatenate([part.times for part in parts])
    together = Comments(
        times,
        [text for part in parts for text in part.texts],
        [sender for part in parts for sender in part.senders],
        np.concatenate([part.modes for part in parts]),
        np.concatenate([part.colours for part in parts]),
        [each for part in parts for each in part.ids],
        np.concatenate([part.automatic for part in parts]),
    )
    rows = _rows_without_doubles(together, parts)
    return together.take(rows[np.argsort(times[rows], kind="stable")])


def _rows_without_doubles(together: Comments, parts: Sequence[Comments]) -> NDArray[np.intp]:
    """Where files hold the same words at the same moment, keep the file that has most of them.

    Repeats inside one file therefore stay: they are the crowd, not the download.
    """
    named = np.array([any(part.senders) or not len(part) for part in parts])
    keys = zip(together.texts, together.senders, strict=True) if named.all() else together.texts
    words = np.fromiter(map(hash, keys), np.int64, len(together))
    order = np.lexsort((together.times, words))
    words, times = words[order], together.times[order]
    fresh = np.ones(len(order), np.bool_)
    fresh[1:] = (words[1:] != words[:-1]) | (np.diff(times) > SAME_MOMENT)
    moment = np.cumsum(fresh) - 1
    origin = np.repeat(np.arange(len(parts)), [len(part) for part in parts])[order]
    _, pair, copies = np.unique(
        moment * len(parts) + origin, return_inverse=True, return_counts=True
    )
    # On a tie, a file that names its senders wins, and then the first given.
    merit = (copies[pair] * 2 + named[origin]) * len(parts) - origin
    best = np.zeros(len(order), np.int64)
    np.maximum.at(best, moment, merit)
    return np.sort(order[merit == best[moment]])
