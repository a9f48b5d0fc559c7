"""Files that are dropped on the page. They go by the same rules as the files of a folder."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gaoneng.api.workspace import open_library
from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from gaoneng.library import Entry, Library, PackedPart
from gaoneng.library.jobs import FAILED, Job
from gaoneng.library.matching import Updating
from gaoneng.library.resuming import Transfer as Transfer
from gaoneng.library.resuming import Transfers
from gaoneng.library.uploads import Delivery as Delivery
from gaoneng.library.uploads import Upload as Upload
from gaoneng.library.uploads import Uploads
from gaoneng.library.uploads import tidy_name as tidy_name
from gaoneng.progress import QUIET, Progress
from gaoneng.recordings.kinds import File, in_order, is_byproduct
from gaoneng.recordings.kinds import Kind as Kind
from gaoneng.recordings.measuring import measure, seconds_of
from gaoneng.recordings.pairing import SAME_START, PartFiles, pair, seconds_apart
from gaoneng.recordings.recording import Recording, SecondsOf, alone, nights_of, without_stubs
from gaoneng.speech.subtitles import read_subtitles
from gaoneng.text.file_names import fit_name
from gaoneng.timeline.cues import NO_SPEECH
from gaoneng.timeline.part import Part

LONG_PART = 8 * 3600  # seconds, assumed until a part has arrived and can be measured
FULL_COPY = 0.8  # of the largest file's size, which a remuxed copy has and a reel has not


class Offered(NamedTuple):
    """A file that has yet to be sent."""

    name: str
    size: int
    head: bytes


@dataclass(frozen=True)
class Group:
    """Files to send in one request, by their places in the offer."""

    name: str
    files: list[int]
    sizes: dict[str, int]
    """Bytes of each kind."""
    video: int | None = None
    """The video that they are for, if it is here already."""
    replaces: bool = False
    """Whether they would replace its picture."""


@dataclass(frozen=True)
class DropPlan:
    groups: list[Group] = field(default_factory=list)
    waiting: list[int] = field(default_factory=list)
    """Videos and subtitles whose comments have not come."""
    left_out: list[int] = field(default_factory=list)
    """Covers, metadata and second copies."""


def delivery() -> Delivery:
    return Delivery(Uploads(home_folder()))


def transfers() -> Transfers:
    return Uploads(home_folder()).transfers


def discard(upload: str) -> None:
    with open_library() as library:
        library.uploads.transfers.end(upload)
        library.sweep_uploads()


def kind_of(offered: Offered) -> Kind | None:
    with _stand_ins([offered]) as (file,):
        return file.kind


def failed_add(library: Library, video: int | None) -> Job | None:
    """The job that was to add this video, if it failed. It still holds its files."""
    jobs = library.jobs.of_video(video) if video and library.is_pending(video) else []
    return next((job for job in jobs if job.kind == "add" and job.state == FAILED), None)


def files_of(library: Library, job: Job) -> list[File]:
    listed = job.request.get("files", ())
    return [File(library.uploads.path_of(f["path"]), f["name"], f["kind"]) for f in listed]


def free_bytes() -> int:
    return shutil.disk_usage(home_folder()).free


def without_folders(message: str) -> str:
    """A message that calls an uploaded file by its name alone, as its sender knows it."""
    folder = Uploads(home_folder()).folder
    return re.sub(re.escape(f"{folder}{os.sep}") + r"[\w-]+[/\\]", "", message)


def identified(path: Path, name: str) -> File:
    """As on the command line, a file of no known kind is comments unless it came in a folder."""
    file = File.at(path, name)
    is_named = "/" not in name and not name.startswith(".") and not is_byproduct(name)
    return file._replace(kind="comments") if is_named and not file.kind else file


def parts_among(files: Sequence[File], progress: Progress) -> list[PartFiles]:
    """One file of each kind makes one part, whatever their names, unless they are a recorder's."""
    files = sorted((file for file in files if file.kind), key=lambda file: in_order(file.name))
    parts = pair(files, progress)
    if (
        len({file.kind for file in files}) == len(files) > 1
        and sum(bool(p.stamp.room) for p in parts) < 2
    ):
        parts = [PartFiles.of(files)]
    # With no other to choose, even a reel is the picture that was meant.
    return [replace(part, media_named=len(parts) == len(part.media) == 1) for part in parts]


def recordings_among(
    files: Sequence[File], progress: Progress, seconds_of: SecondsOf = seconds_of
) -> list[Recording]:
    parts = parts_among(files, progress)
    if len(parts) == 1 and parts[0].comments and not any("/" in file.name for file in files):
        return [alone(parts[0])]
    return nights_of(parts, None, progress, seconds_of)


def plan(offer: Sequence[Offered], video: int | None = None) -> DropPlan:
    """Which files to send together. `video`, if given, takes those that come with no comments."""
    with _stand_ins(offer) as files, open_library() as library:
        places = {file.path: place for place, file in enumerate(files)}

        def group(name: str, parts: Sequence[PartFiles]) -> Group:
            sent = [
                places[path] for part in parts for path in _worth_sending(part, places, offer).paths
            ]
            sizes = Counter[str]()
            for place in sent:
                sizes[str(files[place].kind)] += offer[place].size
            return Group(name, sent, dict(sizes))

        def for_video(entry: Entry, parts: Sequence[PartFiles]) -> Group:
            held = [_part_for(library, entry, part, len(parts)) for part in parts if part.media]
            replaces = any(each and each.part.picture for each in held)
            return replace(group(entry.name, parts), video=entry.id, replaces=replaces)

        parts = parts_among(files, QUIET)
        if job := failed_add(library, video):
            groups = [replace(group(job.title, parts), video=video)]
        elif video is not None and parts and not any(part.comments for part in parts):
            groups = [for_video(library.entry(video), parts)]
        else:
            waiting_pictures = _waiting_pictures(library)
            groups = [
                replace(
                    group(each.name, each.parts),
                    video=None if each.has_media else waiting_pictures.get(each.name),
                )
                for each in recordings_among(files, QUIET, lambda _: LONG_PART)
                if each.has_comments or any(library.parts.near(part.stamp) for part in each.parts)
            ]
            taken = {files[place].path for each in groups for place in each.files}
            # A picture or subtitles that come after their comments go by their name.
            for part in (part for part in parts if taken.isdisjoint(part.paths)):
                if len(held := library.parts.named(part.name)) == 1 and not part.comments:
                    groups.append(for_video(library.entry(held[0].video), [part]))
        sent = {place for each in groups for place in each.files}
        unsent = [part for part in parts if not any(places[path] in sent for path in part.paths)]
        waiting = group("", unsent).files
        return DropPlan(groups, waiting, sorted(set(places.values()) - sent - set(waiting)))


def _waiting_pictures(library: Library) -> dict[str, int | None]:
    """By their names, the videos whose comments could not be read."""
    return {
        file.stem.rpartition("/")[2]: job.video
        for job in library.jobs.not_done()
        if failed_add(library, job.video)
        for file in files_of(library, job)
        if file.kind == "video"
    }


@contextmanager
def _stand_ins(offer: Sequence[Offered]) -> Iterator[list[File]]:
    """Files that hold only the heads, and the sizes, so that different files stay different."""
    with TemporaryDirectory(prefix="gaoneng-") as folder:
        files = []
        for place, (name, size, head) in enumerate(offer):
            path = Path(folder, str(place), fit_name(name.rpartition("/")[2]))
            path.parent.mkdir()
            path.write_bytes(head + (b"\n%d" % size if size > len(head) else b""))
            files.append(identified(path, name))
        yield files


def _worth_sending(part: PartFiles, places: dict[Path, int], offer: Sequence[Offered]) -> PartFiles:
    """With one copy of its video, and without its comments converted to ASS."""
    sizes = {path: offer[places[path]].size for path in part.media}
    full = [path for path in part.media if sizes[path] >= FULL_COPY * max(sizes.values())]
    spare = [path for path in part.comments[1:] if path.suffix.lower() == ".ass"]
    comments = tuple(path for path in part.comments if path not in spare)
    return replace(part, media=tuple(full[:1]), comments=comments)


def usable(files: Sequence[File], progress: Progress) -> list[Recording]:
    """The videos in files that have arrived. A bad video or subtitles file costs only itself."""
    recordings = without_stubs(recordings_among(files, progress), progress)
    if not recordings:
        raise GaonengError("None of these files holds comments; add the comments file too")
    return [
        replace(
            each, parts=tuple(_checked(part, len(each.parts) > 1, progress) for part in each.parts)
        )
        for each in recordings
    ]


def _checked(part: PartFiles, in_a_night: bool, progress: Progress) -> PartFiles:
    """In a night, reading tells of a part that has no picture."""
    faults = []
    if part.subtitles:
        try:
            read_subtitles(part.subtitles, None, progress)
        except GaonengError as error:
            faults.append(str(error))
            part = replace(part, subtitles=None)
    if not in_a_night and (measured := measure(part)).length == 0:
        faults.append(measured.notes[0])
        part = replace(part, media=(), media_named=False)
    if faults and not part.paths:
        raise GaonengError(faults[-1])
    for fault in faults:
        progress.note(f"{fault} (so it was left out)")
    return part


def attach(
    library: Library, video: int | None, files: Sequence[File], progress: Progress
) -> list[PartFiles]:
    """Give a video's parts these pictures and subtitles, in place of any that they have.

    Returns the recorder's parts that are none of them.
    """
    given = [_checked(part, False, progress) for part in parts_among(files, progress)]
    measured = list(map(measure, given))
    others = []
    with library.writing():
        entry = library.entry(video)
        parts = {each.id: each for each in library.parts.layout(entry.id).parts}
        for new, (media, length, notes, leaps) in zip(given, measured, strict=True):
            if held := _part_for(library, entry, new, len(given)):
                speech = read_subtitles(new.subtitles, None, QUIET) if new.subtitles else NO_SPEECH
                part = PackedPart.of(
                    Part(new.name, media, length, new.subtitles, speech=speech, leaps=leaps)
                )
                parts[held.id] = Updating(library, True, progress).updated(parts[held.id], part)
                for note in notes:
                    progress.note(note)
            elif new.media and new.stamp.room:
                others.append(new)
            else:
                raise GaonengError(
                    f"{new.paths[0]}: {entry.name} has no part of this name; name it as its part is"
                )
        library.save(entry.id, entry.name, list(parts.values()))
    return others


def _part_for(library: Library, entry: Entry, new: PartFiles, given: int) -> PackedPart | None:
    held = library.parts.layout(entry.id).parts
    nearest = min(
        held, key=lambda part: (part.name != new.name, seconds_apart(part.stamp, new.stamp))
    )
    fits = nearest.name == new.name or seconds_apart(nearest.stamp, new.stamp) < SAME_START
    is_only = len(held) == given == 1 and not (
        new.stamp.room and new.stamp.room == nearest.stamp.room
    )
    return nearest if fits or is_only else None
