"""Lining a video's comments up with its speech, and keeping that in its time map."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from gaoneng.api.listening import Listener, stored
from gaoneng.api.loading import AS_IT_IS, PathLike, Source, one_source
from gaoneng.api.workspace import opened
from gaoneng.cluster import cluster_pool
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError
from gaoneng.numerics import Floats
from gaoneng.progress import LOGGED, Progress
from gaoneng.recordings.recording import Recording
from gaoneng.speech.subtitles import read_subtitles
from gaoneng.speech.sync import line_up
from gaoneng.text.folding import fold
from gaoneng.timeline.part import SyncPiece
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

# Seconds. Samples are taken closer and closer until the evidence is clear.
SAMPLE = 22  # with the run to a pause either side, one window of the model's
SPACING, ROUNDS = 300, 3
LEAST_SAMPLES = 6


@dataclass(frozen=True)
class Synced:
    video: Video
    """With its comments moved, if there are any pieces."""
    pieces: list[SyncPiece]
    """Empty if there was no clear evidence."""

    def as_dict(self) -> dict[str, Any]:
        """What `gaoneng sync --json` prints."""
        return {"video": self.video.name, "pieces": [piece._asdict() for piece in self.pieces]}


def sync(
    source: Source,
    *,
    subtitles: PathLike | None = None,
    speech_model: str | None = None,
    language: str | None = None,
    solr: str | None = None,
    cluster: str | None = None,
    reading: Reading = AS_IT_IS,
    progress: Progress = LOGGED,
) -> Synced:
    """Find the comments' offset, piece by piece, and store it in place of any that they had.

    With no subtitles, given or beside the video or in it, samples of the sound are transcribed.
    """
    given = read_subtitles(Path(subtitles), reading.encoding, progress) if subtitles else None
    with opened(solr, progress) as workspace:
        library, source = workspace.library, one_source(source, None, progress)
        if isinstance(source, Recording) and not source.has_comments:
            raise GaonengError(
                f"{source.paths[0]}: no comments file lies beside it; name that file"
            )
        video = stored(workspace, source, replace(reading, offset=None))
        comments = video.moved(0).comments
        folded = fold(comments.texts)
        if given:
            speech, pieces = given, line_up(given, comments.times, folded)
        else:
            with cluster_pool(cluster) as pool:
                listener = Listener(library, video, speech_model, language, pool, progress)
                pieces = _by_samples(listener, comments.times, folded)
            video, speech = listener.video, listener.video.speech
        if not pieces:
            progress.note(
                f"{video.name}: its comments do not clearly echo the speech, so none were moved."
            )
            return Synced(video, [])
        pieces = _stretched(pieces, comments.times, video.duration or speech.end)
        with library.writing():
            entry = library.entry(video.id)
            layout = library.parts.layout(entry.id)
            parts = [
                part.with_part(
                    offset=0, sync=tuple(SyncPiece(a - start, b - start, by) for a, b, by in pieces)
                )
                for part, start in zip(layout.parts, layout.time_map.starts, strict=True)
            ]
            return Synced(library.video(library.save(entry.id, entry.name, parts)), pieces)


def _stretched(pieces: list[SyncPiece], times: Floats, duration: float) -> list[SyncPiece]:
    """The outermost pieces run on for as long as there are both comments and picture."""
    pieces, last = list(pieces), pieces[-1]
    pieces[0] = pieces[0]._replace(start=float(max(-pieces[0].offset, min(times[0], 0))) + 0.0)
    end = min(max(duration - last.offset, last.end), times[-1] + 1e-3)
    pieces[-1] = pieces[-1]._replace(end=float(math.ceil(end)))
    return pieces


def _by_samples(listener: Listener, times: Floats, folded: list[str]) -> list[SyncPiece]:
    video = listener.video
    if not any(part.picture for part in video.parts):
        if not video.speech:
            raise GaonengError(f"{video.name} has no video beside it; give --subtitles")
        return line_up(video.speech, times, folded)
    if not video.speech:
        listener.check_sound()
    pieces: list[SyncPiece] = []
    count = max(round(listener.whole.length / SPACING), LEAST_SAMPLES)
    for doubling in range(ROUNDS):
        # Each round's samples include the last's, which cost nothing again.
        listener.hear(_samples(listener.whole, count << doubling))
        if pieces := line_up(listener.video.speech, times, folded):
            break
    for reach in (SPACING, SPACING / 3):  # close in on where the offset changes
        changes = [piece.end + piece.offset for piece in pieces[:-1]]
        for at in changes:
            listener.hear(_samples(Span(at - reach, at + reach), 5))
        pieces = (changes and line_up(listener.video.speech, times, folded)) or pieces
    return pieces


def _samples(span: Span, count: int) -> list[Span]:
    starts = np.linspace(span.start, span.end, count, endpoint=False).round().tolist()
    return [Span(start, start + SAMPLE) for start in starts]
