"""From the engine's best windows to the stretches of video that are worth reading."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gaoneng.engine.interface import Hit
from gaoneng.timeline.spans import Span
from gaoneng.timeline.windows import Windowing

LONGEST_SCENE = 90
LEAD = 30  # seconds before the first good window: a story starts before its telling words
EDGE_HEIGHT = 0.5  # a window extends a stretch if it scores this share of its best
CONTEXT = 0.2  # of the scores of the windows just before and just after, which a window gains


class Stretch(NamedTuple):
    key: str
    span: Span
    matching: Span
    """From the first to the last step in it of a window that is among the hits."""
    score: float


def stretches(hits: Sequence[Hit], windowing: Windowing) -> Iterator[Stretch]:
    """Best first: each best window, grown over its strong neighbours. They never overlap."""
    length, step = windowing.length, windowing.step
    apart, lead = windowing.count(length), LEAD // step
    alone = {(hit.key, hit.window): hit.score for hit in hits}
    scores = {
        (key, window): score
        + CONTEXT * (alone.get((key, window - apart), 0) + alone.get((key, window + apart), 0))
        for (key, window), score in alone.items()
    }
    taken = defaultdict[str, list[Span]](list)
    for key, window in sorted(scores, key=lambda place: (-round(scores[place], 4), place)):
        if not (score := scores.get((key, window))):
            continue
        first = last = window
        while (last - first + 1 + lead) * step + length <= LONGEST_SCENE:
            best, side = max((scores.get((key, side), 0), side) for side in (first - 1, last + 1))
            if best < EDGE_HEIGHT * score:
                break
            first, last = min(first, side), max(last, side)
        before = (span.end for span in taken[key] if span.start < first * step)
        after = (span.start for span in taken[key] if span.start > first * step)
        span = Span(max((first - lead) * step, 0, *before), min([last * step + length, *after]))
        covered = range(windowing.count(int(span.start)), int(span.end) // step)
        hit = [each for each in covered if scores.pop((key, each), None)] or [window]
        taken[key].append(span)
        yield Stretch(key, span, Span(hit[0] * step, (hit[-1] + 1) * step), score)
