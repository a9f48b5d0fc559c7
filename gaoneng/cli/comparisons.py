"""Comparisons as tables and JSON."""

from collections.abc import Sequence

import numpy as np

from gaoneng.api.comparing import Comparison, tables
from gaoneng.cli.highlights import sparkline
from gaoneng.cli.terminal import print_json, print_table, report
from gaoneng.timeline.example import NEG, POS, UNKNOWN
from gaoneng.timeline.spans import clock

MARKS = {POS: "POS", NEG: "NEG", UNKNOWN: ""}
LEADER = "tfidf"


def show_figures(results: Sequence[Comparison], per_video: bool, as_json: bool) -> None:
    if as_json:
        for result in results:
            for video in (None, *(result.videos if per_video else ())):
                print_json(result.as_dict(video))
        return
    header, *rows = tables.cells(results, per_video)
    print_table([name + ">" * (name not in ("set", "method")) for name in header], rows)
    print()
    for line in tables.caption(results):
        report(line)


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
    report(f"{example.video.name}: each method having learnt from the other videos")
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
