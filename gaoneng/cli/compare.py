"""`gaoneng compare`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from gaoneng import api
from gaoneng.cli.options import Json, Overwrite, Seed, Solr, Step, Vectors, Window
from gaoneng.cli.parameters import Argument, BadParameter, Option
from gaoneng.cli.terminal import Terminal, print_json, print_table


def compare(
    video: Annotated[
        str | None,
        Argument(metavar="[VIDEO]", description="Show the methods side by side on this one."),
    ] = None,
    methods: Annotated[
        list[str] | None,
        Option(
            "--method",
            metavar="NAME",
            description="Or NAME:key=value. May be repeated. [default: all that can run]",
        ),
    ] = None,
    protocol: Annotated[
        str,
        Option(
            metavar="unseen|shuffled", description="Leave out whole videos, or shuffle windows."
        ),
    ] = "unseen",
    data: Annotated[
        list[Path] | None,
        Option(
            metavar="DIR",
            description="Comment files to use in place of the library. Repeat it for each set.",
        ),
    ] = None,
    labels: Annotated[
        list[Path] | None, Option(metavar="DIR", description="Their label files.")
    ] = None,
    train_data: Annotated[
        list[Path] | None,
        Option(metavar="DIR", description="Learn from these alone, and test on --data."),
    ] = None,
    train_labels: Annotated[
        list[Path] | None, Option(metavar="DIR", description="Their label files.")
    ] = None,
    seeds: Annotated[
        int, Option(metavar="N", description="Repeat with this many seeds, and give the means.")
    ] = 1,
    table: Annotated[
        str | None,
        Option("--format", metavar="csv|markdown|latex", description="Print the table so."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", description="Write the table: .csv, .md or .tex."),
    ] = None,
    per_video: Annotated[
        bool, Option("--per-video", description="Each video's figures too.")
    ] = False,
    predictions: Annotated[
        bool,
        Option("--predictions", description="Print left-out results, as find --curve --json does."),
    ] = False,
    sweep: Annotated[
        bool, Option("--sweep", description="Try count at several window lengths and thresholds.")
    ] = False,
    plot: Annotated[Path | None, Option(metavar="PNG", description="Draw the result.")] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
    vectors: Vectors = None,
    seed: Seed = 0,
    window: Window = None,
    step: Step = None,
    solr: Solr = None,
) -> None:
    """Measure methods on the labelled videos, or show them side by side on one."""
    from gaoneng.api.comparing import plot_comparisons, table_format
    from gaoneng.api.finding import check_outputs
    from gaoneng.cli import comparisons

    if protocol != "unseen" and (video or predictions or sweep):
        raise BadParameter("VIDEO, --predictions and --sweep take no other --protocol than unseen")
    if sweep and (video or predictions or plot or per_video or window or step or vectors):
        raise BadParameter("--sweep goes only with --data, --labels and --json")
    if (video or sweep) and (train_data or train_labels):
        raise BadParameter("VIDEO and --sweep take no --train-data")
    if (video or sweep or predictions) and (table or output or seeds != 1):
        raise BadParameter("VIDEO, --predictions and --sweep take no --format, -o or --seeds")
    if table and as_json and not output:
        raise BadParameter("give --format or --json, not both")
    check_outputs(None, plot, overwrite)
    table = table_format(table, output, overwrite)
    with Terminal() as terminal:
        folders: dict[str, Any] = {"data": data, "labels": labels, "progress": terminal}
        given = {**folders, "seed": seed, "window": window, "step": step, "solr": solr}
        given["vectors"] = vectors
        if sweep:
            swept = api.sweep(**folders)
        elif video:
            results = api.compare_on(video, methods or (), **given)
        else:
            results = api.compare(
                methods or (),
                protocol=protocol,
                train_data=train_data,
                train_labels=train_labels,
                seeds=seeds,
                **given,
            )
    if sweep and as_json:
        for row in swept:
            print_json(asdict(row))
    elif sweep:
        print_table(
            ("window>", "mean + n sd>", "precision>", "recall>", "F1>"),
            (
                (r.window, r.deviations, f"{r.precision:.3f}", f"{r.recall:.3f}", f"{r.f1:.3f}")
                for r in swept
            ),
        )
    elif predictions:
        for result in results:
            for found in result.highlights():
                print_json(found.as_dict(curve=True))
    elif video:
        comparisons.show_side_by_side(results, as_json)
    elif table and not output:
        print(api.comparison_table(results, table, per_video=per_video), end="")
    else:
        comparisons.show_figures(results, per_video, as_json)
    if output:
        api.comparison_table(results, table, output, per_video=per_video, overwrite=overwrite)
    if plot:
        plot_comparisons(results, plot, bool(video), overwrite, Terminal())
