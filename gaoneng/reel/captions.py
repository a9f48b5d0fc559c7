"""Speech as a reel's captions, and the headline above a vertical picture."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from PIL import ImageColor

from gaoneng.media.picture import Picture
from gaoneng.reel.layout import CAPTION_LINES, TEXT_WIDTH, Layout
from gaoneng.reel.lettering import Lettering, Rgb, stacked
from gaoneng.reel.sprites import Placed, Sprite
from gaoneng.timeline.cues import Cue, Speech
from gaoneng.timeline.spans import Span

SHORTEST = 0.4  # seconds; less of a cue than this, at a clip's edge, would only flash
OUTLINE = 0.07  # of the letters' size


def spoken_in(speech: Speech, clip: Span) -> list[Cue]:
    """The cues that are heard in a clip, cut to it. Where words are timed, so is their text."""
    cues = []
    for cue in speech.during(clip):
        start, end, text = max(cue.start, clip.start), min(cue.end, clip.end), cue.text
        if cue.words and (start, end) != cue.span:
            heard = (w.text for w in cue.words if start <= (w.start + w.end) / 2 <= end)
            text = "".join(heard).strip()
        if text and end - start >= min(SHORTEST, cue.span.length / 2):
            cues.append(Cue(start, end, text))
    return cues


def rgb(colour: str) -> Rgb:
    red, green, blue, *_ = ImageColor.getrgb(colour)
    return red, green, blue


class CaptionOverlay:
    def __init__(
        self,
        cues: Sequence[Cue],
        colour: str,
        lettering: Lettering,
        picture: Picture,
        layout: Layout,
    ) -> None:
        self._lettering, self._picture, self._layout = lettering, picture, layout
        self._colour = rgb(colour)
        lettering.check([cue.text for cue in cues], "--captions")
        self._pages = [page for cue in cues for page in self._paged(cue)]

    def during(self, times: Sequence[float]) -> Iterator[list[Placed]]:
        near = [
            (span, lines)
            for span, lines in self._pages
            if span.start <= times[-1] and span.end > times[0]
        ]
        shown: list[str] = []
        placed: list[Placed] = []
        for time in times:
            # Cues may overlap, as those of two languages do.
            due = [line for span, lines in near if span.start <= time < span.end for line in lines]
            if due != shown:
                shown, placed = due, [self._draw(due[-CAPTION_LINES:])] if due else []
            yield placed

    def _paged(self, cue: Cue) -> Iterator[tuple[Span, list[str]]]:
        """A long cue is shown a few lines at a time, each for its share of the cue."""
        if not (text := self._lettering.drawable(cue.text)):
            return
        width = self._picture.width * TEXT_WIDTH
        lines = self._lettering.wrap(text, self._layout.caption_size, width)
        pages = [lines[at : at + CAPTION_LINES] for at in range(0, len(lines), CAPTION_LINES)]
        read = list(accumulate((sum(map(len, page)) for page in pages), initial=0))
        turns = [cue.start + cue.span.length * count / read[-1] for count in read]
        yield from zip((Span(*pair) for pair in pairwise(turns)), pages, strict=True)

    def _draw(self, lines: list[str]) -> Placed:
        size, rows = self._layout.caption_size, self._layout.captions
        outline = max(1, round(size * OUTLINE))
        image = stacked([self._lettering.line(line, size, self._colour, outline) for line in lines])
        top = rows.start if self._layout.hangs else rows.stop - image.height
        return _centred(Sprite(image, self._picture.matrix), top, self._picture)


class Headline:
    def __init__(
        self, text: str, colour: str, lettering: Lettering, picture: Picture, layout: Layout
    ) -> None:
        rows = layout.headline
        room = picture.width * TEXT_WIDTH, len(rows)
        image = lettering.block(text, room, layout.headline_size, [rgb(colour)])
        # Above a picture it stands on it; over one, it hangs from the top of its rows.
        top = rows.stop - image.height if rows.start > layout.comments.start else rows.start
        self._placed = _centred(Sprite(image, picture.matrix), top, picture)

    def during(self, times: Sequence[float]) -> Iterator[list[Placed]]:
        return ([self._placed] for _ in times)


def _centred(sprite: Sprite, top: int, picture: Picture) -> Placed:
    return sprite, (picture.width - sprite.width) // 4 * 2, (top + 1) // 2 * 2
