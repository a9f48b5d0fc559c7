"""Comparisons as tables, JSON and plots."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gaoneng.api.comparing import Comparison
from gaoneng.cli.highlights import sparkline
from gaoneng.cli.terminal import Terminal, harmless, print_json, print_table
from gaoneng.timeline.example import NEG, POS, UNKNOWN
from gaoneng.timeline.spans import clock

MEASURES = {
    "precision": "precision",
    "recall": "recall",
    "F1": "f1",
    "AUC": "auc",
    "AP": "ap",
    "P@10": "p_at_10",
}
MARKS = {POS: "POS", NEG: "NEG", UNKNOWN: ""}
LEADER = "tfidf"


def show_figures(results: Sequence[Comparison], per_video: bool, as_json: bool) -> None:
    rows = [
        result.as_dict(video)
        for result in results
        for video in (None, *(result.videos if per_video else ()))
    ]
    if as_json:
        for row in rows:
            print_json(row)
        return
    first = results[0]
    leak = " (overlapping windows leak across this split)" * (first.protocol == "shuffled")
    print(f"{len(first.videos)} labelled videos, {first.windowing}, {first.protocol}{leak}")
    print_table(
        ("method", *(f"{name}>" for name in MEASURES)),
        (
            (
                f"  {row['video']}" if "video" in row else row["method"],
                *(f"{row[key]:.3f}" for key in MEASURES.values()),
            )
            for row in rows
        ),
    )


def show_side_by_side(results: Sequence[Comparison], as_json: bool) -> None:
    """The leading method's best windows, with every method's score and rank for each."""
    example, windowing = results[0].predictions[0].example, results[0].windowing
    if as_json:
        for result in results:
            figures = result.as_dict() if example.labels else {}
            print_json({**result.highlights()[0].as_dict(curve=True), **figures})
        return
    results = sorted(results, key=lambda result: result.method != LEADER)
    curves = {result.method: result.predictions[0].curve for result in results}
    print(harmless(f"{example.video.name}: each method having learnt from the other videos"))
    print_table(("method", "curve"), ((name, sparkline(c.scores)) for name, c in curves.items()))
    print()
    scores = [curve.by_window(windowing) for curve in curves.values()]
    marks = example.window_marks(windowing).tolist()
    rows = []
    for clip in results[0].highlights()[0].clips:
        window = int(clip.start // windowing.step)
        cells = [f"{s[window]:.2f} #{np.count_nonzero(s > s[window]) + 1:<3}" for s in scores]
        rows.append((clock(clip.start), MARKS[marks[window]], *cells, clip.title))
    print_table(("start>", "label", *(f"{name}>" for name in curves), "what viewers said"), rows)
    if example.labels:
        print()
        show_figures(results, per_video=False, as_json=False)


def plot(results: Sequence[Comparison], path: Path, side_by_side: bool) -> None:
    from gaoneng.export.plots import plot_figures, plot_methods

    if side_by_side:
        example = results[0].predictions[0].example
        curves = {result.method: result.predictions[0].curve.scores for result in results}
        plot_methods(path, example.video.name, curves, example.labels, Terminal())
    else:
        rows = {result.method: result.as_dict() for result in results}
        figures = {
            method: {name: row[MEASURES[name]] for name in ("F1", "AUC", "AP", "P@10")}
            for method, row in rows.items()
        }
        plot_figures(path, f"protocol: {results[0].protocol}", figures, Terminal())
