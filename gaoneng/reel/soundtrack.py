"""A reel's sound: AAC frames on one unbroken grid, each placed by the picture's clock.

AAC frames are overlapping windows, each two frames long, that fade in and fade out. So one
silent frame at a join makes the decoder itself fade out and in: there is no click, and the frames
on either side can be copied as they are.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise, repeat
from typing import NamedTuple

import av

from gaoneng.media.container import MediaFile, Packet
from gaoneng.media.footage import Stretch
from gaoneng.media.frames import ROUNDING
from gaoneng.media.sound import Samples, decoded, frames_in, samples_of, silence, sound_packets
from gaoneng.reel.edit import Edit
from gaoneng.reel.loudness import amplified, as_frames, gain_to
from gaoneng.timeline.spans import Span

FRAME = 1024  # samples
RATES = (44_100, 48_000)
BITS_A_CHANNEL = 96_000
# Copied sound starts within half a frame of its place. If the source's own timestamps then carry
# it this many seconds away, a frame is dropped or a silent one added.
MOST_DRIFT = 0.028
# Less is enough if it holds for so many frames, and so is no jitter.
LASTING_DRIFT, LASTING_FRAMES = 0.015, 8


class _Run(NamedTuple):
    """Sound that plays on without a join."""

    source: MediaFile
    lead: float
    """How many seconds later it comes in its file than in the reel."""
    end: float
    """Seconds into the reel."""
    gain: float | None


@dataclass(frozen=True)
class Soundtrack:
    edit: Edit
    rate: int
    layout: av.AudioLayout
    gains: Sequence[float] = ()
    """Decibels for each stretch. With none, sound is copied where it can be."""
    _made: list[bytes] = field(default_factory=list, init=False)

    @classmethod
    def of(cls, edit: Edit) -> Soundtrack | None:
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

    def evened(self, loudness: float, clips: Sequence[Sequence[Stretch]]) -> Soundtrack:
        """With each clip, given as its stretches, brought to `loudness` LUFS."""
        gains = []
        for stretches in clips:
            blocks = chain.from_iterable(map(self._heard_in, stretches))
            gains += [gain_to(loudness, blocks, self.rate, self.layout)] * len(stretches)
        return replace(self, gains=gains)

    def frames(self) -> Iterator[bytes]:
        """From one frame before the reel starts. They are made once, for reels of every shape."""
        if self._made:
            yield from self._made
            return
        made = []
        for frame in self._frames():
            made.append(frame)
            yield frame
        self._made.extend(made)

    def _heard_in(self, stretch: Stretch) -> Iterator[Samples]:
        span, count = stretch.span, round(stretch.span.length * self.rate)
        with stretch.track.source.reopened() as source:
            frames = decoded(sound_packets(source, span))
            yield from samples_of(frames, source.origin + span.start, count, self.rate, self.layout)

    def _frames(self) -> Iterator[bytes]:
        """It reopens the files, to run in any thread."""
        *_, silent = self._encoded(silence(3 * FRAME, self.layout))
        start = self._frame_at(self.edit.bounds[0] / self.edit.clock.per_second)
        yield from repeat(silent, start + 1)
        runs = self._runs()
        with ExitStack() as stack:
            sources = {
                each: stack.enter_context(each.reopened()) for each in {r.source for r in runs}
            }
            for run in runs:
                end = self._frame_at(run.end)
                if end > start:
                    span = Span(*(frame * FRAME / self.rate + run.lead for frame in (start, end)))
                    frames = self._frames_of(
                        sources[run.source], span, end - start, silent, run.gain
                    )
                    yield from islice(frames, end - start - 1)
                    yield silent
                start = end

    def _frame_at(self, seconds: float) -> int:
        # Each bound is rounded by itself, so errors never add up over the joins.
        return round(seconds * self.rate / FRAME)

    def _runs(self) -> list[_Run]:
        runs: list[_Run] = []
        bounds = [tick / self.edit.clock.per_second for tick in self.edit.bounds]
        gains: Sequence[float | None] = self.gains or [None] * len(self.edit.stretches)
        for stretch, (start, end), gain in zip(
            self.edit.stretches, pairwise(bounds), gains, strict=True
        ):
            run = _Run(stretch.track.source, stretch.span.start - start, end, gain)
            if (
                runs
                and runs[-1].source is run.source
                and runs[-1].gain == gain
                and abs(runs[-1].lead - run.lead) < 2 * ROUNDING
            ):
                run = runs.pop()._replace(end=end)
            runs.append(run)
        return runs

    def _frames_of(
        self, source: MediaFile, span: Span, count: int, silent: bytes, gain: float | None
    ) -> Iterator[bytes]:
        """At least `count` frames, of which the first has a window that opens at `span.start`."""
        packets = sound_packets(source, span)
        if gain is None and all(map(self._is_copyable, packets)):
            timed = [(source.seconds(packet) - span.start, bytes(packet)) for packet in packets]
            return (_without_adts(data) for data in on_grid(timed, FRAME / self.rate, silent))
        start = source.origin + span.start
        blocks = samples_of(decoded(packets), start, count * FRAME, self.rate, self.layout)
        if gain is not None:
            blocks = amplified(blocks, gain, self.rate, self.layout)
        return islice(self._encoded(blocks), 1, None)  # an encoder starts one frame early

    def _is_copyable(self, packet: Packet) -> bool:
        """It is decoded to find out, since a stream may change format midway, or be damaged."""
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
        for frame in as_frames(blocks, self.rate, self.layout):
            yield from map(bytes, encoder.encode(frame))
        yield from map(bytes, encoder.encode(None))


def on_grid(frames: Sequence[tuple[float, bytes]], step: float, silent: bytes) -> Iterator[bytes]:
    """The frame for each `step` seconds from zero. Gaps, and all after the last, are silent."""
    waiting, slot, in_step = deque(frames), 0, False
    while waiting:
        late = waiting[0][0] - slot * step
        if in_step and abs(late) > LASTING_DRIFT:
            coming = enumerate(islice(waiting, LASTING_FRAMES), slot)
            in_step = any(abs(time - due * step) <= LASTING_DRIFT for due, (time, _) in coming)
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
