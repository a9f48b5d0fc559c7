"""Screenplays, as typeset plain text or Fountain, parsed into scenes, speech and action."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

import numpy as np

from gaoneng.numerics import quantile
from gaoneng.recap.language import is_closed, joined, length, without_asides
from gaoneng.recap.markup import Row, rows_of
from gaoneng.recap.story import Line, ScriptScene

_PLACE = r"(?:INT|EXT|INTERIOR|EXTERIOR|I/E|E/I)"
_HEADING = re.compile(
    rf"""(?x)
      (?:[A-Z]{{0,2}}\d+[A-Z-]{{0,3}}[.)]?\ ?)? (?:[A-Z]+\ ?[-:]+\ ?)? {_PLACE}\b (?:[^a-z]*$|[./:])
    | (?i:int|ext|int\.?/ext|i/e)(?:\.|\ .*\ -\ ) | EST\.
    | \.(?!\d\d)[^\W_]
    | (?:SCENE|Scene)\ (?:\d+|[IVX]+)(?:\.?$|\ ?[-–—:]) | SCENE\ (?:\d+|[IVX]+)\.
    | 第[\d一二三四五六七八九十百]+[场場幕] | (?:场景|場景|场|場)\ ?[\d一二三四五六七八九十]+
    | (?:\d+[-.、 ]+)*[内內外]景[\W]
    | \d+[-.、 ].{{0,30}}(?:[日夜晨]\W*[内內外]|[内內外]\W*[日夜晨])(?:$|\W)
    """
)
_TRANSITION = re.compile(
    r">.*[^<]|(?:[A-Z]+ )*TO ?:|THE END\.?"
    r"|(?:[A-Z]+ )?(?:FADE|DISSOLVE|CUT|WIPE)(?: (?:TO|IN|OUT|UP|BACK|BLACK|WHITE|ON))*[ .:-]*"
)
_SHOT = re.compile(
    r"\b(?:ANGLE|CLOSE|CLOSER|CLOSE-?UP|INSERT|POV|P\.O\.V|POINT OF VIEW|SHOT|MONTAGE|CAMERA|CUT"
    r"|INTERCUT|LATER|CONTINUOUS|FLASHBACK|SUPER|TITLES?|BACK TO|DISSOLVE|FADE|REVERSE|WIDE|WIDER"
    r"|M\.[CL]?\.?S|C\.U|ECU|CU)\b|^(?:ON|IN|AT|WITH) "
)
_EXTENSION = re.compile(r"\([^()]*\)?|（[^（）]*）|\b(?:V\.?O|O\.[SC]|CONT'D)\b\.?|'S VOICE|[\^:]")
_INLINE_SPEECH = re.compile(r"([^\W\d][\w .'·-]{0,24})(?:[(（][^()（）]*[)）])? ?(?:: |： ?)(.+)")
_NOT_SPEAKERS = frozenset(("人物", "时间", "時間", "地点", "地點", "场景", "場景", "NOTE", "SFX"))

LONGEST_NAME = 4  # words
LEAST_SCENE = 150  # words, where scenes have to be guessed
MOST_SCENE = 1500


class _Element(NamedTuple):
    kind: Literal["heading", "slug", "line"]
    """A slug is a shot or a transition: a weaker break than a heading."""
    row: int
    line: Line


def parse_screenplay(text: str) -> list[ScriptScene]:
    """The scenes, or none if the text is not a screenplay."""
    elements = list(_elements(rows_of(text)))
    if not _is_screenplay(elements):
        return []
    del elements[_ending(elements) :]
    starts = [at for at, element in enumerate(elements) if element.kind == "heading"]
    words = sum(length(element.line.text) for element in elements)
    if not starts or words / len(starts) > 4 * MOST_SCENE:
        starts = _guessed_starts(elements)
    elif _opens_before(front := elements[: starts[0]]):
        # A prologue joins the first scene, so that scenes keep the numbers of their headings.
        elements[: starts[0] + 1] = [elements[starts[0]], *front[_opening(front) :]]
        starts = [at for at, element in enumerate(elements) if element.kind == "heading"]
    return [_scene(elements[start:end]) for start, end in pairwise([*starts, len(elements)])]


def _scene(elements: Sequence[_Element]) -> ScriptScene:
    first = elements[0]
    lines = tuple(element.line for element in elements if element.kind == "line")
    return ScriptScene(lines, first.line.text if first.kind != "line" else "", first.row)


def _is_screenplay(elements: Sequence[_Element]) -> bool:
    """Headings with something under them, or failing those, people who keep talking."""
    lines = [element.line for element in elements if element.kind == "line"]
    speeches = Counter(line.speaker for line in lines if line.speaker)
    headings = [element.line.text for element in elements if element.kind == "heading"]
    placed = sum(bool(re.search(rf"(?i)\b{_PLACE}\b|[内內外]", heading)) for heading in headings)
    if lines and (placed > 1 or (placed and speeches)):
        return True
    regulars = [count for count in speeches.values() if count > 1]
    return len(regulars) > 1 and sum(regulars) >= max(len(lines) / 4, 4 if headings else 6)


def _opens_before(front: Sequence[_Element]) -> bool:
    """Whether what precedes the first heading is story, and not a title page or a cast list."""
    spoken = Counter(element.line.speaker for element in front if element.line.speaker)
    faded_in = any(element.kind == "line" for element in front[_opening(front) :]) and any(
        element.line.text.startswith("FADE") for element in front
    )
    return faded_in or max(spoken.values(), default=0) > 1


def _opening(elements: Sequence[_Element]) -> int:
    fades = (at for at, e in enumerate(elements) if re.match("FADE (?:IN|UP)", e.line.text))
    return next(fades, 0)


def _ending(elements: Sequence[_Element]) -> int:
    """After THE END come credits, or the footer of the site that the script was saved from."""
    for at in range(len(elements) - 1, max(len(elements) - 30, 0), -1):
        if elements[at].kind == "heading":
            break
        if re.fullmatch(r"(?:THE )?END\.?", elements[at].line.text):
            return at
    return len(elements)


def _guessed_starts(elements: Sequence[_Element]) -> list[int]:
    """Where there are no headings: at slugs, once a scene has some length, or else by length."""
    starts, words = [_opening(elements[:30])], 0.0
    for at in range(starts[0], len(elements)):
        kind, _, line = elements[at]
        least = {"heading": 1, "slug": LEAST_SCENE, "line": MOST_SCENE / (1 if line.speaker else 3)}
        if words >= least[kind]:
            starts.append(at)
            words = 0
        words += length(line.text) if kind == "line" else 0
    return starts


def _elements(rows: list[Row]) -> Iterator[_Element]:
    layout = _Layout(rows)
    at = 0
    while at < len(rows):
        row, end = rows[at], at + 1
        if not row.text:
            pass
        elif _is_heading(row):
            heading = re.sub(r"^\.| ?#[\w.-]+#$", "", row.text)
            yield _Element("heading", row.number, Line(heading))
        elif speaker := layout.speaker(at):
            end = layout.speech_end(at + 1)
            if speech := without_asides(_unwrapped(rows[at + 1 : end])).split():
                yield _Element("line", row.number, Line(" ".join(speech), speaker))
        elif inline := layout.inline_speech(row):
            end = layout.paragraph_end(at)
            speech = without_asides(_unwrapped([inline[1], *rows[at + 1 : end]])).split()
            if speech:
                yield _Element("line", row.number, Line(" ".join(speech), inline[0]))
        elif _is_slug(row):
            yield _Element("slug", row.number, Line(row.text.lstrip("> ")))
        else:
            end = layout.paragraph_end(at)
            text = _unwrapped(rows[at:end])
            if text[:1].islower() and (subject := _subject_before(rows, at)):
                text = f"{subject} {text}"
            if text:
                yield _Element("line", row.number, Line(text))
        at = end


def _is_heading(row: Row) -> bool:
    return len(row.text) < 150 and bool(_HEADING.match(row.text))


def _is_slug(row: Row) -> bool:
    text = row.text
    if row.numbered or (len(text) < 60 and _TRANSITION.fullmatch(text)):
        return True
    plain = text.isupper() and text[0] not in "!>" and len(text.split()) <= 8
    return plain and (not is_closed(text) or bool(_SHOT.search(text)))


def _subject_before(rows: Sequence[Row], at: int) -> str:
    """Scripts often make a slug the subject of the action: 'CLOSE - BRODY' / 'runs.'"""
    before = next((row for row in reversed(rows[max(at - 3, 0) : at]) if row.text), None)
    if before is None or _is_heading(before) or not _is_slug(before):
        return ""
    subject = re.split(r" [-–]+ | ON ", before.text)[-1]
    return "" if _SHOT.search(subject) else subject


def _unwrapped(rows: Sequence[Row]) -> str:
    return joined(re.sub(r"^[!~>△▲] ?| ?<$", "", row.text) for row in rows)


def _name_in(text: str) -> str:
    """'JUNO (V.O.)' → 'JUNO'; empty if the text could not be a speaker's name."""
    if len(text) > 80:
        return ""
    name = " ".join(_EXTENSION.sub("", text).split())
    if name.startswith("@"):
        return name[1:]
    shouted = re.sub(r"\b(?:Ma?c|De|Di|La|Le)(?=[A-Z])", "", name).isupper()
    shaped = re.fullmatch(r"[^\W_][\w .'#&/,-]*(?<![,-])", name) and " - " not in name
    if not (shouted and shaped) or len(name.split()) > LONGEST_NAME or _SHOT.search(name):
        return ""
    return "" if re.search(r"\w{3}\.$", name) or _TRANSITION.fullmatch(text) else name


class _Layout:
    """How one file sets out its speeches, learnt from the file."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.names = {
            at: name
            for at, (row, below) in enumerate(pairwise(rows))
            if row.text and below.text and not (row.numbered or _is_heading(row))
            if (name := _name_in(row.text)) and not _is_heading(below)
        }
        self.counts = Counter(self.names.values())
        prose = [row.indent for row in rows if row.text and not row.text.isupper()]
        self.margin = _typical(prose, 0.1)
        self.indented = _typical([rows[at].indent for at in self.names], 0.5) > self.margin + 2
        self.width = _typical([len(rows[at + 1].text) for at in self.names], 0.95)
        speeches = [rows[at + 1].indent for at in self.names]
        # Text from a PDF may have lost both the indents and the blank line after each speech.
        self.run_on = (
            len(speeches) > 50 and self.width < 45 and _typical(speeches, 0.5) <= self.margin
        )
        inline = Counter(found[1] for row in rows if (found := _INLINE_SPEECH.match(row.text)))
        in_use = inline.total() > 2 * len(self.names) and any(map(_is_heading, rows))
        self.inline_names = {
            name
            for name, count in inline.items()
            if in_use and name not in _NOT_SPEAKERS and (count > 1 or name.isupper())
        }

    def speaker(self, at: int) -> str:
        name = self.names.get(at, "")
        if not name or self.rows[at].text.startswith("@"):
            return name
        if self.indented:
            return name if self.rows[at].indent > self.margin + 2 else ""
        if self.run_on and self.counts[name] < 3 and len(self.rows[at + 1].text) > self.width + 3:
            return ""
        follows_on = at and self.rows[at - 1].text and not _is_heading(self.rows[at - 1])
        return "" if follows_on and self.counts[name] < 3 else name

    def inline_speech(self, row: Row) -> tuple[str, Row] | None:
        """'ANN: Hello.', as plays, transcripts and Chinese screenplays have it."""
        found = _INLINE_SPEECH.match(row.text)
        if found and found[1] in self.inline_names:
            return found[1].strip(), row._replace(text=found[2])
        return None

    def paragraph_end(self, start: int) -> int:
        following = range(start + 1, len(self.rows))
        return start + 1 + sum(1 for _ in takewhile(self._continues, following))

    def speech_end(self, start: int) -> int:
        rows = self.rows
        end = self.paragraph_end(start)
        for at in range(start + 1, end):
            outdented = rows[at].indent <= self.margin + 1 < rows[at - 1].indent - 1
            if outdented or (self.run_on and self._turns_to_action(at)):
                return at
        return end

    def _continues(self, at: int) -> bool:
        row = self.rows[at]
        if not row.text or row.numbered or _is_heading(row) or self.speaker(at):
            return False
        if self.inline_names and (is_closed(self.rows[at - 1].text) or self.inline_speech(row)):
            return False
        return not (len(row.text) < 60 and _TRANSITION.fullmatch(row.text))

    def _turns_to_action(self, at: int) -> bool:
        text = self.rows[at].text
        acts = re.match(r"(\w+) \w*[^s\W]s\b", text)
        return is_closed(self.rows[at - 1].text) and (
            len(text) > self.width + 3 or bool(acts and self.counts[acts[1].upper()] > 2)
        )


def _typical(values: Sequence[int], share: float) -> float:
    return quantile(np.array(values), share) if values else 0
