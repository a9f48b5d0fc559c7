"""Measuring loudness as ITU-R BS.1770 defines it, and changing it without clipping."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from typing import cast

import av
import numpy as np
from av.filter import Graph

from gaoneng.media.sound import Samples

SILENT = -60.0  # LUFS; anything quieter is left as it is
MOST_GAIN = 24.0  # dB; more would only raise the noise
CEILING = 0.79  # -2 dBFS, which leaves room for what AAC adds to peaks


def gain_to(target: float, blocks: Iterable[Samples], rate: int, layout: av.AudioLayout) -> float:
    """The decibels that bring a sound to `target` LUFS."""
    loudness = SILENT
    for frame in _filtered(blocks, rate, layout, ["ebur128=metadata=1"]):
        loudness = float(frame.metadata.get("lavfi.r128.I", loudness))
    return min(target - loudness, MOST_GAIN) if loudness > SILENT else 0.0


def amplified(
    blocks: Iterable[Samples], gain: float, rate: int, layout: av.AudioLayout
) -> Iterator[Samples]:
    """As many samples, with none moved in time."""
    limiter = f"alimiter=limit={CEILING}:level=0:latency=1"
    for frame in _filtered(blocks, rate, layout, [f"volume={gain}dB", limiter, "aformat=fltp"]):
        yield frame.to_ndarray().astype(np.float32, copy=False)


def as_frames(
    blocks: Iterable[Samples], rate: int, layout: av.AudioLayout
) -> Iterator[av.AudioFrame]:
    done = 0
    for block in blocks:
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block), "fltp", layout)
        frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), done
        done += frame.samples
        yield frame


def _filtered(
    blocks: Iterable[Samples], rate: int, layout: av.AudioLayout, filters: list[str]
) -> Iterator[av.AudioFrame]:
    graph = Graph()
    graph.threads = 1
    source = f"abuffer=sample_rate={rate}:sample_fmt=fltp:channel_layout={layout.name}"
    described = (each.partition("=") for each in (source, *filters, "abuffersink"))
    graph.link_nodes(*(graph.add(name, arguments or None) for name, _, arguments in described))
    graph.configure()
    for frame in chain(as_frames(blocks, rate, layout), [None]):
        graph.push(frame)
        try:
            while True:
                yield cast(av.AudioFrame, graph.pull())
        except BlockingIOError, EOFError:
            continue
