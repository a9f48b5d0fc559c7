"""The labels and decisions that training would use, as a list or as label files."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

from gaoneng.api.workspace import open_library
from gaoneng.errors import Missing
from gaoneng.library.jobs import DONE, JobStatus
from gaoneng.library.reviews import Tally
from gaoneng.methods.models import own_model_path
from gaoneng.methods.registry import DEFAULT
from gaoneng.text.file_names import fit_name
from gaoneng.timeline.labels import format_labels


@dataclass(frozen=True)
class LabelledVideo:
    id: int
    name: str
    kept: int
    rejected: int
    from_file: int
    """Spans in its label file."""
    has_both_marks: bool
    """Whether it has POS and NEG time, without which no model can be judged on it."""


@dataclass(frozen=True)
class ModelInUse:
    own: bool
    """Whether it was trained here, rather than shipped."""
    changed: float | None
    """When it was trained, as Unix time."""
    set_aside: bool
    """Whether there is a model of the user's to go back to."""


@dataclass(frozen=True)
class TrainingData:
    videos: list[LabelledVideo]
    own_model: bool
    """Whether the model in use was trained here, rather than shipped."""
    training: JobStatus | None
    """The last, unless the model in use has changed since it ended."""
    model: ModelInUse


def _set_aside_path() -> Path:
    return own_model_path(DEFAULT).with_suffix(".set-aside")


def model_in_use() -> ModelInUse:
    own = own_model_path(DEFAULT)
    changed = own.stat().st_mtime if own.exists() else None
    return ModelInUse(changed is not None, changed, _set_aside_path().exists())


def use_model(own: bool) -> ModelInUse:
    """Go back to the shipped model, which sets the user's aside; or take that up again."""
    path, aside = own_model_path(DEFAULT), _set_aside_path()
    if own and not path.exists():
        if not aside.exists():
            raise Missing("You have no model of your own; train one first")
        aside.replace(path)
    elif not own and path.exists():
        path.replace(aside)
    return model_in_use()


def training_data() -> TrainingData:
    with open_library() as library:
        tallies = library.reviews.tallies()
        entries, job = library.entries(), library.jobs.latest("train")
    videos = []
    for entry in entries:
        _, kept, rejected = tallies.get(entry.id, Tally())
        if entry.labels or rejected:
            from_file = entry.labels - kept
            both = bool(from_file or (kept and rejected))
            videos.append(LabelledVideo(entry.id, entry.name, kept, rejected, from_file, both))
    model = model_in_use()
    if job and job.state == DONE and job.result.get("model", 0) != model.changed:
        job = None
    return TrainingData(videos, model.own, job and JobStatus.of(job), model)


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
