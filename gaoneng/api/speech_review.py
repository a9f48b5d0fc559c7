"""A library video's speech and pauses, for the review."""

from dataclasses import dataclass

from gaoneng.api.workspace import open_library
from gaoneng.library.transcripts import correct_speech
from gaoneng.timeline.spans import Span

LONGEST_LISTEN = 120  # seconds


@dataclass(frozen=True)
class SpokenLine:
    start: float
    end: float
    text: str


def lines_between(video: int, span: Span) -> list[SpokenLine]:
    with open_library() as library, library.reading():
        return [SpokenLine(*cue[:3]) for cue in library.speech_around(library.entry(video), span)]


def correct_line(video: int, start: float, text: str) -> None:
    with open_library() as library:
        correct_speech(library, library.entry(video), start, text.strip())


def pauses_between(video: int, span: Span) -> list[Span]:
    """In the first two minutes of `span`."""
    from gaoneng.media.footage import Footage
    from gaoneng.media.listening import sound_of
    from gaoneng.speech.pauses import pauses, utterances

    with open_library() as library, library.reading():
        loaded = library.without_comments(library.entry(video))
    span = Span(span.start, max(min(span.end, span.start + LONGEST_LISTEN), span.start))
    with Footage.of(loaded) as footage:
        return pauses(utterances(sound_of(footage, span), span.start), span)
