"""What the reviews have to teach, and the same as label files."""

import io
import zipfile
from dataclasses import dataclass

from gaoneng.api.studio.holdings import Missing, fit_name, open_library
from gaoneng.api.studio.queueing import JobStatus
from gaoneng.library.reviews import Tally
from gaoneng.methods.models import own_model_path
from gaoneng.methods.registry import DEFAULT
from gaoneng.timeline.labels import format_labels


@dataclass(frozen=True)
class Lesson:
    id: int
    name: str
    kept: int
    rejected: int
    from_file: int
    """Spans in its label file."""
    has_both_marks: bool
    """Whether it has POS and NEG time, without which no model can be judged on it."""


@dataclass(frozen=True)
class Lessons:
    videos: list[Lesson]
    own_model: bool
    """Whether the model in use was trained here, rather than shipped."""
    training: JobStatus | None
    """The last."""


def lessons() -> Lessons:
    with open_library() as library:
        tallies = library.reviews.tallies()
        entries, job = library.entries(), library.jobs.latest("train")
    videos = []
    for entry in entries:
        _, kept, rejected = tallies.get(entry.id, Tally())
        if entry.labels or rejected:
            from_file = entry.labels - kept
            both = bool(from_file or (kept and rejected))
            videos.append(Lesson(entry.id, entry.name, kept, rejected, from_file, both))
    return Lessons(videos, own_model_path(DEFAULT).exists(), job and JobStatus.of(job))


def label_archive() -> bytes:
    """A ZIP of label files: each video's highlights in label/, and what it lost in rejected/."""
    files: dict[str, str] = {}
    taken: set[str] = set()
    with open_library() as library:
        for entry in library.entries():
            name = fit_name(f"{entry.name}.txt")
            if name.casefold() in taken:
                name = f"{entry.id} {name}"
            taken.add(name.casefold())
            rejected = library.reviews.spans(entry.id, "rejected")
            for folder, spans in (("label", library.marks(entry)[0]), ("rejected", rejected)):
                if spans:
                    files[f"{folder}/{name}"] = format_labels(sorted(spans))
    if not files:
        raise Missing("There are no labels yet; keep or reject some clips")
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()
