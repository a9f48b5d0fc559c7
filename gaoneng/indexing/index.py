"""Keeping an engine in step with the library, from which all that it holds is derived."""

from collections.abc import Iterable, Iterator

from gaoneng.engine.interface import Documents, Engine
from gaoneng.errors import GaonengError
from gaoneng.library import Entry, Library
from gaoneng.progress import Progress
from gaoneng.timeline.video import Video

# Raise this when folding, segmenting or discounting changes: every index then rebuilds itself.
TEXT_VERSION = 1


class Index:
    def __init__(self, library: Library, engine: Engine, progress: Progress) -> None:
        self.library, self.engine, self._progress = library, engine, progress
        self.windowing = library.windowing
        self.entries: dict[str, Entry] = {}
        """The videos that may be searched, by key; filled by `sync`."""

    def key(self, entry: Entry) -> str:
        recipe = f"{self.windowing.length}-{self.windowing.step}-{TEXT_VERSION}"
        return f"{self.library.id}-{entry.id}!{entry.digest}-{recipe}"

    def key_of(self, video: Video) -> str:
        entries = self.library.with_digest(video.digest)
        if not entries:
            raise GaonengError(f"{video.name}: not in the library; add it with gaoneng index")
        return self.key(max(entries, key=lambda entry: entry.name == video.name))

    def add(self, videos: Iterable[tuple[Entry, Video]]) -> None:
        self.engine.add(self._documents(videos))

    def _documents(self, videos: Iterable[tuple[Entry, Video]]) -> Iterator[Documents]:
        from gaoneng.text.pairs import pairs_of_each

        for entry, video in videos:
            yield Documents(
                self.key(entry),
                video.window_texts(self.windowing, video.words),
                video.window_texts(self.windowing, pairs_of_each(video.audience.folded)),
            )

    def sync(self) -> int:
        """Index what the engine lacks or has only part of, and drop what is outdated.

        Returns the number of videos indexed.
        """
        # The library is always written first, so read last it knows all that the engine holds.
        held = self.engine.held()
        self.entries = {self.key(entry): entry for entry in self.library.entries()}
        lacking = [
            entry
            for key, entry in self.entries.items()
            if held.get(key, 0) != self.windowing.count(entry.seconds)
        ]
        if lacking:
            tracked = self._progress.track("Indexing", lacking)
            self.add((entry, self.library.video(entry)) for entry in tracked)
        if outdated := held.keys() - self.entries.keys():
            self.engine.remove(outdated)
        return len(lacking)
