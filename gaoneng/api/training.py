"""Training models on the library's labelled videos, never trading one for a worse one unasked."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from gaoneng.api.loading import PathLike
from gaoneng.api.workspace import opened
from gaoneng.errors import CannotLearn, GaonengError
from gaoneng.evaluate import protocols
from gaoneng.evaluate.protocols import Prediction, second_ap
from gaoneng.methods.base import Setup, Trained
from gaoneng.methods.models import Model, model_in_use, own_model_path
from gaoneng.methods.registry import METHODS, method_class
from gaoneng.progress import LOGGED, Progress
from gaoneng.timeline.example import Example


@dataclass(frozen=True)
class Training:
    method: str
    before: float | None
    """Mean AP of the model in use, on the videos where both can be judged unseen."""
    after: float | None
    """The same for the new one, each video left out in turn. None with one labelled video."""
    saved: Path | None
    """None if the model in use was kept."""


def train(
    method: str | None = None,
    *,
    output: PathLike | None = None,
    force: bool = False,
    seed: int = 0,
    window: int | None = None,
    step: int | None = None,
    progress: Progress = LOGGED,
) -> list[Training]:
    """Train one method, or every installed one that keeps a model."""
    if output and not method:
        raise GaonengError(f"{output}: one file holds one model; say which with --method")
    classes = {name: method_class(name) for name in ([method] if method else METHODS)}
    trainable = {name: chosen for name, chosen in classes.items() if issubclass(chosen, Trained)}
    if not trainable:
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
        return [
            _train(
                name,
                chosen,
                workspace.setup(chosen, window, step, seed),
                examples,
                Path(output) if output else None,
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
    force: bool,
    progress: Progress,
) -> Training:
    shipped = Model.read(chosen.shipped) if chosen.shipped else None

    def fresh() -> Trained:
        return shipped.restored(chosen, setup) if shipped else chosen(setup)

    folds = protocols.unseen_folds(examples, setup.seed)
    tested = protocols.predict(name, fresh, folds, progress) if len(folds) > 1 else ()
    after = {prediction.example.video.digest: second_ap(prediction) for prediction in tested}
    rival = None if force or output else model_in_use(name, chosen)
    before = _unseen_aps(Model.read(rival), chosen, setup, examples) if rival else {}
    both = [digest for digest in after if digest in before]
    mean_before = fmean(before[digest] for digest in both) if both else None
    mean_after = fmean(after[digest] for digest in both or after) if after else None
    if rival and (mean_before is None or mean_after is None or mean_after < mean_before - 1e-9):
        return Training(name, mean_before, mean_after, None)
    progress.update(f"Training {name}", 0, None)
    method = fresh()
    protocols.fit(name, method, examples)
    seen = {e.video.digest: after.get(e.video.digest) for e in examples if e.labels}
    path = output or own_model_path(name)
    Model(name, setup.windowing, method.weights(), seen).write(path)
    return Training(name, mean_before, mean_after, path)


def _unseen_aps(
    model: Model, chosen: type[Trained], setup: Setup, examples: Sequence[Example]
) -> dict[str, float]:
    """A model's AP on each labelled video. Where it learnt from one, that from its own test."""
    method = model.restored(chosen, setup)
    aps = {
        e.video.digest: model.seen[e.video.digest]
        if e.video.digest in model.seen
        else second_ap(Prediction(e, method.curve(e.video)))
        for e in examples
        if e.labels
    }
    return {digest: ap for digest, ap in aps.items() if ap is not None}
