"""Writing a reel's frames, sound and chapters into one file."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from heapq import merge
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

import av
from av.container import OutputContainer

from gaoneng.media.container import REEL_MARK, Packet
from gaoneng.media.track import BITSTREAMS, packet_of
from gaoneng.reel.edit import Edit
from gaoneng.reel.render import Renderer
from gaoneng.reel.soundtrack import FRAME, Soundtrack

if TYPE_CHECKING:
    from av.container.core import Chapter


class Container(NamedTuple):
    muxer: str
    codecs: Sequence[str] = tuple(BITSTREAMS)
    """Those that may be copied into it."""


CONTAINERS = {
    ".mp4": Container("mp4"),
    ".m4v": Container("mp4"),
    ".mov": Container("mov", ("h264", "hevc")),
    ".mkv": Container("matroska"),
}


def write_reel(
    edit: Edit,
    renderer: Renderer,
    soundtrack: Soundtrack | None,
    chapters: Sequence[tuple[int, str]],
    path: Path,
) -> None:
    """`chapters` has the tick at which each one starts, and its title."""
    with _created(path) as container:
        packets = _picture_packets(edit, renderer, _add_picture_stream(container, edit))
        if soundtrack:
            audio = container.add_stream("aac")
            soundtrack.configure(audio.codec_context)
            sound = _sound_packets(renderer.in_background(soundtrack.frames()), audio)
            packets = merge(packets, sound, key=_due)
        container.set_chapters(list(_chapters(edit, chapters)))
        container.start_encoding()
        for packet in packets:
            container.mux_one(packet)


@contextmanager
def _created(path: Path) -> Iterator[OutputContainer]:
    muxer = CONTAINERS[path.suffix.lower()].muxer
    # With the index first, a browser starts playing before it has the whole file.
    options = {} if muxer == "matroska" else {"movflags": "+faststart"}
    container = av.open(str(path.absolute()), "w", muxer, container_options=options)
    container.metadata["comment"] = REEL_MARK
    try:
        yield container
    except BaseException:
        # Closing would first move the index, which is slow and could hide the real error.
        with suppress(OSError):
            path.unlink()
        with suppress(av.FFmpegError):
            container.close()
        raise
    container.close()


def _add_picture_stream(container: OutputContainer, edit: Edit) -> av.VideoStream:
    form = edit.form
    if not form.model:
        assert form.encoder
        stream = cast(av.VideoStream, container.add_stream(form.encoder.library))
        form.encoder.configure(stream.codec_context)
    else:
        stretch, keyframe = form.model
        assert keyframe.key
        # The template brings along rotation and HDR metadata.
        stream = container.add_stream_from_template(stretch.track.source.video, opaque=True)
        context = stream.codec_context
        context.width, context.height = form.picture.width, form.picture.height
        context.pix_fmt, context.framerate = form.picture.pixel_format, form.frame_rate
        context.sample_aspect_ratio = form.picture.pixel_aspect
        context.reorder_depth = _reordering(edit)
        form.picture.colour.tag(context)
        header = keyframe.key.header
        if form.codec in ("h264", "hevc") and form.encoder:
            header += form.encoder.header()
        context.extradata = header or None
        if form.codec == "hevc" and container.format.name != "matroska":
            # Apple's players take only hvc1, which has every parameter set in the header.
            context.codec_tag = "hvc1"
    stream.time_base = Fraction(1, edit.clock.per_second)
    return stream


def _picture_packets(edit: Edit, renderer: Renderer, stream: av.VideoStream) -> Iterable[Packet]:
    shown = [tick for shot in edit.shots for tick in shot.ticks]
    gone = dict(zip(shown, [*shown[1:], edit.bounds[-1]], strict=True))
    # One delay between decoding and showing serves the whole reel, so that decoding times rise
    # across joins of pieces with and without B-frames.
    lead_in = range(-_reordering(edit) * edit.clock.per_frame, 0, edit.clock.per_frame)
    decoded, time_base = iter([*lead_in, *shown]), Fraction(1, edit.clock.per_second)
    for shot, frame in renderer.frames(edit):
        packet = packet_of(frame.data)
        packet.stream, packet.time_base, packet.is_keyframe = stream, time_base, frame.is_key
        tick = shot.ticks[frame.place]
        packet.pts, packet.dts, packet.duration = tick, next(decoded), gone[tick] - tick
        yield packet


def _sound_packets(frames: Iterable[bytes], stream: av.AudioStream) -> Iterator[Packet]:
    time_base = Fraction(1, stream.cctx.rate)
    for number, data in enumerate(frames, -1):
        packet = packet_of(data)
        packet.stream, packet.time_base, packet.is_keyframe = stream, time_base, True
        packet.pts, packet.dts, packet.duration = number * FRAME, number * FRAME, FRAME
        yield packet


def _reordering(edit: Edit) -> int:
    copies = [s.stretch.frames.reordering(s.piece) for s in edit.shots if s.piece.copied]
    return max([*copies, edit.form.encoder.reordering if edit.form.encoder else 0])


def _due(packet: Packet) -> float:
    base = packet.time_base
    return (packet.dts or 0) * base.numerator / base.denominator


def _chapters(edit: Edit, chapters: Sequence[tuple[int, str]]) -> Iterator[Chapter]:
    ends = [start for start, _ in chapters[1:]] + [edit.bounds[-1]]
    for number, ((start, title), end) in enumerate(zip(chapters, ends, strict=True), 1):
        yield {
            "id": number,
            "start": start,
            "end": end,
            "time_base": Fraction(1, edit.clock.per_second),
            "metadata": {"title": title},
        }
