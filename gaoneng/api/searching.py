"""Searching scenes across the library."""

from pathlib import Path

from gaoneng.api.loading import PathLike
from gaoneng.api.workspace import opened
from gaoneng.progress import LOGGED, Progress
from gaoneng.retrieval.scenes import Scene, search_scenes
from gaoneng.text.vectors import read_vectors


def search(
    text: str,
    *,
    video: str | None = None,
    top: int = 10,
    vectors: PathLike | None = None,
    solr: str | None = None,
    progress: Progress = LOGGED,
) -> list[Scene]:
    """The scenes where viewers said `text`, best first; in one video, if named.

    `vectors` is a file of word vectors, whose nearest words widen the search.
    """
    with opened(solr, progress) as workspace:
        if not len(workspace.library):
            workspace.check_engine()
        workspace.check_not_empty()
        within = workspace.entry(video) if video else None
        known = read_vectors(Path(vectors), progress=progress) if vectors else None
        return search_scenes(workspace.index(), text, top, within, known, progress)
