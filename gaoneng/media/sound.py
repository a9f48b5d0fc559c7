"""A video's sound around a span, as packets or as samples."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby
from statistics import median
from typing import cast

import av
import numpy as np
from numpy.typing import NDArray

from gaoneng.media.container import MediaFile, Packet
from gaoneng.media.section import INTERLEAVING
from gaoneng.timeline.spans import Span

Samples = NDArray[np.float32]
"""A row for each channel."""

WARM_UP = 0.3  # seconds that a decoder needs before its output is right
RESAMPLING = {
    # Follow the timestamps: stretch a little to cure drift, and fill a real gap with silence.
    "swr_flags": "res",  # from the start, since switching it on later clicks
    "min_comp": "0.012",
    "max_soft_comp": "0.01",
    "min_hard_comp": "0.04",
    "rematrix_maxval": "1",  # surround must not clip when mixed down
}
PACE_STRIDE = 8  # packets; enough to average out rounding to milliseconds
PACE_TOLERANCE = 0.04  # half the difference between 44.1 and 48 kHz


def sound_packets(source: MediaFile, span: Span) -> list[Packet]:
    """The packets of `span` and a little around it, with their decoder ready for the first."""
    packets = list(_packets(source, span, span.start - INTERLEAVING))
    if "flv" in source.format and _is_off_pace(source, packets):
        # The seek jumped over the codec header that announced a new sample rate.
        return list(_packets(source, span, 0))
    return packets


def frames_in(packet: Packet) -> list[av.AudioFrame]:
    return cast(list[av.AudioFrame], packet.decode())


def decoded(packets: Iterable[Packet]) -> Iterator[av.AudioFrame]:
    for packet in packets:
        with suppress(av.FFmpegError):  # a damaged packet is a gap
            yield from frames_in(packet)


def samples_of(
    frames: Iterable[av.AudioFrame], start: float, count: int, rate: int, layout: av.AudioLayout
) -> Iterator[Samples]:
    """Exactly `count` samples from the timestamp `start`, silent where `frames` have none."""
    zero, done = round(start * rate), 0
    for frame in _resampled(frames, rate, layout):
        position = min((frame.pts or 0) - zero, count)
        yield from silence(position - done, layout)
        done = max(done, position)
        block = frame.to_ndarray()[:, done - position : count - position]
        if block.size:
            yield block.astype(np.float32, copy=False)
            done += block.shape[1]
    yield from silence(count - done, layout)


def silence(count: int, layout: av.AudioLayout) -> Iterator[Samples]:
    for start in range(0, count, 1 << 16):
        yield np.zeros((layout.nb_channels, min(1 << 16, count - start)), np.float32)


def _packets(source: MediaFile, span: Span, seek: float) -> Iterator[Packet]:
    if not source.audio:
        return
    for packet in source.packets(seek):
        time = source.seconds(packet)
        if packet.stream is source.video:
            if time > span.end + 2 * INTERLEAVING:
                return
        elif time > span.end + WARM_UP:
            return
        elif time >= span.start - WARM_UP:
            yield packet
        elif packet.has_sidedata("new_extradata"):
            list(decoded([packet]))


def _is_off_pace(source: MediaFile, packets: Sequence[Packet]) -> bool:
    """Whether the first packets' timestamps disagree with the decoder's sample rate."""
    times = [source.seconds(packet) for packet in packets[: 4 * PACE_STRIDE]]
    strides = [later - time for time, later in zip(times, times[PACE_STRIDE:], strict=False)]
    if not strides:
        return False
    frame = next(decoded(packets[:1]), None)
    played = PACE_STRIDE * frame.samples / frame.sample_rate if frame else 0
    return abs(median(strides) - played) > PACE_TOLERANCE * played


def _resampled(
    frames: Iterable[av.AudioFrame], rate: int, layout: av.AudioLayout
) -> Iterator[av.AudioFrame]:
    for _, run in groupby(frames, lambda f: (f.sample_rate, f.layout.name, f.format.name)):
        resampler = av.AudioResampler("fltp", layout, rate, frame_size=rate, options=RESAMPLING)
        for frame in chain(run, [None]):
            yield from resampler.resample(frame)
