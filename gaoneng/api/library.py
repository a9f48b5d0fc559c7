"""Keeping the library: adding, listing, removing, reindexing and exporting its videos."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from gaoneng.api.workspace import Workspace, opened, solr_url
from gaoneng.cluster import cluster_pool
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError
from gaoneng.files import as_text
from gaoneng.indexing.index import Index, sole_indexer
from gaoneng.library import Entry
from gaoneng.progress import LOGGED, Progress
from gaoneng.timeline.example import NEG, POS, UNKNOWN
from gaoneng.timeline.part import Part
from gaoneng.timeline.video import list_parts

if TYPE_CHECKING:
    from gaoneng.api.ingesting import Indexed
    from gaoneng.api.loading import PathLike, Paths

MARK_FILES = {POS: "POS.txt", NEG: "NEG.txt", UNKNOWN: "unknown.txt"}


@dataclass(frozen=True)
class LibraryVideo:
    """A line of `gaoneng list`."""

    id: int
    name: str
    comments: int
    seconds: int
    labels: int
    source: str
    """Its comment files, a line each."""
    media: str | None
    """The first part's that has one, as is `subtitles`."""
    subtitles: str | None
    offset: float
    parts: list[dict[str, str | float]]

    @classmethod
    def of(cls, entry: Entry, parts: Sequence[Part]) -> LibraryVideo:
        return cls(
            *(entry.id, entry.name, entry.comments, entry.seconds, entry.labels),
            as_text("\n".join(str(path) for part in parts for path in part.files)),
            next((as_text(str(part.media)) for part in parts if part.media), None),
            next((as_text(str(part.subtitles)) for part in parts if part.subtitles), None),
            parts[0].offset,
            list_parts(parts, entry.seconds),
        )


def index(
    paths: Paths,
    *,
    labels: PathLike | None = None,
    join: bool | None = None,
    window: int | None = None,
    step: int | None = None,
    solr: str | None = None,
    cluster: str | None = None,
    reading: Reading | None = None,
    lengths: Sequence[float] | None = None,
    progress: Progress = LOGGED,
) -> Indexed:
    """Add comment files and folders to the library and the index.

    A recorder's parts are grouped into nights, unless `join` is False; if it is True, all are one
    video. A bad file does not stop the others: see the result's `failures`. What `reading` leaves
    out stays as it was. With an offset, a library video's name does for its files.
    `cluster` is a Dask scheduler's address, by default GAONENG_CLUSTER; its workers read comments.
    """
    from gaoneng.api.ingesting import Indexed, Ingest, label_files
    from gaoneng.api.loading import as_list, is_name
    from gaoneng.recordings.recording import recordings_at

    typed, offset = as_list(paths), reading.offset if reading else None
    if (
        offset is not None
        and len(typed) == 1
        and is_name(name := os.fspath(typed[0]))
        and not labels
    ):
        return Indexed(changed=[set_offset(name, offset, solr=solr, progress=progress).name])
    label_paths = label_files(Path(labels)) if labels else []
    with (
        cluster_pool(cluster) as pool,
        opened(solr, progress) as workspace,
        sole_indexer(workspace.library, progress),
    ):
        library = workspace.library
        ingest = Ingest(library, progress, reading, join, pool=pool)
        recordings = recordings_at(
            list(map(Path, typed)),
            join,
            progress,
            lengths=lengths,
            skipped=label_paths,
            seconds_of=ingest.seconds_of,
        )
        before = library.windowing
        workspace.check_engine()
        library.set_windowing(before.changed(window, step))
        ingest.add_all(recordings, Index(library, workspace.engine, progress, pool))
        if len(ingest.result.failures) == len(recordings):
            library.set_windowing(before)
            if len(recordings) == 1:
                raise GaonengError(ingest.result.failures[0])
        ingest.add_labels(label_paths)
        library.sweep_uploads()
        return ingest.result


def videos(progress: Progress = LOGGED) -> list[LibraryVideo]:
    """The library's videos, by name."""
    parts = defaultdict[int | None, list[Part]](list)
    with opened(None, progress) as workspace, workspace.library.reading():
        library = workspace.library
        for each in library.parts.all():
            parts[each.video].append(each.part)
        return [LibraryVideo.of(entry, parts[entry.id]) for entry in library.entries()]


def set_offset(
    video: str | int, offset: float, *, solr: str | None = None, progress: Progress = LOGGED
) -> Entry:
    """Give a video's comments this offset in place of their last. Clips and labels do not move."""
    with opened(solr, progress) as workspace:
        library = workspace.library
        workspace.check_engine()
        with library.writing():
            entry = _entry(workspace, video, "file, nor video")
            parts = [
                part.with_part(offset=offset, sync=())
                for part in library.parts.layout(entry.id).parts
            ]
            entry = library.save(entry.id, entry.name, parts)
        Index(library, workspace.engine, progress).sync(wait=False)
        return entry


def remove(
    video: str | int, *, solr: str | None = None, progress: Progress = LOGGED
) -> Entry | None:
    """Take out a video with its labels, decisions, jobs and uploads. The user's own files stay.

    None is returned for the number of a video that a job had yet to add.
    """
    with opened(solr, progress) as workspace:
        if isinstance(video, int) and workspace.library.is_pending(video):
            workspace.library.remove(video)
            return None
        entry = _entry(workspace, video)
        workspace.check_engine()
        workspace.library.remove(entry.id)
        workspace.index().sync(wait=False)
        return entry


def _entry(workspace: Workspace, video: str | int, sought: str = "video") -> Entry:
    return (
        workspace.library.entry(video) if isinstance(video, int) else workspace.entry(video, sought)
    )


def reindex(
    *,
    window: int | None = None,
    step: int | None = None,
    solr: str | None = None,
    cluster: str | None = None,
    progress: Progress = LOGGED,
) -> int:
    """Rebuild the index from the library. Returns the number of videos."""
    with cluster_pool(cluster) as pool, opened(solr, progress) as workspace:
        windowing = workspace.library.windowing.changed(window, step)
        Index(workspace.library, workspace.engine, progress, pool).rebuild(windowing)
        return len(workspace.library)


def create_collection(
    *, solr: str | None = None, shards: int | None = None, replicas: int = 1
) -> int:
    """Make a SolrCloud collection from the configset. Returns its number of shards.

    One that an earlier release made is brought up to the configset instead, and 0 is returned.
    """
    from gaoneng.engine.solr import admin, connection

    if not (url := solr_url(solr)):
        raise GaonengError("name the collection, as in --solr http://localhost:8984/solr/windows")
    return admin.create_collection(connection.Connection(url), shards, replicas)


def export_windows(
    folder: PathLike,
    *,
    window: int | None = None,
    step: int | None = None,
    overwrite: bool = False,
    progress: Progress = LOGGED,
) -> dict[Path, int]:
    """Write the segmented windows, one a line, to a file for each mark. Returns their sizes.

    Windows without a word are left out. Without `overwrite`, only an earlier export is replaced.
    """
    from gaoneng.outputs import output

    paths = {mark: Path(folder, name) for mark, name in MARK_FILES.items()}
    sizes = dict.fromkeys(paths.values(), 0)
    with opened(None, progress) as workspace, ExitStack() as stack:
        windowing = workspace.library.windowing.changed(window, step)
        workspace.check_not_empty()
        files = {
            mark: stack.enter_context(stack.enter_context(output(path, overwrite)).open("wb"))
            for mark, path in paths.items()
        }
        for entry in progress.track("Exporting", workspace.library.entries()):
            example = workspace.library.example(entry)
            lines = example.video.window_texts(windowing, example.video.words)
            for line, mark in zip(lines, example.window_marks(windowing).tolist(), strict=True):
                if line:
                    files[mark].write(f"{line}\n".encode())
                    sizes[paths[mark]] += 1
    return sizes
