"""Keeping an engine in step with the library, from which all that it holds is derived."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from gaoneng.engine.interface import Documents, Engine, Hit, Query, Scope
from gaoneng.errors import GaonengError
from gaoneng.indexing.windows import TEXT_VERSION, Stored
from gaoneng.library import Entry, Library, Standing
from gaoneng.parallel import spread
from gaoneng.progress import Progress
from gaoneng.timeline.video import Video

TRIES = 3


class Survey(NamedTuple):
    """An engine beside the library, by key."""

    whole: dict[str, int]
    """With their windows."""
    lacking: dict[str, Entry]
    """Absent, or there in part."""
    outdated: set[str]


def sole_indexer(library: Library, progress: Progress) -> AbstractContextManager[bool]:
    """A block in which no other process changes an engine. It waits for its turn."""

    def waiting() -> None:
        progress.update("Waiting for another process to finish indexing", 0, None)

    return library.engines.locked(waiting)


class Index:
    def __init__(self, library: Library, engine: Engine, progress: Progress) -> None:
        self.library, self.engine, self._progress = library, engine, progress
        self.windowing = library.windowing
        self.mended = 0
        """How many videos it has had to index from the library."""
        self._recipe = f"{self.windowing.length}-{self.windowing.step}-{TEXT_VERSION}"
        self._name = f"{engine.name} {self._recipe}"

    def key(self, entry: Entry) -> str:
        return f"{self.library.id}-{entry.id}!{entry.digest}-{self._recipe}"

    def key_of(self, video: Video) -> str:
        entries = self.library.with_digest(video.digest)
        if not entries:
            raise GaonengError(f"{video.name}: not in the library; add it with gaoneng index")
        return self.key(max(entries, key=lambda entry: entry.name == video.name))

    def entries(self, keys: Collection[str]) -> dict[str, Entry]:
        """The videos of those keys that are not outdated."""
        numbers = [key.partition("!")[0].rpartition("-")[2] for key in keys]
        found = self.library.all_numbered([int(each) for each in numbers if each.isdecimal()])
        return {key: entry for entry in found if (key := self.key(entry)) in keys}

    def rank(
        self, queries: Sequence[Query], top: int, scope: Scope | None = None, normed: bool = False
    ) -> list[list[Hit]]:
        """The engine's ranking, of whole and current videos only. The index is mended if need be.

        It is checked after ranking, so that a fault meanwhile cannot pass for a short answer.
        """
        if standing := self.library.engines.standing(self._name):
            ranked = self.engine.rank(queries, top, scope, normed)
            keys = {hit.key for hits in ranked for hit in hits}
            if self._stands(standing) and len(self.entries(keys)) == len(keys):
                return ranked
        for _ in range(TRIES):
            before = self._survey_mended(scope)
            ranked = self.engine.rank(queries, top, scope, normed)
            after = self.survey()
            if before.whole.keys().isdisjoint(after.lacking):
                if before.lacking and scope is None:
                    self._progress.note(
                        f"Another process is still indexing {len(before.lacking):,} video(s), "
                        "which were not searched."
                    )
                whole = before.whole.keys() & after.whole.keys()
                return [[hit for hit in hits if hit.key in whole] for hits in ranked]
        raise self._keeps_losing()

    def sync(self, wait: bool = True) -> None:
        """Index what the engine lacks and drop what is outdated.

        Without `wait`, that is left to any process that is indexing already.
        """
        standing = self.library.engines.standing(self._name)
        if not (standing and self._stands(standing)):
            self._mend(wait)

    def survey(self) -> Survey:
        # The library is always written first, so read last it knows all that the engine holds.
        held = self.engine.held()
        whole, lacking = {}, {}
        for entry in self.library.entries():
            key, windows = self.key(entry), self.windowing.count(entry.seconds)
            if held.pop(key, 0) == windows:
                whole[key] = windows
            else:
                lacking[key] = entry
        return Survey(whole, lacking, set(held))

    def _stands(self, standing: Standing) -> bool:
        held = self.engine.windows()
        return held == standing.windows and self.library.engines.standing(self._name) == standing

    def _survey_mended(self, scope: Scope | None) -> Survey:
        """Waits for another indexer only if videos in `scope` are lacking."""
        survey = self._mend(wait=False) or self.survey()
        if scope and not survey.lacking.keys().isdisjoint(scope):
            return self._mend(wait=True) or survey
        return survey

    def _mend(self, wait: bool) -> Survey | None:
        engines, sent = self.library.engines, Counter[str]()
        with sole_indexer(self.library, self._progress) if wait else engines.locked(None) as sole:
            if not sole:
                return None
            if self.library.windowing != self.windowing:
                raise GaonengError("another process has changed the windows; try again")
            while True:
                generation, survey = engines.generation, self.survey()
                if not (survey.lacking or survey.outdated):
                    break
                sent.update([*survey.lacking, *survey.outdated])
                if max(sent.values()) > TRIES:
                    raise self._keeps_losing()
                engines.advance()
                if survey.lacking:
                    self._add(survey.lacking)
                if survey.outdated:
                    self.engine.remove(survey.outdated)
            engines.found_whole(self._name, Standing(generation, sum(survey.whole.values())))
        self.mended += len(sent.keys() & survey.whole.keys())
        return survey

    def _add(self, entries: dict[str, Entry]) -> None:
        stored = (
            Stored(key, packed, self.windowing)
            for key, entry in self._progress.track("Indexing", entries.items())
            if (packed := self.library.packed(entry))
        )
        prepared = spread(Stored.prepare, stored, Stored.size)
        self.engine.add(Documents(key, *fields) for key, fields in prepared)

    def _keeps_losing(self) -> GaonengError:
        return GaonengError(
            f"{self.engine.name} does not keep the windows that it is sent; see gaoneng doctor"
        )
