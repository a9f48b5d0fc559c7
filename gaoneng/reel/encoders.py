"""How frames that cannot be copied are encoded."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import av
from av.codec.context import Flags
from av.video.frame import PictureType

from gaoneng.reel.bitstream import Keyframe
from gaoneng.reel.nal import H264
from gaoneng.reel.picture import Picture
from gaoneng.reel.track import BITSTREAMS

KEYFRAME_SECONDS = 4
HIGH_PROFILE = 100


class Coded(NamedTuple):
    """A frame ready for the muxer."""

    place: int
    """Among the frames of its piece, in the order shown."""
    data: bytes
    is_key: bool


@dataclass(frozen=True)
class Encoder:
    codec: str
    library: str
    picture: Picture
    frame_rate: Fraction
    options: Mapping[str, str] = field(default_factory=dict)
    reordering: int = 0
    """How many frames a decoder holds back while playing its output."""

    def configure(self, context: av.VideoCodecContext) -> None:
        context.width, context.height = self.picture.width, self.picture.height
        context.pix_fmt = self.picture.pixel_format
        context.sample_aspect_ratio = self.picture.pixel_aspect
        self.picture.colour.tag(context)
        context.framerate, context.time_base = self.frame_rate, 1 / self.frame_rate
        context.gop_size = round(KEYFRAME_SECONDS * self.frame_rate)
        context.flags |= Flags.global_header
        context.options = dict(self.options)

    def header(self) -> bytes:
        return self._open(threads=1).extradata or b""

    def encode(self, frames: Iterable[av.VideoFrame], threads: int) -> Iterator[Coded]:
        """A run of frames that starts with a keyframe and leans on no other run."""
        context = self._open(threads)
        bitstream = BITSTREAMS[self.codec](context.extradata or b"")
        for place, frame in enumerate(chain(frames, [None])):
            if frame:
                frame.pts, frame.time_base = place, context.time_base
                frame.pict_type = PictureType.NONE  # or the source's choices would be forced
            for packet in context.encode(frame):
                data = bytes(packet)
                key = bitstream.keyframe(data) if packet.is_keyframe else None
                yield Coded(packet.pts or 0, bitstream.standalone(data, key), bool(key))

    def _open(self, threads: int) -> av.VideoCodecContext:
        context = av.CodecContext.create(self.library, "w")
        assert isinstance(context, av.VideoCodecContext)
        self.configure(context)
        context.thread_type, context.thread_count = "FRAME", threads
        context.open()
        return context


def whole_encoder(picture: Picture, frame_rate: Fraction) -> Encoder:
    """For a reel in which nothing is copied."""
    options = {"preset": "veryfast", "crf": "18", "x264-params": "stitchable=1"}
    return Encoder("h264", "libx264", picture, frame_rate, options, reordering=2)


def edge_encoder(
    codec: str, key: Keyframe, picture: Picture, frame_rate: Fraction
) -> Encoder | None:
    """For frames that share a track with copies of those after `key`; None if none can.

    Edges are short, so these settings spend bits to save time. AV1 has none: a track may hold
    only one sequence header, and no encoder can be made to write a given one.
    """
    match codec:
        case "h264":
            library, options = "libx264", _x264_options(key)
        case "hevc":
            parameters = "qp=15:psy-rd=0:bframes=0:open-gop=0:info=0:log-level=none"
            library = "libx265"
            options = {"preset": "ultrafast", "x265-params": parameters}
        case "vp9":
            library = "libvpx-vp9"
            options = {"deadline": "realtime", "cpu-used": "8", "lag-in-frames": "0"}
            options |= {"crf": "12", "qmax": "16", "b": "0", "row-mt": "1"}
        case _:
            return None
    formats = {format.name for format in av.Codec(library, "w").video_formats or ()}
    if picture.pixel_format not in formats:
        return None
    return Encoder(codec, library, picture, frame_rate, options)


def _x264_options(key: Keyframe) -> dict[str, str]:
    parameters = {
        # Under ids of their own, these parameter sets can be listed in the file's header beside
        # the source's, for players that read them nowhere else.
        "sps-id": H264.unused_id(key.header),
        "stitchable": 1,
        # The header names the source's profile, which must be enough for both.
        "8x8dct": int(H264.profile(key.header) >= HIGH_PROFILE),
        "deblock": "0,0",
        "subme": 1,
        # With a fixed quantiser, these keep SSIM over 0.98 even on film grain.
        "deadzone-inter": 6,
        "deadzone-intra": 6,
    }
    listed = ":".join(f"{name}={value}" for name, value in parameters.items())
    return {"preset": "ultrafast", "qp": "17", "x264-params": listed}
