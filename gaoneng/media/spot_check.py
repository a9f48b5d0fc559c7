"""Telling whether an FLV or TS file needs a scan, from a small share of its bytes.

A sample is taken every second or two of footage, so a step back of more than that puts two samples
out of order. Where two are further apart, samples are taken between them, so no leap is missed.
Where two are oddly close, likewise, which finds most smaller steps back.
"""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import BinaryIO

from gaoneng.media.section import FIRST_FRAME_HOLD, INTERLEAVING, JITTER, LEAP, Timestamp

LONGEST_STEP = 2.0  # seconds between samples
SHORTFALL = 0.25  # of the usual step; a shorter one may hide a small step back
FEWEST_SAMPLES = 512  # so that in a short file even the smallest steps are seen
MOST_OTHERS = 64  # frames of other tracks in a row; after more, the picture has changed its track


def looks_intact(
    file: BinaryIO,
    timestamps: Callable[[BinaryIO, int], Iterator[Timestamp]],
    wrap: float,
    start: int,
    has_sound: bool,
) -> bool:
    """From byte `start` on. `has_sound` is whether FFmpeg found sound at the file's beginning."""
    size = file.seek(0, 2)
    tracks: dict[bool, int] = {}  # the first of each kind; a broadcast may have several

    def between(earlier: Timestamp, later: Timestamp) -> float:
        return (later.seconds - earlier.seconds + wrap / 2) % wrap - wrap / 2

    def sample(position: int) -> tuple[Timestamp | None, Timestamp | None]:
        """The next picture, and the first sound on the way to it."""
        sound, others = None, 0
        for found in timestamps(file, position):
            if tracks.setdefault(found.is_picture, found.track) != found.track:
                others += found.is_picture
                if others > MOST_OTHERS:
                    return found, None
            elif found.is_picture:
                return found, sound
            else:
                sound = sound or found
        return None, sound

    def fits(sound: Timestamp | None, before: Timestamp, after: Timestamp) -> bool:
        return not sound or (
            has_sound and min(between(before, sound), between(sound, after)) >= -INTERLEAVING
        )

    def rises_between(first: Timestamp, last: Timestamp) -> bool:
        quarter = (last.position - first.position) // 4
        inner = [sample(first.position + n * quarter)[0] or last for n in (1, 2, 3)]
        return all(between(*pair) >= -JITTER for pair in pairwise([first, *inner, last]))

    last, sound = sample(start)
    if not last:
        return start > 0
    if not fits(sound, last, last):
        return False
    hop, usual, longest = 0, 0.0, LEAP if start else FIRST_FRAME_HOLD
    while True:
        found, sound = sample(last.position + 1 + hop)
        step = between(last, found) if found else math.inf
        if hop and step > LONGEST_STEP:
            hop //= 2
        elif not found:
            return True
        elif found.track == last.track and -JITTER <= step <= longest and fits(sound, last, found):
            if usual - step > max(usual * SHORTFALL, JITTER) and not rises_between(last, found):
                return False
            usual += (step - usual) / 4
            # The hop grows slowly and shrinks fast, so it suits the lowest bit rate nearby.
            if step < LONGEST_STEP / 2:
                hop = min(hop + hop // 8 + 64, size // FEWEST_SAMPLES)
            last, longest = found, LEAP
        else:
            return False
