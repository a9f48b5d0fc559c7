"""Giving windows to Whisper, here or on a pool, with the same words either way."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from gaoneng.media.listening import Sound
from gaoneng.parallel import Pool, in_order
from gaoneng.speech.transcription import Window
from gaoneng.speech.whisper import Whisper
from gaoneng.speech.wording import Script
from gaoneng.timeline.cues import Speech, Word
from gaoneng.timeline.spans import Span

HINT_SECONDS = 60

Hints = Mapping[int, tuple[str, ...]]
"""Names and terms that may be said, by the minute of the video."""


class _Heard(NamedTuple):
    speech: Speech
    seconds: float
    language: str | None
    """A worker settles it only in its own copy of the `Whisper`."""


class _Task(NamedTuple):
    window: Window
    whisper: Whisper
    script: Script
    hints: Hints

    def size(self) -> int:
        return self.window.sound.nbytes

    def transcribe(self) -> _Heard:
        lengths: list[float] = []

        def recognise(sound: Sound, span: Span) -> list[Word]:
            lengths.append(span.length)
            hints = self.hints.get(int((span.start + span.end) / 2 // HINT_SECONDS), ())
            return self.whisper.words(sound, span.start, self.script, hints)

        speech = self.window.speech(recognise)
        return _Heard(speech, sum(lengths), self.whisper.language)


def minutes_of(span: Span) -> range:
    return range(int(span.start // HINT_SECONDS), int(span.end // HINT_SECONDS) + 1)


class Transcriber:
    def __init__(self, whisper: Whisper, script: Script, pool: Pool | None) -> None:
        self._whisper, self._script, self._pool = whisper, script, pool
        self.seconds = 0.0
        """How much sound the model has been given."""

    def transcribed(
        self, windows: Iterable[Window], hints: Hints, waiting: Callable[[], object]
    ) -> Iterator[Speech]:
        """Each window's speech, in order. `waiting` is called often, and may raise."""
        rest = iter(windows)
        # A window that settles the language changes how the next are heard, so those must wait.
        while not self._whisper.language and (window := next(rest, None)):
            yield from self._run([window], hints, waiting)
        yield from self._run(rest, hints, waiting)

    def _run(
        self, windows: Iterable[Window], hints: Hints, waiting: Callable[[], object]
    ) -> Iterator[Speech]:
        tasks = (
            _Task(each, self._whisper, self._script, _near(hints, each.span)) for each in windows
        )
        # On one machine, the model itself uses every core.
        for heard in (
            in_order(_Task.transcribe, tasks, _Task.size, self._pool, waiting)
            if self._pool
            else map(_Task.transcribe, tasks)
        ):
            self._whisper.language = heard.language
            self.seconds += heard.seconds
            yield heard.speech


def _near(hints: Hints, span: Span) -> Hints:
    return {minute: hints[minute] for minute in minutes_of(span) if minute in hints}
