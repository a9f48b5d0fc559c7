"""Picture formats (size, pixels, colour, rotation), and converting frames between them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING, cast

import av
from av.filter import Graph
from av.filter.context import FilterContext
from av.video.reformatter import ColorRange

from gaoneng.media.colour import BT601, BT709, HDR, RGB, UNSPECIFIED, Colour, relighting
from gaoneng.media.framing import AS_SHOT, WHOLE, Framing, even

if TYPE_CHECKING:
    from PIL.Image import Image

QUARTER_TURNS = {90: ["transpose=cclock"], 180: ["hflip", "vflip"], 270: ["transpose=clock"]}
BACKDROP_SHRINK = 12  # blurring a small copy looks the same, and costs next to nothing
LEAST_BACKDROP = 16  # pixels; at a width of 8, FFmpeg's result changes from run to run


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    pixel_format: str
    colour: Colour
    pixel_aspect: Fraction = Fraction(1)
    rotation: int = 0
    """Degrees anticlockwise by which a player turns it."""
    flipped: bool = False
    """Whether a player first mirrors it top to bottom."""
    interlaced: bool = False

    def with_frame(self, frame: av.VideoFrame) -> Picture:
        """This picture, with the size, pixel format and colour tags of a decoded frame."""
        return replace(
            self,
            width=frame.width,
            height=frame.height,
            pixel_format=frame.format.name,
            colour=Colour.of(frame),
        )

    @property
    def shown_size(self) -> tuple[int, int]:
        """Width and height on a screen."""
        width = round(self.width * self.pixel_aspect)
        return (self.height, width) if self.rotation % 180 else (width, self.height)

    @property
    def matrix(self) -> int:
        """Its YUV-to-RGB matrix: as tagged, or else as players guess from the size."""
        if self.colour.colorspace in (RGB, UNSPECIFIED):
            return BT709 if self.width >= 1280 or self.height > 576 else BT601
        return self.colour.colorspace

    def as_rgb(self) -> Picture:
        return Picture(*self.shown_size, "rgb24", Colour(RGB, color_range=ColorRange.JPEG))

    def plain(self, *, vertical: bool = False) -> Picture:
        """The nearest picture that every player shows rightly: upright, 8-bit and not HDR."""
        width, height = self.shown_size
        if vertical:
            unit = max(1, round(min(width, height) / 18))
            width, height = 18 * unit, 32 * unit
        colour = Colour() if self.colour.color_trc in HDR else self.colour
        if colour.color_range == ColorRange.JPEG:
            colour = colour._replace(color_range=ColorRange.MPEG)
        plain = Picture(even(width), even(height), "yuv420p", colour)
        # At a new size, players may guess otherwise about an untagged picture.
        if colour.colorspace == RGB or (colour == self.colour and plain.matrix != self.matrix):
            return replace(plain, colour=colour._replace(colorspace=self.matrix))
        return plain


def conform(
    frames: Iterable[av.VideoFrame], source: Picture, target: Picture, framing: Framing = AS_SHOT
) -> Iterator[av.VideoFrame]:
    """Fit frames into `target`: by default whole, over black."""
    for picture, run in groupby(frames, source.with_frame):
        if picture == target and framing == AS_SHOT:
            yield from run
            continue
        graph = _graph(picture, target, framing)
        for number, frame in enumerate(run):
            frame.pts = number
            graph.push(frame)
            yield from _pull(graph)
        graph.push(None)
        yield from _pull(graph)


def as_image(frame: av.VideoFrame, picture: Picture) -> Image:
    """A frame as a player shows it."""
    from PIL import Image

    (shown,) = conform([frame], picture, picture.with_frame(frame).as_rgb())
    return Image.fromarray(shown.to_ndarray())


def _graph(source: Picture, target: Picture, framing: Framing) -> Graph:
    graph = Graph()
    graph.threads = 1  # pieces already run side by side

    def chain(node: FilterContext, filters: Iterable[str], output: int = 0) -> FilterContext:
        for description in filters:
            name, _, arguments = description.partition("=")
            node.link_to(node := graph.add(name, arguments or None), output)
            output = 0
        return node

    turn = (source.rotation - target.rotation) % 360
    frame = target.width, target.height
    shown = replace(source, rotation=turn).shown_size
    panes = framing.panes(shown, frame, float(target.pixel_aspect))
    upright = chain(
        graph.add(
            "buffer",
            f"video_size={source.width}x{source.height}:pix_fmt={source.pixel_format}:time_base=1"
            f":colorspace={source.colour.colorspace}:range={source.colour.color_range}",
        ),
        [
            *(["bwdif=mode=send_frame"] if source.interlaced else []),
            *(["vflip"] if source.flipped else []),
            *QUARTER_TURNS.get(turn, []),
            *(["vflip"] if target.flipped else []),
            f"split={len(panes)}",
        ],
    )
    fitted = []
    for output, (region, _, _, width, height) in enumerate(panes):
        crop = "crop=x=iw*{}:y=ih*{}:w=max(iw*{}\\,2):h=max(ih*{}\\,2)".format(*region)
        scaling = _scaling(source, target, f"{width}:{height}")
        filters = [*[crop] * (region != WHOLE), *scaling, f"format={target.pixel_format}"]
        fitted.append(chain(upright, filters, output))
    size, main, node = f"{target.width}:{target.height}", panes[-1], fitted[-1]
    if fitted[1:]:
        node = chain(fitted[0], ["vstack"])
        fitted[1].link_to(node, 0, 1)
    elif framing.backdrop and (main.width, main.height) != frame:
        small = ":".join(str(even(max(side / BACKDROP_SHRINK, LEAST_BACKDROP))) for side in frame)
        split = chain(node, ["split"])
        blur = [
            f"scale={small}:force_original_aspect_ratio=increase:flags=area",
            f"crop={small}",
            "gblur=3",
            "lutyuv=y=16+(val-16)*0.6",
            f"scale={size}:flags=bilinear",
        ]
        node = chain(split, [*blur, f"overlay={main.left}:{main.top}"])
        split.link_to(node, 1, 1)
    chain(node, [f"pad={size}:-1:-1", "buffersink"])
    graph.configure()
    return graph


def _scaling(source: Picture, target: Picture, size: str) -> list[str]:
    levels = "pc" if target.colour.color_range == ColorRange.JPEG else "tv"
    old = f"scale={size}:in_color_matrix={source.matrix}"
    new = f"out_color_matrix={target.matrix}:out_range={levels}"
    between = relighting(source.colour, target.colour)
    return [old, *between, f"scale={new}"] if between else [f"{old}:{new}"]


def _pull(graph: Graph) -> Iterator[av.VideoFrame]:
    try:
        while True:
            yield cast(av.VideoFrame, graph.pull())
    except BlockingIOError, EOFError:
        return
