"""A reel's sound: AAC frames on one unbroken grid, each placed by the picture's clock.

An AAC frame is a window two frames long that swells and dies away, and neighbours overlap. So one
silent frame at a join makes the decoder itself fade out and in: there is no click, and the frames
on either side can be copied as they are.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise, repeat
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from gaoneng.reel.edit import Edit
from gaoneng.reel.plan import ROUNDING
from gaoneng.reel.sound import Samples, decoded, frames_in, samples_of, silence, sound_packets
from gaoneng.reel.source import Packet, Source
from gaoneng.timeline.spans import Span

FRAME = 1024  # samples
RATES = (44_100, 48_000)
BITS_A_CHANNEL = 96_000
# Copied sound starts within half a frame of its place. If the source's own timestamps then carry
# it this many seconds away, a frame is dropped or a silent one added.
MOST_DRIFT = 0.028


class _Run(NamedTuple):
    """Sound that plays on without a join."""

    path: Path
    lead: float
    """How many seconds later it comes in its file than in the reel."""
    end: float
    """In the reel."""


@dataclass(frozen=True)
class Soundtrack:
    edit: Edit
    rate: int
    layout: av.AudioLayout

    @classmethod
    def of(cls, edit: Edit) -> "Soundtrack | None":
        sounds = [audio for stretch in edit.stretches if (audio := stretch.track.source.audio)]
        if not sounds:
            return None
        rate = sounds[0].cctx.rate if sounds[0].cctx.rate in RATES else RATES[-1]
        mono = all(sound.cctx.channels == 1 for sound in sounds)
        return cls(edit, rate, av.AudioLayout("mono" if mono else "stereo"))

    def configure(self, context: av.AudioCodecContext) -> None:
        context.sample_rate, context.layout, context.format = self.rate, self.layout, "fltp"
        context.bit_rate = BITS_A_CHANNEL * self.layout.nb_channels
        context.options = {"aac_coder": "fast"}

    def frames(self) -> Iterator[bytes]:
        """From one frame before the reel starts. It opens the files anew, so any thread may ask."""
        *_, silent = self._encoded(silence(3 * FRAME, self.layout))
        start = self._frame_at(self.edit.bounds[0] / self.edit.clock.per_second)
        yield from repeat(silent, start + 1)
        runs = self._runs()
        with ExitStack() as stack:
            sources = {path: stack.enter_context(Source(path)) for path in {r.path for r in runs}}
            for run in runs:
                end = self._frame_at(run.end)
                if end > start:
                    span = Span(*(frame * FRAME / self.rate + run.lead for frame in (start, end)))
                    frames = self._frames_of(sources[run.path], span, end - start, silent)
                    yield from islice(frames, end - start - 1)
                    yield silent
                start = end

    def _frame_at(self, seconds: float) -> int:
        # Each bound is rounded by itself, so errors never add up over the joins.
        return round(seconds * self.rate / FRAME)

    def _runs(self) -> list[_Run]:
        runs: list[_Run] = []
        bounds = [tick / self.edit.clock.per_second for tick in self.edit.bounds]
        for stretch, (start, end) in zip(self.edit.stretches, pairwise(bounds), strict=True):
            run = _Run(stretch.track.source.path, stretch.span.start - start, end)
            if runs and runs[-1].path == run.path and abs(runs[-1].lead - run.lead) < 2 * ROUNDING:
                run = runs.pop()._replace(end=end)
            runs.append(run)
        return runs

    def _frames_of(self, source: Source, span: Span, count: int, silent: bytes) -> Iterator[bytes]:
        """At least `count` frames, of which the first has a window that opens at `span.start`."""
        packets = sound_packets(source, span)
        if all(map(self._is_copyable, packets)):
            timed = [(source.seconds(packet) - span.start, bytes(packet)) for packet in packets]
            return (_without_adts(data) for data in on_grid(timed, FRAME / self.rate, silent))
        start = source.origin + span.start
        blocks = samples_of(decoded(packets), start, count * FRAME, self.rate, self.layout)
        return islice(self._encoded(blocks), 1, None)  # an encoder starts one frame early

    def _is_copyable(self, packet: Packet) -> bool:
        """Asks the decoder, since a stream may change its form midway, or be damaged."""
        assert packet.stream is not None
        context = packet.stream.cctx
        if context.name != "aac" or packet.has_sidedata("new_extradata"):
            return False
        try:
            frames = frames_in(packet)
        except av.FFmpegError:
            return False
        return context.profile == "LC" and all(
            (frame.sample_rate, frame.layout) == (self.rate, self.layout) and frame.samples <= FRAME
            for frame in frames
        )

    def _encoded(self, blocks: Iterable[Samples]) -> Iterator[bytes]:
        encoder = av.CodecContext.create("aac", "w")
        self.configure(encoder)
        done = 0
        for block in blocks:
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block), "fltp", self.layout)
            frame.sample_rate, frame.time_base, frame.pts = self.rate, Fraction(1, self.rate), done
            done += frame.samples
            yield from map(bytes, encoder.encode(frame))
        yield from map(bytes, encoder.encode(None))


def on_grid(frames: Sequence[tuple[float, bytes]], step: float, silent: bytes) -> Iterator[bytes]:
    """Without end, a frame for each `step` seconds from zero, out of frames and their times."""
    waiting, slot, in_step = deque(frames), 0, False
    while waiting:
        late = waiting[0][0] - slot * step
        in_step = abs(late) <= (MOST_DRIFT if in_step else step / 2 + ROUNDING)
        if in_step or late > 0:
            yield waiting.popleft()[1] if in_step else silent
            slot += 1
        else:
            waiting.popleft()
    yield from repeat(silent)


def _without_adts(frame: bytes) -> bytes:
    """TS puts a header on each frame; a bare frame cannot start with its twelve set bits."""
    if frame[:1] == b"\xff" and frame[1:2] >= b"\xf0":
        return frame[7 if frame[1] & 1 else 9 :]
    return frame
