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
from pathlib import Path

import av
import numpy as np
from av.video.frame import PictureType
from PIL import Image

from gaoneng.api.studio.holdings import Missing
from gaoneng.errors import GaonengError
from gaoneng.reel.footage import Footage, Stretch
from gaoneng.reel.picture import Picture, conform
from gaoneng.reel.sound import decoded, samples_of, sound_packets
from gaoneng.reel.source import Source
from gaoneng.timeline.spans import Span

# A whole number of AAC frames, and of pictures at 25 and at 30 a second, so that joins are silent.
SEGMENT_SECONDS = 3.2
SAMPLE_RATE, AAC_FRAME = 48_000, 1024
LEAD_FRAMES = 2  # of AAC, encoded either side of a segment and thrown away
PREVIEW_SIZE, STILL_SIZE = 960, 480  # pixels on the longer side
BROWSER_PICTURES = ("h264", "hevc", "vp8", "vp9", "av1")
BROWSER_SOUNDS = ("aac", "mp3", "opus", "vorbis", "flac")
MOST_CLOCK_OFFSET = 0.25  # seconds; browsers differ on where a file that starts later begins

_X264 = {"preset": "ultrafast", "crf": "24", "profile": "baseline", "level": "4.0"}


@dataclass(frozen=True)
class Playback:
    direct: bool
    """Whether the file itself is worth trying. Segments are the way if that fails."""
    segment_type: str
    segment_seconds: float
    frame_rate: float


def playback(path: Path) -> Playback:
    with Source(path) as source:
        sound = source.audio.codec_context.codec.canonical_name if source.audio else None
        direct = (
            source.format.startswith(("mov", "matroska"))
            and source.video.codec_context.codec.canonical_name in BROWSER_PICTURES
            and sound in (None, *BROWSER_SOUNDS)
            and abs(source.origin) < MOST_CLOCK_OFFSET
        )
        codecs = "avc1.42C028" + ",mp4a.40.2" * bool(sound)
        mime = f'video/mp4; codecs="{codecs}"'
        return Playback(direct, mime, SEGMENT_SECONDS, float(source.frame_rate))


def plays_everywhere(path: Path) -> bool:
    """Whether a reel that copies this video's frames can be watched in any browser."""
    with Source(path) as source:
        context = source.video.codec_context
        return context.name == "h264" and context.pix_fmt in ("yuv420p", "yuvj420p")


def still(path: Path, at: float) -> bytes:
    """A small JPEG."""
    with _opened(path) as footage:
        at = max(min(at, footage.duration - 0.1), 0)
        stretch = _stretch(footage, Span(at, at + 0.1))
        (frame,) = _frames(stretch, stretch.ranks[:1], STILL_SIZE)
    # PyAV's to_image fails while another thread's is still importing Pillow.
    Image.fromarray(frame.to_ndarray(format="rgb24")).save(
        written := io.BytesIO(), "JPEG", quality=82
    )
    return written.getvalue()


def segment(path: Path, number: int) -> bytes:
    """A fragmented MP4 with a header of its own, and times that start at zero."""
    span = Span(number * SEGMENT_SECONDS, (number + 1) * SEGMENT_SECONDS)
    written, options = io.BytesIO(), {"movflags": "empty_moov+default_base_moof+frag_custom"}
    with _opened(path) as footage, av.open(written, "w", "mp4", options) as output:
        stretch = _stretch(footage, span)
        source = stretch.track.source
        rate = 25 if round(source.frame_rate) % 25 == 0 else 30
        count = math.ceil(round((min(span.end, footage.duration) - span.start) * rate, 3))
        ticks = span.start + (np.arange(count) + 0.5) / rate
        ranks = np.maximum(np.searchsorted(stretch.frames.times, ticks) - 1, 0).tolist()
        picture = output.add_stream("libx264", rate, _X264)
        assert isinstance(picture, av.VideoStream)
        target = _shrunk(stretch.picture(ranks[0]), PREVIEW_SIZE)
        encoder = picture.codec_context
        encoder.width, encoder.height = target.width, target.height
        target.colour.tag(encoder)
        sound = output.add_stream("aac", SAMPLE_RATE, layout="stereo") if source.audio else None
        output.start_encoding()
        for tick, frame in enumerate(_frames(stretch, ranks, PREVIEW_SIZE)):
            frame.pts, frame.time_base, frame.pict_type = tick, Fraction(1, rate), PictureType.NONE
            output.mux(picture.encode(frame))
        output.mux(picture.encode(None))
        if sound:
            output.mux(_sound(source, Span(span.start, span.start + count / rate), sound))
    return written.getvalue()


@contextmanager
def _opened(path: Path) -> Iterator[Footage]:
    try:
        with Footage([path]) as footage:
            yield footage
    except av.FFmpegError as error:
        raise GaonengError(f"{path}: this part cannot be shown ({error.strerror})") from None


def _stretch(footage: Footage, span: Span) -> Stretch:
    for stretch in footage.stretches(span):
        return stretch
    raise Missing("The video ends before this")


def _shrunk(picture: Picture, size: int) -> Picture:
    plain = picture.plain()
    scale = min(size / max(plain.width, plain.height), 1)
    width, height = (max(2 * round(side * scale / 2), 2) for side in (plain.width, plain.height))
    return replace(plain, width=width, height=height)


def _frames(stretch: Stretch, ranks: Sequence[int], size: int) -> Iterator[av.VideoFrame]:
    piece = stretch.frames.encode(range(ranks[0], ranks[-1] + 1))
    picture = stretch.picture(ranks[0])
    pictures = stretch.decode(list(stretch.read(piece)), ranks, threads=2)
    return conform(pictures, picture, _shrunk(picture, size))


def _sound(source: Source, span: Span, stream: av.AudioStream) -> "list[av.Packet[av.AudioStream]]":
    lead, count = LEAD_FRAMES * AAC_FRAME, round(span.length * SAMPLE_RATE)
    start = source.origin + span.start - lead / SAMPLE_RATE
    heard = decoded(sound_packets(source, span))
    blocks = samples_of(heard, start, count + 2 * lead, SAMPLE_RATE, stream.codec_context.layout)
    samples = np.ascontiguousarray(np.concatenate(list(blocks), axis=1))
    frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
    frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), -lead
    packets = [*stream.encode(frame), *stream.encode(None)]
    return [packet for packet in packets if 0 <= (packet.pts or 0) < count]
