"""Adding recordings and label files to the library: the one way in, for every front end."""

import os
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from gaoneng.comments import Reading, video_name
from gaoneng.errors import GaonengError
from gaoneng.indexing.index import Index
from gaoneng.indexing.windows import Prepared, prepare
from gaoneng.library import Entry, Library, PackedPart
from gaoneng.library.entry import Totals
from gaoneng.library.placing import Arrival, Placed, place
from gaoneng.parallel import Pool, in_order, spread
from gaoneng.progress import Progress
from gaoneng.recordings.measuring import seconds_of
from gaoneng.recordings.nights import in_time_order
from gaoneng.recordings.pairing import PartFiles
from gaoneng.recordings.reading import BegunPart, fetch_recording, read_recording
from gaoneng.recordings.recording import Recording
from gaoneng.text.folding import fold
from gaoneng.timeline.labels import read_labels
from gaoneng.timeline.video import Video
from gaoneng.timeline.windows import Windowing

LABEL_SUFFIXES = (".txt", ".csv", ".tsv")


@dataclass
class Indexed:
    """What became of the files: names of videos, and a line for each failure."""

    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    labelled: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


class _Read(NamedTuple):
    parts: list[PackedPart]
    notes: list[str]
    totals: Totals | None = None
    prepared: Prepared | None = None
    video: Video | None = None


class _Unread(NamedTuple):
    """A worker's task. It needs no library."""

    recording: Recording
    reading: Reading
    whole: bool
    """Whether these are all the parts of their video, as far as is known."""
    windowing: Windowing | None
    fetched: Sequence[BegunPart] = ()

    def size(self, copies: int | None = 1) -> int:
        """The bytes in so many of each part's comment files. The first is usually enough."""
        files = (path for part in self.recording.parts for path in part.comments[:copies])
        return sum(path.stat().st_size for path in files if os.path.isfile(path))

    def for_another_machine(self, most_bytes: int) -> _Unread | None:
        """With its files' contents. None if they are too large or at fault: read those here."""
        with suppress(OSError, GaonengError):
            if self.size(copies=None) <= most_bytes:
                fetched = fetch_recording(self.recording, self.reading, whole=self.whole)
                return self._replace(fetched=fetched)
        return None

    def read(self) -> _Read:
        parts, notes = read_recording(
            self.recording, self.reading, whole=self.whole, fetched=self.fetched
        )
        packed = [PackedPart.of(part, self.reading) for part in parts]
        if not (self.whole and parts):
            return _Read(packed, [*notes, *(n for part in parts for n in part.comments.notes)])
        video = Video.of(self.recording.name, parts)
        prepared = prepare(video, self.windowing) if self.windowing else None
        return _Read(packed, [*notes, *video.comments.notes], Totals.of(video), prepared, video)

    def read_for_another_process(self) -> _Read | str:
        try:
            return self.read()._replace(video=None)
        except GaonengError as error:
            return str(error)


def _read_if_sent(task: _Unread | None) -> _Read | str | None:
    return task.read_for_another_process() if task else None


class _Plan(NamedTuple):
    recording: Recording
    current: list[PackedPart]
    """The library's parts for those of its files that have not changed."""
    unread: _Unread | None
    signatures: dict[PartFiles, str]
    """Taken before reading, so that a file which grows meanwhile is read again."""


class Ingest:
    """One run of adding. The options of `reading` that are not given stay as they were."""

    def __init__(
        self,
        library: Library,
        progress: Progress,
        reading: Reading | None = None,
        join: bool | None = None,
        may_replace: bool = False,
        may_be_bare: bool = False,
        pool: Pool | None = None,
    ) -> None:
        self._pool = pool
        self._library, self._progress, self._reading = library, progress, reading or Reading()
        self._join, self._may_replace, self._may_be_bare = join, may_replace, may_be_bare
        self._by_stem = defaultdict[str, dict[int, int | None]](dict)
        """The videos of this run, each with the part that a label file of that stem is for."""
        self.result = Indexed()

    def seconds_of(self, files: PartFiles) -> float:
        """How long a part ran, without measuring it again."""
        held, signature = self._library.parts.from_file(files.paths[0]) or (None, "")
        return held.part.seconds if held and signature == files.signature() else seconds_of(files)

    def add_all(self, recordings: Sequence[Recording], index: Index | None) -> None:
        """On the pool, or else on every core. A bad file is recorded, and the rest go on."""
        with closing(self._stored(recordings, index.windowing if index else None)) as fresh:
            if index:
                index.add(fresh)
                index.sync()
            else:
                list(fresh)

    def add(
        self, recording: Recording, number: int | None, record: Callable[[Placed], None]
    ) -> list[Video]:
        """`record` is called before anything is committed, and may refuse by raising."""
        plan = self._plan(recording, None)
        read = plan.unread.read() if plan.unread else _Read([], [])
        with self._library.writing():
            videos = self._store(plan, read, number)
            for placed in videos:
                record(placed)
        # What was just read spares unpacking it again, unless the library has more.
        return [
            replace(read.video, name=entry.name, id=entry.id, parts=tuple(p.part for p in parts))
            if read.video
            and not entry.speech
            and (read.totals, read.video.duration) == (entry.totals, entry.duration)
            else self._library.video(entry)
            for entry, _, parts, _ in videos
        ]

    def _stored(
        self, recordings: Sequence[Recording], windowing: Windowing | None
    ) -> Generator[tuple[Entry, Prepared]]:
        plans = [
            self._plan(each, windowing)
            for each in self._progress.track("Checking files", recordings)
        ]
        changed = [plan for plan in plans if plan.unread]
        yield from self._carry_out(changed)
        rest = [plan for plan in plans if not plan.unread]
        # A changed file may have been one of two copies, and then no longer stands for the other.
        yield from self._carry_out(
            [self._plan(p.recording, windowing) for p in rest] if changed else rest
        )

    def _carry_out(self, plans: Sequence[_Plan]) -> Iterator[tuple[Entry, Prepared]]:
        with closing(self._read_all([plan.unread for plan in plans if plan.unread])) as reads:
            yield from self._store_all(plans, reads)

    def _store_all(
        self, plans: Sequence[_Plan], reads: Iterator[_Read | str]
    ) -> Iterator[tuple[Entry, Prepared]]:
        for plan in self._progress.track("Indexing", plans) if plans else ():
            read = next(reads) if plan.unread else _Read([], [])  # a lost pool is no file's fault
            try:
                if isinstance(read, str):
                    raise GaonengError(read)
                videos = self._store(plan, read, None)
            except GaonengError as error:
                self.result.failures.append(str(error))
                continue
            for entry, outcome, held, _ in videos:
                as_read = [part.spoken for part in read.parts] == [part.spoken for part in held]
                if (
                    read.prepared
                    and as_read
                    and read.totals == entry.totals
                    and outcome != "unchanged"
                ):
                    yield entry, read.prepared

    def _read_all(self, unread: Sequence[_Unread]) -> Generator[_Read | str]:
        if not self._pool:
            return spread(_Unread.read_for_another_process, unread, _Unread.size)
        tasks = (each.for_another_machine(self._pool.most_bytes) for each in unread)
        reads = in_order(
            _read_if_sent, tasks, lambda task: task.size(None) if task else 0, self._pool
        )
        return (
            read or each.read_for_another_process()
            for each, read in zip(unread, reads, strict=True)
        )

    def _plan(self, recording: Recording, windowing: Windowing | None) -> _Plan:
        known = {
            files: found
            for files in recording.parts
            if (found := self._library.parts.from_file(files.paths[0]))
        }
        held = [part for part, _ in known.values()]
        # A file that was moved is read as it was before, too.
        like = held or self._library.parts.read_specially(recording.parts[0].name)
        like = [part for part in like if held or not any(map(os.path.exists, part.part.files))]
        given = {name: it for name, it in asdict(self._reading).items() if it is not None}
        before = replace(like[0].reading, offset=like[0].part.offset) if like else Reading()
        reading = replace(before, **given)
        signatures = {files: files.signature() for files in recording.parts}
        current = {
            files: part
            for files, (part, signature) in known.items()
            if signature == signatures[files] and part.reading == replace(reading, offset=None)
        }
        if recording.joined:  # its files are placed by one another, so they are read together
            is_one = len(held) == len(recording.parts) and len({part.video for part in held}) == 1
            lengths = [files.given_length for files in recording.parts[:-1]]
            if is_one and None in lengths and any(_lengths_of(held)):
                recording = recording.with_lengths(_lengths_of(held))
            if not (
                is_one
                and len(current) == len(held)
                and (None in lengths or lengths == _lengths_of(held))
            ):
                current = {}
        rest = tuple(files for files in recording.parts if files not in current)
        unread = _Unread(replace(recording, parts=rest), reading, not current, windowing)
        parts = list({part.id: part for part in current.values()}.values())
        return _Plan(recording, parts, unread if rest else None, signatures)

    def _store(self, plan: _Plan, read: _Read, number: int | None) -> list[Placed]:
        recording, library = plan.recording, self._library
        parts = [*plan.current, *read.parts]
        arrival = Arrival(
            recording.name,
            parts if recording.joined else in_time_order(parts),
            read.totals,
            True if recording.joined else self._join,
            self._reading.offset,
            self._may_replace,
            number,
            self._may_be_bare,
        )
        with library.writing():
            videos = place(library, arrival, self._progress)
            holders = {
                os.path.abspath(path): each.id  # noqa: PTH100
                for placed in videos
                for each in placed.parts
                for path in filter(None, (*each.part.files, each.part.media, each.part.subtitles))
            }
            for files, signature in plan.signatures.items() if plan.unread else ():
                paths = map(os.path.abspath, files.comments or files.paths)
                if holder := next(filter(None, map(holders.get, paths)), None):
                    library.parts.remember(files.paths[0], signature, holder)
        if not videos:
            self._progress.note(f"{recording.name} has no comments file, so it is left out.")
        for note in read.notes if videos else ():
            self._progress.note(note)
        for entry, outcome, held, _ in videos:
            getattr(self.result, outcome).append(entry.name)
            self._by_stem[recording.name][entry.id] = None
            # The first of the files that a user joined gives the whole its name.
            for part in held[1:] if recording.joined else held:
                self._by_stem[part.name][entry.id] = part.id
            if len(held) == 1 and not recording.joined:
                self._by_stem[recording.parts[0].name][entry.id] = held[0].id
        return videos

    def add_labels(self, files: Sequence[Path]) -> None:
        """Give each label file to the night or the part of its stem, in place of its last."""
        folded = defaultdict[str, dict[int, int | None]](dict)
        for stem, videos in zip(
            fold([*self._by_stem]) if files else (), self._by_stem.values(), strict=False
        ):
            folded[stem] |= videos
        taken: dict[tuple[int, int | None], Path] = {}
        for path in files:
            stem = video_name(path)
            targets = list((self._by_stem.get(stem) or folded[fold([stem])[0]]).items())
            if not targets:
                self._progress.note(f"{path}: skipped, as no comments file has this name")
            elif len(targets) > 1:
                self._progress.note(
                    f"{path}: skipped, as {len(targets)} comment files have this name; "
                    "index it with the one that it labels"
                )
            elif (first := taken.setdefault(targets[0], path)) != path:
                self._progress.note(f"{path}: skipped, as {first.name} labels the same video")
            else:
                try:
                    self._label(path, *targets[0])
                except GaonengError as error:
                    self.result.failures.append(str(error))

    def _label(self, path: Path, video: int, part: int | None) -> None:
        entry = self._library.numbered(video)
        length = entry.duration if entry and part is None else None
        labels = read_labels(path, self._reading.encoding, length=length)
        for note in labels.notes:
            self._progress.note(note)
        if labels.spans and entry:
            if late := sum(span.start >= entry.seconds for span in labels.spans):
                self._progress.note(f"{path}: {late} of its spans start after the last comment")
            self._library.labels.replace(entry.id, labels.spans, part)
            self.result.labelled.append(entry.name)


def _lengths_of(parts: Sequence[PackedPart]) -> list[float]:
    """The --lengths that joined the files which gave these parts, but for the last."""
    return [(a.part.given_length or 0) if a.id != b.id else 0 for a, b in pairwise(parts)]


def label_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise GaonengError(f"{path}: no such folder; --labels takes a folder of label files")
    return sorted(
        file
        for file in path.iterdir()
        if file.suffix.lower() in LABEL_SUFFIXES and not file.name.startswith(".")
    )
