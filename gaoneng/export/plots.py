"""Pictures of curves, with the clips and labels over them."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MultipleLocator

from gaoneng.errors import GaonengError
from gaoneng.media.fonts import FONT_REMEDY, best_font
from gaoneng.outputs import output
from gaoneng.progress import Progress
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.curve import Scores
from gaoneng.timeline.spans import Span, clock

INK, ACCENT, LABEL = "#2b4c7e", "#f2545b", "#f5c451"
SUFFIXES = (".png", ".svg", ".pdf", ".jpg")
TICK_SECONDS = (5, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, 14400, 43200)
LISTED_CLIPS = 20


def check_picture_path(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise GaonengError(f"{path}: --plot writes {', '.join(SUFFIXES)}; end the name in one")


@contextmanager
def _figure(
    path: Path,
    height: float,
    texts: list[str],
    progress: Progress,
    overwrite: bool,
    inputs: Iterable[Path],
) -> Iterator[Figure]:
    check_picture_path(path)
    font = best_font(texts)
    if any(char.isalpha() for char in font.missing):
        progress.note(f"{path}: no font here draws {font.missing[:10]}; {FONT_REMEDY}")
    style = {"font.family": [font.family, "DejaVu Sans"], "text.parse_math": False}
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure((11, height), dpi=130, layout="constrained")
        yield figure
        with output(path, overwrite, inputs) as draft:
            figure.savefig(draft)


def _draw_curve(axes: Any, scores: Scores, heading: str) -> None:
    seconds = max(len(scores), 1)
    axes.fill_between(np.arange(len(scores)), scores, scores.min(initial=0), color=INK, lw=0.5)
    axes.set_title(heading, loc="left")
    axes.set_xlim(0, seconds)
    axes.margins(y=0.12)
    axes.set_ylim(bottom=scores.min(initial=0))
    axes.xaxis.set_major_locator(MultipleLocator(next(t for t in TICK_SECONDS if seconds / t < 12)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda second, _: clock(second)))
    axes.spines[["top", "right"]].set_visible(False)


def plot_clips(
    path: Path,
    name: str,
    scores: Scores,
    clips: Sequence[Clip],
    progress: Progress,
    overwrite: bool = False,
    inputs: Iterable[Path] = (),
) -> None:
    lines = [
        f"{rank:>2}   {clock(clip.start)}   {clip.title}"
        for rank, clip in enumerate(clips[:LISTED_CLIPS], 1)
    ]
    rows = max(-(-len(lines) // 2), 1)
    with _figure(path, 3 + 0.27 * rows, [name, *lines], progress, overwrite, inputs) as figure:
        axes, legend = figure.subplots(2, height_ratios=[2.6, 0.27 * rows])
        _draw_curve(axes, scores, name)
        for rank, clip in enumerate(clips, 1):
            axes.axvspan(clip.start, clip.end, color=ACCENT, alpha=0.35, lw=0, zorder=0)
            peak = scores[int(clip.start) : int(clip.end) + 1].max()
            axes.text((clip.start + clip.end) / 2, peak, str(rank), ha="center", va="bottom")
        legend.axis("off")
        for place, line in enumerate(lines):
            column, row = divmod(place, rows)
            legend.text(column / 2, 1 - row / rows, line, va="top", clip_on=True)


def plot_methods(
    path: Path,
    name: str,
    curves: Mapping[str, Scores],
    labels: Sequence[Span],
    progress: Progress,
    overwrite: bool = False,
    inputs: Iterable[Path] = (),
) -> None:
    """Each method's curve for one video, over its labels."""
    with _figure(path, 0.6 + 1.4 * len(curves), [name], progress, overwrite, inputs) as figure:
        figure.suptitle(f"{name} (labels in yellow)" if labels else name)
        rows = figure.subplots(len(curves), sharex=True, squeeze=False)[:, 0]
        for axes, (method, scores) in zip(rows, curves.items(), strict=True):
            _draw_curve(axes, scores, method)
            for label in labels:
                axes.axvspan(*label, color=LABEL, alpha=0.6, lw=0, zorder=0)


def plot_figures(
    path: Path,
    heading: str,
    figures: Mapping[str, Mapping[str, float]],
    progress: Progress,
    overwrite: bool = False,
    inputs: Iterable[Path] = (),
) -> None:
    """Bars: for each row's name, the value of each measure."""
    measures = list(next(iter(figures.values())))
    with _figure(
        path, 1.3 + 0.35 * len(figures), [heading, *figures], progress, overwrite, inputs
    ) as figure:
        figure.suptitle(heading)
        columns = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
        for axes, measure in zip(columns, measures, strict=True):
            bars = axes.barh(list(figures), [row[measure] for row in figures.values()], color=INK)
            axes.bar_label(bars, fmt="%.2f", padding=3)
            axes.set(title=measure, xlim=(0, 1.15), xticks=[0, 0.5, 1])
            axes.spines[["top", "right"]].set_visible(False)
        columns[0].invert_yaxis()
