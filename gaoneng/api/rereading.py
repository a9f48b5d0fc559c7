"""Choosing how a comments file is read: a preview of each choice, and reading it again."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from gaoneng.api.dropping import failed_add, files_of, without_folders
from gaoneng.api.workspace import open_library
from gaoneng.comments import Reading
from gaoneng.comments.collector import Collector
from gaoneng.comments.formats import file_formats
from gaoneng.comments.read import read_file
from gaoneng.comments.source import Source
from gaoneng.errors import GaonengError, Missing
from gaoneng.files import opened
from gaoneng.library import Library, PackedPart
from gaoneng.progress import Progress

LINES_SHOWN, LONGEST_LINE = 8, 200


@dataclass(frozen=True)
class ReadingPreview:
    name: str
    lines: list[str]
    """The file's first, if it is text."""
    columns: list[list[str]]
    """If it is a table: each column's heading, and then its first cells."""
    count: int = 0
    seconds: float = 0
    comments: list[tuple[float, str]] = field(default_factory=list)
    """A few, from first to last."""
    error: str = ""


class _TableSource(Source):
    """Stops the reading once a table has shown its columns."""

    columns: tuple[list[str], ...] = ()

    def show_columns(self, columns: list[list[str]]) -> None:
        self.columns = tuple([cell[:LONGEST_LINE] for cell in column] for column in columns)
        raise GaonengError


def preview(video: int, reading: Reading) -> ReadingPreview:
    """Of the video's first comments file, even if the job that was to add it has failed."""
    with open_library() as library:
        path = next(iter(_comment_files(library, video)), None)
    if not path:
        raise Missing("This video's comments file is gone; add it again")
    shown = ReadingPreview(path.name, [], [])
    with suppress(GaonengError), opened(path, "a comment file") as file:
        source = _TableSource(path, file, reading)
        shown.lines.extend(line[:LONGEST_LINE] for line in source.head.splitlines()[:LINES_SHOWN])
        if reader := next((each for each in file_formats() if each.recognises(source)), None):
            with suppress(GaonengError):
                reader.read(source, Collector(source))
            shown.columns.extend(source.columns)
    try:
        comments = read_file(path, reading).comments
    except GaonengError as error:
        return replace(shown, error=without_folders(str(error)))
    rows = range(0, len(comments), len(comments) // LINES_SHOWN + 1)
    some = [(float(comments.times[row]), comments.texts[row][:LONGEST_LINE]) for row in rows]
    last = float(comments.times.max(initial=0))
    return replace(shown, count=len(comments), seconds=last, comments=some)


def _comment_files(library: Library, video: int) -> list[Path]:
    if entry := library.numbered(video):
        return [path for each in library.parts.layout(entry.id).parts for path in each.part.files]
    job = failed_add(library, video)
    return [file.path for file in files_of(library, job) if file.kind == "comments"] if job else []


def read_again(library: Library, video: int | None, reading: Reading, progress: Progress) -> None:
    """Its clips and offsets stay. If any file cannot be read so, nothing changes."""
    read = {}
    for held in library.parts.layout(library.entry(video).id).parts:
        if held.part.files[1:]:
            raise GaonengError(f"{held.name} was joined from several files; use gaoneng index")
        for path in held.part.files:
            read[held.id] = read_file(path, reading, held.part.length or None).comments
            for note in read[held.id].notes:
                progress.note(note)

    def with_new_comments(held: PackedPart) -> PackedPart:
        new = PackedPart.of(held.part.with_comments(read[held.id]), reading)
        return replace(
            held,
            part=new.part,
            digest=new.digest,
            comments=new.comments,
            reading=new.reading,
            chunks=new.chunks,
        )

    with library.writing():
        entry = library.entry(video)
        parts = library.parts.layout(entry.id).parts
        library.save(
            entry.id, entry.name, [with_new_comments(p) if p.id in read else p for p in parts]
        )
