"""Searching scenes across the library."""

from dataclasses import dataclass
from pathlib import Path

from gaoneng.api.loading import PathLike
from gaoneng.api.workspace import opened
from gaoneng.library import Entry, Library
from gaoneng.progress import LOGGED, Progress
from gaoneng.retrieval.matching import Source
from gaoneng.retrieval.scenes import Extent, Scene, search_scenes
from gaoneng.retrieval.snippets import Words, marked
from gaoneng.text.vectors import read_vectors
from gaoneng.timeline.spans import Span

NOT_WHOLE = {
    "sound": "No scene has these very words; the first ones sound like them.",
    "part": "No scene has all of these words; these match only in part.",
}


def search(
    text: str,
    *,
    video: str | None = None,
    top: int = 10,
    vectors: PathLike | None = None,
    solr: str | None = None,
    progress: Progress = LOGGED,
) -> list[Scene]:
    """The scenes where `text` was said or commented, best first; in one video, if named.

    `vectors` is a file of word vectors, whose nearest words widen the search.
    """
    with opened(solr, progress) as workspace:
        if not len(workspace.library):
            workspace.check_engine()
        workspace.check_not_empty()
        within = workspace.entry(video) if video else None
        known = read_vectors(Path(vectors), progress=progress) if vectors else None
        scenes, _, names = search_scenes(workspace.index(), text, top, within, known, progress)
        if names:
            progress.status(f"Searched only the videos of {names}.")
        if scenes and scenes[0].match in NOT_WHOLE:
            progress.note(NOT_WHOLE[scenes[0].match])
        return scenes


@dataclass(frozen=True)
class SearchResult:
    """A scene as the page shows it: with its video's number, and its matches marked."""

    video: int
    name: str
    has_media: bool
    start: float
    end: float
    score: float
    quotes: list[list[Words]]
    match: Extent
    source: Source
    sources: tuple[Source, ...]
    at: float
    narrowed_by: str
    """The words of the search that named its videos, if any."""


class Omissions(Progress):
    """Hears whether a search left out videos that another process is still indexing."""

    heard = False

    def note(self, message: str) -> None:
        self.heard = True


def hits(text: str, top: int, video: int | None, omissions: Omissions) -> list[SearchResult]:
    with opened(None, omissions) as workspace:
        library = workspace.library
        if not len(library):
            return []
        within = None if video is None else library.entry(video)
        scenes, wording, names = search_scenes(
            workspace.index(), text, top, within, None, omissions
        )
        return [
            SearchResult(
                entry.id,
                entry.name,
                _has_picture(library, entry, scene),
                scene.start,
                scene.end,
                scene.score,
                [marked(quote, wording) for quote in scene.quotes],
                scene.match,
                scene.source,
                scene.sources,
                scene.at,
                names,
            )
            for scene in scenes
            if (entry := library.named(scene.video))
        ]


def _has_picture(library: Library, entry: Entry, scene: Scene) -> bool:
    """A night may have a part with chat and no video."""
    if not entry.has_media:
        return False
    video = library.without_comments(entry)
    pieces = video.time_map.pieces(Span(scene.start, scene.end))
    return all(video.parts[part].picture for part, _ in pieces)
