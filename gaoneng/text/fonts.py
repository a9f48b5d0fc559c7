"""Finding an installed font that can draw a text."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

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
FONT_REMEDY = "install a font that has them, such as Noto Sans CJK (Debian: fonts-noto-cjk)"


class Font(NamedTuple):
    family: str
    path: Path
    missing: str
    """The characters asked for that even this font lacks."""


def best_font(texts: Iterable[str]) -> Font:
    """The upright, regular font that draws most of the characters in `texts`."""
    from matplotlib import font_manager

    wanted = {char for text in texts for char in text if char.isprintable() and char != " "}
    manager = font_manager.fontManager
    # matplotlib's cached list goes stale when the user installs the font that we asked for.
    for path in set(font_manager.findSystemFonts()) - {entry.fname for entry in manager.ttflist}:
        try:
            manager.addfont(path)
        except (OSError, RuntimeError):
            continue  # a bitmap font, which FreeType cannot scale
    rank = {family: place for place, family in enumerate(PREFERRED)}
    entries = sorted(
        (
            entry
            for entry in manager.ttflist
            # Last Resort claims every character, and draws boxes.
            if not entry.name.replace(" ", "").lstrip(".").startswith("LastResort")
            and Path(entry.fname).exists()
        ),
        key=lambda e: (e.style != "normal", e.weight != 400, rank.get(e.name, len(rank)), e.fname),
    )
    fonts = []
    for entry in entries:
        face = font_manager.get_font(entry.fname)
        missing = sorted(char for char in wanted if not face.get_char_index(ord(char)))
        fonts.append(Font(entry.name, Path(entry.fname), "".join(missing)))
        if not missing:
            break
    return min(fonts, key=lambda font: len(font.missing))
