"""Titles and quotes from what was said and then echoed by the viewers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from gaoneng.clips.titles import QUOTES, TITLE_CHARACTERS
from gaoneng.speech.echoes import terms_of
from gaoneng.text.folding import fold
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.cues import Cue
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

ECHO_SECONDS = 30
LEAST_ECHOES = 3
SHARED = 0.5  # of a comment's terms, which the cue must have too
OVER_USUAL = 4  # times as often as in the rest of the video


def with_speech(video: Video, clips: Sequence[Clip]) -> list[Clip]:
    """Each clip with its most echoed line, if it has one, as its title and first quote."""
    described = []
    for clip in clips:
        cues = [cue for cue in video.speech.during(clip.span) if len(cue.text) <= TITLE_CHARACTERS]
        echoes = {cue: _echoes(video, cue) for cue in cues}
        best = max(cues, key=echoes.__getitem__, default=None)
        if best and echoes[best] >= LEAST_ECHOES:
            # Viewers spell a line better than a speech model does.
            is_typed = best.words and _is_echo(*map(terms_of, fold([clip.title, best.text])))
            title = clip.title if is_typed else best.text.rstrip("，。,.")
            quotes = tuple(dict.fromkeys((best.text, *clip.quotes)))[:QUOTES]
            clip = replace(clip, title=title, quotes=quotes)
        described.append(clip)
    return described


def _is_echo(comment: set[str], cue: set[str]) -> bool:
    return bool(comment) and len(comment & cue) >= SHARED * len(comment)


def _echoes(video: Video, cue: Cue) -> float:
    """How many comments repeat it, beyond what is usual. One that has only one term counts half."""
    said, folded = terms_of(fold([cue.text])[0]), video.audience.folded
    after = Counter(folded[video.answering(Span(cue.start, cue.end + ECHO_SECONDS), 0)])
    share = min(OVER_USUAL * (cue.span.length + ECHO_SECONDS) / max(video.seconds, 1), 0.5)
    return sum(
        max(copies - share * folded.count(text), 0) * min(len(terms & said) / 2, 1)
        for text, copies in after.items()
        if _is_echo(terms := terms_of(text), said)
    )
