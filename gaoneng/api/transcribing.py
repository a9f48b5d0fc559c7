"""Transcribing a video. Its speech is kept in the library."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gaoneng.api.listening import Listener, stored
from gaoneng.api.loading import AS_IT_IS, PathLike, Source, output_paths
from gaoneng.api.workspace import opened
from gaoneng.cluster import cluster_pool
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError
from gaoneng.outputs import check_output
from gaoneng.outputs import output as _output
from gaoneng.progress import LOGGED, Progress
from gaoneng.recordings.recording import Recording
from gaoneng.speech.subtitles import format_srt
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.cues import Cue
from gaoneng.timeline.spans import Span

AROUND_A_CLIP = 1.0  # seconds
ROUNDS = 3


@dataclass(frozen=True)
class Transcript:
    video: str
    cues: list[Cue]
    seconds: float
    """How much sound had to be transcribed this time."""
    path: Path | None

    def as_srt(self) -> str:
        return format_srt(self.cues)

    def as_dict(self) -> dict[str, Any]:
        """What `gaoneng transcribe --json` prints."""
        cues = [{"start": cue.start, "end": cue.end, "text": cue.text} for cue in self.cues]
        return {"video": self.video, "transcribed": self.seconds, "cues": cues}


def srt_paths(sources: Sequence[Recording | str], output: Path | None) -> Sequence[Path | None]:
    """A folder gets a file for each video. Several videos cannot share one file."""
    if not output:
        return [None] * len(sources)
    is_file = output.suffix.lower() == ".srt" if sources[1:] else bool(output.suffix)
    return output_paths(sources, output, None if is_file and not output.is_dir() else ".srt")


def transcribe(
    source: Source,
    *,
    output: PathLike | None = None,
    all: bool = False,
    clips: Sequence[Clip] | None = None,
    speech_model: str | None = None,
    language: str | None = None,
    overwrite: bool = False,
    solr: str | None = None,
    cluster: str | None = None,
    reading: Reading = AS_IT_IS,
    progress: Progress = LOGGED,
    **finding: Any,
) -> Transcript:
    """The speech around a video's highlights, or `all` of it. `output` is an SRT file to write.

    Subtitles beside the video, or in it, are used where there are any. The highlights are `clips`,
    or are found by the keywords of `find` in `finding`. `cluster` is a Dask scheduler's address,
    by default GAONENG_CLUSTER; its workers run the model.
    """
    from gaoneng.api.finding import find

    if output:
        _check_srt(Path(output), overwrite)
    with cluster_pool(cluster) as pool, opened(solr, progress) as workspace:
        video = stored(workspace, source, reading)
        listener = Listener(workspace.library, video, speech_model, language, pool, progress)
        if not listener.video.speech:
            listener.check_sound()
        if all:
            listener.hear([listener.whole])
        elif clips or len(video.comments):
            # Once sentences are known, the edges move to their ends, which may be unheard yet.
            for _ in range(1 if clips else ROUNDS):
                before = listener.seconds
                chosen = (
                    clips or find(listener.video, solr=solr, progress=progress, **finding).clips
                )
                listener.hear(
                    [Span(c.start - AROUND_A_CLIP, c.end + AROUND_A_CLIP) for c in chosen]
                )
                if listener.seconds == before:
                    break
        elif not listener.video.speech:
            raise GaonengError(f"{video.name} has no comments to find highlights by; add --all")
    cues = list(listener.video.speech)
    if output:
        inputs = [path for part in video.parts for path in (*part.files, part.media) if path]
        with _output(Path(output), overwrite, inputs) as draft:
            draft.write_bytes(format_srt(cues).encode())
    return Transcript(
        video.name, cues, round(listener.seconds, 3), Path(output) if output else None
    )


def _check_srt(path: Path, overwrite: bool) -> None:
    if path.suffix.lower() != ".srt":
        raise GaonengError(f"{path}: a transcript is written as SRT; end its name in .srt")
    check_output(path, overwrite)
