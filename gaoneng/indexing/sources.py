"""Finding the comment files that a user means, and the files that belong with them."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from gaoneng.comments import COMMENT_SUFFIXES, Reading, video_name
from gaoneng.comments.read import is_ass_subtitles
from gaoneng.errors import GaonengError
from gaoneng.files import as_text
from gaoneng.progress import LOGGED, Progress

MEDIA_SUFFIXES = (".mp4", ".mkv", ".flv", ".ts", ".webm", ".mov", ".m4v", ".avi", ".m2ts")


def _comment_files(paths: Iterable[Path], progress: Progress) -> Iterator[Path]:
    """Each file named, and the likely comment files in and below each folder."""

    def unreadable(error: OSError) -> None:
        progress.note(f"{error.filename}: skipped ({error.strerror}); check its permissions")

    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for folder, folders, names in os.walk(path, onerror=unreadable):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for link in filter(os.path.islink, (Path(folder, name) for name in folders)):
                progress.note(f"{link}: skipped, as it is a link to a folder; name it to read it")
            yield from _likely([Path(folder, name) for name in sorted(names)], progress)


def _likely(siblings: Sequence[Path], progress: Progress) -> Iterator[Path]:
    files = [
        file
        for file in siblings
        if file.suffix.lower() in COMMENT_SUFFIXES
        # yt-dlp leaves a video's metadata beside its comments.
        and not (file.name.startswith(".") or file.name.endswith(".info.json"))
        # Opening a pipe would wait for ever. A broken link stays, to be listed as a failure.
        and (os.path.isfile(file) or not os.path.exists(file))  # noqa: PTH110, PTH113
    ]
    originals = {video_name(file): file for file in files if file.suffix.lower() != ".ass"}
    for file in files:
        if file.suffix.lower() != ".ass":
            yield file
        elif is_ass_subtitles(file):
            continue
        elif original := originals.get(video_name(file)):
            progress.note(f"{file}: taken for a copy of {original.name}; name it to read it too")
        else:
            yield file


def subtitles_beside(comments: Path) -> Path | None:
    if plain := companion(comments, (".srt", ".vtt")):
        return plain
    styled = companion(comments, (".ass",))
    return styled if styled and is_ass_subtitles(styled) else None


def companion(comments: Path, suffixes: Sequence[str]) -> Path | None:
    """The file of the same stem beside a comments file, with the first of `suffixes` found."""
    name = video_name(comments)
    spellings = (spelling for suffix in suffixes for spelling in (suffix, suffix.upper()))
    paths = (comments.parent / (name + suffix) for suffix in spellings)
    # Unlike Path.is_file, this takes a name that is too long for a plain no.
    return next((path.absolute() for path in paths if os.path.isfile(path)), None)  # noqa: PTH113


def listed_files(
    paths: Sequence[Path], labels: Sequence[Path] = (), progress: Progress = LOGGED
) -> list[Path]:
    """The comment files at `paths`, each once, leaving out the label files."""
    unique = {os.path.realpath(file): file for file in _comment_files(paths, progress)}
    for label in labels:
        unique.pop(os.path.realpath(label), None)
    if not unique:
        named = ", ".join(map(str, paths))
        raise GaonengError(f"{named}: no comment files there; name a file or another folder")
    return list(unique.values())


def source_of(paths: Sequence[Path]) -> str:
    """The files' full paths, a line each."""
    return as_text("\n".join(map(os.path.realpath, paths)))


def stamp_of(paths: Sequence[Path], reading: Reading, lengths: Sequence[float] | None) -> str:
    """Differs whenever reading the files could give other comments than it did."""
    try:
        states = [(s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(Path.stat, paths)]
    except OSError:
        return ""  # reading them will say what is wrong
    return json.dumps({"files": states, "reading": asdict(reading), "lengths": lengths})


def reading_of(stamp: str) -> Reading:
    """How the files of a stamp were read."""
    return Reading(**json.loads(stamp)["reading"]) if stamp else Reading()


def lengths_of(stamp: str) -> list[float] | None:
    """The lengths by which the files of a stamp were joined."""
    return json.loads(stamp)["lengths"] if stamp else None
