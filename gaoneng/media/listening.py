"""A stretch of footage as a speech model hears it."""

from collections.abc import Iterator

import av
import numpy as np
from numpy.typing import NDArray

from gaoneng.media.container import MediaFile, UnseenJump
from gaoneng.media.footage import Footage
from gaoneng.media.sound import decoded, samples_of, sound_packets
from gaoneng.timeline.spans import Span

RATE = 16_000

Sound = NDArray[np.float32]
"""One channel, at RATE."""


def has_sound(footage: Footage, span: Span) -> bool:
    return any(source.audio for _, source, _ in _sources(footage, span))


def sound_of(footage: Footage, span: Span) -> Sound:
    """Silent where there is no footage, or no sound in it."""
    try:
        return _sound_of(footage, span)
    except UnseenJump:
        for part, _ in footage.time_map.pieces(span):
            footage.file(part, thorough=True)
        return _sound_of(footage, span)


def _sound_of(footage: Footage, span: Span) -> Sound:
    sound = np.zeros(round(span.length * RATE), np.float32)
    for begins, source, own in _sources(footage, span):
        first = round((begins + own.start - span.start) * RATE)
        count = min(round(own.length * RATE), len(sound) - first)
        if source.audio and count > 0:
            frames = decoded(sound_packets(source, own))
            blocks = samples_of(
                frames, source.origin + own.start, count, RATE, av.AudioLayout("mono")
            )
            sound[first : first + count] = np.concatenate(list(blocks), axis=1)[0]
    return sound


def _sources(footage: Footage, span: Span) -> Iterator[tuple[float, MediaFile, Span]]:
    """Each source that `span` touches: where it begins in the video, and the span in its time."""
    for part, piece in footage.time_map.pieces(span):
        for begins, track in footage.file(part).tracks if part in footage.filmed else ():
            own = Span(max(piece.start - begins, 0), min(piece.end - begins, track.source.duration))
            if own.length > 0:
                yield footage.time_map.starts[part] + begins, track.source, own
