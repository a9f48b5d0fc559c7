"""Which parts of a picture are shown, and where they go in a frame of another shape."""

from dataclasses import dataclass
from typing import NamedTuple

Size = tuple[int, int]

FACE_HEIGHTS = (0.25, 0.42)  # of the frame: the least and most that a face-cam takes


class Box(NamedTuple):
    """In shares of a picture's width and height, from its top left."""

    left: float = 0
    top: float = 0
    width: float = 1
    height: float = 1

    def aspect(self, size: Size) -> float:
        """Its width over its height, in a picture of this size."""
        return self.width * size[0] / (self.height * size[1])

    def narrowed(self, size: Size, aspect: float, centre: float = 0.5) -> Box:
        """Its largest part of that shape, as near as it goes to `centre` across the picture."""
        ratio = aspect / self.aspect(size)
        width, height = self.width * min(ratio, 1), self.height * min(1 / ratio, 1)
        left = min(max(centre - width / 2, self.left), self.left + self.width - width)
        return Box(left, self.top + (self.height - height) / 2, width, height)

    @property
    def centre(self) -> float:
        return self.left + self.width / 2


WHOLE = Box()


class Pane(NamedTuple):
    """A region of the source, and its place in the frame in pixels."""

    region: Box
    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Framing:
    region: Box = WHOLE
    centre: float | None = None
    """If given, the frame is filled from around this place across the picture."""
    face: Box | None = None
    """A face-cam, which goes above the region."""
    backdrop: bool = False
    """Whether room that is left shows a blur of the region, in place of black."""

    def panes(self, source: Size, frame: Size, pixel_aspect: float = 1) -> list[Pane]:
        """From the top down. The last is the main picture."""
        width, height = frame
        if self.face:
            least, most = (share * height for share in FACE_HEIGHTS)
            seam = even(min(max(width / self.face.aspect(source), least), most))
            face = self.face.narrowed(source, width / seam, self.face.centre)
            centre = self.region.centre if self.centre is None else self.centre
            game = self.region.narrowed(source, width / (height - seam), centre)
            return [Pane(face, 0, 0, width, seam), Pane(game, 0, seam, width, height - seam)]
        if self.centre is not None:
            return [Pane(self.region.narrowed(source, width / height, self.centre), 0, 0, *frame)]
        shape = self.region.aspect(source) / pixel_aspect
        across, down = min(width, even(height * shape)), min(height, even(width / shape))
        return [
            Pane(self.region, (width - across) // 4 * 2, (height - down) // 4 * 2, across, down)
        ]


AS_SHOT = Framing()


def even(length: float) -> int:
    """4:2:0 pictures have sides of even length."""
    return max(2, 2 * round(length / 2))
