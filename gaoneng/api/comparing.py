"""Comparing methods. Each is fitted afresh: no saved or shipped model is read or changed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gaoneng.api.finding import Highlights
from gaoneng.api.loading import AS_IT_IS, Loaded, PathLike, load
from gaoneng.api.scoring import admit, given_vectors, note_unknown_words, others
from gaoneng.api.workspace import Workspace, opened
from gaoneng.errors import CannotLearn, GaonengError
from gaoneng.evaluate import protocols
from gaoneng.evaluate.protocols import Figures, Fold, Prediction
from gaoneng.evaluate.sweep import SweepRow, sweep_count
from gaoneng.indexing.adding import Adder, label_files
from gaoneng.indexing.sources import listed_files
from gaoneng.methods.base import Method
from gaoneng.methods.registry import METHODS, method_class
from gaoneng.progress import LOGGED, Progress
from gaoneng.text.vectors import WordVectors
from gaoneng.timeline.example import Example
from gaoneng.timeline.windows import Windowing

LEAK = (
    "Shuffled windows overlap, so test windows share comments with training windows. These "
    "figures leak, and say little of a new video: for that, use --protocol unseen."
)


@dataclass(frozen=True, eq=False)
class Comparison:
    """One method's results."""

    method: str
    protocol: str
    windowing: Windowing
    predictions: list[Prediction]

    def figures(self, video: str | None = None) -> Figures:
        """On all the labelled videos, or on one."""
        measure = protocols.FIGURES[self.protocol]
        chosen = [p for p in self.predictions if video in (None, p.example.video.name)]
        return measure(chosen, self.windowing)

    @property
    def videos(self) -> list[str]:
        return sorted({prediction.example.video.name for prediction in self.predictions})

    def as_dict(self, video: str | None = None) -> dict[str, Any]:
        """What `gaoneng compare --json` prints."""
        return {
            "method": self.method,
            "protocol": self.protocol,
            **({"video": video} if video else {}),
            **asdict(self.figures(video)),
        }

    def highlights(self) -> list[Highlights]:
        """Each left-out video's curve, and its ten clips of at most 30 s."""
        return [
            Highlights.of(example.video, self.method, curve, protocols.TEN_SHORT_CLIPS)
            for example, curve in sorted(self.predictions, key=lambda p: p.example.video.name)
        ]


def compare(
    methods: Sequence[str] = (),
    *,
    protocol: str = "unseen",
    data: PathLike | None = None,
    labels: PathLike | None = None,
    vectors: PathLike | None = None,
    seed: int = 0,
    window: int | None = None,
    step: int | None = None,
    solr: str | None = None,
    progress: Progress = LOGGED,
) -> list[Comparison]:
    """Test methods (by default, all that can run) on the library's labelled videos.

    `data` and `labels` are folders to use in place of the library. The methods that take word
    `vectors` use those and learn none.
    """
    if protocol not in protocols.FIGURES:
        raise GaonengError(f"--protocol is {' or '.join(protocols.FIGURES)}, not {protocol}")
    classes = _classes(methods)
    given = given_vectors(vectors, classes, progress)
    with _videos(data, labels, window, step, solr, progress) as workspace:
        examples = workspace.labelled(any(c.reads_unlabelled for c in classes.values()))
        note_unknown_words(given, examples, progress)
        windowing = workspace.library.windowing.changed(window, step)
        if protocol == "shuffled":
            folds = protocols.shuffled_folds(examples, windowing, seed)
            progress.note(LEAK)
        else:
            folds = protocols.unseen_folds(examples, seed)
        tested = _test(workspace, classes, folds, windowing, seed, given, skipping=not methods)
        return [Comparison(name, protocol, windowing, found) for name, found in tested.items()]


def compare_on(
    video: PathLike,
    methods: Sequence[str] = (),
    *,
    data: PathLike | None = None,
    labels: PathLike | None = None,
    vectors: PathLike | None = None,
    seed: int = 0,
    window: int | None = None,
    step: int | None = None,
    solr: str | None = None,
    progress: Progress = LOGGED,
) -> list[Comparison]:
    """Each method's curve for one video, a name or a file, having learnt from the others."""
    classes = _classes(methods)
    given = given_vectors(vectors, classes, progress)
    with _videos(data, labels, window, step, solr, progress) as workspace:
        library = workspace.library
        if Path(video).is_file():
            loaded = load(video, AS_IT_IS, None, progress)
        else:
            loaded = Loaded(library.video(workspace.entry(str(video))))
        if any(chosen.needs_index for chosen in classes.values()):
            admit(workspace, loaded)
        copy = max(library.with_digest(loaded.video.digest), key=attrgetter("labels"), default=None)
        test = Example(loaded.video, *library.marks(copy)) if copy else Example(loaded.video)
        examples = workspace.examples(any(c.reads_unlabelled for c in classes.values()))
        note_unknown_words(given, examples, progress)
        fold = Fold(others(examples, loaded.video), [test])
        windowing = library.windowing.changed(window, step)
        tested = _test(workspace, classes, [fold], windowing, seed, given, skipping=not methods)
        return [Comparison(name, "unseen", windowing, found) for name, found in tested.items()]


def sweep(
    *, data: PathLike | None = None, labels: PathLike | None = None, progress: Progress = LOGGED
) -> list[SweepRow]:
    """`count` on the labelled videos, at each window length and threshold of the study."""
    with _videos(data, labels, None, None, None, progress) as workspace:
        return sweep_count(workspace.labelled())


def _classes(methods: Sequence[str]) -> dict[str, type[Method]]:
    names = [methods] if isinstance(methods, str) else methods or METHODS
    return {name: method_class(name) for name in names}


def _test(
    workspace: Workspace,
    classes: dict[str, type[Method]],
    folds: Sequence[Fold],
    windowing: Windowing,
    seed: int,
    vectors: WordVectors | None,
    skipping: bool,
) -> dict[str, list[Prediction]]:
    """With `skipping`, a method that cannot run is named and left out."""
    # An engine's failure is never skipped, so it comes first.
    setups = {
        name: workspace.setup(chosen, windowing.length, windowing.step, seed, vectors=vectors)
        for name, chosen in classes.items()
    }
    tested = {}
    for name, chosen in classes.items():
        try:
            fresh = partial(chosen, setups[name])
            tested[name] = list(protocols.predict(name, fresh, folds, workspace.progress))
        except CannotLearn as lack:
            if not skipping:
                raise
            workspace.progress.note(f"Left out: {lack}")
    return tested


@contextmanager
def _videos(
    data: PathLike | None,
    labels: PathLike | None,
    window: int | None,
    step: int | None,
    solr: str | None,
    progress: Progress,
) -> Iterator[Workspace]:
    """The user's library, or a passing one made from two folders."""
    if data is None and labels is None:
        with opened(solr, progress) as workspace:
            yield workspace
        return
    if data is None or labels is None:
        raise GaonengError("--data and --labels go together; give both folders, or neither")
    label_paths = label_files(Path(labels))
    files = listed_files([Path(data)], label_paths, progress)
    with (
        TemporaryDirectory(prefix="gaoneng-", ignore_cleanup_errors=True) as folder,
        opened(solr, progress, Path(folder)) as workspace,
    ):
        workspace.library.set_windowing(Windowing().changed(window, step))
        adder = Adder(workspace.library, AS_IT_IS, progress)
        adder.add_comments([[file] for file in files], None, None)
        adder.add_labels(label_paths)
        for failure in adder.result.failures:
            progress.note(f"Left out: {failure}")
        try:
            yield workspace
        finally:
            if workspace.used_engine:
                workspace.engine.clear()
