"""Merging the comments of several files: a video's segments or parts, or repeated downloads."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments.model import Comments
from gaoneng.comments.read import CommentFile
from gaoneng.errors import GaonengError

SAME_MOMENT = 0.011
"""Seconds by which two copies of a comment may differ, as ASS keeps only hundredths."""
SHARED_BY_REPEATS = 0.05
"""Of the comments where two files overlap. Parts of one video share a comment only by chance."""


def check_one_timeline(files: Sequence[CommentFile]) -> None:
    """Refuse files whose times may each count from their own start."""
    files = sorted(
        (file for file in files if len(file.comments)), key=lambda file: file.comments.times[0]
    )
    for index, file in enumerate(files[1:], 1):
        earlier = files[:index]
        # A later part of a recording starts near zero, so it would overlap the earlier ones.
        follows = all(file.comments.times[0] >= other.comments.times[-1] for other in earlier)
        rivals = any(file.video and other.video not in ("", file.video) for other in earlier)
        if (follows and not rivals) or any(_same_video(file, other) for other in earlier):
            continue
        raise GaonengError(
            f"{file.path} does not say where it lies beside {files[0].path.name}. Give --lengths "
            "with each part's length, or with 0 for files that cover the same stretch of video."
        )


def _same_video(one: CommentFile, other: CommentFile) -> bool:
    if one.video and other.video:
        return one.video == other.video
    if one.is_segment and other.is_segment:
        return True
    # Recorders put their backlog at zero, where any two parts have greetings in common.
    pair = [file.comments.take(np.flatnonzero(file.comments.times > 0)) for file in (one, other)]
    start = max(one.comments.times[0], other.comments.times[0])
    end = min(one.comments.times[-1], other.comments.times[-1])
    shared = sum(map(len, pair)) - len(merge(pair))
    within = min(len(each.times[each.rows_between(start, end)]) for each in pair)
    return shared > SHARED_BY_REPEATS * within


def merge(parts: Sequence[Comments]) -> Comments:
    """Comments that are on one timeline already, with those that several hold kept once."""
    if len(parts) == 1:
        return parts[0]
    together = _one_after_another(parts)
    rows = _rows_without_doubles(together, parts)
    return together.take(rows[np.argsort(together.times[rows], kind="stable")])


def concatenated(parts: Sequence[Comments]) -> Comments:
    """Comments on one timeline, no two of which are copies."""
    if len(parts) < 2:
        return parts[0] if parts else Comments.of([], [])
    together = _one_after_another(parts)
    is_sorted = np.all(np.diff(together.times) >= 0)
    return together if is_sorted else together.take(np.argsort(together.times, kind="stable"))


def _one_after_another(parts: Sequence[Comments]) -> Comments:
    return Comments(
        np.concatenate([part.times for part in parts]),
        [text for part in parts for text in part.texts],
        [sender for part in parts for sender in part.senders],
        np.concatenate([part.modes for part in parts]),
        np.concatenate([part.colours for part in parts]),
        [each for part in parts for each in part.ids],
        np.concatenate([part.automatic for part in parts]),
    )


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
