"""Searching scenes across the library."""

from gaoneng.api.workspace import opened
from gaoneng.progress import LOGGED, Progress
from gaoneng.retrieval.scenes import Scene, search_scenes


def search(
    text: str,
    *,
    video: str | None = None,
    top: int = 10,
    solr: str | None = None,
    progress: Progress = LOGGED,
) -> list[Scene]:
    """The scenes where viewers said `text`, best first; in one video, if named."""
    with opened(solr, progress) as workspace:
        index = workspace.index()
        workspace.check_not_empty()
        return search_scenes(index, text, top, workspace.entry(video) if video else None)
