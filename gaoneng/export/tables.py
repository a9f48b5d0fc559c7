"""Methods' figures as a table for a spreadsheet or a paper."""

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gaoneng.evaluate.results import Results

MEASURES = {
    "precision": "precision",
    "recall": "recall",
    "F1": "f1",
    "AUC": "auc",
    "AP": "ap",
    "P@10": "p_at_10",
}
SUFFIXES = {".csv": "csv", ".md": "markdown", ".tex": "latex"}
LEAST_FOR_A_TEST = 6  # videos; with fewer, p is never under 0.05
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"±": r"$\pm$", "<": "$<$", ">": "$>$", "|": r"\textbar{}", "[": "{[}"}


def cells(results: Sequence[Results], per_video: bool) -> list[list[str]]:
    """The headings, and then the rows. The best method of a set has no p."""
    has_sets = len({result.set for result in results}) > 1
    has_seeds = any(result.runs[1:] for result in results)
    has_tests = any(result.test for result in results)
    table = [["set"] * has_sets + ["method", *MEASURES, *["AP sd"] * has_seeds, *["p"] * has_tests]]
    for result in results:
        for video in (None, *(result.videos if per_video else ())):
            row, margins = result.as_dict(video), {} if video else result.margins
            names = [result.set] * has_sets + [f"  {video}" if video else result.method]
            figures = [
                f"{row[key]:.3f}" + (f" ±{margins[key]:.3f}" if key in margins else "")
                for key in MEASURES.values()
            ]
            spread = f"{row['ap_seed_sd']:.3f}" if "ap_seed_sd" in row else ""
            p = "" if video else _p(result)
            table.append([*names, *figures, *[spread] * has_seeds, *[p] * has_tests])
    return table


def _p(result: Results) -> str:
    if not result.test:
        return "best" if result.margins else ""
    return "<0.001" if result.test.p < 0.001 else f"{result.test.p:.3f}"


def caption(results: Sequence[Results]) -> list[str]:
    """What a reader must know of the table, a sentence a line."""
    first, lines = results[0], []
    leak = " (overlapping windows leak across this split)" * (first.protocol == "shuffled")
    for result in {result.set: result for result in results}.values():
        name = f"{result.set}: " if result.set else ""
        split = f"trained on {result.trained_on}" if result.trained_on else result.protocol + leak
        lines.append(
            f"{name}{len(result.videos)} labelled videos, {result.windowing}, {split}; "
            f"AP by chance is {result.chance:.3f}."
        )
    if first.runs[1:]:
        lines.append(f"Figures are means of {len(first.runs)} seeds; AP sd is over those.")
    if any(result.margins for result in results):
        lines.append("± gives the 95% interval over videos.")
    if tested := [result for result in results if result.test]:
        lines.append(
            "p tests AP against the best method's, video by video; over 0.05 may be chance."
        )
        if min(len(result.videos) for result in tested) < LEAST_FOR_A_TEST:
            lines.append(
                f"No difference can pass that test on fewer than {LEAST_FOR_A_TEST} videos."
            )
    return lines


def as_csv(results: Sequence[Results], per_video: bool) -> str:
    """With every digit, and each interval's ends in columns of their own."""
    rows = [
        _flat(result.as_dict(video))
        for result in results
        for video in (None, *(result.videos if per_video else ()))
    ]
    columns = dict.fromkeys(["method", *["video"] * per_video, *(k for row in rows for k in row)])
    writer = csv.DictWriter(text := io.StringIO(), list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _flat(row: Mapping[str, Any]) -> dict[str, Any]:
    ends = {
        f"{name}_{end}": value
        for name, interval in row.get("intervals", {}).items()
        for end, value in zip(("low", "high"), interval, strict=True)
    }
    # A spreadsheet would run a name that starts like a formula.
    return {
        key: re.sub(r"^(?=[=+\-@])", "'", value) if isinstance(value, str) else value
        for key, value in row.items()
        if key != "intervals"
    } | ends


def as_markdown(results: Sequence[Results], per_video: bool) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\|*_`<\[])", r"\\\1", text)

    header, *rows = cells(results, per_video)
    names = header.index("method") + 1
    rule = ["---"] * names + ["---:"] * (len(header) - names)
    lines = ("| " + " | ".join(map(escaped, row)) + " |" for row in (header, rule, *rows))
    return "\n".join([*lines, "", *map(escaped, caption(results)), ""])


def as_latex(results: Sequence[Results], per_video: bool) -> str:
    """A table in the style of the package booktabs."""

    def escaped(text: str) -> str:
        return "".join(_LATEX.get(c, "\\" * (c in "&%$#_{}") + c) for c in text)

    table = cells(results, per_video)
    names = table[0].index("method") + 1
    header, *rows = (" & ".join(map(escaped, row)) + r" \\" for row in table)
    lines = [
        r"\begin{table*}",
        r"\centering\small",
        rf"\caption{{{escaped(' '.join(caption(results)))}}}",
        rf"\begin{{tabular}}{{{'l' * names}{'r' * (len(table[0]) - names)}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table*}",
    ]
    return "\n".join([*lines, ""])


WRITERS: dict[str, Callable[[Sequence[Results], bool], str]] = {
    "csv": as_csv,
    "markdown": as_markdown,
    "latex": as_latex,
}
