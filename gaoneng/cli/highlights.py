"""Highlights as a table."""

import sys
from collections.abc import Iterator

import numpy as np

from gaoneng.api.finding import Highlights
from gaoneng.cli.terminal import harmless, print_table, report, tell
from gaoneng.messages import localised
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.curve import Scores
from gaoneng.timeline.spans import clock

SPARK_WIDTH = 72
SHOWN_QUOTES, QUOTE_CHARACTERS = 2, 40
SHOWN_KEYWORDS = 20
SHOWN_DISCOUNTS = 10


def sparkline(scores: Scores) -> str:
    if not len(scores):
        return ""
    bars = "▁▂▃▄▅▆▇█" if "▁".encode(sys.stdout.encoding, "ignore") else "_.-:=+*#"
    peaks = np.array([part.max() for part in np.array_split(scores, min(SPARK_WIDTH, len(scores)))])
    heights = (peaks - peaks.min()) / (np.ptp(peaks) or 1) * (len(bars) - 1)
    return "".join(bars[round(height)] for height in heights.tolist())


def shortened(text: str) -> str:
    return text if len(text) <= QUOTE_CHARACTERS else text[: QUOTE_CHARACTERS - 1] + "…"


def print_highlights(found: Highlights) -> None:
    video = found.video
    model = f" ({found.curve.model} model)" if found.curve.model else ""
    report(f"{video.name}: {len(video.comments):,} comments, by {found.method}{model}")
    if found.keywords:
        words = list(found.keywords)
        more = f" and {len(words) - SHOWN_KEYWORDS} more (--json)" * (len(words) > SHOWN_KEYWORDS)
        report(f"keywords: {' '.join(words[:SHOWN_KEYWORDS])}{more}")
    if video.seconds:
        print(sparkline(found.curve.scores), clock(video.seconds))
    if found.clips:
        rows = []
        for rank, clip in enumerate(found.clips, 1):
            quotes = [f"  {shortened(quote)}" for quote in clip.quotes if quote != clip.title]
            times = clock(clip.start), clock(clip.end)
            said = [clip.title, *quotes[:SHOWN_QUOTES]]
            rows.append((rank, *times, f"{clip.score:.2f}", localised(clip.reaction), said))
        print_table(("#>", "start>", "end>", "score>", "reaction", "what viewers said"), rows)
    for line in _discount_lines(found):
        report(line)
    print()


def print_moment(clip: Clip) -> None:
    times = f"{clock(clip.start)}-{clock(clip.end)}"
    cells = times, f"{clip.score:.2f}", localised(clip.reaction), clip.title
    print(harmless("  ".join(filter(None, cells))), flush=True)


def tell_discounts(found: Highlights) -> None:
    for line in _discount_lines(found):
        tell(line)


def _discount_lines(found: Highlights) -> Iterator[str]:
    largest = sorted(found.discounts, key=lambda discount: -discount.comments)
    for start, end, reason, comments, example in sorted(largest[:SHOWN_DISCOUNTS]):
        yield (
            f"discounted {clock(max(start, 0))}-{clock(end)}: {reason}, "
            f'{comments:,} comments like "{shortened(example)}"'
        )
    if len(largest) > SHOWN_DISCOUNTS:
        yield f"discounted {len(largest) - SHOWN_DISCOUNTS} smaller spans too (--json)"
