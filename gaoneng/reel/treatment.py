"""What is done to clips beyond cutting them, and what is written beside them."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from gaoneng.reel.encoders import SOFTWARE
from gaoneng.reel.style import Style

if TYPE_CHECKING:
    from gaoneng.reel.writer import Writer

Shape = Literal["wide", "vertical"]
"""`wide` is the video's own shape, whatever that is."""

SHAPES: dict[str, tuple[Shape, ...]] = {
    "wide": ("wide",),
    "vertical": ("vertical",),
    "both": ("wide", "vertical"),
}


@dataclass(frozen=True)
class Treatment:
    style: Style = field(default_factory=Style)
    shapes: tuple[Shape, ...] = ("wide",)
    card: bool = False
    """Whether each file opens with its title."""
    danmaku: bool = False
    captions: bool | None = None
    """By default, only a vertical picture has them."""
    even_loudness: bool = False
    reencode: bool = False
    keep_order: bool = False
    """Whether a reel has its clips as they were given, and not in time order."""
    encoder: str = SOFTWARE
    srt: bool = False
    xml: bool = False
    cover: bool = False
    manifest: bool = False
    writer: Writer | None = None

    def has_captions(self, shape: Shape) -> bool:
        return shape == "vertical" if self.captions is None else self.captions

    @property
    def needs_speech(self) -> bool:
        return self.srt or bool(self.captions)

    @property
    def reads_tracks(self) -> bool:
        """Whether it has a use for the video's comments or speech."""
        uses = self.danmaku, self.xml, self.cover, self.manifest, self.writer, self.needs_speech
        return any(uses) or "vertical" in self.shapes
