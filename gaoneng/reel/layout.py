"""Where the headline, the captions and the comments go, so that none covers another."""

from dataclasses import dataclass

from gaoneng.media.framing import Pane, Size
from gaoneng.reel.lettering import line_height

# Letters that fit in the frame's shorter side.
HEADLINE_LETTERS, WIDE_CAPTION_LETTERS, TALL_CAPTION_LETTERS = 11, 17, 16
HEADLINE_LINES, CAPTION_LINES = 2, 2
FEWEST_LANES = 3
TEXT_WIDTH = 0.9  # of the frame
WIDE_FOOT = 0.955
# Phone apps put their own buttons and text above and below these shares of the height.
TALL_HEAD, TALL_FOOT = 0.07, 0.82


@dataclass(frozen=True)
class Layout:
    """Each range is of rows of pixels, and empty if the frame has no such text."""

    headline_size: int
    caption_size: int
    headline: range
    captions: range
    hangs: bool
    """Whether captions hang from the top of their rows, as they do under a picture."""
    comments: range
    """The rows that comments may use, apart from the headline's."""
    ceiling: int
    """The top of the frame, or the foot of a face-cam."""

    @classmethod
    def of(
        cls, frame: Size, panes: list[Pane], *, headline: bool, caption_scale: float | None
    ) -> Layout:
        """`caption_scale` is None if there are no captions."""
        width, height = frame
        is_tall, main = height > width, panes[-1]
        letters = TALL_CAPTION_LETTERS if is_tall else WIDE_CAPTION_LETTERS
        caption_size = max(6, round(min(frame) / letters * (caption_scale or 1)))
        headline_size = max(6, round(min(frame) / HEADLINE_LETTERS))
        head = round(height * TALL_HEAD) if is_tall else 0
        foot = round(height * (TALL_FOOT if is_tall else WIDE_FOOT))
        gap = headline_size // 4

        tall = CAPTION_LINES * line_height(caption_size) if caption_scale else 0
        below = main.top + main.height + gap
        hangs = below + tall <= foot
        captions = range(below, below + tall) if hangs else range(foot - tall, foot)

        tall = HEADLINE_LINES * line_height(headline_size) if headline else 0
        if panes[1:]:  # under the face, which nothing covers
            top = head = main.top + gap
        else:
            top = max(main.top - gap - tall, head)
        comments = range(head, captions.start if captions else foot)
        rows, ceiling = range(top, top + tall), main.top if panes[1:] else 0
        return cls(headline_size, caption_size, rows, captions, hangs, comments, ceiling)

    def lanes(self, height: int, rows: float) -> list[int]:
        """The tops of the lanes that end within `rows` of the ceiling; at least one, given room."""
        first, last = self.comments.start, self.comments.stop
        above = range(first, (self.headline.start if self.headline else last) - height + 1, height)
        below = range(self.headline.stop, last - height + 1, height) if self.headline else range(0)
        tops = [top // 2 * 2 for top in (*above, *below)]
        within = sum(top + height <= self.ceiling + rows for top in tops)
        # A headline at the very top would otherwise leave almost none.
        least = min(FEWEST_LANES, int(rows // height)) if self.headline and not above else 0
        return tops[: max(within, least, 1)]
