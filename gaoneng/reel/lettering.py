"""Drawing users' text with real glyphs."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import count

from PIL import ImageFont

from gaoneng.text.fonts import best_font
from gaoneng.text.plain import visible_line


class Lettering:
    """The installed font that best draws some texts."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._font = best_font(map(visible_line, texts))
        self.missing = self._font.missing
        self._without_missing = dict.fromkeys(map(ord, self.missing))

    def drawable(self, text: str) -> str:
        """`text` on one line, less the characters that would be drawn as boxes."""
        return visible_line(text).translate(self._without_missing).strip()

    def at(self, size: float) -> ImageFont.FreeTypeFont:
        # One file may hold Chinese, Japanese and Korean faces, which shape characters differently.
        with suppress(OSError):
            for index in count():
                face = ImageFont.truetype(self._font.path, size, index)
                if face.getname()[0] == self._font.family:
                    return face
        return ImageFont.truetype(self._font.path, size)
