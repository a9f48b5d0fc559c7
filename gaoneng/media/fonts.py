"""Finding an installed font that can draw a text."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

# Tried first, in this order, as they look right in titles; any other font may still serve.
PREFERRED = (
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "PingFang SC",
    "Microsoft YaHei",
    "Hiragino Sans GB",
    "Noto Sans CJK JP",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "DejaVu Sans",
)
# Colour emoji fonts, by their files' names. Bitmap ones can be drawn only at a size that they hold.
EMOJI_SIZES = {"notocoloremoji": 109, "apple color emoji": 160, "seguiemj": 128}
REGULAR, BOLD = 400, 700
FONT_REMEDY = "install a font that has them, such as Noto Sans CJK (Debian: fonts-noto-cjk)"


class Font(NamedTuple):
    family: str
    path: Path
    missing: str
    """The characters asked for that even this font lacks."""


def best_font(texts: Iterable[str]) -> Font:
    """The upright, regular font that draws most of the characters in `texts`."""
    wanted = {char for text in texts for char in text if char.isprintable() and char != " "}
    fonts = []
    for face in text_faces():
        missing = sorted(char for char in wanted if not face.draws(char))
        fonts.append(Font(face.family, face.path, "".join(missing)))
        if not missing:
            break
    return min(fonts, key=lambda font: len(font.missing))


class Face:
    """An installed font. Its file is read when it is first asked about a character."""

    def __init__(self, family: str, path: Path) -> None:
        self.family, self.path = family, path
        self.emoji_size = EMOJI_SIZES.get(path.stem.casefold())

    def draws(self, char: str) -> bool:
        return self._has(ord(char))

    @cached_property
    def _has(self) -> Callable[[int], bool]:
        if self.emoji_size:  # matplotlib cannot open a bitmap font
            from fontTools.ttLib import TTFont

            with TTFont(self.path, fontNumber=0, lazy=True) as font:
                return set(font.getBestCmap()).__contains__
        from matplotlib import font_manager

        glyph = font_manager.get_font(str(self.path)).get_char_index
        return lambda code: bool(glyph(code))


def text_faces(weight: int = REGULAR) -> Iterator[Face]:
    """Every scalable font: upright ones first, and of those the preferred, nearest in weight."""
    from matplotlib import font_manager

    manager = font_manager.fontManager
    # matplotlib's cached list goes stale when the user installs the font that we asked for.
    for path in set(font_manager.findSystemFonts()) - {entry.fname for entry in manager.ttflist}:
        try:
            manager.addfont(path)
        except OSError, RuntimeError:
            continue  # a bitmap font, which FreeType cannot scale
    rank = {family: place for place, family in enumerate(PREFERRED)}

    def order(entry: Any) -> tuple[object, ...]:
        off = abs(font_manager.weight_dict.get(entry.weight, entry.weight) - weight)
        narrow = entry.stretch != "normal"
        return entry.style != "normal", rank.get(entry.name, len(rank)), off, narrow, entry.fname

    seen = set()
    for entry in sorted(manager.ttflist, key=order):
        # Last Resort claims every character, and draws boxes.
        boxes = entry.name.replace(" ", "").lstrip(".").startswith("LastResort")
        if not boxes and entry.fname not in seen and Path(entry.fname).exists():
            seen.add(entry.fname)
            yield Face(entry.name, Path(entry.fname))


def emoji_faces() -> list[Face]:
    from matplotlib import font_manager

    faces = (Face("", Path(path)) for path in sorted(font_manager.findSystemFonts()))
    return [face for face in faces if face.emoji_size]
