"""Drawing users' text with real glyphs, each character in the first font that has it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import count, groupby

from PIL import Image, ImageDraw, ImageFont

from gaoneng.errors import GaonengError
from gaoneng.media.fonts import BOLD, FONT_REMEDY, Face, emoji_faces, text_faces
from gaoneng.text.plain import visible_line

Rgb = tuple[int, int, int]

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
LINE_HEIGHT, BASELINE = 1.3, 1.03  # in letters; the baseline is measured from the line's top
EMOJI_WIDTH = 1.15  # letters
FIRST_EMOJI = "\U0001f000"  # earlier symbols, such as ★, are text if the main font has them
MOST_UNDRAWN = 0.3  # a larger share of the letters means that no font is for this script
_OPENING, _CLOSING = "「『（《【“", "，。、！？；：」』）》】”…"
# Lines break between phrases if the letters can stay large, and else between words or characters.
PHRASE = re.compile(rf"[{_OPENING}]*[^\s{_OPENING}{_CLOSING}]*[{_CLOSING}]*\s*")
WORD = re.compile(rf"[{_OPENING}]*(?:[^\s\u2e80-\U0010ffff]{{1,20}}|\S)[{_CLOSING}!?,.]*\s*")
SMALLEST_FOR_PHRASES = 0.55  # of the largest size


class Lettering:
    """Bold, outlined text. Pass it through `drawable` first, in the thread that made this."""

    def __init__(self) -> None:
        self._chosen: dict[str, Face | None] = {}
        self._fonts: dict[tuple[Face, int], ImageFont.FreeTypeFont] = {}
        self._indexes: dict[Face, int] = {}

    @property
    def missing(self) -> str:
        """The characters that have been left out."""
        return "".join(char for char, face in self._chosen.items() if not face)

    def drawable(self, text: str) -> str:
        """`text` on one line, less the characters that would be drawn as boxes."""
        return "".join(filter(self._face, visible_line(text))).strip()

    def check(self, texts: Iterable[str], option: str) -> None:
        """Refuse texts in a script that no font draws. Emoji never count."""
        letters = [char for text in texts for char in visible_line(text) if char.isalnum()]
        lacking = [char for char in letters if not self._face(char)]
        if len(lacking) > MOST_UNDRAWN * len(letters):
            shown = "".join(dict.fromkeys(lacking))[:8]
            raise GaonengError(f"{option}: no installed font draws {shown}; {FONT_REMEDY}")

    def width(self, text: str, size: int) -> float:
        return sum(width for _, _, width in self._runs(text, size))

    def line(self, text: str, size: int, colour: Rgb = WHITE, outline: int = 0) -> Image.Image:
        """One line as RGBA, with sides of even length."""
        runs = list(self._runs(text, size))
        edge = WHITE if max(colour) < 64 else BLACK
        frame = line_width(sum(width for _, _, width in runs), outline), line_height(size)
        image = Image.new("RGBA", frame, (*edge, 0))
        draw, left = ImageDraw.Draw(image), outline + 1.0
        for face, run, width in runs:
            if face.emoji_size:
                emoji = self._emoji(face, run, round(width))
                image.alpha_composite(emoji, (round(left), max(frame[1] - emoji.height, 0) // 2))
            else:
                place, font = (round(left), round(size * BASELINE)), self._font(face, size)
                draw.text(place, run, colour, font, "ls", stroke_width=outline, stroke_fill=edge)
            left += width
        return image

    def block(
        self,
        text: str,
        room: tuple[float, float],
        largest: float,
        colours: Sequence[Rgb] = (WHITE,),
        outline: float = 0.08,
    ) -> Image.Image:
        """Centred lines, as large as fit in `room`. `outline` is a share of the letters' size."""
        paragraphs = [self.drawable(each) for each in text.splitlines()] or [""]
        sizes = sorted({max(round(largest * 0.93**step), 1) for step in range(50)}, reverse=True)
        tries = [(PHRASE, size) for size in sizes if size >= SMALLEST_FOR_PHRASES * largest]
        for unit, size in (*tries, *((WORD, size) for size in sizes)):
            across = room[0] - 2 * outline * size
            lines = [line for each in paragraphs for line in self.wrap(each, size, across, unit)]
            widest = max(self.width(line, size) for line in lines)
            if len(lines) * line_height(size) <= room[1] and widest <= across:
                break
        return stacked(
            [
                self.line(line, size, colours[min(n, len(colours) - 1)], round(outline * size))
                for n, line in enumerate(lines)
            ]
        )

    def wrap(self, text: str, size: int, width: float, unit: re.Pattern[str] = WORD) -> list[str]:
        """The fewest lines within `width`, made about equally long."""
        units = [(each, self.width(each, size)) for each in unit.findall(text) if each]
        fill = partial(_filled, units, self.width(" ", size))
        lines = fill(width)
        while width > size and len(narrower := fill(width * 0.95)) == len(lines) > 1:
            lines, width = narrower, width * 0.95
        return lines

    @cached_property
    def _faces(self) -> tuple[list[Face], list[Face]]:
        """In the order that they are tried: for text, and for emoji."""
        (main, *others), emoji = text_faces(BOLD), emoji_faces()
        return [main, *emoji, *others], [*emoji, main, *others]

    def _face(self, char: str) -> Face | None:
        if char not in self._chosen:
            faces = self._faces[char >= FIRST_EMOJI]
            self._chosen[char] = next((face for face in faces if face.draws(char)), None)
        return self._chosen[char]

    def _runs(self, text: str, size: int) -> Iterator[tuple[Face, str, float]]:
        """Each stretch of one font, with its width."""
        for face, chars in groupby(text, self._face):
            if face:
                run, own = "".join(chars), face.emoji_size
                width = self._font(face, own or size).getlength(run)
                if own:
                    width *= EMOJI_WIDTH * size / self._font(face, own).getlength("😀")
                yield face, run, width

    def _emoji(self, face: Face, run: str, width: int) -> Image.Image:
        font = self._font(face, face.emoji_size or 0)
        image = Image.new("RGBA", (max(round(font.getlength(run)), 1), sum(font.getmetrics())))
        ImageDraw.Draw(image).text((0, 0), run, WHITE, font, embedded_color=True)
        height = round(image.height * width / image.width)
        return image.resize((max(width, 1), max(height, 1)), Image.Resampling.LANCZOS)

    def _font(self, face: Face, size: int) -> ImageFont.FreeTypeFont:
        if face not in self._indexes:
            self._indexes[face] = _index(face, size)
        if (face, size) not in self._fonts:
            self._fonts[face, size] = ImageFont.truetype(face.path, size, self._indexes[face])
        return self._fonts[face, size]


def line_width(text_width: float, outline: int) -> int:
    return 2 * round(text_width / 2 + outline + 1)


def line_height(size: int) -> int:
    return 2 * round(size * LINE_HEIGHT / 2)


def stacked(lines: Sequence[Image.Image]) -> Image.Image:
    """Equally tall lines, centred one under another."""
    width, height = max(line.width for line in lines), lines[0].height
    image = Image.new("RGBA", (width, height * len(lines)))
    for number, line in enumerate(lines):
        image.paste(line, ((width - line.width) // 2, number * height))
    return image


def _index(face: Face, size: int) -> int:
    """One file may hold Chinese, Japanese and Korean faces, which shape characters differently."""
    with suppress(OSError):
        for index in count():
            if ImageFont.truetype(face.path, size, index).getname()[0] == face.family:
                return index
    return 0


def _filled(units: Sequence[tuple[str, float]], space: float, width: float) -> list[str]:
    lines, used = [""], 0.0
    for text, length in units:
        if lines[-1] and used + length - space * text.endswith(" ") > width:
            lines.append("")
            used = 0
        lines[-1] += text
        used += length
    return [line.rstrip() for line in lines]
