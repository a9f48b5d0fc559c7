"""How frames that cannot be copied are encoded."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain

import av
from av.codec.context import Flags
from av.video.frame import PictureType

from gaoneng.errors import GaonengError
from gaoneng.media.bitstream import Coded, Keyframe
from gaoneng.media.colour import Colour
from gaoneng.media.nal import H264, Hevc, HevcIds
from gaoneng.media.picture import Picture
from gaoneng.media.track import BITSTREAMS

KEYFRAME_SECONDS = 4
HIGH_PROFILE = 100
SOFTWARE, AUTO = "x264", "auto"
# Each at constant quality, and without B-frames, so that pieces join in the order they are shown.
HARDWARE = {
    "nvenc": {"preset": "p4", "rc": "vbr", "cq": "23", "b": "0", "bf": "0"},
    "qsv": {"preset": "faster", "global_quality": "23", "b": "0", "bf": "0"},
    "amf": {"rc": "cqp", "qp_i": "21", "qp_p": "23", "bf": "0"},
    "videotoolbox": {"flags": "+qscale+global_header", "global_quality": "7670", "bf": "0"},
}
ENCODERS = (SOFTWARE, AUTO, *HARDWARE)


@dataclass(frozen=True)
class Encoder:
    codec: str
    library: str
    picture: Picture
    frame_rate: Fraction
    options: Mapping[str, str] = field(default_factory=dict)
    reordering: int = 0
    """How many frames a decoder holds back while playing its output."""
    ids: HevcIds | None = None
    """For its parameter sets. x265 has no option for them, so its output is rewritten."""
    keyframe_seconds: float = KEYFRAME_SECONDS

    def configure(self, context: av.VideoCodecContext) -> None:
        context.width, context.height = self.picture.width, self.picture.height
        context.pix_fmt = "nv12" if self.library == "h264_qsv" else self.picture.pixel_format
        context.sample_aspect_ratio = self.picture.pixel_aspect
        self.picture.colour.tag(context)
        context.framerate, context.time_base = self.frame_rate, 1 / self.frame_rate
        context.gop_size = round(self.keyframe_seconds * self.frame_rate)
        context.flags |= Flags.global_header
        context.options = dict(self.options)

    def header(self) -> bytes:
        return self._renumbered(self._open(threads=1).extradata or b"")

    def encode(self, frames: Iterable[av.VideoFrame], threads: int) -> Iterator[Coded]:
        """A run of frames that starts with a keyframe and depends on no other run."""
        context = self._open(threads)
        bitstream = BITSTREAMS[self.codec](self._renumbered(context.extradata or b""))
        for place, frame in enumerate(chain(frames, [None])):
            if frame:
                frame.pts, frame.time_base = place, context.time_base
                frame.pict_type = PictureType.NONE  # or the source's choices would be forced
            for packet in context.encode(frame):
                data = self._renumbered(bytes(packet))
                key = bitstream.keyframe(data) if packet.is_keyframe else None
                yield Coded(packet.pts or 0, bitstream.standalone(data, key), bool(key))

    def _renumbered(self, data: bytes) -> bytes:
        return Hevc.renumbered(data, self.ids) if self.ids else data

    def _open(self, threads: int) -> av.VideoCodecContext:
        context = av.CodecContext.create(self.library, "w")
        assert isinstance(context, av.VideoCodecContext)
        self.configure(context)
        context.thread_type, context.thread_count = "FRAME", threads
        context.open()
        return context


def whole_encoder(
    picture: Picture, frame_rate: Fraction, name: str = SOFTWARE, *, final: bool = False
) -> Encoder:
    """For a reel in which nothing is copied. A `final` one is for viewers, not for more editing."""
    if name in HARDWARE:
        return Encoder("h264", f"h264_{name}", picture, frame_rate, HARDWARE[name])
    options = {"preset": "veryfast", "crf": "21" if final else "18", "x264-params": "stitchable=1"}
    seconds = 10 if final else KEYFRAME_SECONDS
    return Encoder("h264", "libx264", picture, frame_rate, options, 2, keyframe_seconds=seconds)


def working_encoder(name: str) -> str:
    """`name` if it works here. For `auto`, the first hardware encoder that does, or else x264."""
    if name not in ENCODERS:
        raise GaonengError(f"There is no encoder {name!r}; choose from {', '.join(ENCODERS)}")
    if name == AUTO:
        return next(filter(_works, HARDWARE), SOFTWARE)
    if name != SOFTWARE and not _works(name):
        raise GaonengError(
            f"--encoder {name} does not start on this machine; check its driver, "
            "or use --encoder auto"
        )
    return name


def _works(name: str) -> bool:
    """A build of FFmpeg lists encoders for which the machine has no hardware, so try a frame."""
    picture = Picture(640, 360, "yuv420p", Colour())
    frame = av.VideoFrame(picture.width, picture.height, picture.pixel_format)
    try:
        return bool(list(whole_encoder(picture, Fraction(30), name).encode([frame], threads=1)))
    except av.FFmpegError, ValueError:
        return False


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
    ids = Hevc.unused_ids(key.header) if codec == "hevc" else None
    return Encoder(codec, library, picture, frame_rate, options, ids=ids)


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
