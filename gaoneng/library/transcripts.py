"""Adding to a stored video's speech, and correcting it."""

import math
from dataclasses import replace

from gaoneng.errors import Missing
from gaoneng.library.entry import Entry
from gaoneng.library.packing import PackedPart
from gaoneng.library.store import Library
from gaoneng.timeline.cues import Cue, Speech
from gaoneng.timeline.spans import Span

SAME_START = 0.002  # seconds


def add_speech(library: Library, number: int | None, speech: Speech) -> None:
    """Add what was transcribed of the part with this id, unless another process was quicker."""
    with library.writing():
        if not (part := library.parts.numbered(number)):
            raise Missing("This video is not in the library; it may have been removed")
        heard = library.parts.cues.heard(number)
        if not any(a.start < b.end and b.start < a.end for a in heard for b in speech.heard):
            library.parts.cues.add(number, speech)
            save_speech(library, replace(part, spoken=part.spoken.then(speech.cues)))


def correct_speech(library: Library, entry: Entry, start: float, text: str) -> None:
    """Reword the cue that starts at this time of the video. No text deletes it."""
    with library.writing():
        part, speech, old = _cue_at(library, entry, start)
        new = old._replace(text=text, words=())
        cues = (new if cue is old else cue for cue in speech if text or cue is not old)
        corrected = replace(
            part, speech=Speech.of(cues, speech.heard), spoken=part.spoken.then([new])
        )
        # One word is no reason to propose the clips afresh.
        library.reviews.carry_over(entry.id, entry.basis, save_speech(library, corrected).basis)


def _cue_at(library: Library, entry: Entry, start: float) -> tuple[PackedPart, Speech, Cue]:
    layout = library.parts.layout(entry.id)
    for part in layout.parts:
        for cue in (speech := library.parts.cues.read(part.id)):
            if abs(layout.in_video(part.id, cue.span).start - start) < SAME_START:
                return part, speech, cue
    raise Missing("There is no such line of speech; it may have been replaced")


def save_speech(library: Library, part: PackedPart) -> Entry:
    """Store a part whose speech has changed. If that has only grown, no comment need be loaded."""
    with library.writing():
        entry, totals = library.entry(part.video), None
        layout = library.parts.layout(entry.id)
        if part.speech is None:
            end = layout.in_video(part.id, Span(0, part.spoken.end)).end * bool(part.spoken.version)
            reach = math.ceil(min(end, entry.duration or math.inf))
            totals = entry.totals._replace(seconds=max(entry.seconds, reach))
        parts = [part if each.id == part.id else each for each in layout.parts]
        return library.save(entry.id, entry.name, parts, totals)
