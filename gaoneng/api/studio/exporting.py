"""A review's clips as a file for an editor."""

from typing import Literal, NamedTuple

from gaoneng.api.studio.holdings import entry_of, fit_name, media_of, open_library
from gaoneng.errors import GaonengError
from gaoneng.export.editors import format_clips

Selection = Literal["kept", "unrejected"]

_SUFFIXES = {
    "labels": ".txt",
    "losslesscut": ".csv",
    "fcpxml": ".xml",
    "fcpx": ".fcpxml",
    "chapters": " chapters.txt",
}


class EditorFile(NamedTuple):
    name: str
    text: str


def editor_file(video: int, editor_format: str, selection: Selection | None = None) -> EditorFile:
    """By default the kept clips or, until one is kept, all that are not rejected."""
    with open_library() as library:
        entry = entry_of(library, video)
        candidates, analysis = library.reviews.candidates(video), library.reviews.analysis(video)
    kept = [each.clip for each in candidates if each.verdict == "kept"]
    unrejected = [each.clip for each in candidates if each.verdict != "rejected"]
    clips = {"kept": kept, "unrejected": unrejected, None: kept or unrejected}[selection]
    if not clips:
        raise GaonengError("There are no clips to export; keep at least one")
    media = frame_rate = None
    if duration := analysis and analysis.duration:
        from gaoneng.reel.probe import probe

        frame_rate = probe(media := media_of(entry)).frame_rate
    text = format_clips(
        editor_format,
        clips,
        video=entry.name,
        media=media,
        frame_rate=frame_rate,
        duration=duration,
    )
    suffix = _SUFFIXES.get(editor_format, f".{editor_format}")
    return EditorFile(fit_name(entry.name + suffix), text)
