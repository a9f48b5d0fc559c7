"""Merging neighbouring scenes that share a main character into sequences that a model can read."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from gaoneng.recap.cast import Cast
from gaoneng.recap.language import content_words, length, sentences_of
from gaoneng.recap.story import Line, ScriptScene, Story, span_of
from gaoneng.timeline.spans import Span

# In words. With speakers' names, that is near the 512 tokens on which T5 was trained.
LONGEST = 330
LEAST_SPEECH = 60
# Subtitles seldom name speakers, so scenes closer than this are taken to share their characters.
SAME_PEOPLE_PAUSE = 15.0


@dataclass(frozen=True, eq=False)
class SceneSequence:
    """Neighbouring scenes, or a part of one long scene."""

    lines: tuple[Line, ...]
    scenes: tuple[int, ...]
    """The scene of each line."""

    @property
    def first(self) -> int:
        return self.scenes[0]

    @property
    def last(self) -> int:
        return self.scenes[-1]

    @cached_property
    def length(self) -> float:
        return sum(length(line.text) for line in self.lines)

    @cached_property
    def words(self) -> list[str]:
        return [word for line in self.lines for word in content_words(line.text)]

    @cached_property
    def text(self) -> str:
        return _transcript(self.lines)

    @cached_property
    def dialogue(self) -> str:
        """Its speeches; empty if they are too few to sum up."""
        speech = _transcript(line for line in self.lines if line.speaker is not None)
        return speech if length(speech) >= LEAST_SPEECH else ""

    @property
    def span(self) -> Span | None:
        return span_of(self.lines)


def sequences_of(story: Story, cast: Cast, merge: bool = True) -> list[SceneSequence]:
    sequences: list[SceneSequence] = []
    for number, scene in enumerate(story.scenes):
        for lines in _parts(scene):
            part = SceneSequence(lines, (number,) * len(lines))
            if merge and sequences and _belong_together(sequences[-1], part, cast):
                before = sequences.pop()
                part = SceneSequence(before.lines + lines, before.scenes + part.scenes)
            sequences.append(part)
    return sequences


def _transcript(lines: Iterable[Line]) -> str:
    return "\n".join(f"{n.speaker}: {n.text}" if n.speaker else n.text for n in lines)


def _belong_together(before: SceneSequence, after: SceneSequence, cast: Cast) -> bool:
    if before.length + after.length > LONGEST or before.last == after.first:
        return False
    if before.span and after.span and after.span.start - before.span.end < SAME_PEOPLE_PAUSE:
        return True
    return bool(cast.present(before.lines) & cast.present(after.lines) & set(cast.main))


def _parts(scene: ScriptScene) -> Iterator[tuple[Line, ...]]:
    """A scene, in even parts if it is too long to be read at once."""
    lines = [piece for line in scene.lines for piece in _pieces(line)]
    sizes = [length(line.text) for line in lines]
    total = sum(sizes)
    if not total:
        return
    share = total / math.ceil(total / LONGEST)
    parts: dict[int, list[Line]] = {}
    read = 0.0
    for line, size in zip(lines, sizes, strict=True):
        parts.setdefault(int(min(read + size / 2, total - 0.1) // share), []).append(line)
        read += size
    yield from map(tuple, parts.values())


def _pieces(line: Line) -> list[Line]:
    if length(line.text) <= LONGEST / 3:
        return [line]
    return [line._replace(text=sentence) for sentence in sentences_of(line.text)]
