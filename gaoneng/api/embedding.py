"""Learning word vectors from pictures and what was written about them."""

import os
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gaoneng.api.loading import PathLike
from gaoneng.api.workspace import opened
from gaoneng.errors import GaonengError
from gaoneng.lazy import require_extra
from gaoneng.pretrained import model_name
from gaoneng.progress import LOGGED, Progress
from gaoneng.text.folding import fold
from gaoneng.text.vectors import holds_vectors
from gaoneng.vision.captions import read_captions
from gaoneng.vision.frames import EVERY, Frame, Projector, moments
from gaoneng.vision.lessons import Described, lesson_of
from gaoneng.vision.pictures import Photograph
from gaoneng.vision.recipe import Recipe
from gaoneng.vision.training import learn

CNN = "microsoft/resnet-50"
LIBRARY_MIN_WORDS = 1  # few comments have the four words that a caption must
LONGEST_WAIT = 600  # seconds, for --every and --lag


@dataclass(frozen=True)
class Embedded:
    """What `gaoneng embed train --json` prints."""

    output: str
    model: str
    words: int
    dimensions: int
    sentences: int
    pictures: int
    epochs: int
    best_epoch: int
    """The one that the vectors are from."""
    losses: list[float]
    """After each epoch, on the pictures held out. Skip-gram has none."""


def embed(
    captions: PathLike | None = None,
    *,
    output: PathLike,
    images: PathLike | None = None,
    library: bool = False,
    cnn: PathLike | None = None,
    every: float | None = None,
    lag: float | None = None,
    encoding: str | None = None,
    progress: Progress = LOGGED,
    **settings: Any,
) -> Embedded:
    """Write word vectors, learnt from a caption file or from the library's frames and comments.

    The keywords are the options of `gaoneng embed train`; `settings` are the fields of `Recipe`.
    """
    if library == (captions is not None):
        raise GaonengError("give either a file of captions with --images DIR, or --library")
    if library and (images or encoding):
        raise GaonengError("--images and --encoding go with a file of captions, not --library")
    if not library and (every, lag) != (None, None):
        raise GaonengError("--every and --lag go with --library")
    every = EVERY if every is None else every
    if not (0.5 <= every <= LONGEST_WAIT and 0 <= (lag or 0) <= LONGEST_WAIT):
        raise GaonengError(f"--every is from 0.5 to {LONGEST_WAIT} s, and --lag from 0 to the same")
    if library:
        settings.setdefault("min_words", LIBRARY_MIN_WORDS)
    recipe = Recipe(**settings)
    network = model_name(cnn or CNN, CNN)
    require_extra("vision", "embed train")
    _check_output(target := Path(output))
    with ExitStack() as stack:
        if captions is None:
            projector = stack.enter_context(Projector()) if recipe.sees else None
            described = _commented(projector, every, lag, progress)
        else:
            described = _captioned(Path(captions), images, recipe, encoding, progress)
        lesson = lesson_of(described, str(captions or "the library"), recipe, network, progress)
    vectors, epochs, best_epoch, losses = learn(lesson, progress)
    vectors.write(target)
    words, dimensions = vectors.table.shape
    sentences, pictures = len(lesson.corpus.lengths), lesson.corpus.picture_count * recipe.sees
    return Embedded(
        str(output),
        recipe.model,
        words,
        dimensions,
        sentences,
        pictures,
        epochs,
        best_epoch,
        losses,
    )


def _check_output(path: Path) -> None:
    """Before the work, which may be long."""
    if path.exists() and not (path.is_file() and holds_vectors(path)):
        raise GaonengError(f"{path} exists and holds no word vectors; give -o another name")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise GaonengError(f"{path} cannot be written in {folder}; give -o another place")


def _captioned(
    path: Path, images: PathLike | None, recipe: Recipe, encoding: str | None, progress: Progress
) -> list[Described]:
    captions = read_captions(path, encoding, progress)
    if not recipe.sees:
        return [Described(None, fold(texts)) for texts in captions.values()]
    if images is None:
        raise GaonengError(f"{path}: give the folder of its pictures with --images DIR")
    if not any(os.path.isfile(Path(images, name)) for name in captions):  # noqa: PTH113
        raise GaonengError(
            f"{images} holds no picture that {path} names, such as {next(iter(captions))}. "
            "Give --images their folder."
        )
    return [
        Described(Photograph(Path(images, name)), fold(said)) for name, said in captions.items()
    ]


def _commented(
    projector: Projector | None, every: float, lag: float | None, progress: Progress
) -> list[Described]:
    """With no `projector`, the comments alone, so that videos without media count too."""
    described: list[Described] = []
    with opened(None, progress) as workspace:
        workspace.check_not_empty()
        entries = workspace.library.entries()
        usable = [entry for entry in entries if entry.media or not projector]
        if not usable:
            raise GaonengError(
                "no video in the library has a video file. Put each beside its comments, under the "
                "same name, and run gaoneng index again; or use --model contrastive-text."
            )
        if len(usable) < len(entries):
            progress.note(f"Left out {len(entries) - len(usable):,} that have no video file.")
        # The same comments, held twice, would be both learnt from and validated on.
        for entry in progress.track("Loading videos", {e.digest: e for e in usable}.values()):
            video = workspace.library.video(entry)
            said = moments(video, every, lag)
            if not (projector and video.media):
                described += (Described(None, texts) for _, texts in said)
                continue
            try:
                end = projector.footage(video.media).duration
            except GaonengError as error:
                progress.note(f"Skipped: {error}")
                continue
            described += (
                Described(Frame(projector, video.media, t), s) for t, s in said if t < end
            )
    return described
