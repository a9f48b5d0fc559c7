"""Keeping the library: adding, listing, removing, reindexing and exporting its videos."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from gaoneng.api.loading import PathLike, as_paths
from gaoneng.api.workspace import opened, solr_url
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError
from gaoneng.files import replacing
from gaoneng.indexing.adding import Adder, Indexed, label_files
from gaoneng.indexing.index import Index, sole_indexer
from gaoneng.indexing.sources import listed_files
from gaoneng.library import Entry
from gaoneng.progress import LOGGED, Progress
from gaoneng.timeline.example import NEG, POS, UNKNOWN

MARK_FILES = {POS: "POS.txt", NEG: "NEG.txt", UNKNOWN: "unknown.txt"}


def index(
    paths: PathLike | Sequence[PathLike],
    *,
    labels: PathLike | None = None,
    join: bool = False,
    window: int | None = None,
    step: int | None = None,
    solr: str | None = None,
    reading: Reading | None = None,
    lengths: Sequence[float] | None = None,
    progress: Progress = LOGGED,
) -> Indexed:
    """Add comment files and folders to the library and the index.

    A bad file does not stop the others: see the result's `failures`. With no `reading`,
    a file that the library knows is read as it was before.
    """
    label_paths = label_files(Path(labels)) if labels else []
    files = listed_files(as_paths(paths), label_paths, progress)
    with opened(solr, progress) as workspace, sole_indexer(workspace.library, progress):
        before = workspace.library.windowing
        workspace.check_engine()
        workspace.library.set_windowing(before.changed(window, step))
        adder = Adder(workspace.library, reading, progress)
        videos = [files] if join else [[file] for file in files]
        adder.add_comments(videos, lengths, Index(workspace.library, workspace.engine, progress))
        if len(adder.result.failures) == len(videos):
            workspace.library.set_windowing(before)
            if len(videos) == 1:
                raise GaonengError(adder.result.failures[0])
        adder.add_labels(label_paths)
        return adder.result


def videos(progress: Progress = LOGGED) -> list[Entry]:
    """The library's videos, by name."""
    with opened(None, progress) as workspace:
        return workspace.library.entries()


def remove(video: str, *, solr: str | None = None, progress: Progress = LOGGED) -> Entry:
    """Take a video and its labels out of the library and the index. Its files stay."""
    with opened(solr, progress) as workspace:
        entry = workspace.entry(video)
        workspace.check_engine()
        workspace.library.remove(entry)
        workspace.index().sync(wait=False)
        return entry


def reindex(
    *,
    window: int | None = None,
    step: int | None = None,
    solr: str | None = None,
    progress: Progress = LOGGED,
) -> int:
    """Rebuild the index from the library. Returns the number of videos."""
    with opened(solr, progress) as workspace, sole_indexer(workspace.library, progress):
        windowing = workspace.library.windowing.changed(window, step)
        workspace.engine.clear()
        workspace.library.engines.advance()
        workspace.library.set_windowing(windowing)
        Index(workspace.library, workspace.engine, progress).sync()
        return len(workspace.library)


def create_collection(
    *, solr: str | None = None, shards: int | None = None, replicas: int = 1
) -> int:
    """Make a SolrCloud collection from the configset. Returns its number of shards."""
    from gaoneng.engine.solr import admin, connection

    if not (url := solr_url(solr)):
        raise GaonengError("name the collection, as in --solr http://localhost:8984/solr/windows")
    return admin.create_collection(connection.Connection(url), shards, replicas)


def export_windows(
    folder: PathLike,
    *,
    window: int | None = None,
    step: int | None = None,
    progress: Progress = LOGGED,
) -> dict[Path, int]:
    """Write the segmented windows, one a line, to a file for each mark. Returns their sizes.

    Windows without a word are left out.
    """
    paths = {mark: Path(folder, name) for mark, name in MARK_FILES.items()}
    sizes = dict.fromkeys(paths.values(), 0)
    with opened(None, progress) as workspace, ExitStack() as stack:
        windowing = workspace.library.windowing.changed(window, step)
        workspace.check_not_empty()
        files = {
            mark: stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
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
