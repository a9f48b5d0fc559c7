"""Getting a method ready, and having it score one video."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from gaoneng.api.loading import PathLike
from gaoneng.errors import GaonengError
from gaoneng.methods.base import Method, Setup, Trained
from gaoneng.methods.models import Model, model_in_use, not_a_model, own_model_path
from gaoneng.methods.registry import DEFAULT, NameOrClass, is_built_in, method_class, name_of
from gaoneng.progress import Progress
from gaoneng.timeline.example import Example
from gaoneng.timeline.video import Video
from gaoneng.timeline.windows import Windowing

if TYPE_CHECKING:
    from gaoneng.text.vectors import WordVectors

KINDS = ("film", "live")
LEAST_KNOWN = 0.5  # of the comments' words: vectors that know fewer get a note


def method_meant(
    asked: NameOrClass | None, model: Path | None, vectors: PathLike | None
) -> NameOrClass:
    """The one that was asked for, or else the one that the model or the vectors are for."""
    if asked is not None:
        return asked
    trained = Model.read(model).method if model else "word2vec" if vectors else DEFAULT
    # A model file must not be able to name code to run.
    return trained if is_built_in(trained) else DEFAULT


@contextmanager
def ready_method(
    asked: NameOrClass,
    video: Video,
    *,
    model: Path | None,
    vectors: PathLike | None,
    kind: str | None,
    window: int | None,
    step: int | None,
    solr: str | None,
    progress: Progress,
) -> Iterator[Method]:
    """The method with its model, or fitted to the library's other videos, as it needs."""
    if kind not in (None, *KINDS):
        raise GaonengError(f"--kind is {' or '.join(KINDS)}, not {kind}")
    name, chosen = name_of(asked), method_class(asked)
    given = given_vectors(vectors, {name: chosen}, progress)
    if issubclass(chosen, Trained) and (given is None or _holds(name, model, given)):
        yield _restored(name, chosen, model, Setup(kind=kind), window, step)
    elif model:
        raise GaonengError(f"{model}: {name} takes no model; leave out --model or --method")
    elif not (chosen.needs_index or chosen.learns()):
        yield chosen(Setup(Windowing().changed(window, step), kind=kind, vectors=given))
    else:
        from gaoneng.api.workspace import opened
        from gaoneng.evaluate.protocols import check_labels, fit

        with opened(solr, progress) as workspace:
            examples = workspace.examples(chosen.reads_unlabelled, chosen.needs_index)
            examples = others(examples, video)
            check_labels(name, chosen, examples)
            note_unknown_words(given, examples, progress)
            method = chosen(workspace.setup(chosen, window, step, kind=kind, vectors=given))
            fit(name, method, examples)
            yield method


def given_vectors(
    path: PathLike | None, classes: Mapping[str, type[Method]], progress: Progress
) -> WordVectors | None:
    """The vectors at `path`, which one of the methods must be able to use."""
    if path is None:
        return None
    if not any(chosen.takes_vectors for chosen in classes.values()):
        raise GaonengError(
            f"{path}: {' and '.join(classes)} cannot use --vectors; "
            "give --method word2vec or word2vec-weighted"
        )
    from gaoneng.text.vectors import read_vectors

    return read_vectors(Path(path), progress=progress)


def note_unknown_words(
    given: WordVectors | None, examples: Sequence[Example], progress: Progress
) -> None:
    if given:
        known = [w in given.rows for e in examples for line in e.video.words for w in line.split()]
        if 0 < sum(known) < LEAST_KNOWN * len(known):
            progress.note(
                f"--vectors knows only {sum(known) / len(known):.0%} of the comments' words; "
                "gaoneng embed train --library learns the library's own"
            )


def _holds(name: str, model: Path | None, given: WordVectors) -> bool:
    """Whether the named model, or else the user's own, was trained with these very vectors."""
    path = model or own_model_path(name)
    holds = bool(model or path.exists()) and Model.read(path).given_vectors == given.digest
    if model and not holds:
        raise GaonengError(
            f"{model} was trained with other vectors, and holds them; leave out --vectors"
        )
    return holds


def others(examples: list[Example], video: Video) -> list[Example]:
    """Without the video itself, under whatever name, and other downloads of its name."""
    return [e for e in examples if not e.video.is_copy_of(video) and e.video.name != video.name]


def _restored(
    name: str,
    chosen: type[Trained],
    path: Path | None,
    setup: Setup,
    window: int | None,
    step: int | None,
) -> Trained:
    path = path or model_in_use(name, chosen)
    if path is None:
        chosen.check_installed(name)
        raise GaonengError(f"{name} has no model yet; run gaoneng train --method {name}")
    model = Model.read(path)
    if model.method != name:
        raise GaonengError(f"{path}: a model of {model.method}, not {name}; leave out --method")
    if model.windowing.changed(window, step) != model.windowing:
        raise GaonengError(
            f"{name} takes no --window or --step here, as its model settles them; leave them out"
        )
    try:
        return model.restored(chosen, setup)
    except KeyError:
        raise not_a_model(path) from None
