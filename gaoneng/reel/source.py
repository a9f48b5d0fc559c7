"""An open video file, read from any time without reading what comes before."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, Self, TypeAlias

import av
from av.stream import Disposition

from gaoneng.errors import GaonengError
from gaoneng.files import opened
from gaoneng.reel import flv

Packet: TypeAlias = "av.Packet[Any]"

# Playlists are left out: one posing as a video would make FFmpeg read other files.
CONTAINERS = "mov,matroska,flv,live_flv,mpegts,mpeg,avi,asf,ogg,rm"
# Recordings have no index to trust. FFmpeg would read an FLV from its start to seek in it.
UNINDEXED = ("flv", "live_flv", "mpegts")
SEEK_PRECISION = 1 << 17  # bytes
CLOCK_CHECKS = 16
# Sound that leads the picture by less than this is codec delay, and is not part of the video.
CODEC_DELAY = 0.5
FASTEST_RATE = 240


class Source:
    """Times are seconds from the video's start, whatever its first timestamp."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._open()
        lead = (self._container.start_time or 0) / av.time_base
        self._first_picture = float((self.video.start_time or 0) * (self.video.time_base or 0))
        self.origin = self._first_picture if self._first_picture - lead < CODEC_DELAY else lead
        self.format = self._container.format.name
        rates = (self.video.guessed_rate, self.video.average_rate, Fraction(30))
        rate = next(rate for rate in rates if rate and 1 <= rate <= FASTEST_RATE)
        self.frame_rate = Fraction(rate.numerator, rate.denominator).limit_denominator(1001)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def seconds(self, packet: Packet) -> float:
        """When a packet is shown or heard."""
        stamp = packet.dts if packet.pts is None else packet.pts
        if stamp is None:
            raise self.fault("its frames have no timestamps")
        base = packet.time_base
        return stamp * base.numerator / base.denominator - self.origin

    def packets(self, time: float) -> Iterator[Packet]:
        """Picture and sound from about `time` on: formats seek roughly, so callers check."""
        if time + self.origin <= self._first_picture:
            self._rewind()
        elif self.format in UNINDEXED:
            self._seek_byte(self._byte_before(time))
        else:
            stamp = int((time + self.origin) / (self.video.time_base or 1))
            try:
                self._container.seek(stamp, stream=self.video)
            except av.FFmpegError:
                self._rewind()
        return self._read()

    @cached_property
    def duration(self) -> float:
        """Where the last picture ends. Headers are wrong too often to be believed."""
        if self.format in UNINDEXED:
            size = self.path.stat().st_size
            times = [self._time_at(size * n // CLOCK_CHECKS) for n in range(CLOCK_CHECKS)]
            if any(later < earlier - 1 for earlier, later in pairwise(times)):
                raise self.fault("its timestamps jump back")
            guess = self._time_at(self._byte_before(math.inf))
            guess = guess if math.isfinite(guess) else 0
        else:
            guess = (self._container.duration or 0) / av.time_base
        for time in earlier_and_earlier(guess):
            ends = [
                self.seconds(packet) + self._shown_for(packet)
                for packet in self.packets(time)
                if packet.stream is self.video and not packet.is_discard
            ]
            if ends:
                return round(max(ends), 6)
        raise GaonengError(f"{self.path}: the video has no frames; get the file again")

    def fault(self, cause: str) -> GaonengError:
        return GaonengError(
            f"{self.path}: {cause}; mend it with its recorder's repair tool, or convert it to MP4"
        )

    def _open(self) -> None:
        with opened(self.path, "a video file"):
            pass  # it tells of a wrong path better than FFmpeg does
        try:
            # An absolute path is never taken for a protocol, as "concat:a.mp4" would be.
            self._container = av.open(
                str(self.path.absolute()),
                container_options={"format_whitelist": CONTAINERS, "fflags": "+genpts"},
            )
        except av.FFmpegError:
            raise GaonengError(
                f"{self.path}: not a video, or a damaged one; name an MP4, MKV, FLV or TS file"
            ) from None
        streams = self._container.streams
        videos = [
            stream
            for stream in streams.video
            if stream.codec_context and not stream.disposition & Disposition.attached_pic
        ]
        if not videos:
            self._container.close()
            raise GaonengError(f"{self.path}: there is no picture in it; name a video file")
        self.video = videos[0]
        sounds = [stream for stream in streams.audio if stream.codec_context and stream.cctx.rate]
        self.audio = max(sounds, key=lambda s: Disposition.default in s.disposition, default=None)
        self.extradata = self.video.codec_context.extradata or b""
        """The video's codec header, as the container last gave it."""
        self._unread = True

    def _rewind(self) -> None:
        # Seeking to the first keyframe would lose any sound ahead of it.
        if not self._unread:
            self._container.close()
            self._open()

    def _read(self) -> Iterator[Packet]:
        self._unread = False
        streams = [self.video, self.audio] if self.audio else [self.video]
        try:
            for packet in self._container.demux(*streams):
                if not packet.size:
                    if packet.pts is None:
                        return
                    continue
                if packet.stream is self.video and packet.has_sidedata("new_extradata"):
                    self.extradata = bytes(packet.get_sidedata("new_extradata"))
                yield packet
        except av.InvalidDataError:
            return  # the torn end of a recording or a download
        except av.FFmpegError as error:
            raise self.fault(f"it cannot be read ({error.strerror})") from None

    def _shown_for(self, packet: Packet) -> float:
        return float((packet.duration or 0) * packet.time_base or 1 / self.frame_rate)

    def _seek_byte(self, position: int) -> None:
        if self.format != "mpegts":
            position = flv.next_tag(self.path, position)
        self._container.seek(position, unsupported_byte_offset=True)

    def _time_at(self, position: int) -> float:
        self._seek_byte(position)
        pictures = (packet for packet in self._read() if packet.stream is self.video)
        return next(map(self.seconds, pictures), math.inf)

    def _byte_before(self, time: float) -> int:
        low, high = 0, self.path.stat().st_size
        while high - low > SEEK_PRECISION:
            middle = (low + high) // 2
            low, high = (middle, high) if self._time_at(middle) < time else (low, middle)
        return low


def earlier_and_earlier(time: float) -> Iterator[float]:
    """Times to try seeking to, down to the start: 100 → 100, 98, 94, 86, 70, 38, 0."""
    step = 2
    while time > 0:
        yield time
        time, step = time - step, step * 2
    yield 0
