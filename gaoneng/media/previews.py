"""A video as a browser can show it: stills, and short MP4 segments of what it cannot play.

A segment is made when it is asked for, so a recording of any length plays at once from anywhere,
and takes no room on disk.
"""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import av
import numpy as np
from av.video.frame import PictureType
from PIL import Image

from gaoneng.errors import GaonengError, Missing
from gaoneng.media.colour import Colour
from gaoneng.media.container import MediaFile
from gaoneng.media.footage import Footage, Stretch
from gaoneng.media.picture import Picture, conform
from gaoneng.media.sound import decoded, samples_of, sound_packets
from gaoneng.timeline.spans import Span

# A whole number of AAC frames, and of pictures at 25 and at 30 a second, so that joins are silent.
SEGMENT_SECONDS = 3.2
# Every segment must have the same tracks, and a live night's next part may be the first with sound.
SEGMENT_TYPE = 'video/mp4; codecs="avc1.42C028,mp4a.40.2"'
SHORTEST_SEGMENT = 0.015  # half a frame
SAMPLE_RATE, AAC_FRAME = 48_000, 1024
LEAD_FRAMES = 2  # of AAC, encoded either side of a segment and thrown away
PREVIEW_SIZE, STILL_SIZE = 960, 480  # pixels on the longer side
BROWSER_PICTURES = ("h264", "hevc", "vp8", "vp9", "av1")
BROWSER_SOUNDS = ("aac", "mp3", "opus", "vorbis", "flac")
MOST_CLOCK_OFFSET = 0.25  # seconds; browsers differ on where a file that starts later begins

_NO_PICTURE = Picture(640, 360, "yuv420p", Colour())
_X264 = {"preset": "ultrafast", "crf": "24", "profile": "baseline", "level": "4.0"}


@dataclass(frozen=True)
class Playback:
    direct: bool
    """Whether the file itself is worth trying. Segments are the way if that fails."""
    segment_type: str
    segment_seconds: float
    frame_rate: float
    segment_frame_rate: int


def playback(footage: Footage) -> Playback:
    source = footage.file(footage.filmed[0]).sources[0]
    sound = source.audio.codec_context.codec.canonical_name if source.audio else None
    direct = (
        footage.is_one_file
        and not source.section  # a browser would follow the broken clock
        and source.format.startswith(("mov", "matroska"))
        and source.video.codec_context.codec.canonical_name in BROWSER_PICTURES
        and sound in (None, *BROWSER_SOUNDS)
        and abs(source.origin) < MOST_CLOCK_OFFSET
    )
    rate = source.frame_rate
    return Playback(direct, SEGMENT_TYPE, SEGMENT_SECONDS, float(rate), _segment_rate(rate))


def _segment_rate(frame_rate: Fraction) -> int:
    return 25 if round(frame_rate) % 25 == 0 else 30


def plays_everywhere(path: Path) -> bool:
    """Whether a reel that copies this video's frames can be watched in any browser."""
    with MediaFile(path) as source:
        context = source.video.codec_context
        return context.name == "h264" and context.pix_fmt in ("yuv420p", "yuvj420p")


def still(footage: Footage, at: float) -> bytes:
    """A small JPEG."""
    at = max(min(at, footage.duration - 0.1), 0)
    with _showing(footage):
        stretches = footage.stretches(Span(at, at + 0.1))
        frame = _black(_shrunk(_NO_PICTURE, STILL_SIZE))
        for stretch in stretches[:1]:
            ranks = stretch.ranks[:1]
            (frame,) = _frames(stretch, ranks, _shrunk(stretch.picture(ranks[0]), STILL_SIZE))
    # PyAV's to_image fails while another thread's is still importing Pillow.
    Image.fromarray(frame.to_ndarray(format="rgb24")).save(
        written := io.BytesIO(), "JPEG", quality=82
    )
    return written.getvalue()


def segment(footage: Footage, number: int, end: float) -> bytes:
    """A fragmented MP4 with a header of its own, and times that start at zero.

    Where a part has no picture, it is black up to the video's `end`.
    """
    span = Span(number * SEGMENT_SECONDS, min((number + 1) * SEGMENT_SECONDS, end))
    if span.length < SHORTEST_SEGMENT:
        raise Missing("The video ends before this")
    written, options = io.BytesIO(), {"movflags": "empty_moov+default_base_moof+frag_custom"}
    with _showing(footage), av.open(written, "w", "mp4", options) as output:
        stretches = footage.stretches(span)
        first = stretches[0] if stretches else None
        rate = _segment_rate(first.track.source.frame_rate) if first else 30
        count = math.ceil(round(span.length * rate, 3))
        picture = output.add_stream("libx264", rate, _X264)
        assert isinstance(picture, av.VideoStream)
        target = _shrunk(first.picture(first.ranks[0]) if first else _NO_PICTURE, PREVIEW_SIZE)
        encoder = picture.codec_context
        encoder.width, encoder.height = target.width, target.height
        target.colour.tag(encoder)
        sound = output.add_stream("aac", SAMPLE_RATE, layout="stereo")
        output.start_encoding()
        ticks = (span.start + (np.arange(count) + 0.5) / rate).tolist()
        for tick, frame in enumerate(_shown(footage, stretches, ticks, target)):
            frame.pts, frame.time_base, frame.pict_type = tick, Fraction(1, rate), PictureType.NONE
            output.mux(picture.encode(frame))
        output.mux(picture.encode(None))
        output.mux(_sound(stretches, Span(span.start, span.start + count / rate), sound))
    return written.getvalue()


@contextmanager
def _showing(footage: Footage) -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        raise GaonengError(
            f"{footage.paths[0]}: this part cannot be shown ({error.strerror})"
        ) from None


def _shown(
    footage: Footage, stretches: Sequence[Stretch], ticks: list[float], target: Picture
) -> Iterator[av.VideoFrame]:
    """The picture at each of these times of the video."""

    def stretch_at(time: float) -> Stretch | None:
        part_start = footage.time_map.starts[footage.time_map.part_at(time)]
        return next((each for each in stretches[::-1] if part_start <= each.offset <= time), None)

    for stretch, times in groupby(ticks, stretch_at):
        if stretch:
            ranks = np.searchsorted(stretch.frames.times, np.array([*times]) - stretch.offset) - 1
            yield from _frames(stretch, ranks.clip(0).tolist(), target)
        else:
            yield from (_black(target) for _ in times)


def _black(picture: Picture) -> av.VideoFrame:
    pixels = np.zeros((picture.height, picture.width, 3), np.uint8)
    return av.VideoFrame.from_ndarray(pixels, "rgb24").reformat(format="yuv420p")


def _shrunk(picture: Picture, size: int) -> Picture:
    plain = picture.plain()
    scale = min(size / max(plain.width, plain.height), 1)
    width, height = (max(2 * round(side * scale / 2), 2) for side in (plain.width, plain.height))
    return replace(plain, width=width, height=height)


def _frames(stretch: Stretch, ranks: Sequence[int], target: Picture) -> Iterator[av.VideoFrame]:
    piece = stretch.frames.encode(range(ranks[0], ranks[-1] + 1))
    pictures = stretch.load(piece, ranks).decode(threads=2)
    return conform(pictures, stretch.picture(ranks[0]), target)


def _sound(
    stretches: Sequence[Stretch], span: Span, stream: av.AudioStream
) -> list[av.Packet[av.AudioStream]]:
    lead, count = LEAD_FRAMES * AAC_FRAME, round(span.length * SAMPLE_RATE)
    samples = np.zeros((2, count + 2 * lead), np.float32)
    for stretch in stretches:
        source, start = stretch.track.source, span.start - stretch.offset
        heard = decoded(sound_packets(source, Span(max(start, 0), start + span.length)))
        first = source.origin + start - lead / SAMPLE_RATE
        blocks = samples_of(
            heard, first, count + 2 * lead, SAMPLE_RATE, stream.codec_context.layout
        )
        # A later part takes over where it begins.
        begins = max(lead - round(start * SAMPLE_RATE), 0)
        samples[:, begins:] = np.concatenate(list(blocks), axis=1)[:, begins:]
    frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
    frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), -lead
    packets = [*stream.encode(frame), *stream.encode(None)]
    return [packet for packet in packets if 0 <= (packet.pts or 0) < count]
