"""Cutting a video's highlights, or given clips, into a reel."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from gaoneng.api.loading import AS_IT_IS, PathLike, as_paths, is_link, load
from gaoneng.comments import COMMENT_SUFFIXES, Comments, Reading, read_comments, video_name
from gaoneng.errors import GaonengError
from gaoneng.progress import LOGGED, Progress
from gaoneng.reel.cutter import Reel, Style, cut_reels, join_close
from gaoneng.reel.destination import Destination
from gaoneng.reel.footage import Footage
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.video import Video

Paths = PathLike | Sequence[PathLike]


def cut(
    video: Paths,
    comments: Paths = (),
    *,
    output: PathLike,
    clips: PathLike | Sequence[Clip] | None = None,
    split: bool = False,
    title: str | None = None,
    danmaku: bool = False,
    vertical: bool = False,
    exact: bool = False,
    reencode: bool = False,
    overwrite: bool = False,
    cookies: PathLike | None = None,
    reading: Reading = AS_IT_IS,
    progress: Progress = LOGGED,
    **finding: Any,
) -> list[Reel]:
    """Write one reel, or with `split` one for each clip, best first.

    `video` is a file, a link, or the files of one video's parts. `comments` is one file, or one
    for each part; by default they are looked for beside the video. `clips`, a label file or
    clips best first, are cut exactly; without them, `finding` holds the keywords of `find`.
    """
    if clips is not None and finding:
        raise GaonengError("--clips names the clips; leave out the options that find them")
    comment_files = as_paths(comments)
    inputs = list(comment_files)
    if isinstance(clips, str | os.PathLike):
        inputs.append(Path(clips))
        clips = _read_clips(Path(clips), reading, progress)
    elif clips is not None:
        _check_clips(clips)
    opening = None
    if title is not None:
        from gaoneng.reel.title import Title

        opening = Title(title)
    if isinstance(video, str) and is_link(video):
        from gaoneng.api.downloading import fetch

        Destination(Path(output), split, overwrite, inputs)
        parts = fetch(video, cookies=cookies, progress=progress)
        video = [part.video for part in parts if part.video]
        comment_files = comment_files or [part.comments for part in parts]
    files = as_paths(video)
    destination = Destination(Path(output), split, overwrite, [*files, *inputs, *comment_files])

    with Footage(files) as footage:
        said = None
        if clips is None or danmaku:
            said = _read_comments(footage, comment_files, reading, progress)
        if said is not None and clips is None:
            clips = _highlights(footage, said, finding, progress)
        else:
            exact = True
        style = Style(opening, said if danmaku else None, vertical, reencode)
        return cut_reels(footage, clips or (), destination, style, exact=exact, progress=progress)


def _read_clips(path: Path, reading: Reading, progress: Progress) -> list[Clip]:
    from gaoneng.timeline.labels import read_labels

    labels = read_labels(path, reading.encoding)
    if not labels.spans:
        raise GaonengError(f"{path} holds no clips; write a start and an end on each line")
    for note in labels.notes:
        progress.note(note)
    titled = zip(labels.spans, labels.titles, strict=True)
    return [Clip(start, end, title=title) for (start, end), title in titled]


def _check_clips(clips: Sequence[Clip]) -> None:
    if not clips:
        raise GaonengError("There are no clips to cut; give at least one")
    for clip in clips:
        if not clip.start < clip.end:
            raise GaonengError(
                f"The clip from {clip.start:g} s to {clip.end:g} s is empty; make it end later"
            )


def _read_comments(
    footage: Footage, files: Sequence[Path], reading: Reading, progress: Progress
) -> Comments:
    files = files or [_comments_beside(path) for path in footage.paths]
    if len(files) not in (1, len(footage.paths)):
        raise GaonengError(
            f"{footage.paths[0]}: {len(files)} comment files do not pair with the video; "
            "give one, or one for each part"
        )
    # Parts are placed by their real lengths, not their clocks: the breaks are not in the video.
    return load(files, reading, footage.lengths if files[1:] else None, progress).video.comments


def _comments_beside(video: Path) -> Path:
    named = (path for path in video.parent.iterdir() if video_name(path) == video.stem)
    found = [path for path in named if path.suffix.lower() in COMMENT_SUFFIXES and path.is_file()]
    if not found:
        raise GaonengError(
            f"{video}: no comments file such as {video.stem}.xml lies beside it; "
            "give its path after the video's"
        )
    # Of x.json and x.live_chat.json, the longer name is sure to be comments.
    found.sort(key=lambda p: (COMMENT_SUFFIXES.index(p.suffix.lower()), -len(p.name)))
    for path in found[:-1]:
        with suppress(GaonengError):  # metadata or subtitles
            read_comments(path)
            return path
    return found[-1]


def _highlights(
    footage: Footage, comments: Comments, finding: dict[str, Any], progress: Progress
) -> list[Clip]:
    from gaoneng.api.finding import find

    first = footage.paths[0]
    # The library can note only one file as a video's media.
    media = None if footage.paths[1:] else first.absolute()
    video = Video(first.stem, comments, media, footage.duration)
    clips = join_close(find(video, progress=progress, **finding).clips)
    if not clips:
        raise GaonengError(
            f"{first}: its comments show no highlights, so there is no reel; "
            "check that they are this video's, or give --clips"
        )
    return clips
