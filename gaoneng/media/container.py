"""An open video file, read from any time without reading what comes before."""

import io
import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO, Self

import av
from av.stream import Disposition

from gaoneng.errors import GaonengError
from gaoneng.files import opened
from gaoneng.media import flv
from gaoneng.media.section import JITTER, LEAP, TO_THE_END, FileView, Section
from gaoneng.timeline.spans import clock

type Packet = "av.Packet[Any]"

# Playlists are left out: one posing as a video would make FFmpeg read other files.
CONTAINERS = "mov,matroska,flv,live_flv,mpegts,mpeg,avi,asf,ogg,rm"
# These have no reliable index. FFmpeg would read an FLV from its start to seek in it.
UNINDEXED = ("flv", "live_flv", "mpegts")
SEEK_PRECISION = 1 << 17  # bytes
LONGEST_STEP_BACK = 0.5  # seconds, in a format that cannot be mended
RATE_TOLERANCE = 0.05
# Sound that leads the picture by less than this is codec delay, and is not part of the video.
CODEC_DELAY = 0.5
FASTEST_RATE = 240
REEL_MARK = "Cut by gaoneng"  # a reel's comment tag, so that it is never taken for a recording


class UnseenJump(GaonengError):
    """The timestamps jump at a place that a spot check passed over."""


class MediaFile:
    """Times are seconds from the video's start, whatever its first timestamp.

    It takes the timestamps as they are, unless given a `section`. `MendedFile` finds those.
    """

    def __init__(self, path: Path, section: Section | None = None) -> None:
        self.path, self.section = path, section
        self._open()
        lead = (self._container.start_time or 0) / av.time_base
        self._first_picture = float((self.video.start_time or 0) * (self.video.time_base or 0))
        self.origin = origin_of(self._first_picture, lead)
        if section:
            self.origin, self._first_picture = section.origin, section.first_picture
        self.format = self._container.format.name
        tags = {name.lower(): value for name, value in self._container.metadata.items()}
        self.is_reel = tags.get("comment") == REEL_MARK
        stated = (self.video.guessed_rate, self.video.average_rate)
        rates = [Fraction(rate.numerator, rate.denominator) for rate in stated if rate]
        if section and (length := section.frame_length):
            # A jump among the first frames spoils FFmpeg's estimates.
            rates = [rate for rate in rates if abs(rate * length - 1) < RATE_TOLERANCE]
            rates.append(Fraction(round(100 / length), 100))
        rate = next((rate for rate in rates if 1 <= rate <= FASTEST_RATE), Fraction(30))
        self.frame_rate = rate.limit_denominator(1001)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def reopened(self) -> MediaFile:
        """The same video, to be read independently of this one."""
        return MediaFile(self.path, self.section)

    def seconds(self, packet: Packet) -> float:
        """A packet's presentation time."""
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
            stamp = int(self._unshifted(time + self.origin) / (self.video.time_base or 1))
            try:
                self._container.seek(stamp, stream=self.video)
            except av.FFmpegError:
                self._rewind()
        return self._read()

    def pictures(self, time: float) -> Iterator[Packet]:
        """The picture's part of `packets`. It stops at a jump that has not been mended."""
        pictures = (packet for packet in self.packets(time) if packet.stream is self.video)
        return pictures if self.section else self._in_order(pictures)

    @cached_property
    def duration(self) -> float:
        """Where the last picture ends. It is measured, since headers are often wrong."""
        if self.format in UNINDEXED:
            guess = self._time_at(self._byte_before(math.inf))
            guess = guess if math.isfinite(guess) else 0
        else:
            guess = (self._container.duration or 0) / av.time_base
            guess += (self.section.picture_shifts[-1][1] or 0) if self.section else 0
        for time in earlier_and_earlier(guess):
            ends = [
                self.seconds(packet) + self._shown_for(packet)
                for packet in self.pictures(time)
                if not packet.is_discard
            ]
            if ends:
                return round(max(ends), 6)
        raise GaonengError(f"{self.path}: the video has no frames; get the file again")

    def longest_hole(self) -> float:
        """The most seconds between two pictures in the index of an MP4 or MKV file."""
        base = self.video.time_base or 0
        if self.video.frames and self.video.duration:
            missing = float(self.video.duration * base - self.video.frames / self.frame_rate)
            if abs(missing) < LEAP:
                return max(missing, 0)  # at a steady rate; this spares reading every entry
        with suppress(av.FFmpegError):
            self._unread = False
            self._container.seek(0)  # an MKV's index is loaded by the first seek
        stamps = (entry.timestamp for entry in self.video.index_entries)
        return float(max((later - stamp for stamp, later in pairwise(stamps)), default=0) * base)

    def fault(self, cause: str) -> GaonengError:
        return fault_in(self.path, cause)

    def _open(self, head: bytes = b"") -> None:
        with opened(self.path, "a video file"):
            pass  # its errors for a wrong path are clearer than FFmpeg's
        options = {"format_whitelist": CONTAINERS, "fflags": "+genpts"}
        self._view = self._bytes(head) if self.section or head else None
        if self.section:
            options["correct_ts_overflow"] = "0"  # it takes a restart for the counter wrapping
        try:
            # An absolute path is never taken for a protocol, as "concat:a.mp4" would be.
            file = self._view or str(self.path.absolute())
            self._container = av.open(file, "r", container_options=options)
        except av.FFmpegError:
            if self._view:
                self._view.close()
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
            is_flv = "flv" in self._container.format.name
            self._close()
            if is_flv and not head:
                # FFmpeg waits for a picture that starts late only if the header announces it.
                self._open(flv.WITH_BOTH_TRACKS)
                return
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
            self._close()
            self._open()

    def _close(self) -> None:
        self._container.close()
        if self._view:
            self._view.close()

    def _bytes(self, head: bytes = b"") -> BinaryIO:
        if not (self.section or head):
            return self.path.open("rb")
        ranges = self.section.ranges if self.section else [(0, TO_THE_END)]
        return io.BufferedReader(FileView(self.path, ranges, head))

    def _read(self) -> Iterator[Packet]:
        self._unread = False
        streams = [self.video, self.audio] if self.audio else [self.video]
        positions: dict[bool, int] = {}
        try:
            for packet in self._container.demux(*streams):
                if not packet.size:
                    if packet.pts is None:
                        return
                    continue
                if packet.stream is self.video and packet.has_sidedata("new_extradata"):
                    self.extradata = bytes(packet.get_sidedata("new_extradata"))
                if self.section:
                    is_picture = packet.stream is self.video
                    # Of the frames in one TS packet, only the first has a position.
                    position = positions[is_picture] = packet.pos or positions.get(is_picture, 0)
                    shift = self.section.shift_at(position, is_picture)
                    if shift is None:
                        continue
                    _shift(packet, shift)
                yield packet
        except av.InvalidDataError:
            return  # the torn end of a recording or a download
        except av.FFmpegError as error:
            raise self.fault(f"it cannot be read ({error.strerror})") from None

    def _in_order(self, packets: Iterator[Packet]) -> Iterator[Packet]:
        per_second, latest = 1 / float(self.video.time_base or 1), None
        is_recording = self.format in UNINDEXED
        back, forward = (JITTER, LEAP) if is_recording else (LONGEST_STEP_BACK, math.inf)
        for packet in packets:
            stamp = packet.pts if packet.dts is None and is_recording else packet.dts
            if stamp is not None:
                if latest is not None and not -back <= (stamp - latest) / per_second <= forward:
                    time = clock(max(self.seconds(packet), 0))
                    error = self.fault(f"its timestamps jump to {time}")
                    raise UnseenJump(str(error)) if is_recording else error
                latest = stamp
            yield packet

    def _unshifted(self, stamp: float) -> float:
        """A timestamp as an indexed file has it, where only leaps forward are ever closed."""
        leaps = self.section.leaps if self.section else ()
        return stamp + sum(seconds for at, seconds in leaps if at <= stamp - self.origin)

    def _shown_for(self, packet: Packet) -> float:
        length = float((packet.duration or 0) * packet.time_base)
        return length if length and not self.section else float(1 / self.frame_rate)

    def _seek_byte(self, position: int) -> None:
        if self.format != "mpegts":
            with self._bytes() as file:
                position = flv.next_tag(file, position)
        self._container.seek(position, unsupported_byte_offset=True)

    def _time_at(self, position: int) -> float:
        self._seek_byte(position)
        pictures = (packet for packet in self._read() if packet.stream is self.video)
        return next(map(self.seconds, pictures), math.inf)

    def _byte_before(self, time: float) -> int:
        with self._bytes() as file:
            low, high = 0, file.seek(0, io.SEEK_END)
        while high - low > SEEK_PRECISION:
            middle = (low + high) // 2
            low, high = (middle, high) if self._time_at(middle) < time else (low, middle)
        return low


def fault_in(path: Path, cause: str) -> GaonengError:
    return GaonengError(
        f"{path}: {cause}; mend it with its recorder's repair tool, or convert it to MP4"
    )


def origin_of(first_picture: float, first_packet: float) -> float:
    """The timestamp of a video's time zero."""
    return first_picture if first_picture - first_packet < CODEC_DELAY else first_packet


def _shift(packet: Packet, seconds: float) -> None:
    base = packet.time_base
    ticks = round(seconds * base.denominator / base.numerator)
    if packet.pts is not None:
        packet.pts += ticks
    if packet.dts is not None:
        packet.dts += ticks


def earlier_and_earlier(time: float) -> Iterator[float]:
    """Times to try seeking to, down to the start: 100 → 100, 98, 94, 86, 70, 38, 0."""
    step = 2
    while time > 0:
        yield time
        time, step = time - step, step * 2
    yield 0
