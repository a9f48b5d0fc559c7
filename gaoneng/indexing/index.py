"""Keeping an engine in step with the library, from which all that it holds is derived."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from typing import NamedTuple

from gaoneng.engine.interface import Documents, Engine, Hit, Query, Scope
from gaoneng.errors import GaonengError
from gaoneng.indexing.windows import TEXT_VERSION, Prepared, Stored
from gaoneng.library import Entry, Library, SyncState
from gaoneng.library.index_state import Change
from gaoneng.parallel import Pool, spread
from gaoneng.progress import Progress
from gaoneng.timeline.video import Video
from gaoneng.timeline.windows import Windowing

TRIES = 3


class Survey(NamedTuple):
    """An engine beside the library, by key."""

    whole: dict[str, int]
    """With their windows."""
    lacking: dict[str, Entry]
    """Absent, or there in part."""
    outdated: set[str]


def engine_of(library: Library, solr: str | None) -> Engine:
    """The Solr at that address, or else the library's embedded engine."""
    if solr:
        from gaoneng.engine.solr import SolrEngine

        return SolrEngine(solr, library.index_state.copy_id(), library.id)
    from gaoneng.engine.embedded import EmbeddedEngine

    return EmbeddedEngine(library.folder / "index", library.id, library.read_only)


def sole_indexer(library: Library, progress: Progress) -> AbstractContextManager[bool]:
    """A block in which no other process changes an engine. It waits for its turn."""

    def waiting() -> None:
        progress.update("Waiting for another process to finish indexing", 0, None)

    return library.index_state.locked(waiting)


class Index:
    def __init__(
        self, library: Library, engine: Engine, progress: Progress, pool: Pool | None = None
    ) -> None:
        self._pool = pool
        self.library, self.engine, self._progress = library, engine, progress
        self.windowing = library.windowing
        self.mended = 0
        """How many videos it has had to index from the library."""

    @property
    def _recipe(self) -> str:
        return f"{self.windowing.length}-{self.windowing.step}-{TEXT_VERSION}"

    def key(self, video: Entry | Change) -> str:
        version = f"{video.digest}{video.speech}-{video.seconds}-{self._recipe}"
        return f"{self.engine.owner}-{video.id}!{version}"

    def key_of(self, video: Video) -> str | None:
        """None if the library lacks this very video."""
        same = [e for e in self.library.with_digest(video.digest) if e.seconds == video.extent]
        return self.key(max(same, key=lambda entry: entry.id == video.id)) if same else None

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
        if state := self._current_state() or self._catch_up(wait=False):
            ranked = self.engine.rank(queries, top, scope, normed)
            keys = {hit.key for hits in ranked for hit in hits}
            if self._still_holds(state) and len(self.entries(keys)) == len(keys):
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

    def add(self, videos: Iterable[tuple[Entry, Prepared]]) -> None:
        """Stream videos that were just stored to the engine. Call it as `sole_indexer`."""
        self.engine.add(Documents(self.key(entry), *prepared) for entry, prepared in videos)

    def rebuild(self, windowing: Windowing | None = None) -> None:
        """Index the whole library anew. `windowing` is stored only once the engine has answered."""
        with sole_indexer(self.library, self._progress):
            self.engine.clear()
            self.library.index_state.record_sync(self.engine.name, None)
            self.library.set_windowing(windowing or self.library.windowing)
            self.windowing = self.library.windowing
            self.sync()

    def sync(self, wait: bool = True) -> None:
        """Index what the engine lacks and drop what is outdated.

        Without `wait`, that is left to any process that is indexing already.
        """
        state = self._current_state()
        if not (self._still_holds(state) if state else self._catch_up(wait)):
            self._mend(wait)

    def survey(self) -> Survey:
        # The library is always written first, so read last it knows all that the engine holds.
        held = self.engine.held()
        return self._compared(held, self.library.entries())

    def _compared(self, held: dict[str, int], entries: Iterable[Entry]) -> Survey:
        whole, lacking = {}, {}
        for entry in entries:
            key, windows = self.key(entry), self.windowing.count(entry.seconds)
            if held.pop(key, 0) == windows:
                whole[key] = windows
            else:
                lacking[key] = entry
        return Survey(whole, lacking, set(held))

    def _state(self, generation: int, windows: int) -> SyncState:
        return SyncState(f"{self.engine.owner} {self._recipe}", generation, windows)

    def _last_state(self) -> SyncState | None:
        last = self.library.index_state.last_sync(self.engine.name)
        return last if last and last == self._state(last.generation, last.windows) else None

    def _current_state(self) -> SyncState | None:
        """The last, if the library has not changed since."""
        last = self._last_state()
        return last if last and last.generation == self.library.index_state.generation else None

    def _still_holds(self, state: SyncState) -> bool:
        return self.engine.windows() == state.windows and self._current_state() == state

    @contextmanager
    def _turn(self, wait: bool) -> Iterator[bool]:
        """Whether this process may change the engine now."""
        library = self.library
        with (
            sole_indexer(library, self._progress)
            if wait
            else library.index_state.locked(None) as sole
        ):
            if sole and library.windowing != self.windowing:
                raise GaonengError("another process has changed the windows; try again")
            yield sole

    def _catch_up(self, wait: bool) -> SyncState | None:
        """Send only what has changed since the last sync. None if that did not suffice."""
        records, count = self.library.index_state, self.windowing.count
        with self._turn(wait) as sole:
            if not (sole and (last := self._last_state())):
                return None
            with self.library.reading():
                generation, changes = records.generation, records.changes_since(last.generation)
                entries = self.library.all_numbered([change.id for change in changes])
            held = self.engine.held([*map(self.key, changes), *map(self.key, entries)])
            self._send(survey := self._compared(held, entries))
            self.mended += len(survey.lacking)
            before = {change.id: count(change.seconds) for change in reversed(changes)}
            gained = sum(count(entry.seconds) for entry in entries) - sum(before.values())
            state = self._state(generation, last.windows + gained)
            if self.engine.windows() != state.windows:
                return None
            records.record_sync(self.engine.name, state)
            return state

    def _survey_mended(self, scope: Scope | None) -> Survey:
        """Waits for another indexer only if videos in `scope` are lacking."""
        survey = self._mend(wait=False) or self.survey()
        if scope and not survey.lacking.keys().isdisjoint(scope):
            return self._mend(wait=True) or survey
        return survey

    def _mend(self, wait: bool) -> Survey | None:
        """Compare every key, and send or delete until the engine agrees with the library."""
        records, sent = self.library.index_state, Counter[str]()
        with self._turn(wait) as sole:
            if not sole:
                return None
            while True:
                generation, survey = records.generation, self.survey()
                if not (survey.lacking or survey.outdated):
                    break
                sent.update([*survey.lacking, *survey.outdated])
                if max(sent.values()) > TRIES:
                    raise self._keeps_losing()
                records.record_sync(self.engine.name, None)
                self._send(survey)
            records.record_sync(
                self.engine.name, self._state(generation, sum(survey.whole.values()))
            )
        self.mended += len(sent.keys() & survey.whole.keys())
        return survey

    def _send(self, survey: Survey) -> None:
        if survey.lacking:
            self._add(survey.lacking)
        if survey.outdated:
            self.engine.remove(survey.outdated)

    def _add(self, entries: dict[str, Entry]) -> None:
        stored = (
            Stored(key, packed, self.windowing)
            for key, entry in self._progress.track("Indexing", entries.items())
            if (packed := self.library.packed(entry))
        )
        with closing(spread(Stored.prepare, stored, Stored.size, self._pool)) as prepared:
            self.engine.add(Documents(key, *fields) for key, fields in prepared)

    def _keeps_losing(self) -> GaonengError:
        return GaonengError(
            f"{self.engine.name} does not keep the windows that it is sent; see gaoneng doctor"
        )
