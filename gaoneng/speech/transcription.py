"""Transcribing stretches of footage, a window at a time, each cut at a pause."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gaoneng.media.footage import Footage
from gaoneng.media.listening import RATE, Sound, sound_of
from gaoneng.speech.pauses import pauses, quietest, utterances
from gaoneng.speech.wording import cues_of
from gaoneng.timeline.cues import Speech, Word
from gaoneng.timeline.spans import Span

# Seconds.
WINDOW = 29.5  # Whisper takes 30, and as long for a part of that
LEAST_FILL, LOOK_BACK = 20, 5
CLEAR_PAUSE = 0.35
LEAST_SKIPPED = 1.0
MARGIN = 0.3  # of sound kept either side of the speech
LEAD, EARLY = 0.05, 0.2
SLIP = 0.6  # by which a word's time may miss its voice

Recogniser = Callable[[Sound, Span], list[Word]]


def unheard(wanted: Span, heard: Sequence[Span]) -> Iterator[Span]:
    """What is left of a span. `heard` is in order."""
    reached = wanted.start
    for start, end in [*heard, Span(wanted.end, wanted.end)]:
        if min(start, wanted.end) - reached > MARGIN / 3:
            yield Span(reached, min(start, wanted.end))
        reached = max(reached, end)


class Window(NamedTuple):
    """A stretch that starts and ends in a pause."""

    span: Span
    spoken: list[Span]
    """Its utterances, and any just after it. Empty if there is nothing to transcribe."""
    sound: Sound

    def speech(self, recognise: Recogniser) -> Speech:
        (start, end), spoken = self.span, self.spoken
        if not spoken:
            return Speech.of([], [self.span])
        last = min(max(each.end for each in spoken if each.start < end) + MARGIN, end)
        words = _words(self.sound, Span(start, last), spoken, recognise)
        return Speech.of(cues_of(list(_voiced(words, spoken, last)), end), [self.span])


def windows_of(footage: Footage, wanted: Span, free: Span) -> Iterator[Window]:
    """To cut no word, they may reach a little further than is wanted, within `free`."""
    at = _pause_before(footage, wanted.start, free.start)
    while at < wanted.end - 1e-3:
        window = Span(at, min(at + WINDOW, free.end))
        sound = sound_of(footage, window)
        spoken = utterances(sound, at)
        if not spoken or spoken[0].start > at + 2 * MARGIN:
            # No model hears silence or music, so none can invent words for it.
            voice = spoken[0].start if spoken else window.end  # one may be just beginning
            end = round(voice - MARGIN * (voice < free.end), 3)
            yield Window(Span(at, end), [], np.empty(0, np.float32))
        else:
            end = round(_window_end(sound, spoken, window, wanted.end, free.end), 3)
            yield Window(Span(at, end), spoken, sound)
        at = max(end, at + 1e-3)


def _words(sound: Sound, span: Span, spoken: list[Span], recognise: Recogniser) -> list[Word]:
    """Whisper sometimes skips whole sentences, or stops early. It is then given those alone."""

    def hear(start: float, end: float) -> list[Word]:
        first, last = (round((time - span.start) * RATE) for time in (start, end))
        return recognise(sound[first:last], Span(start, end))

    def is_skipped(voice: Span) -> bool:
        return not any(min(w.end, voice.end) - max(w.start, voice.start) > 0.1 for w in words)

    words = hear(*span)
    voices = [voice for voice in spoken if voice.start < span.end]
    runs = [list(run) for skipped, run in groupby(voices, is_skipped) if skipped]
    for run in runs if words else ():
        if sum(voice.length for voice in run) >= LEAST_SKIPPED:
            start, end = max(run[0].start - 0.1, span.start), min(run[-1].end + 0.1, span.end)
            others = [word for word in words if not start < (word.start + word.end) / 2 < end]
            words = sorted([*others, *hear(start, end)], key=lambda word: word.start)
    return words


def _pause_before(footage: Footage, time: float, earliest: float) -> float:
    before = Span(max(time - LOOK_BACK, earliest), time)
    found = pauses(utterances(sound_of(footage, before), before.start), before)
    best = max(reversed(found), key=lambda pause: min(pause.length, CLEAR_PAUSE), default=None)
    return round(max(best.start, best.end - MARGIN), 3) if best else before.start


def _window_end(
    sound: Sound, spoken: list[Span], window: Span, wanted: float, limit: float
) -> float:
    """In the first clear pause past the wanted end, or else the best pause late in the window."""
    quiet = [pause for pause in pauses(spoken, window) if pause.start > window.start]
    if past := next(
        (pause for pause in quiet if pause.end > wanted and pause.length >= CLEAR_PAUSE), None
    ):
        return past.start + min(past.length / 2, max(wanted - past.start, MARGIN))
    if window.end >= limit:
        return window.end
    late = [pause for pause in quiet if pause.end > window.start + LEAST_FILL]
    if not late:
        return quietest(sound, window.start, Span(window.end - 3, window.end))
    best = max(late, key=lambda pause: min(pause.length, 0.6) + 0.04 * pause.end)
    return best.end - min(best.length / 2, MARGIN)


def _voiced(words: list[Word], spoken: list[Span], last: float) -> Iterator[Word]:
    """Without words that have no voice near them. Whisper starts a word early after a pause."""
    reached = 0.0
    for start, end, text in words:
        near = [v for v in spoken if v.start < min(end + SLIP, last) and start < v.end + SLIP]
        if near and start < last:
            voice = max(near, key=lambda each: min(end + EARLY, each.end) - max(start, each.start))
            start = round(max(start, voice.start - LEAD, reached), 3)
            reached = round(max(min(end, last), start), 3)
            yield Word(start, reached, text)
