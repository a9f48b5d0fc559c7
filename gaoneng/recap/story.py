"""A screenplay or subtitles as scenes of lines."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gaoneng.recap.language import Language, language_of
from gaoneng.timeline.spans import Span


class Line(NamedTuple):
    """A speech, a paragraph of action, or a sentence of subtitles."""

    text: str
    speaker: str | None = None
    """None for action; empty for speech whose speaker is not named."""
    span: Span | None = None


@dataclass(frozen=True)
class ScriptScene:
    lines: tuple[Line, ...]
    heading: str = ""
    row: int | None = None
    """The line of the screenplay's file on which it starts, from 0."""

    @property
    def span(self) -> Span | None:
        return span_of(self.lines)


@dataclass(frozen=True)
class Story:
    scenes: tuple[ScriptScene, ...]

    @cached_property
    def lines(self) -> list[Line]:
        return [line for scene in self.scenes for line in scene.lines]

    @property
    def timed(self) -> bool:
        return self.lines[0].span is not None

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def language(self) -> Language:
        return language_of(self.text)


def span_of(lines: Iterable[Line]) -> Span | None:
    spans = [line.span for line in lines if line.span]
    return Span(min(s.start for s in spans), max(s.end for s in spans)) if spans else None
