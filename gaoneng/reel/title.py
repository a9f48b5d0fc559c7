"""The opening title: words over a dark blur of the reel's first frame."""

import av
from PIL import ImageFilter

from gaoneng.media.picture import Picture, as_image, conform
from gaoneng.reel.lettering import Lettering

BRIGHTNESS = 0.4
MARGIN = 0.08  # of the picture, on each side
LARGEST = 9  # letters in the shorter side


class TitleCard:
    def __init__(self, text: str, lettering: Lettering, picture: Picture) -> None:
        self._picture = picture
        width, height = picture.shown_size
        room = width * (1 - 2 * MARGIN), height * (1 - 2 * MARGIN)
        self._words = lettering.block(text, room, min(width, height) / LARGEST, outline=0)

    def over(self, first: av.VideoFrame) -> av.VideoFrame:
        """The card, as a frame of the same kind as `first`."""
        image, words = as_image(first, self._picture), self._words
        image = image.filter(ImageFilter.GaussianBlur(min(image.size) / 30))
        image = image.point(lambda value: round(value * BRIGHTNESS))
        centred = (image.width - words.width) // 2, (image.height - words.height) // 2
        image.paste(words, centred, words)
        drawn, upright = av.VideoFrame.from_image(image), self._picture.as_rgb()
        upright.colour.tag(drawn)
        return next(conform([drawn], upright, self._picture))
