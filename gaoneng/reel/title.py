"""The opening title: words over a dark blur of the reel's first frame."""

import re

import av
from av.video.reformatter import ColorRange
from PIL import ImageDraw, ImageFilter, ImageFont

from gaoneng.errors import GaonengError
from gaoneng.reel.colour import RGB, Colour
from gaoneng.reel.lettering import Lettering
from gaoneng.reel.picture import Picture, conform
from gaoneng.text.fonts import FONT_REMEDY
from gaoneng.text.plain import visible_line

LONGEST = 200  # characters
BRIGHTNESS = 0.4
MARGIN = 0.08  # of the picture, on each side
LEADING = 0.3  # of the letters' size
_OPENING, _CLOSING = "「『（《【“", "，。、！？；：」』）》】”"
# Lines break between phrases if the letters can stay large, and else between words or characters.
PHRASE = re.compile(rf"[{_OPENING}]*[^\s{_OPENING}{_CLOSING}]*[{_CLOSING}]*\s*")
WORD = re.compile(rf"[{_OPENING}]*(?:[^\s\u2e80-\uffff]{{1,30}}|\S)[{_CLOSING}]*\s*")
# Each way of breaking, and the most letters that it may put in the picture's shorter side.
BREAKS = ((PHRASE, 16), (WORD, 100))
LARGEST = 9  # letters in the shorter side


class Title:
    seconds = 2.5

    def __init__(self, text: str) -> None:
        self._paragraphs = [visible_line(line) for line in text.strip().splitlines()]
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
        image = scene.to_image()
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
        drawn = av.VideoFrame.from_image(image)
        colour.tag(drawn)
        return next(conform([drawn], upright, picture))

    def _fitted(self, width: int, height: int) -> tuple[str, ImageFont.FreeTypeFont]:
        """The title in lines, and the largest font in which they fit."""
        across, down = (side * (1 - 2 * MARGIN) for side in (width, height))
        tries = [(unit, count) for unit, most in BREAKS for count in range(LARGEST, most + 1)]
        for unit, count in tries:
            font = self._lettering.at(max(min(width, height) / count, 1))
            paragraphs = (_wrap(unit.findall(text), font, across) for text in self._paragraphs)
            lines = [line for paragraph in paragraphs for line in paragraph]
            tall = len(lines) * (sum(font.getmetrics()) + font.size * LEADING)
            if tall <= down and max(map(font.getlength, lines)) <= across:
                break
        return "\n".join(lines), font


def _wrap(units: list[str], font: ImageFont.FreeTypeFont, width: float) -> list[str]:
    """The fewest lines within `width`, made about equally long."""
    lines = _fill(units, font, width)
    while width > font.size and len(narrower := _fill(units, font, width * 0.95)) == len(lines) > 1:
        lines, width = narrower, width * 0.95
    return lines


def _fill(units: list[str], font: ImageFont.FreeTypeFont, width: float) -> list[str]:
    lines = [""]
    for unit in filter(None, units):
        if lines[-1] and font.getlength(lines[-1] + unit.rstrip()) > width:
            lines.append("")
        lines[-1] += unit
    return [line.rstrip() for line in lines]
