"""Comparing methods. Each is fitted afresh: no saved or shipped model is read or changed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from itertools import count
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gaoneng import outputs
from gaoneng.api.finding import Highlights
from gaoneng.api.ingesting import Ingest, label_files
from gaoneng.api.loading import AS_IT_IS, PathLike, as_list, load
from gaoneng.api.method_setup import given_vectors, note_unknown_words, others
from gaoneng.api.workspace import Workspace, opened
from gaoneng.errors import CannotLearn, GaonengError
from gaoneng.evaluate import protocols
from gaoneng.evaluate.protocols import Fold, Prediction
from gaoneng.evaluate.results import Results, tested_against_best
from gaoneng.evaluate.sweep import SweepRow, sweep_count
from gaoneng.export import tables as tables
from gaoneng.methods.base import Method
from gaoneng.methods.registry import METHODS, NameOrClass, method_class, name_of
from gaoneng.progress import LOGGED, Progress
from gaoneng.recordings.recording import recordings_at
from gaoneng.text.vectors import WordVectors
from gaoneng.timeline.example import Example
from gaoneng.timeline.windows import Windowing

PLOTTED = {"F1": "f1", "AUC": "auc", "AP": "ap", "P@10": "p_at_10"}
LEAK = (
    "Shuffled windows overlap, so test windows share comments with training windows. These "
    "figures leak, and say little of a new video: for that, use --protocol unseen."
)


MOST_SEEDS = 100

Folders = PathLike | Sequence[PathLike] | None


class LabelledSet(NamedTuple):
    name: str
    data: Path
    labels: Path


class Comparison(Results):
    """One method's results."""

    def highlights(self) -> list[Highlights]:
        """Each left-out video's curve, and its ten clips of at most 30 s."""
        return [
            Highlights.of(example.video, self.method, curve, protocols.TEN_SHORT_CLIPS)
            for example, curve in sorted(self.predictions, key=lambda p: p.example.video.name)
        ]


def compare(
    methods: Sequence[NameOrClass] = (),
    *,
    protocol: str = "unseen",
    data: Folders = None,
    labels: Folders = None,
    train_data: Folders = None,
    train_labels: Folders = None,
    vectors: PathLike | None = None,
    seed: int = 0,
    seeds: int = 1,
    window: int | None = None,
    step: int | None = None,
    solr: str | None = None,
    progress: Progress = LOGGED,
) -> list[Comparison]:
    """Test methods (by default, all that can run) on the library's labelled videos.

    `data` and `labels` are folders to use in place of the library; lists of them are several sets,
    each tested by itself. With `train_data` and `train_labels`, methods learn from those alone.
    All is done `seeds` times. The methods that take word `vectors` use those and learn none.
    """
    if protocol not in protocols.FIGURES:
        raise GaonengError(f"--protocol is {' or '.join(protocols.FIGURES)}, not {protocol}")
    if not 1 <= seeds <= MOST_SEEDS:
        raise GaonengError(f"--seeds is 1 to {MOST_SEEDS}, not {seeds}")
    sets, sources = _sets(data, labels), _sets(train_data, train_labels, "train-")
    if sources and not (sets and protocol == "unseen"):
        raise GaonengError("--train-data needs --data to test on, and takes no --protocol")
    classes = _classes(methods)
    given = given_vectors(vectors, classes, progress)

    def compared(tested: LabelledSet | None) -> list[Comparison]:
        folders = [*sources, tested] if tested else []
        with _videos(folders, window, step, solr, progress) as (workspace, members):
            examples = workspace.labelled(any(c.reads_unlabelled for c in classes.values()))
            note_unknown_words(given, examples, progress)
            windowing = workspace.library.windowing.changed(window, step)

            def folds(seed: int) -> list[Fold]:
                if sources:
                    return [_transfer(examples, members, progress)]
                if protocol == "shuffled":
                    return protocols.shuffled_folds(examples, windowing, seed)
                return protocols.unseen_folds(examples, seed)

            runs = [
                _test(workspace, classes, folds(each), windowing, each, given, not methods)
                for each in range(seed, seed + seeds)
            ]
        names = tested.name if tested else "", " + ".join(source.name for source in sources)
        return tested_against_best(
            [
                Comparison(name, protocol, windowing, [run[name] for run in runs], *names)
                for name in classes
                if all(name in run for run in runs)
            ]
        )

    results = [result for each in sets for result in compared(each)] if sets else compared(None)
    if protocol == "shuffled":
        progress.note(LEAK)
    return results


def _transfer(examples: list[Example], members: list[set[str]], progress: Progress) -> Fold:
    """`members` names the videos of each set that is learnt from, and last those to test."""
    *sources, tested = members
    training = {
        example.video.name: replace(example, collection=str(number))
        for number, names in enumerate(sources)
        for example in examples
        if example.video.name in names
    }
    tests = [example for example in examples if example.video.name in tested]
    fold = protocols.transfer_fold(list(training.values()), tests)
    if both := len(training) - len(fold.training):
        progress.note(
            f"{both} video(s) of --train-data are in --data too, and were not learnt from."
        )
    return fold


def compare_on(
    video: PathLike,
    methods: Sequence[NameOrClass] = (),
    *,
    data: Folders = None,
    labels: Folders = None,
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
    with _videos(_sets(data, labels), window, step, solr, progress) as (workspace, _):
        library = workspace.library
        if Path(video).is_file():
            loaded = load(video, AS_IT_IS, None, progress)
        else:
            loaded = library.video(workspace.entry(str(video)))
        copy = max(library.with_digest(loaded.digest), key=attrgetter("labels"), default=None)
        test = Example(loaded, *library.marks(copy)) if copy else Example(loaded)
        examples = workspace.examples(any(c.reads_unlabelled for c in classes.values()))
        note_unknown_words(given, examples, progress)
        fold = Fold(others(examples, loaded), [test])
        windowing = library.windowing.changed(window, step)
        tested = _test(workspace, classes, [fold], windowing, seed, given, skipping=not methods)
        return [Comparison(name, "unseen", windowing, [found]) for name, found in tested.items()]


def sweep(
    *, data: Folders = None, labels: Folders = None, progress: Progress = LOGGED
) -> list[SweepRow]:
    """`count` on the labelled videos, at each window length and threshold of the study."""
    with _videos(_sets(data, labels), None, None, None, progress) as (workspace, _):
        return sweep_count(workspace.labelled())


def plot_comparisons(
    results: Sequence[Comparison],
    path: PathLike,
    side_by_side: bool = False,
    overwrite: bool = False,
    progress: Progress = LOGGED,
) -> None:
    """Bars of the figures or, `side_by_side`, the curves of `compare_on`."""
    from gaoneng.export.plots import plot_figures, plot_methods

    if side_by_side:
        example = results[0].predictions[0].example
        curves = {result.method: result.predictions[0].curve.scores for result in results}
        plot_methods(Path(path), example.video.name, curves, example.labels, progress, overwrite)
    else:
        has_sets = len({result.set for result in results}) > 1
        rows = {f"{r.set}: " * has_sets + r.method: asdict(r.figures()) for r in results}
        figures = {
            method: {name: row[key] for name, key in PLOTTED.items()}
            for method, row in rows.items()
        }
        plot_figures(Path(path), f"protocol: {results[0].protocol}", figures, progress, overwrite)


def table_format(asked: str | None, output: Path | None, overwrite: bool = False) -> str | None:
    """The format that was asked for, or that the output's name has. Call it before long work."""
    chosen = asked or (output and tables.SUFFIXES.get(output.suffix.lower(), ""))
    if chosen is not None and chosen not in tables.WRITERS:
        raise GaonengError(
            f"--format is {', '.join(tables.WRITERS)}; or end -o in {', '.join(tables.SUFFIXES)}"
        )
    if output:
        outputs.check_output(output, overwrite)
    return chosen


def comparison_table(
    results: Sequence[Comparison],
    format: str | None = None,
    output: PathLike | None = None,
    *,
    per_video: bool = False,
    overwrite: bool = False,
) -> str:
    """The figures as csv, markdown or latex. They are written to `output` too, if it is given."""
    chosen = table_format(format, Path(output) if output else None, overwrite) or "markdown"
    text = tables.WRITERS[chosen](results, per_video)
    if output:
        with outputs.output(Path(output), overwrite) as draft:
            # Excel reads a CSV as UTF-8 only if it starts with the byte order mark.
            draft.write_text(
                text, "utf-8-sig" if chosen == "csv" and not text.isascii() else "utf-8"
            )
    return text


def _classes(methods: Sequence[NameOrClass]) -> dict[str, type[Method]]:
    listed = [methods] if isinstance(methods, str | type | Method) else methods or METHODS
    classes: dict[str, type[Method]] = {}
    for method in dict.fromkeys(listed):
        names = (name_of(method) + f" ({n})" * (n > 1) for n in count(1))
        classes[next(name for name in names if name not in classes)] = method_class(method)
    return classes


def _sets(data: Folders, labels: Folders, prefix: str = "") -> list[LabelledSet]:
    """The pairs of folders. A set is named for its folder: chow/data is chow."""
    data_folders, label_folders = (list(map(Path, as_list(each or []))) for each in (data, labels))
    if len(data_folders) != len(label_folders):
        raise GaonengError(
            f"--{prefix}data and --{prefix}labels go together; give both folders for each set"
        )
    whole = [path.resolve() for path in data_folders]
    names = [(path.parent if path.name == "data" else path).name for path in whole]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    return list(map(LabelledSet, names, data_folders, label_folders))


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
            fresh = partial(chosen, setups.pop(name))
            tested[name] = list(protocols.predict(name, fresh, folds, workspace.progress))
        except CannotLearn as lack:
            if not skipping:
                raise
            workspace.progress.note(f"Left out: {lack}")
    return tested


@contextmanager
def _videos(
    sets: Sequence[LabelledSet],
    window: int | None,
    step: int | None,
    solr: str | None,
    progress: Progress,
) -> Iterator[tuple[Workspace, list[set[str]]]]:
    """The user's library; or a temporary one of these sets, and the names of each one's videos."""
    if not sets:
        with opened(solr, progress) as workspace:
            yield workspace, []
        return
    with (
        TemporaryDirectory(prefix="gaoneng-", ignore_cleanup_errors=True) as folder,
        opened(solr, progress, Path(folder)) as workspace,
    ):
        workspace.library.set_windowing(Windowing().changed(window, step))
        members = [_add_set(workspace, each) for each in sets]
        try:
            yield workspace, members
        finally:
            if workspace.used_engine:
                workspace.engine.clear()


def _add_set(workspace: Workspace, folders: LabelledSet) -> set[str]:
    progress, label_paths = workspace.progress, label_files(folders.labels)
    ingest = Ingest(workspace.library, progress)
    ingest.add_all(recordings_at([folders.data], None, progress, skipped=label_paths), None)
    ingest.add_labels(label_paths)
    for failure in ingest.result.failures:
        progress.note(f"Left out: {failure}")
    return {*ingest.result.added, *ingest.result.changed, *ingest.result.unchanged}
