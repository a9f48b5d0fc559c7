"""Moving found clips' edges into pauses, so that none starts or stops in mid-word."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from gaoneng.media.footage import Footage
from gaoneng.media.listening import has_sound, sound_of
from gaoneng.media.shots import cut_points
from gaoneng.speech.pauses import pauses, quietest, utterances
from gaoneng.text.folding import is_unspaced
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.cues import Speech
from gaoneng.timeline.spans import Span

# Seconds.
NEAR, FAR = 2.5, 6.0  # how far an edge may move; far only if there is no good pause near
WARM_UP = 1.0  # of sound either side, to tell how long the outermost pauses are
LEAD, TAIL = 0.25, 0.35  # kept before the first word, and after the last
LEAST_ROOM, MOST_ROOM = 0.1, 1.5  # between the words and an edge that is put on a change of shot
GOOD_PAUSE = 0.8  # a shorter one is likelier to lie inside a sentence
# An edge's merit: for a good pause and for a sentence's end, less so much for each second moved.
PAUSE, SENTENCE, OUTWARD, INWARD = 4.0, 1.5, 0.25, 0.33
STAYING = 2.5  # for an edge that is in a pause already, though not close to an utterance
ENOUGH = 3.0  # to look no further
SENTENCE_ENDS = tuple('.!?…。！？"”')


class _Place(NamedTuple):
    """Where an edge may go."""

    time: float
    merit: float
    room: Span | None = None
    """How far it may shift from there, to meet a change of shot."""


def clean_edges(
    clips: Sequence[Clip], footage: Footage, speech: Speech, longest: float, total: float | None
) -> tuple[list[Clip], bool]:
    """The clips, within the same limits, and whether anyone speaks near any edge.

    They are given best first, and the best choose first.
    """
    spans, anyone_speaks = [clip.span for clip in clips], False
    for place, old in enumerate(spans):
        others = spans[:place] + spans[place + 1 :]
        low = max((other.end for other in others if other.end <= old.start), default=0)
        high = min((other.start for other in others if other.start >= old.end), default=math.inf)
        spare = (total or math.inf) - sum(span.length for span in spans)
        most = max(min(longest, old.length + spare), old.length)
        is_tight, third = old.length + 1 > most, old.length / 3
        starts = _places(footage, speech, old.start, -1, Span(low, old.start + third), is_tight)
        ends = _places(footage, speech, old.end, 1, Span(old.end - third, high), is_tight)
        anyone_speaks |= bool(starts or ends)
        starts, ends = starts or [_Place(old.start, 0)], ends or [_Place(old.end, 0)]
        fitting = (pair for pair in product(starts, ends) if pair[1].time - pair[0].time <= most)
        start, end = max(fitting, key=lambda pair: pair[0].merit + pair[1].merit)
        first = _on_a_cut(footage, start, Span(max(low, end.time - most), end.time))
        spans[place] = Span(first, _on_a_cut(footage, end, Span(first, min(high, first + most))))
    moved = [
        replace(c, start=span.start, end=span.end) for c, span in zip(clips, spans, strict=True)
    ]
    return moved, anyone_speaks


def _places(
    footage: Footage, speech: Speech, edge: float, outward: int, allowed: Span, is_tight: bool
) -> list[_Place]:
    """`outward` is -1 for a start and 1 for an end. There are none where no one speaks.

    A clip that `is_tight` against its limit may have to give up its nearest pauses.
    """
    for reach in (FAR,) if is_tight else (NEAR, FAR):
        within = Span(max(edge - reach - WARM_UP, 0), min(edge + reach + WARM_UP, footage.duration))
        if within.length <= 0 or not has_sound(footage, within):
            return []
        sound = sound_of(footage, within)
        if not (spoken := utterances(sound, within.start)):
            return []
        in_speech = any(start - LEAST_ROOM < edge < end + LEAST_ROOM for start, end in spoken)
        between_words = quietest(sound, within.start, Span(edge - 0.5, edge + 0.5))
        offered = [_Place(between_words, -1)] * in_speech
        offered += _in_pauses(spoken, within, footage.duration, speech, outward)
        places = [_Place(edge, -2 if in_speech else STAYING)]
        for time, merit, room in offered:
            moved = (time - edge) * outward
            if abs(moved) <= reach and allowed.start <= time <= allowed.end:
                cost = OUTWARD * moved if moved > 0 else -INWARD * moved
                places.append(_Place(round(time, 3), merit - cost, room))
        if max(place.merit for place in places) >= ENOUGH:
            break
    return places


def _in_pauses(
    spoken: list[Span], within: Span, duration: float, speech: Speech, outward: int
) -> Iterator[_Place]:
    """Just before each utterance, or for an end just after each."""
    for pause in pauses(spoken, within):
        words_at, far_side = pause if outward > 0 else pause[::-1]
        if words_at in within:
            continue  # nothing is known of what lies beyond
        is_outermost = far_side in (0, duration)
        reach = pause.length if is_outermost else pause.length / 2
        time = words_at + outward * min(TAIL if outward > 0 else LEAD, reach)
        merit = PAUSE * (1 if is_outermost else min(pause.length / GOOD_PAUSE, 1))
        room = (
            words_at + outward * s for s in (LEAST_ROOM, min(MOST_ROOM, pause.length - LEAST_ROOM))
        )
        shifts = Span(*sorted(room)) if pause.length > 3 * LEAST_ROOM else None
        yield _Place(time, merit + SENTENCE * _ends_a_sentence(speech, pause), shifts)


def _ends_a_sentence(speech: Speech, pause: Span) -> int:
    """1 if the transcript says so, -1 if it says that a sentence goes on, and else 0."""
    for cue in reversed(speech.during(Span(pause.start - 1, pause.start - 0.2))):
        if cue.end > pause.end + 0.5:
            return -1
        # Chinese subtitles have no full stops, and a cue is a sentence.
        unpunctuated = is_unspaced(cue.text[-1]) and not cue.words
        return 1 if unpunctuated or cue.text.endswith(SENTENCE_ENDS) else -1
    return 0


def _on_a_cut(footage: Footage, place: _Place, allowed: Span) -> float:
    """A change of shot in its pause; else a keyframe, at which nothing needs encoding."""
    if not place.room:
        return place.time
    room = Span(max(place.room.start, allowed.start), min(place.room.end, allowed.end))
    shots, keyframes = cut_points(footage, room)
    return min(shots or keyframes or [place.time], key=lambda time: abs(time - place.time))
