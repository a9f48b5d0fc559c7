"""The interface of a picture, and pictures read from files."""

import hashlib
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from PIL import Image, ImageOps

from gaoneng.errors import GaonengError

MOST_PIXELS = 150_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "BMP", "GIF", "TIFF", "PPM")


class Unreadable(GaonengError):
    """A picture is missing or damaged. Training names it and skips it."""


class PictureSource(Protocol):
    @property
    def path(self) -> Path: ...

    def cache_key(self) -> bytes:
        """Bytes that change if the picture does."""

    def image(self, side: int) -> Image.Image:
        """Upright, in RGB, and of any size; it is about to be scaled to `side` pixels."""


@dataclass(frozen=True)
class Photograph:
    path: Path

    def cache_key(self) -> bytes:
        try:
            if not self.path.is_file():
                raise Unreadable(f"{self.path} does not exist")
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
        except OSError as error:
            raise Unreadable(f"{self.path} cannot be read ({error.strerror})") from None

    def image(self, side: int) -> Image.Image:
        Image.init()  # an older Pillow lacks AVIF
        try:
            with (
                warnings.catch_warnings(action="ignore"),
                Image.open(self.path, formats=[f for f in FORMATS if f in Image.OPEN]) as image,
            ):
                if image.width * image.height > MOST_PIXELS:
                    raise Image.DecompressionBombError
                image.draft("RGB", (2 * side, 2 * side))  # a JPEG decodes far faster small
                return _in_colour(ImageOps.exif_transpose(image))
        except Image.DecompressionBombError:
            raise Unreadable(f"{self.path} is over {MOST_PIXELS:,} pixels") from None
        except OSError, ValueError, SyntaxError, EOFError:
            raise Unreadable(f"{self.path} is not a picture, or is damaged") from None


def _in_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # converting would clip it to white
        image = image.convert("I").point(lambda level: level / 257)
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return image.convert("RGB")
