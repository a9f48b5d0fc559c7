"""The opening title: words over a dark blur of the reel's first frame."""

import re

import av
from av.video.reformatter import ColorRange
from PIL import ImageDraw, ImageFilter, ImageFont

from gaoneng.errors import GaonengError
from gaoneng.reel.lettering import Lettering
from gaoneng.reel.names import one_line
from gaoneng.reel.picture import RGB, Colour, Picture, conform
from gaoneng.text.fonts import FONT_REMEDY

LONGEST = 200  # characters
BRIGHTNESS = 0.4
MARGIN = 0.08  # of the picture, on each side
LEADING = 0.3  # of the letters' size
# A line may break between words or between Chinese characters, but not before closing marks.
WORD = re.compile(r"[「『（《“]*(?:[^\s\u2e80-\uffff]+|\S)[，。、！？；：」』）》”]*\s*")


class Title:
    seconds = 2.5

    def __init__(self, text: str) -> None:
        self._paragraphs = [one_line(line) for line in text.strip().splitlines()]
        if not 0 < len("\n".join(self._paragraphs)) <= LONGEST:
            raise GaonengError(f"--title takes 1 to {LONGEST} characters; reword it")
        self._lettering = Lettering(self._paragraphs)
        if missing := self._lettering.missing:
            raise GaonengError(
                f"--title: no installed font draws all of it ({missing} is missing); "
                f"leave those characters out, or {FONT_REMEDY}"
            )

    def card(self, first: av.VideoFrame, picture: Picture) -> av.VideoFrame:
        """The title as a frame of the same kind as `first`, which is a `picture`."""
        colour = Colour(RGB, color_range=ColorRange.JPEG)
        upright = Picture(*picture.shown_size, "rgb24", colour)
        (scene,) = conform([first], picture, upright)
        image = scene.to_image()  # type: ignore[no-untyped-call]
        image = image.filter(ImageFilter.GaussianBlur(min(image.size) / 30))
        image = image.point(lambda value: round(value * BRIGHTNESS))
        text, font = self._fitted(*image.size)
        ImageDraw.Draw(image).multiline_text(
            (image.width / 2, image.height / 2),
            text,
            "white",
            font,
            anchor="mm",
            spacing=font.size * LEADING,
            align="center",
        )
        drawn = av.VideoFrame.from_image(image)  # type: ignore[no-untyped-call]
        colour.tag(drawn)
        return next(conform([drawn], upright, picture))

    def _fitted(self, width: int, height: int) -> tuple[str, ImageFont.FreeTypeFont]:
        """The title in lines, and the largest font in which they fit."""
        size, room = min(width, height) / 8, 1 - 2 * MARGIN
        while True:
            font = self._lettering.at(max(size, 1))
            lines = [line for text in self._paragraphs for line in _wrap(text, font, width * room)]
            tall = len(lines) * (sum(font.getmetrics()) + size * LEADING)
            if size < 4 or (
                tall <= height * room and max(map(font.getlength, lines)) <= width * room
            ):
                return "\n".join(lines), font
            size *= 0.9


def _wrap(text: str, font: ImageFont.FreeTypeFont, width: float) -> list[str]:
    """The fewest lines within `width`, made about equally long."""
    lines = _fill(text, font, width)
    while width > font.size and len(narrower := _fill(text, font, width * 0.95)) == len(lines) > 1:
        lines, width = narrower, width * 0.95
    return lines


def _fill(text: str, font: ImageFont.FreeTypeFont, width: float) -> list[str]:
    lines = [""]
    for word in WORD.findall(text):
        if lines[-1] and font.getlength(lines[-1] + word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]
