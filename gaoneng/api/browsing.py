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


def listing(name: str = "", top: int | None = None) -> tuple[list[Listed], int]:
    """The newest videos whose names hold `name`, in either script, and how many there are."""
    with open_library() as library:
        entries = sorted(library.entries(), key=lambda entry: -entry.id)
        if name := name.strip():
            wanted, *names = fold([name, *(entry.name for entry in entries)])
            entries = [entry for entry, each in zip(entries, names, strict=True) if wanted in each]
        return [_listed(library, e) for e in entries[:top]], len(entries)


def _listed(library: Library, entry: Entry) -> Listed:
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
        notes=notes_on(library, entry),
        **tally._asdict(),
    )
