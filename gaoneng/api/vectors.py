"""Learning word vectors from pictures and what was written about them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from gaoneng import outputs
from gaoneng.api.loading import PathLike
from gaoneng.api.workspace import opened
from gaoneng.errors import GaonengError
from gaoneng.extras import require_extra
from gaoneng.pretrained import model_name
from gaoneng.progress import LOGGED, Progress
from gaoneng.text.folding import fold
from gaoneng.timeline.video import Video
from gaoneng.vectors.captions import read_captions
from gaoneng.vectors.dataset import Described, training_set
from gaoneng.vectors.frames import EVERY, Frame, Projector, moments
from gaoneng.vectors.pictures import Photograph
from gaoneng.vectors.recipe import Recipe
from gaoneng.vectors.training import learn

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
    overwrite: bool = False,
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
    target, inputs = Path(output), [Path(captions)] if captions else []
    outputs.check_output(target, overwrite, inputs)
    with ExitStack() as stack:
        if captions is None:
            projector = stack.enter_context(Projector()) if recipe.uses_pictures else None
            described = _commented(projector, every, lag, progress)
        else:
            described = _captioned(Path(captions), images, recipe, encoding, progress)
        inputs += {each.picture.path for each in described if each.picture}
        outputs.check_not_input(target, inputs)
        dataset = training_set(described, str(captions or "the library"), recipe, network, progress)
    vectors, epochs, best_epoch, losses = learn(dataset, progress)
    with outputs.output(target, overwrite, inputs) as draft:
        vectors.write(draft)
    words, dimensions = vectors.table.shape
    sentences, pictures = (
        len(dataset.corpus.lengths),
        dataset.corpus.picture_count * recipe.uses_pictures,
    )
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


def _captioned(
    path: Path, images: PathLike | None, recipe: Recipe, encoding: str | None, progress: Progress
) -> list[Described]:
    captions = read_captions(path, encoding, progress)
    if not recipe.uses_pictures:
        return [Described(None, fold(texts)) for texts in captions.values()]
    if images is None:
        raise GaonengError(f"{path}: give the folder of its pictures with --images DIR")
    if not any(os.path.isfile(Path(images, name)) for name in captions):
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
        usable = [entry for entry in entries if entry.has_media or not projector]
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
            if projector:
                described += _with_frames(video, said, projector, progress)
            else:
                described += (Described(None, texts) for _, texts in said)
    return described


def _with_frames(
    video: Video, said: Iterable[tuple[float, list[str]]], projector: Projector, progress: Progress
) -> Iterator[Described]:
    for place, group in groupby(said, lambda each: video.time_map.part_at(each[0])):
        if not (media := video.parts[place].media):
            continue
        try:
            end = projector.footage(media).duration
        except GaonengError as error:
            progress.note(f"Skipped: {error}")
            continue
        for time, texts in group:
            if (own_time := time - video.time_map.starts[place]) < end:
                yield Described(Frame(projector, media, own_time), texts)
