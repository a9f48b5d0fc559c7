"""Analysing a library video: storing its curve, and proposing its clips."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gaoneng.api.finding import find
from gaoneng.library import Entry, Library
from gaoneng.library.entry import Totals
from gaoneng.library.reviews import Analysis
from gaoneng.methods.base import Method
from gaoneng.methods.registry import DEFAULT
from gaoneng.progress import Progress
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.video import Video


def analyse(library: Library, video: Video, progress: Progress, **finding: Any) -> None:
    """What the user has decided or edited stays. `finding` holds the keywords of `find`."""
    while True:
        progress.update("Finding highlights", 0, None)
        found = find(video, progress=progress, **finding)
        progress.update("Finding highlights", 1, 1)
        with library.writing():
            entry = library.entry(video.id)
            if (entry.id, entry.digest, entry.duration) == (video.id, video.digest, video.duration):
                entry = store_lengths(library, entry, found.video)
                analysis = Analysis(entry.basis, found.method, found.curve.lag, found.curve.model)
                return library.reviews.propose(entry.id, analysis, found.curve.scores, found.clips)
            video = library.video(entry)  # it changed meanwhile


def analyse_live(library: Library, video: Video, method: Method, moments: Sequence[Clip]) -> None:
    """Store the curve so far, and add new moments. The clips that the user may be at stay put."""
    curve = method.curve(replace(video, is_live=True))
    with library.writing():
        entry = library.entry(video.id)
        held = [each.clip for each in library.reviews.clips(entry.id) if each.untouched]
        new = [c for c in moments if not any(c.start < h.end and h.start < c.end for h in held)]
        analysis = Analysis(entry.basis, DEFAULT, curve.lag, curve.model)
        library.reviews.propose(entry.id, analysis, curve.scores, held + new, keeps_curves=True)


def store_lengths(library: Library, entry: Entry, video: Video) -> Entry:
    """Store the lengths that were measured anew, as of a recording that has grown."""
    held = library.parts.layout(entry.id).parts
    lengths = [part.length for part in video.parts]
    if lengths == [each.part.length for each in held] or len(lengths) != len(held):
        return entry
    parts = [
        each.with_part(length=part.length, leaps=part.leaps)
        for each, part in zip(held, video.parts, strict=True)
    ]
    return library.save(entry.id, entry.name, parts, Totals.of(video))


def add_curve(library: Library, video: Video, method: str, progress: Progress) -> None:
    """Store another method's curve, and leave the clips alone."""
    found = find(video, method=method, progress=progress)
    with library.writing():
        library.reviews.set_curve(library.entry(video.id).id, method, found.curve.scores)
