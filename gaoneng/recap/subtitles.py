"""Subtitles, joined into sentences and split into scenes at pauses."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from gaoneng.recap.language import is_closed, joined, length
from gaoneng.recap.story import Line, ScriptScene
from gaoneng.text.folding import is_unspaced
from gaoneng.timeline.cues import Cue
from gaoneng.timeline.spans import Span

SCENE_PAUSE = 6.0  # seconds
LONGEST_SCENE = 180.0
SENTENCE_PAUSE = 2.0
LONGEST_SENTENCE = 40  # words


def scenes_of(cues: Iterable[Cue]) -> list[ScriptScene]:
    lines = _whole_sentences([Line(cue.text, cue.speaker, cue.span) for cue in cues])
    return [ScriptScene(tuple(scene)) for scene in _split(lines)]


def _span(line: Line) -> Span:
    assert line.span is not None
    return line.span


def _whole_sentences(rows: Sequence[Line]) -> list[Line]:
    """Join rows until a sentence ends. Chinese rows have no full stops, and stay apart."""
    lines: list[Line] = []
    for row in rows:
        if lines and _runs_on(lines[-1], row):
            last = lines.pop()
            span = Span(_span(last).start, max(_span(last).end, _span(row).end))
            mark = "，" if is_unspaced(last.text[-1]) else ""
            text = joined([last.text.removesuffix("...") + mark, row.text.removeprefix("...")])
            row = Line(text, row.speaker, span)
        lines.append(row)
    return lines


def _runs_on(last: Line, row: Line) -> bool:
    pause = _span(row).start - _span(last).end
    if last.speaker != row.speaker or pause > SENTENCE_PAUSE:
        return False
    if length(last.text) + length(row.text) > LONGEST_SENTENCE:
        return False
    if is_unspaced(last.text):
        return pause < 0 and not is_closed(last.text)
    return not is_closed(last.text) or (row.text.startswith("...") or row.text[0].islower())


def _split(lines: list[Line]) -> Iterator[list[Line]]:
    """Split at every long pause. Split a scene that is still too long at its longest pause."""
    pauses, spoken_until = [], 0.0
    for line in lines:
        pauses.append(_span(line).start - spoken_until)
        spoken_until = max(
            spoken_until, min(_span(line).end, _span(line).start + LONGEST_SCENE / 6)
        )
    starts = [at for at, pause in enumerate(pauses) if not at or pause >= SCENE_PAUSE]
    waiting = list(pairwise([*starts, len(lines)]))[::-1]
    while waiting:
        start, end = waiting.pop()
        if _span(lines[end - 1]).start - _span(lines[start]).start <= LONGEST_SCENE:
            yield lines[start:end]
            continue
        edge = max((end - start) // 5, 1)
        cut = max(range(start + edge, end - edge + 1), key=pauses.__getitem__)
        waiting += [(cut, end), (start, cut)]
