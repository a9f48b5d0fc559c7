"""Cutting a video's highlights, or given clips, into a reel."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from gaoneng.api.clip_files import ClipFile
from gaoneng.api.exporting import clips_of
from gaoneng.api.loading import (
    AS_IT_IS,
    PathLike,
    Paths,
    as_list,
    is_link,
    load,
    output_paths,
    resolve,
)
from gaoneng.api.projects import check_editor, cut_project
from gaoneng.api.treating import TreatmentOptions
from gaoneng.cluster import cluster_pool
from gaoneng.comments import Reading, video_name
from gaoneng.errors import GaonengError
from gaoneng.errors import NothingToCut as NothingToCut
from gaoneng.media.footage import Footage
from gaoneng.parallel import Pool
from gaoneng.progress import LOGGED, Progress
from gaoneng.recordings.kinds import File
from gaoneng.recordings.recording import Recording
from gaoneng.reel.cutter import Attachment, cut_reels, join_close
from gaoneng.reel.cutter import Reel as Reel
from gaoneng.reel.destination import Destination
from gaoneng.reel.manifest import format_manifest
from gaoneng.reel.mux import CONTAINERS
from gaoneng.reel.treatment import Treatment
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.clip import without_repeats as without_repeats
from gaoneng.timeline.part import NO_COMMENTS
from gaoneng.timeline.spans import clock
from gaoneng.timeline.video import Video

if TYPE_CHECKING:
    from gaoneng.api.finding import Highlights
    from gaoneng.api.workspace import Workspace
    from gaoneng.library import Entry


def cut(
    video: Paths | Video,
    comments: Paths = (),
    *,
    output: PathLike,
    clips: PathLike | Sequence[Clip] | None = None,
    kept: bool = False,
    search: str | None = None,
    join: bool | None = None,
    split: bool = False,
    editor: str | None = None,
    exact: bool = False,
    overwrite: bool = False,
    cookies: PathLike | None = None,
    cluster: str | None = None,
    reading: Reading = AS_IT_IS,
    progress: Progress = LOGGED,
    **options: Any,
) -> list[Reel]:
    """Write a reel of each video, or with `split` one of each clip, best first.

    `video` is a file, a folder, a link, a library video's name, or the files of one video's parts.
    `comments` is one file, or one for each part; by default they are looked for beside the video.
    `clips` (a label file, JSON, or clips best first), a library video's `kept` clips and the hits
    of a `search` in it are cut exactly. With `editor`, the reels are the media of its timeline.
    `cluster` is a Dask scheduler's address, by default GAONENG_CLUSTER; its workers encode.
    `options` holds the fields of `TreatmentOptions`, and the keywords of `find`.
    """
    own = {each.name for each in fields(TreatmentOptions)}
    finding = {name: value for name, value in options.items() if name not in own}
    asked = TreatmentOptions(**{name: options[name] for name in own & options.keys()})
    given = {"--kept": kept, "--clips": clips is not None, "--search": search is not None}
    naming = [option for option, is_given in given.items() if is_given]
    if naming[1:] or (naming and finding.keys() - ({"top"} if search else set())):
        raise GaonengError(f"{naming[0]} names the clips; leave out the options that find them")
    if editor:
        check_editor(editor, asked)
    typed = [] if isinstance(video, Video) else as_list(video)
    inputs = list(map(Path, as_list(comments)))
    listed = None
    if isinstance(clips, str | os.PathLike):
        inputs.append(Path(clips))
        listed, clips = ClipFile(Path(clips), reading), ()
    elif clips is not None:
        _check_clips(clips)
    treatment = asked.treatment()
    split = split or bool(editor) or (asked.post and Path(output).suffix.lower() not in CONTAINERS)
    manifest = listed.manifest if listed else None
    destination = Destination(Path(output), split, overwrite, inputs, manifest)
    of_folder = any(map(os.path.isdir, typed))
    if not (of_folder or join is False):
        replace(destination, inputs=[*inputs, *map(Path, typed)]).check()  # before a long download
    with cluster_pool(cluster) as pool:
        sources = (
            [video]
            if isinstance(video, Video)
            else _sources(typed, as_list(comments), join, cookies, progress)
        )
        if clips is not None and sources[1:] and not (listed and listed.is_shared):
            raise GaonengError(
                f"--clips is for one video, and these are {len(sources)}; name one's files"
            )
        places = list(_destinations(destination, sources, of_folder))
        reels = []
        for source, place in zip(sources, places, strict=True):
            try:
                if not naming:
                    found = _highlights(source, reading, finding, progress)
                    loaded, chosen = found.video, join_close(found.clips)
                    is_exact = exact or found.on_speech
                else:
                    loaded = load(
                        source,
                        reading,
                        progress=progress,
                        chat=treatment.reads_tracks or bool(editor),
                        needs_comments=bool(asked.danmaku),
                    )
                    chosen, is_exact = list(clips or ()), True
                    if kept:
                        chosen = _kept_clips(source, split, progress)
                    elif search is not None:
                        chosen = _hits(source, search, finding, progress)
                with Footage.of(loaded) as footage:
                    chosen = listed.clips(loaded, footage, progress) if listed else chosen
                    chosen = _filmed(chosen, loaded, footage, progress)
                    place = replace(place, inputs=[*inputs, *loaded.files])
                    if editor:
                        reels += cut_project(
                            footage, chosen, place, treatment, loaded, editor, pool, progress
                        )
                    else:
                        reels += _cut(
                            footage, chosen, place, treatment, loaded, is_exact, pool, progress
                        )
            except NothingToCut as error:
                if not reels and source is sources[-1]:
                    raise
                progress.note(str(error))
    return reels


def _cut(
    footage: Footage,
    clips: list[Clip],
    place: Destination,
    treatment: Treatment,
    video: Video,
    exact: bool,
    pool: Pool | None,
    progress: Progress,
) -> list[Reel]:
    """With what the video has: where comments or speech are lacking, the rest is still made."""
    if treatment.needs_speech and not any(video.speech.during(clip.span) for clip in clips):
        progress.note(
            f"{video.name}: no speech is known in these clips, so there are no captions; "
            "put its subtitles beside the video, or run gaoneng transcribe on it"
        )
    if (treatment.danmaku or treatment.xml) and not len(video.comments):
        progress.note(f"{video.name} has no comments, so its clips have none")
        treatment = replace(treatment, danmaku=False)
    if treatment.manifest or treatment.cover:
        clips = _described(clips, video)
    attachments: dict[Path, Attachment] = {}
    if treatment.manifest:
        path = place.path / "clips.json" if place.split else place.path.with_suffix(".clips.json")
        attachments[path] = lambda reels, _: format_manifest(video.name, reels)
    return cut_reels(
        footage,
        clips,
        place,
        treatment,
        video=video,
        attachments=attachments,
        exact=exact,
        pool=pool,
        progress=progress,
    )


def _described(clips: list[Clip], video: Video) -> list[Clip]:
    """Clips that were given bare get keywords and quotes from their comments, and a title."""
    from gaoneng.clips.titles import describe

    times = video.audience.times if len(video.comments) else None
    bare = [
        clip
        for clip in clips
        if times is not None and not clip.quotes and len(times[video.answering(clip.span, 0)])
    ]
    full = dict(zip(bare, describe(video, bare, 0), strict=True))
    return [
        replace(each, title=clip.title or each.title or f"{video.name} {clock(clip.start)}")
        for clip in clips
        for each in [full.get(clip, clip)]
    ]


def sorted_out(files: Sequence[str]) -> tuple[list[str], list[str]]:
    """What was typed, as videos and comments. The second of two is comments unless a video."""
    kinds: list[Literal["comments", "video", "subtitles"] | None] = [
        None if os.path.isdir(file) or is_link(file) else File.at(Path(file)).kind for file in files
    ]
    if (
        len(files) == 2
        and kinds[0] != "comments"
        and kinds[1] != "video"
        and not os.path.isdir(files[1])
    ):
        kinds[1] = "comments"
    of_kind = list(zip(files, kinds, strict=True))
    videos = [file for file, kind in of_kind if kind not in ("comments", "subtitles")]
    return videos, [file for file, kind in of_kind if kind == "comments"]


def _sources(
    typed: list[PathLike],
    comments: list[PathLike],
    join: bool | None,
    cookies: PathLike | None,
    progress: Progress,
) -> Sequence[Recording | str]:
    if join is None and not any(map(os.path.isdir, typed)):
        join = True
    stems = {File.at(Path(each)).stem for each in typed[1:] and typed}
    # Comments that lie beside their parts are paired as in a folder, where either may be missing.
    if comments[1:] and any(File.at(Path(each)).stem in stems for each in comments):
        typed, comments = [*typed, *comments], []
    sources = resolve(typed, join=join, cookies=cookies, wanted="video", progress=progress)
    if not comments:
        return sources
    if sources[1:] or not isinstance(recording := sources[0], Recording):
        raise GaonengError(f"{typed[0]} has its own comments; leave out {comments[0]}")
    parts = list(recording.parts)
    named = [Path(each) for each in typed[1:] and typed] or [p.media[0] for p in parts if p.media]
    if len(comments) not in (1, len(named)):
        raise GaonengError(
            f"{typed[0]}: {len(comments)} comment files do not pair with the video; "
            "give one, or one for each part"
        )
    given = dict(zip(named, map(Path, comments), strict=False))
    for place, part in enumerate(parts):
        if part.media and part.media[0] in named:
            own = given.get(part.media[0])
            parts[place] = replace(part, comments=(own,) if own else ())
    return [replace(recording, parts=tuple(parts))]


def _destinations(
    whole: Destination, sources: Sequence[Recording | Video | str], of_folder: bool
) -> Iterator[Destination]:
    """Each video of several has a reel, or a folder of clips, that is named for it."""
    is_folder = whole.split or whole.path.suffix.lower() not in CONTAINERS
    fills_folder = is_folder and (bool(sources[1:]) or (of_folder and not whole.split))
    suffix = "" if whole.split else ".mp4"
    for path in output_paths(sources, whole.path, suffix if fills_folder else None):
        place = replace(whole, path=path)
        place.check()
        yield place


def _check_clips(clips: Sequence[Clip]) -> None:
    if not clips:
        raise GaonengError("There are no clips to cut; give at least one")
    for clip in clips:
        if not clip.start < clip.end:
            raise GaonengError(
                f"The clip from {clip.start:g} s to {clip.end:g} s is empty; make it end later"
            )


def _highlights(
    source: Recording | Video | str, reading: Reading, finding: dict[str, Any], progress: Progress
) -> Highlights:
    from gaoneng.api.finding import find

    if isinstance(source, Recording) and not source.has_comments:
        load(source, reading, chat=False)  # a bad video is the first thing to tell
        first = source.paths[0]
        raise NothingToCut(
            f"{first}: no comments file such as {video_name(first)}.xml lies beside it; "
            "give its path after the video's"
        )
    found = find(source, reading=reading, progress=progress, **finding)
    if not found.clips:
        raise NothingToCut(
            f"{found.video.name}: its comments show no highlights, so there is no reel; "
            "check that they are this video's, or give --clips"
        )
    return found


def _entry(source: Recording | Video | str, workspace: Workspace, option: str) -> Entry:
    if isinstance(source, Video):
        return workspace.library.entry(source.id)
    if isinstance(source, str):
        return workspace.entry(source)
    # The clips' times are the library video's, so the files must be all of it.
    entry = workspace.entry(str(source.paths[0]))
    if len(source.parts) > 1 or len(workspace.library.parts.layout(entry.id).parts) > 1:
        raise GaonengError(f'{option} takes a library video; give its name, "{entry.name}"')
    return entry


def _kept_clips(source: Recording | Video | str, split: bool, progress: Progress) -> list[Clip]:
    from gaoneng.api.workspace import opened

    with opened(None, LOGGED) as workspace:
        entry = _entry(source, workspace, "--kept")
        stored = workspace.library.reviews.clips(entry.id)
    if not (clips := [each.clip for each in stored if each.verdict == "kept"]):
        raise NothingToCut(f"{entry.name} has no kept clips; keep some in gaoneng serve")
    return clips if split else without_repeats(clips, progress)


def _hits(
    source: Recording | Video | str, text: str, finding: dict[str, Any], progress: Progress
) -> list[Clip]:
    from gaoneng.api.searching import search
    from gaoneng.api.workspace import opened

    with opened(None, LOGGED) as workspace:
        name = _entry(source, workspace, "--search").name
    if not (scenes := search(text, video=name, progress=progress, **finding)):
        raise NothingToCut(f"No scene of {name} matches; try fewer or other words")
    return clips_of(scenes)


def _filmed(clips: list[Clip], video: Video, footage: Footage, progress: Progress) -> list[Clip]:
    unfilmed = [clip for clip in clips if footage.lacks(clip.span)]
    if len(unfilmed) == len(clips):
        raise NothingToCut(f"{video.name}: every clip lies in a part that has no picture")
    for clip in unfilmed:
        part = video.parts[video.time_map.part_at(clip.start)]
        progress.note(f"The clip at {clock(clip.start)} is left out, as {part.name} has no picture")
    return [clip for clip in clips if clip not in unfilmed]


def end_to_end(
    videos: Sequence[Video], clips: Sequence[tuple[Video, Clip]], progress: Progress
) -> tuple[Video, list[Clip]]:
    """Several videos as one, and their clips in its time."""
    parts, ends = [], []
    for video in videos:
        with Footage.of(video) as footage:
            ends.append(footage.duration)
        for part, start, length in zip(
            video.parts, video.time_map.starts, video.time_map.lengths, strict=True
        ):
            if (length := min(length, ends[-1] - start)) > 0:
                parts.append(replace(part, given_length=length))
    starts = dict(zip(videos, accumulate(ends, initial=0.0), strict=False))
    placed = []
    for video, clip in clips:
        start, end = starts[video], ends[videos.index(video)]
        if clip.start < end:
            placed.append(replace(clip, start=start + clip.start, end=start + min(clip.end, end)))
        else:
            progress.note(
                f"The clip at {clock(clip.start)} is left out, as its video ends before it"
            )
    comments = NO_COMMENTS if videos[1:] else videos[0].comments
    return Video(videos[0].name, comments, tuple(parts), math.fsum(ends)), placed
