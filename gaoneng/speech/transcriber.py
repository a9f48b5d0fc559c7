"""Giving windows to Whisper, here or on a pool, with the same words either way."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from copy import copy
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
    tried: frozenset[str]


class _Task(NamedTuple):
    window: Window
    whisper: Whisper
    script: Script
    hints: Hints

    def size(self) -> int:
        return self.window.sound.nbytes

    def transcribe(self) -> _Heard:
        whisper, lengths = copy(self.whisper), list[float]()

        def recognise(sound: Sound, span: Span) -> list[Word]:
            lengths.append(span.length)
            hints = self.hints.get(int((span.start + span.end) / 2 // HINT_SECONDS), ())
            return whisper.words(sound, span.start, self.script, hints)

        speech = self.window.speech(recognise)
        return _Heard(speech, sum(lengths), whisper.language, whisper.tried)


def minutes_of(span: Span) -> range:
    return range(int(span.start // HINT_SECONDS), int(span.end // HINT_SECONDS) + 1)


class Transcriber:
    def __init__(self, whisper: Whisper, script: Script, pool: Pool | None) -> None:
        self._whisper, self._script, self._pool = whisper, script, pool
        self.seconds = 0.0
        """How much sound the model has been given."""

    def transcribed(
        self, windows: Iterable[Window], hints: Hints, waiting: Callable[[], object]
    ) -> Generator[Speech]:
        """Each window's speech, in order. `waiting` is called often, and may raise."""
        sent = deque[_Task]()

        def tasks() -> Iterator[_Task]:
            for window in windows:
                near = {n: hints[n] for n in minutes_of(window.span) if n in hints}
                sent.append(_Task(window, self._whisper, self._script, near))
                yield sent[-1]

        def run(tasks: Iterable[_Task]) -> Generator[_Heard]:
            if self._pool:
                return in_order(_Task.transcribe, tasks, _Task.size, self._pool, waiting)
            return (task.transcribe() for task in tasks)  # the model itself uses every core

        with closing(run(tasks())) as results:
            for heard in results:
                task, language = sent.popleft(), self._whisper.language
                # It was sent before an earlier window settled the language, and took another.
                if language and heard.tried - {language}:
                    (heard,) = run([task])
                self._whisper.language = language or heard.language
                self.seconds += heard.seconds
                yield heard.speech
