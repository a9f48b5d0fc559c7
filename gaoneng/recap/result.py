"""A recap: passages, each with the scenes and lines that it comes from."""

from dataclasses import dataclass
from typing import Any

from gaoneng.recap.language import sentences_of
from gaoneng.recap.story import Line
from gaoneng.timeline.labels import format_labels
from gaoneng.timeline.spans import Span

# Seconds added before and after a passage in a digest, so that no clip cuts into a word.
LEAD_IN = 1.0
LEAD_OUT = 1.5
TITLE_CHARACTERS = 60
MARK = "†"
"""Stands before each sentence that a model wrote, wherever the recap's text goes."""


@dataclass(frozen=True)
class PassageLine:
    """A line of the story, or a sentence that a model wrote from the lines in `source`."""

    line: Line
    source: tuple[Line, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        source = {"source": list(map(_line_as_dict, self.source))} if self.source else {}
        return {**_line_as_dict(self.line), "written": bool(self.source), **source}


def _line_as_dict(line: Line) -> dict[str, Any]:
    times = line.span._asdict() if line.span else {}
    return {"text": line.text, "speaker": line.speaker or None, **times}


@dataclass(frozen=True)
class Passage:
    text: str
    first: int
    """The first scene that it covers, from 0."""
    last: int
    span: Span | None = None
    """For subtitles: when its lines are said. A model's sentence takes its closest exchange's."""
    heading: str = ""
    """For a screenplay: the first scene's heading."""
    line: int | None = None
    """For a screenplay: the line of the file, from 1, on which the first scene starts."""
    lines: tuple[PassageLine, ...] = ()
    """The same text, a speech or a sentence at a time."""

    @property
    def quoted(self) -> bool:
        """Whether it is all the story's own words."""
        return not any(each.source for each in self.lines)

    def as_dict(self) -> dict[str, Any]:
        place = self.span._asdict() if self.span else {"heading": self.heading, "line": self.line}
        scenes = {"first": self.first, "last": self.last}
        lines = [each.as_dict() for each in self.lines]
        return {**scenes, "summary": self.text, **place, "quoted": self.quoted, "lines": lines}


@dataclass(frozen=True)
class Recap:
    passages: tuple[Passage, ...]
    """In story order."""
    topic_words: tuple[str, ...]
    characters: tuple[str, ...]
    """The main ones, the lead first."""
    scene_count: int
    model: str | None = None
    """The model that wrote the marked sentences; None if there are none."""

    @property
    def summary(self) -> str:
        """The whole text, one passage a line."""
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
    opening = sentences_of(text)[0].split(f" {MARK}")[0]
    if len(opening) <= TITLE_CHARACTERS:
        return opening
    return opening[:TITLE_CHARACTERS].rsplit(" ", 1)[0] + "…"
