"""From what the user typed (files, a folder, a link, or a name in the library) to videos."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gaoneng.comments import Reading, video_name
from gaoneng.errors import GaonengError
from gaoneng.home import LIBRARY_FILE, home_folder
from gaoneng.progress import LOGGED, Progress
from gaoneng.recordings.kinds import Kind
from gaoneng.recordings.measuring import remeasured
from gaoneng.recordings.pairing import PartFiles, signature_of
from gaoneng.recordings.reading import read_recording
from gaoneng.recordings.recording import Recording, alone, recordings_at
from gaoneng.text.file_names import fit_name
from gaoneng.timeline.part import Part
from gaoneng.timeline.video import Video

if TYPE_CHECKING:
    from gaoneng.download.downloader import Download

PathLike = str | os.PathLike[str]
Paths = PathLike | Sequence[PathLike]
Source = Paths | Recording | Video
"""A file, a folder, a link, a library video's name, the files of one video's parts, or a Video."""

AS_IT_IS = Reading()


def as_list(paths: Paths) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def resolve(
    typed: Paths,
    *,
    join: bool | None = None,
    lengths: Sequence[float] | None = None,
    cookies: PathLike | None = None,
    wanted: Kind = "comments",
    progress: Progress = LOGGED,
) -> list[Recording | str]:
    """The videos that the user means, for `find` or `cut` to take one by one. None is read yet.

    A folder gives its nights and a link its parts, and a library video's name stays as it is.
    With `join`, all are one video; if it is False, no parts are grouped.
    """
    typed = as_list(typed)
    files = [
        Path(each) for each in typed if not isinstance(each, str) or not _is_link_or_name(each)
    ]
    if len(files) == len(typed) or (join and typed[1:]):
        if any(isinstance(each, str) and is_link(each) for each in typed):
            raise GaonengError("--join takes files, or one link whose parts it joins")
        paths = list(map(Path, typed))
        return _wanted_of(
            recordings_at(paths, join, progress, lengths=lengths, usual=wanted), wanted, progress
        )
    found: list[Recording | str] = []
    for each in typed:
        if Path(each) in files:
            found += resolve(each, join=join, wanted=wanted, progress=progress)
        elif is_link(str(each)):
            from gaoneng.api.downloading import fetch

            parts = fetch(
                str(each), comments_only=wanted != "video", cookies=cookies, progress=progress
            )
            found += downloaded(parts, bool(join))
        else:
            found.append(str(each))
    return found


def _wanted_of(found: list[Recording], wanted: Kind, progress: Progress) -> list[Recording | str]:
    """Among several, a night that lacks the wanted kind of file is passed over."""
    having = [
        each for each in found if (each.has_media if wanted == "video" else each.has_comments)
    ]
    for each in found if having else ():
        if each not in having:
            progress.note(f"{each.name} has no {wanted} file, so it is left out.")
    return list(having or found)


def downloaded(downloads: Sequence[Download], join: bool) -> list[Recording]:
    parts = [
        PartFiles(video_name(each.comments), (each.comments,), (each.video,) if each.video else ())
        for each in downloads
    ]
    if not (join and parts[1:]):
        return list(map(alone, parts))
    whole = Recording(parts[0].name, tuple(parts), joined=True)
    lengths = [each.duration for each in downloads if each.duration]
    # The site's lengths are rounded, so the pictures' own are better.
    is_measurable = all(each.video for each in downloads)
    return [whole if is_measurable or len(lengths) < len(parts) else whole.with_lengths(lengths)]


def _file_stems(sources: Sequence[Recording | Video | str]) -> list[str]:
    """A different stem for each video's output, from its name."""
    stems, seen = [], Counter[str]()
    for source in sources:
        stem = fit_name(f"{source if isinstance(source, str) else source.name}.x")[:-2]
        seen[stem.casefold()] += 1
        stems.append(f"{stem} ({copy})" if (copy := seen[stem.casefold()]) > 1 else stem)
    return stems


def output_paths(
    sources: Sequence[Recording | Video | str], output: Path, suffix: str | None
) -> list[Path]:
    """A path for each video: in the folder `output` if given a `suffix`, else named after it."""
    if suffix is not None:
        return [output / f"{stem}{suffix}" for stem in _file_stems(sources)]
    if len(sources) == 1:
        return [output]
    return [output.with_stem(f"{output.stem} {stem}") for stem in _file_stems(sources)]


def is_link(text: str) -> bool:
    """Whether the text names a video on a site, and no file here."""
    if os.path.exists(text):
        return False
    from gaoneng.download import links

    return links.is_link(text)


def is_name(text: str) -> bool:
    """Whether the text may name a library video. A mistyped path must not stand for one."""
    if os.path.exists(text) or not (home_folder() / LIBRARY_FILE).exists():
        return False
    if Path(text).name == text:
        return True
    from gaoneng.api.workspace import open_library

    with open_library() as library:  # a night's title may have a slash
        return bool(library.named(text))


def _is_link_or_name(text: str) -> bool:
    return not os.path.exists(text) and (is_link(text) or is_name(text))


def one_source(
    source: Source, lengths: Sequence[float] | None, progress: Progress
) -> Recording | Video | str:
    """Several files, or a link's parts, are joined."""
    if isinstance(source, Recording | Video):
        return source
    join = len(as_list(source)) > 1 or (isinstance(source, str) and is_link(source)) or None
    first, *others = resolve(source, join=join, lengths=lengths, progress=progress)
    if others:
        raise GaonengError(
            f"The folder holds {len(others) + 1} videos; take each of gaoneng.api.resolve(folder)"
        )
    return first


def load(
    source: Source,
    reading: Reading = AS_IT_IS,
    lengths: Sequence[float] | None = None,
    progress: Progress = LOGGED,
    *,
    chat: bool = True,
    needs_comments: bool = True,
) -> Video:
    """One video, measured. Without `chat`, its comments may be left unread."""
    source = one_source(source, lengths, progress)
    if isinstance(source, Recording):
        if chat and needs_comments and not source.has_comments:
            first = source.paths[0]
            raise GaonengError(
                f"{first}: no comments file such as {video_name(first)}.xml lies beside it; "
                "give the comments file's path"
            )
        parts, notes = read_recording(source, reading, chat=chat)
        video = Video.of(source.name, _as_last_heard(parts, reading) if chat else parts)
    else:
        video, notes = remeasured(
            source if isinstance(source, Video) else _named(str(source), progress)
        )
        if reading.offset is not None:
            video = video.moved(reading.offset)
    for note in (*notes, *video.comments.notes):
        progress.note(note)
    return video


def _as_last_heard(parts: list[Part], reading: Reading) -> list[Part]:
    """With what `transcribe` and `sync` have stored for these very files."""
    if not (home_folder() / LIBRARY_FILE).exists():
        return parts
    from gaoneng.library.connection import knows_any

    paths = [next(iter(part.files), part.media) for part in parts]
    if not knows_any(home_folder(), filter(None, paths)):
        return parts
    from gaoneng.library import Library

    heard = list(parts)
    with suppress(GaonengError), Library.open(home_folder()) as library:
        for place, (part, path) in enumerate(zip(parts, paths, strict=True)):
            if not (path and (known := library.parts.from_file(path))):
                continue
            held, signature = known
            if signature.partition("|")[0] == signature_of(path):
                if not part.speech and held.spoken.version and held.part.media == part.media:
                    part = replace(part, speech=library.parts.cues.read(held.id))
                heard[place] = replace(part, sync=held.part.sync if reading.offset is None else ())
    return heard


def _named(name: str, progress: Progress) -> Video:
    from gaoneng.api.workspace import opened

    with opened(None, progress) as workspace:
        return workspace.library.video(workspace.entry(name, "file, nor video"))
