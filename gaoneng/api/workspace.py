"""The library and the engine that one command works with."""

import os
from bisect import bisect
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from difflib import get_close_matches
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from gaoneng.comments.names import readable, video_name
from gaoneng.engine.interface import Engine
from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from gaoneng.indexing.index import Index, engine_of
from gaoneng.library import Entry, Library
from gaoneng.methods.base import Method, Setup
from gaoneng.progress import Progress
from gaoneng.text.folding import fold
from gaoneng.timeline.example import Example

if TYPE_CHECKING:
    from gaoneng.text.vectors import WordVectors

# Past these many comments, more videos cost time and memory and teach a method little.
MOST_UNLABELLED, MOST_FOR_A_QUERY = 500_000, 200_000
LEAST_VIDEOS = 5


def open_library() -> AbstractContextManager[Library]:
    return Library.open(home_folder())


def solr_url(given: str | None) -> str | None:
    return given or os.environ.get("GAONENG_SOLR_URL")


class Workspace:
    def __init__(self, library: Library, solr: str | None, progress: Progress) -> None:
        self.library, self.progress = library, progress
        self._solr = solr_url(solr)
        self._index: Index | None = None

    @cached_property
    def engine(self) -> Engine:
        return engine_of(self.library, self._solr)

    @property
    def used_engine(self) -> bool:
        return "engine" in vars(self)

    def check_engine(self) -> None:
        """Call before changing the library, so that a Solr that is down leaves it as it was."""
        self.engine.windows()

    def index(self) -> Index:
        """It brings itself up to date with the library when it is asked to rank."""
        if self._index is None or self._index.windowing != self.library.windowing:
            self._index = Index(self.library, self.engine, self.progress)
        return self._index

    def tell_engine(self) -> None:
        if self._index and self._index.mended and self.library.folder == home_folder():
            self.progress.status(
                f"Brought the index up to date with {self._index.mended} video(s)."
            )
        if self.used_engine:
            self.progress.status(f"Used {self.engine.name}.")

    def entry(self, name: str, sought: str = "video") -> Entry:
        """A video by its name or a part's, in either script and any case, or by a file of it."""
        library, path = self.library, Path(name)
        if entry := library.named(readable(name)):
            return entry
        if known := library.parts.from_file(path):
            return library.entry(known[0].video)
        holders = {
            each.video
            for each in library.parts.named(video_name(path)) or library.parts.named(name)
            if not os.path.exists(name)
            or (each.part.media and each.part.media.resolve() == path.resolve())
        }
        if len(holders) == 1 and (path.name == name or os.path.isfile(name)):
            return library.entry(holders.pop())
        if Path(name).name != name or os.path.isfile(name):
            raise GaonengError(f"{name}: the library has no video from this file; see gaoneng list")
        entries = self.library.entries()
        names = fold([entry.name for entry in entries])
        for wanted in fold([name, video_name(Path(name))]):
            if names.count(wanted) == 1:
                return entries[names.index(wanted)]
        close = get_close_matches(wanted, names, 1)
        remedy = (
            f"did you mean {entries[names.index(close[0])].name}?" if close else "see gaoneng list"
        )
        raise GaonengError(f"{name}: no such {sought} in the library; {remedy}")

    def examples(self, unlabelled: bool = False, for_a_query: bool = False) -> list[Example]:
        """The labelled videos, and with `unlabelled` the rest; a sample where they are too many."""
        entries = self.library.entries()
        chosen = [entry for entry in entries if entry.labels]
        if for_a_query:
            chosen = self._sample(chosen, MOST_FOR_A_QUERY, "labelled")
        if unlabelled:
            rest = [entry for entry in entries if not entry.labels]
            chosen += self._sample(rest, MOST_UNLABELLED, "unlabelled")
        chosen.sort(key=lambda entry: entry.name)
        return list(map(self.library.example, self.progress.track("Loading videos", chosen)))

    def _sample(self, entries: list[Entry], most: int, kind: str) -> list[Entry]:
        """Videos with about `most` comments in all. Digests shuffle them, alike each time."""
        shuffled = sorted(entries, key=lambda entry: entry.digest)
        fitting = bisect(list(accumulate(entry.comments for entry in shuffled)), most)
        sample = shuffled[: max(fitting, LEAST_VIDEOS)]
        if len(sample) < len(entries):
            self.progress.status(f"Learning from {len(sample)} of {len(entries):,} {kind} videos.")
        return sample

    def labelled(self, unlabelled: bool = False) -> list[Example]:
        """`examples`, of which some must have labels."""
        examples = self.examples(unlabelled)
        if not any(example.labels for example in examples):
            raise GaonengError("no video has labels; add some with gaoneng index PATH --labels DIR")
        return examples

    def check_not_empty(self) -> None:
        if not len(self.library):
            raise GaonengError("the library is empty; add comment files with gaoneng index PATH")

    def setup(
        self,
        method: type[Method],
        window: int | None,
        step: int | None,
        seed: int = 0,
        kind: str | None = None,
        vectors: WordVectors | None = None,
    ) -> Setup:
        windowing = self.library.windowing.changed(window, step)
        if method.needs_index and windowing != self.library.windowing:
            raise GaonengError(
                f"the index holds {self.library.windowing}; to use {windowing}, first run "
                f"gaoneng reindex --window {windowing.length} --step {windowing.step}"
            )
        index = self.index() if method.needs_index else None
        if index:
            self.check_engine()
        return Setup(windowing, index, seed, kind, vectors if method.takes_vectors else None)


@contextmanager
def opened(solr: str | None, progress: Progress, folder: Path | None = None) -> Iterator[Workspace]:
    """The user's library, or the one in `folder`. If all goes well, says which engine served."""
    with Library.open(folder or home_folder()) as library:
        workspace = Workspace(library, solr, progress)
        yield workspace
        workspace.tell_engine()
