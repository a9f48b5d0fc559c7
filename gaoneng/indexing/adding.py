"""Adding comment files and label files to the library and its index."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gaoneng.comments import Reading, video_name
from gaoneng.engine.interface import Documents
from gaoneng.errors import GaonengError
from gaoneng.files import as_text
from gaoneng.indexing.index import Index
from gaoneng.indexing.sources import (
    MEDIA_SUFFIXES,
    companion,
    lengths_of,
    reading_of,
    source_of,
    stamp_of,
    subtitles_beside,
)
from gaoneng.indexing.windows import Fields, Unread
from gaoneng.library import Entry, Library, Origin, Packed
from gaoneng.parallel import spread
from gaoneng.progress import Progress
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


class _Files(NamedTuple):
    unread: Unread
    origin: Origin
    current: Entry | None
    """The library's video, if the files have not changed since it was read."""


class Adder:
    """One run of adding files. A bad file is recorded, and the rest go on."""

    def __init__(self, library: Library, reading: Reading | None, progress: Progress) -> None:
        """With no `reading`, a file is read as it was the last time."""
        self._library, self._reading, self._progress = library, reading, progress
        self._by_stem: defaultdict[str, dict[int, Entry]] = defaultdict(dict)
        self.result = Indexed()

    def add_comments(
        self,
        videos: Sequence[Sequence[Path]],
        lengths: Sequence[float] | None,
        index: Index | None,
    ) -> None:
        """Store each video, given as its files, and index those that are new or changed."""
        windowing = index.windowing if index else None
        tracked = self._progress.track("Checking files", videos)
        files = [self._look_at(paths, lengths, windowing) for paths in tracked]
        # A copy that stood for a file is about to change, and will then stand for it no more.
        changing = {each.origin.source for each in files if not each.current}
        files = [
            each._replace(current=None)
            if each.current and each.current.source in changing
            else each
            for each in files
        ]
        fresh = self._stored(files)
        if index:
            index.engine.add(Documents(index.key(entry), *fields) for entry, fields in fresh)
            index.sync()
        else:
            for _ in fresh:
                pass

    def _look_at(
        self, paths: Sequence[Path], lengths: Sequence[float] | None, windowing: Windowing | None
    ) -> _Files:
        source = source_of(paths)
        entry = self._library.from_source(source)
        last = entry.stamp if entry and not self._reading else ""
        reading, lengths = self._reading or reading_of(last), lengths or lengths_of(last)
        origin = Origin(source, stamp_of(paths, reading, lengths))
        if entry is None and origin.stamp:
            current = self._library.copied_from(origin)
        else:
            current = entry if entry and entry.stamp == origin.stamp else None
        return _Files(Unread(paths, reading, lengths, windowing), origin, current)

    def _stored(self, videos: Sequence[_Files]) -> Iterator[tuple[Entry, Fields]]:
        unread = (files.unread for files in videos if not files.current)
        prepared = spread(Unread.prepare, unread, Unread.size)
        for files in self._progress.track("Indexing", videos):
            path, entry = files.unread.paths[0], files.current
            if entry:
                self.result.unchanged.append(entry.name)
            elif isinstance(read := next(prepared), str):
                self.result.failures.append(read)
            else:
                entry, differs = self._store(read[0], path, files.origin)
                if entry and differs:
                    yield entry, read[1]
            if entry:
                media, subtitles = companion(path, MEDIA_SUFFIXES), subtitles_beside(path)
                set_companions(self._library, entry, media, subtitles, self._progress)
                self._by_stem[video_name(path)][entry.id] = entry

    def _store(self, video: Packed, path: Path, origin: Origin) -> tuple[Entry | None, bool]:
        """The video's entry, unless it is refused, and whether its comments are new."""
        before = self._library.from_source(origin.source)
        if before and before.comments and not video.comments:
            self.result.failures.append(
                f"{path} holds no comments now, so the library keeps those it had; "
                "to drop them, run gaoneng remove"
            )
            return None, False
        for note in video.notes:
            self._progress.note(note)
        before = before or self._library.copy_of(video)
        entry = save(self._library, video, origin, self._progress)
        if before and before.digest == entry.digest:
            self.result.unchanged.append(entry.name)
            return entry, False
        (self.result.changed if before else self.result.added).append(entry.name)
        return entry, True

    def add_labels(self, files: Sequence[Path]) -> None:
        """Give each label file to the comments of its stem, in place of their earlier labels."""
        taken: dict[int, Path] = {}
        for path in files:
            entries = self._named(video_name(path))
            if not entries:
                self._progress.note(f"{path}: skipped, as no comments file has this name")
            elif len(entries) > 1:
                self._progress.note(
                    f"{path}: skipped, as {len(entries)} comment files have this name; "
                    "index it with the one that it labels"
                )
            elif (first := taken.setdefault(entries[0].id, path)) != path:
                self._progress.note(f"{path}: skipped, as {first.name} labels the same video")
            else:
                try:
                    self._label(entries[0], path)
                except GaonengError as error:
                    self.result.failures.append(str(error))

    def _named(self, stem: str) -> list[Entry]:
        """The videos of this run with a stem; failing that, with it in another case or script."""
        if stem in self._by_stem:
            return list(self._by_stem[stem].values())
        return self._by_folded_stem[fold([stem])[0]]

    @cached_property
    def _by_folded_stem(self) -> defaultdict[str, list[Entry]]:
        groups = defaultdict[str, list[Entry]](list)
        for stem, group in zip(fold([*self._by_stem]), self._by_stem.values(), strict=True):
            groups[stem] += group.values()
        return groups

    def _label(self, entry: Entry, path: Path) -> None:
        labels = read_labels(path, self._reading.encoding if self._reading else None)
        for note in labels.notes:
            self._progress.note(note)
        if not labels.spans:
            return
        if late := sum(span.start >= entry.seconds for span in labels.spans):
            self._progress.note(f"{path}: {late} of its spans start after the last comment")
        self._library.set_labels(entry, labels.spans)
        self.result.labelled.append(entry.name)


def save(library: Library, video: Video | Packed, origin: Origin, progress: Progress) -> Entry:
    """Store a video, and say so if another file has its name."""
    known = library.from_source(origin.source)
    entry = library.save(video, origin)
    if entry.name != video.name and not known:
        progress.note(
            f"{origin.source.splitlines()[0]}: the library has other comments named "
            f'"{video.name}", so these are "{entry.name}"'
        )
    return entry


def set_companions(
    library: Library, entry: Entry, media: Path | None, subtitles: Path | None, progress: Progress
) -> None:
    """Note a video's other files, unless the library, which holds text, cannot hold the path."""

    def storable(path: Path | None) -> Path | None:
        if (text := as_text(str(path))) == str(path):
            return path
        progress.note(f"{text}: left out, as its path is not Unicode; rename its folder")
        return None

    library.set_companions(entry, storable(media), storable(subtitles))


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
