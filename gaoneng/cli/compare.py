"""`gaoneng compare`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from gaoneng import api
from gaoneng.cli.options import Json, Seed, Solr, Step, Vectors, Window
from gaoneng.cli.terminal import Terminal, print_json, print_table


def compare(
    video: Annotated[
        str | None, Argument(metavar="[VIDEO]", help="Show the methods side by side on this one.")
    ] = None,
    methods: Annotated[
        list[str] | None,
        Option("--method", metavar="NAME", help="May be repeated. [default: all that can run]"),
    ] = None,
    protocol: Annotated[
        str, Option(metavar="unseen|shuffled", help="Leave out whole videos, or shuffle windows.")
    ] = "unseen",
    data: Annotated[
        Path | None, Option(metavar="DIR", help="Comment files to use in place of the library.")
    ] = None,
    labels: Annotated[Path | None, Option(metavar="DIR", help="Their label files.")] = None,
    per_video: Annotated[bool, Option("--per-video", help="Each video's figures too.")] = False,
    predictions: Annotated[
        bool, Option("--predictions", help="Print left-out results, as find --curve --json does.")
    ] = False,
    sweep: Annotated[
        bool, Option("--sweep", help="Try count at several window lengths and thresholds.")
    ] = False,
    plot: Annotated[Path | None, Option(metavar="PNG", help="Draw the result.")] = None,
    as_json: Json = False,
    vectors: Vectors = None,
    seed: Seed = 0,
    window: Window = None,
    step: Step = None,
    solr: Solr = None,
) -> None:
    """Measure methods on the labelled videos, or show them side by side on one."""
    from gaoneng.cli import comparisons

    if protocol != "unseen" and (video or predictions or sweep):
        raise BadParameter("VIDEO, --predictions and --sweep take no other --protocol than unseen")
    if sweep and (video or predictions or plot or per_video or window or step or vectors):
        raise BadParameter("--sweep goes only with --data, --labels and --json")
    if plot:
        from gaoneng.export.plots import check_picture_path

        check_picture_path(plot)
    with Terminal() as terminal:
        folders: dict[str, Any] = {"data": data, "labels": labels, "progress": terminal}
        given = {**folders, "seed": seed, "window": window, "step": step, "solr": solr}
        given["vectors"] = vectors
        if sweep:
            swept = api.sweep(**folders)
        elif video:
            results = api.compare_on(video, methods or (), **given)
        else:
            results = api.compare(methods or (), protocol=protocol, **given)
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
    else:
        comparisons.show_figures(results, per_video, as_json)
    if plot:
        comparisons.plot(results, plot, side_by_side=bool(video))
