"""The library's videos as a list, a page at a time."""

from dataclasses import dataclass

from gaoneng.api.reviews import notes_on
from gaoneng.api.workspace import open_library
from gaoneng.library import Entry, Library
from gaoneng.library.reviews import Summary, Tally
from gaoneng.text.folding import fold


@dataclass(frozen=True)
class Listed:
    id: int
    name: str
    comments: int
    seconds: float
    has_media: bool
    analysed: bool
    open: int
    kept: int
    rejected: int
    best: float | None
    outline: list[int]
    notes: list[str]
    """On its files: what was left out, cut off or mended."""
    live: bool


@dataclass(frozen=True)
class Room:
    room: str
    streamer: str
    nights: list[Listed]
    """The newest, newest first."""
    total: int


def listing(name: str = "", top: int | None = None) -> tuple[list[Listed], int]:
    """The newest videos whose names hold `name`, in either script, and how many there are."""
    with open_library() as library:
        entries = sorted(library.entries(), key=lambda entry: -entry.id)
        if name := name.strip():
            wanted, *names = fold([name, *(entry.name for entry in entries)])
            entries = [entry for entry, each in zip(entries, names, strict=True) if wanted in each]
        live = library.watched.live_videos()
        return [_listed(library, e, live) for e in entries[:top]], len(entries)


def rooms(top: int) -> list[Room]:
    """The watched rooms with their `top` newest nights: the live ones, then by their last night."""
    with open_library() as library, library.reading():
        live, by_room = library.watched.live_videos(), dict[str, tuple[str, list[int]]]()
        for room, streamer, video in library.watched.on_the_page():
            by_room.setdefault(room, (streamer, []))[1].append(video)
        found = [
            Room(
                room,
                streamer,
                [_listed(library, library.entry(n), live) for n in ids[:top]],
                len(ids),
            )
            for room, (streamer, ids) in by_room.items()
        ]
    return sorted(found, key=lambda room: not room.nights[0].live)


def _listed(library: Library, entry: Entry, live: set[int]) -> Listed:
    summary = library.reviews.summary(entry.id)
    tally, best, outline = summary or Summary(Tally(), None, b"")
    return Listed(
        entry.id,
        entry.name,
        entry.comments,
        entry.duration or entry.seconds,
        has_media=bool(entry.has_media),
        analysed=summary is not None,
        best=best,
        outline=list(outline),
        notes=notes_on(library, entry, entry.id in live),
        live=entry.id in live,
        **tally._asdict(),
    )
