"""Clips as a file for an editor: those just found, or those of a review."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, NamedTuple

from gaoneng.errors import GaonengError
from gaoneng.export.editors import FRAME_FORMATS, format_clips
from gaoneng.media.probe import probe
from gaoneng.progress import LOGGED, QUIET, Progress
from gaoneng.text.file_names import STEM_BYTES, fit_name
from gaoneng.text.plain import within_bytes
from gaoneng.timeline.clip import Clip, without_repeats
from gaoneng.timeline.video import Video

if TYPE_CHECKING:
    from gaoneng.retrieval.scenes import Scene

Selection = Literal["kept", "unrejected"]

_SUFFIXES = {
    "losslesscut": " clips.csv",
    "fcpxml": " timeline.xml",  # NAME.xml would replace the comments
    "srt": " titles.srt",  # and NAME.srt the subtitles
    "labels": " clips.txt",
    "fcpx": ".fcpxml",
    "chapters": " chapters.txt",
}


def export(
    video: Video,
    clips: Sequence[Clip],
    editor_format: str,
    frame_rate: Fraction | None = None,
    progress: Progress = LOGGED,
) -> str:
    """At the frame rate of the video's picture; with none, at `frame_rate`."""
    pictures = [part.picture for part in video.parts if part.length and part.picture]
    if editor_format in FRAME_FORMATS:
        if pictures:
            frame_rate = probe(pictures[0]).frame_rate
        elif frame_rate is None:
            progress.note(f"{video.name}: no video lies beside it, so 30 fps is assumed; see --fps")
    elif editor_format == "losslesscut" and pictures[1:]:
        progress.note(
            f"{video.name}: LosslessCut opens one file, and these times run through "
            f"{len(pictures)}; merge them there first, or use --format fcpxml"
        )
    return format_clips(editor_format, clips, video, frame_rate)


def clips_of(scenes: Sequence[Scene]) -> list[Clip]:
    """A search's hits, each titled by its best quote."""
    return [Clip(s.start, s.end, s.score, "".join(s.quotes[:1]), quotes=s.quotes) for s in scenes]


def export_scenes(scenes: Sequence[Scene], editor_format: str, progress: Progress = LOGGED) -> str:
    """A search's hits. Only a timeline can hold those of several videos."""
    from gaoneng.api.workspace import opened

    with opened(None, QUIET) as workspace:
        names = dict.fromkeys(scene.video for scene in scenes)
        videos = {name: workspace.library.without_comments(workspace.entry(name)) for name in names}
    (video, *others), clips = videos.values(), clips_of(scenes)
    if others:
        filmed = all(any(part.picture for part in each.parts) for each in videos.values())
        if not (filmed and editor_format in FRAME_FORMATS):
            raise GaonengError(f"These scenes are in {len(videos)} videos; choose one with --video")
        from gaoneng.api.cutting import end_to_end

        hits = [(videos[scene.video], clip) for scene, clip in zip(scenes, clips, strict=True)]
        video, clips = end_to_end(list(videos.values()), hits, progress)
    return export(video, clips, editor_format, progress=progress)


def editor_name(video: str, editor_format: str) -> str:
    """What to call a video's file in this format."""
    suffix = _SUFFIXES.get(editor_format, f".{editor_format}")
    return fit_name(within_bytes(video, STEM_BYTES - len(suffix)) + suffix)


class EditorFile(NamedTuple):
    name: str
    text: str


def editor_file(number: int, editor_format: str, selection: Selection | None = None) -> EditorFile:
    """By default the kept clips or, until one is kept, all that are not rejected."""
    from gaoneng.api.workspace import open_library

    with open_library() as library, library.reading():
        video = library.without_comments(entry := library.entry(number))
        stored = library.reviews.clips(entry.id)
    kept = [each.clip for each in stored if each.verdict == "kept"]
    unrejected = [each.clip for each in stored if each.verdict != "rejected"]
    clips = {"kept": kept, "unrejected": unrejected, None: kept or unrejected}[selection]
    if not clips:
        raise GaonengError("There are no clips to export; keep at least one")
    if editor_format in FRAME_FORMATS:  # as in the reel
        clips = without_repeats(clips)
    text = export(video, clips, editor_format, progress=QUIET)
    return EditorFile(editor_name(entry.name, editor_format), text)
