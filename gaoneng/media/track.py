"""A video's coded frames: listing those around a span, reading them, and decoding them."""

import math
import struct
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, dropwhile
from pathlib import Path

import av

from gaoneng.media.bitstream import Av1, Bitstream, Keyframe, Vp9
from gaoneng.media.colour import Colour
from gaoneng.media.container import MediaFile, Packet, earlier_and_earlier
from gaoneng.media.nal import H264, Hevc
from gaoneng.media.picture import Picture
from gaoneng.timeline.spans import clock

BITSTREAMS: dict[str, type[Bitstream]] = {"h264": H264, "hevc": Hevc, "vp9": Vp9, "av1": Av1}
# No frame is stored more than 16 places from where it is shown.
LOOK_AHEAD = 20


@dataclass(slots=True)
class Sample:
    """One coded frame, without its data."""

    time: float
    size: int
    key: Keyframe | None = None
    picture: Picture | None = None
    """The format of a keyframe that decodes. The frames that follow it share that format."""
    damaged: bool = False
    changes_setup: bool = False


@dataclass(frozen=True)
class Decoder:
    """Decodes a track's frames. It touches no file, and so serves on any thread or machine."""

    name: str
    stated: Picture
    bitstream: Bitstream
    path: Path
    """Named in errors."""

    def decode(
        self, key: Keyframe, frames: Iterable[tuple[int, bytes]], threads: int = 1
    ) -> Iterator[av.VideoFrame]:
        """Pictures in the order shown, each with its number as `pts`. Broken ones are missing."""
        decoder = av.CodecContext.create(self.name, "r")
        assert isinstance(decoder, av.VideoCodecContext)
        decoder.width, decoder.height = self.stated.width, self.stated.height
        self.stated.colour.tag(decoder)
        decoder.extradata = key.header or None
        decoder.thread_type, decoder.thread_count = "AUTO", threads
        for number, data in frames:
            packet = packet_of(data)
            packet.pts = number
            with suppress(av.FFmpegError):
                yield from decoder.decode(packet)
        with suppress(av.FFmpegError):
            yield from decoder.decode(None)


class Track:
    def __init__(self, source: MediaFile) -> None:
        self.source = source
        context = source.video.codec_context
        self.codec: str = context.codec.canonical_name
        self._syntax = BITSTREAMS.get(self.codec, Bitstream)
        self.bitstream = self._syntax(source.extradata)
        if source.format == "avi" and self.codec in ("h264", "hevc") and context.has_b_frames:
            raise source.fault("AVI does not record when its frames are shown")
        self.stated = self._stated_picture()
        self.decoder = Decoder(context.codec.name, self.stated, self.bitstream, source.path)

    def survey(self, start: float, end: float) -> list[Sample]:
        """In decoding order, the frames from a keyframe before `start` to a little past `end`."""
        samples = self._survey(start, end, trust_seek=True)
        if any(s.key and not s.picture and not s.key.carries_header for s in samples):
            # The seek jumped over a change of codec header, as FLV makes when the size changes.
            return self._survey(start, end, trust_seek=False)
        return samples

    def read(self, samples: Sequence[Sample]) -> Iterator[bytes]:
        """The standalone data of consecutive samples, the first of which is a keyframe."""
        first = samples[0]
        packets = dropwhile(
            lambda packet: (self.source.seconds(packet), packet.size) != (first.time, first.size),
            self._from_keyframe(first.time),
        )
        for sample in samples:
            packet = next(packets, None)
            if packet is None:
                raise self.source.fault("it changed while being read")
            yield self.bitstream.standalone(bytes(packet), sample.key)

    def _survey(self, start: float, end: float, *, trust_seek: bool) -> list[Sample]:
        samples: list[Sample] = []
        pictures: dict[bytes, Picture | None] = {}
        bitstream, past_end, warned = self._syntax(b""), 0, False
        for packet in self._from_keyframe(start):
            sample = Sample(self.source.seconds(packet), packet.size, damaged=packet.is_corrupt)
            # In TS, FFmpeg may put the mark on the frame before the one that lost data.
            sample.damaged, warned = sample.damaged or warned, sample.damaged
            if packet.is_keyframe:
                extradata = self.source.extradata if trust_seek else self._extradata_at(sample.time)
                if extradata != bitstream.extradata:
                    bitstream = self._syntax(extradata)
                sample.key = key = bitstream.keyframe(bytes(packet))
                if key:
                    sample.picture = pictures.get(key.setup) or self._picture_of(key, packet)
                    pictures[key.setup] = sample.picture
            elif samples:
                sample.changes_setup = bitstream.changes_setup(memoryview(packet))
            if samples or sample.key:
                samples.append(sample)
                past_end = past_end + 1 if sample.time >= end else 0
            if past_end > LOOK_AHEAD:
                return samples
        if not samples:
            raise self.source.fault(f"it has no keyframe near {clock(max(start, 0))}")
        # TS gives no sizes, so its last frame may be cut short with no sign of that.
        samples[-1].damaged |= self.source.format == "mpegts"
        return samples

    def _picture_of(self, key: Keyframe, packet: Packet) -> Picture | None:
        data = self.bitstream.standalone(bytes(packet), key)
        for frame in self.decoder.decode(key, [(0, data)]):
            if not frame.is_corrupt:
                return replace(self.stated.with_frame(frame), interlaced=frame.interlaced_frame)
        return None

    def _from_keyframe(self, time: float) -> Iterator[Packet]:
        """Packets from the keyframe before `time`, or from the first if none is that early."""
        for attempt in earlier_and_earlier(time):
            packets = self.source.pictures(attempt)
            bitstream = self._syntax(self.source.extradata)
            for packet in packets:
                if attempt and self.source.seconds(packet) > time:
                    break
                if packet.is_keyframe and bitstream.keyframe(bytes(packet)):
                    yield packet
                    yield from packets
                    return

    def _stated_picture(self) -> Picture:
        """The format in the container's header. PyAV gives its rotation only on a frame."""
        frame = None
        with suppress(av.FFmpegError):
            packets = chain(self._from_keyframe(0), [None])
            frame = next((f for p in packets for f in self.source.video.decode(p)), None)
        context = self.source.video.codec_context
        aspect = Fraction(1) * (self.source.video.sample_aspect_ratio or 1)
        picture = Picture(
            context.width, context.height, context.pix_fmt or "", Colour.of(context), aspect
        )
        if frame and (matrix := frame.side_data.get("DISPLAYMATRIX")):
            a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
            return replace(picture, rotation=frame.rotation % 360, flipped=a * d < b * c)
        return picture

    def _extradata_at(self, time: float) -> bytes:
        changes = self._extradata_changes
        return changes[bisect_right(changes, time, key=lambda change: change[0]) - 1][1]

    @cached_property
    def _extradata_changes(self) -> list[tuple[float, bytes]]:
        with self.source.reopened() as source:
            changes = [(-math.inf, source.extradata)]
            for packet in source.packets(0):
                if source.extradata != changes[-1][1]:
                    changes.append((source.seconds(packet), source.extradata))
        return changes


def packet_of(data: bytes) -> Packet:
    # Wrapping the bytes would leave out the padding that FFmpeg reads into.
    packet = av.Packet(len(data))
    packet.update(data)
    return packet
