"""Training models on the library's labelled videos. One is installed only if it tests well."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from gaoneng import outputs
from gaoneng.api.loading import PathLike
from gaoneng.api.method_setup import given_vectors, note_unknown_words
from gaoneng.api.workspace import opened
from gaoneng.errors import CannotLearn, GaonengError
from gaoneng.evaluate import protocols
from gaoneng.evaluate.protocols import Fold, Prediction, second_ap
from gaoneng.methods.base import Setup, Trained
from gaoneng.methods.models import Model, model_in_use, own_model_path
from gaoneng.methods.registry import METHODS, NameOrClass, method_class, name_of
from gaoneng.progress import LOGGED, Progress
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.example import Example


@dataclass(frozen=True)
class Training:
    method: str
    before: float | None
    """Mean AP of the model in use, on the videos where both can be judged unseen."""
    after: float | None
    """The same for the new one, each video left out in turn. None if no video can test it."""
    saved: Path | None
    """None if the model in use was kept."""
    kept_because: str = ""


def train(
    method: NameOrClass | None = None,
    *,
    output: PathLike | None = None,
    overwrite: bool = False,
    force: bool = False,
    vectors: PathLike | None = None,
    seed: int = 0,
    window: int | None = None,
    step: int | None = None,
    progress: Progress = LOGGED,
) -> list[Training]:
    """Train one method, or every installed one that keeps a model and can use any `vectors`."""
    if output and not method:
        raise GaonengError(f"{output}: one file holds one model; say which with --method")
    if output:
        outputs.check_output(Path(output), overwrite, [Path(vectors)] if vectors else [])
    classes = {name_of(each): method_class(each) for each in ([method] if method else METHODS)}
    if given := given_vectors(vectors, classes, progress):
        classes = {name: chosen for name, chosen in classes.items() if chosen.takes_vectors}
    trainable = {name: chosen for name, chosen in classes.items() if issubclass(chosen, Trained)}
    if not trainable:
        method = name_of(method or "")
        if output:
            raise GaonengError(f"{output}: {method} keeps no model; it learns each time it is used")
        progress.note(f"{method} keeps no model, so there is nothing to train; use it as it is")
        return []
    lacks = []
    for name, chosen in list(trainable.items()):
        try:
            chosen.check_installed(name)
        except CannotLearn as lack:
            lacks.append(lack)
            del trainable[name]
    if not trainable:
        raise lacks[0]
    with opened(None, progress) as workspace:
        examples = workspace.labelled(any(c.reads_unlabelled for c in trainable.values()))
        for missing in lacks:
            progress.note(f"Left out: {missing}")
        note_unknown_words(given, examples, progress)
        return [
            _train(
                name,
                chosen,
                workspace.setup(chosen, window, step, seed, vectors=given),
                examples,
                Path(output) if output else None,
                overwrite,
                force,
                progress,
            )
            for name, chosen in trainable.items()
        ]


def _train(
    name: str,
    chosen: type[Trained],
    setup: Setup,
    examples: Sequence[Example],
    output: Path | None,
    overwrite: bool,
    force: bool,
    progress: Progress,
) -> Training:
    shipped = Model.read(chosen.shipped) if chosen.shipped else None

    def fresh() -> Trained:
        return shipped.restored(chosen, setup) if shipped else chosen(setup)

    scorable = {example.digest for example in examples if protocols.can_be_scored(example)}
    # The new model is built on the shipped one, so that one's training videos cannot test it.
    testable = scorable - set(shipped.seen if shipped else ())
    folds = [
        Fold(training, tests)
        for training, left_out in (protocols.unseen_folds(examples, setup.seed) if testable else ())
        if any(example.labels for example in training)
        and (tests := [example for example in left_out if example.digest in testable])
    ]
    tested = list(protocols.predict(name, fresh, folds, progress))
    rival = None if force or output else model_in_use(name, chosen)
    pairs = list(_rival_aps(Model.read(rival), chosen, setup, tested)) if rival else []
    before = fmean(ap for ap, _ in pairs) if pairs else None
    after = fmean([ap for _, ap in pairs] or map(second_ap, tested)) if tested else None
    if rival and not scorable:
        return Training(name, before, after, None, "no video has both kept and rejected clips")
    if rival and not testable:
        return Training(name, before, after, None, "the shipped model learnt from these videos")
    if rival and (before is None or after is None):
        return Training(name, before, after, None, "too few videos have labels to test it")
    if rival and shipped and _changes_nothing(fresh(), tested):
        return Training(name, before, after, None, "the videos are too unlike to test it")
    if before is not None and after is not None and after < before:
        return Training(name, before, after, None, "it is worse")
    progress.update(f"Training {name}", 0, None)
    method = fresh()
    protocols.fit(name, method, examples)
    seen = [example.digest for example in examples if example.labels]
    curves = {example.video.digest: curve.scores for example, curve in tested}
    path = output or own_model_path(name)
    with outputs.output(output, overwrite) if output else nullcontext(path) as draft:
        Model(name, setup.windowing, method.weights(), seen, curves).write(draft)
    return Training(name, before, after, path)


def _changes_nothing(untrained: Trained, tested: Sequence[Prediction]) -> bool:
    """Whether each left-out video got the curve that it gets with no training at all."""
    return all(
        (untrained.curve(example.video).scores == curve.scores).all() for example, curve in tested
    )


def _rival_aps(
    model: Model, chosen: type[Trained], setup: Setup, tested: Sequence[Prediction]
) -> Iterator[tuple[float, float]]:
    """The AP of the model in use and of the new one, on each video where both can be unseen."""
    method = model.restored(chosen, setup)
    for prediction in tested:
        example = prediction.example
        if example.video.digest in model.left_out:
            curve = Curve(model.left_out[example.video.digest])
        elif example.digest in model.seen:
            continue
        else:
            curve = method.curve(example.video)
        yield second_ap(Prediction(example, curve)), second_ap(prediction)
