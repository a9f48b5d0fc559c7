"""A recap, and the passages by which it points back into the story."""

from dataclasses import dataclass
from typing import Any

from gaoneng.recap.language import sentences_of
from gaoneng.timeline.labels import format_labels
from gaoneng.timeline.spans import Span

# Seconds kept round the words in a digest, so that no clip opens or closes on a syllable.
LEAD_IN = 1.0
LEAD_OUT = 1.5
TITLE_CHARACTERS = 60


@dataclass(frozen=True)
class Passage:
    text: str
    first: int
    """The first scene that it tells, from 0."""
    last: int
    span: Span | None = None
    """For subtitles: when the lines that it quotes, or the chief of those it tells, are said."""
    heading: str = ""
    """For a screenplay: the first scene's heading."""
    line: int | None = None
    """For a screenplay: the line of the file, from 1, on which the first scene starts."""
    quoted: bool = True
    """Whether it is all the story's own words."""

    def as_dict(self) -> dict[str, Any]:
        place = self.span._asdict() if self.span else {"heading": self.heading, "line": self.line}
        scenes = {"first": self.first, "last": self.last}
        return {**scenes, "summary": self.text, **place, "quoted": self.quoted}


@dataclass(frozen=True)
class Recap:
    passages: tuple[Passage, ...]
    """In story order."""
    topic_words: tuple[str, ...]
    characters: tuple[str, ...]
    """The main ones, the lead first."""
    scene_count: int
    model: str | None = None
    """The model that wrote it; None if it was only extracted."""

    @property
    def summary(self) -> str:
        """A passage a line."""
        return "\n".join(passage.text for passage in self.passages)

    def as_dict(self) -> dict[str, Any]:
        """What `gaoneng recap --json` prints."""
        return {
            "summary": self.summary,
            "scenes": [passage.as_dict() for passage in self.passages],
            "topic_words": list(self.topic_words),
            "characters": list(self.characters),
            "scene_count": self.scene_count,
            "model": self.model,
        }

    def as_labels(self) -> str:
        """A label file for `cut --clips`. Its spans are in story order and never overlap."""
        timed = [(passage.span, passage.text) for passage in self.passages if passage.span]
        spans: list[Span] = []
        titles = []
        for at, (span, text) in enumerate(timed):
            start = max(span.start - LEAD_IN, spans[-1].end if spans else 0)
            following = timed[at + 1][0].start if at + 1 < len(timed) else float("inf")
            end = min(span.end + LEAD_OUT, following)
            if end - start >= 0.01:
                spans.append(Span(start, end))
                titles.append(_title(text))
        return format_labels(spans, titles)


def _title(text: str) -> str:
    opening = sentences_of(text)[0]
    if len(opening) <= TITLE_CHARACTERS:
        return opening
    return opening[:TITLE_CHARACTERS].rsplit(" ", 1)[0] + "…"
