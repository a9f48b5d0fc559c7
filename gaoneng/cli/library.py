"""`gaoneng index`, `list`, `remove`, `reindex` and `export-windows`."""

from pathlib import Path
from typing import Annotated

from gaoneng import api
from gaoneng.cli.options import (
    Cluster,
    Join,
    Json,
    Lengths,
    Overwrite,
    ReadOptions,
    Solr,
    Step,
    Window,
    part_lengths,
)
from gaoneng.cli.parameters import Argument, Exit, Option
from gaoneng.cli.terminal import Terminal, print_json, print_table, report, tell


def index(
    paths: Annotated[
        list[str],
        Argument(
            metavar="PATH...",
            description="Comment files or folders; with --offset, a library video.",
        ),
    ],
    *,
    labels: Annotated[
        Path | None,
        Option(metavar="DIR", description="Label files, named as their comment files are."),
    ] = None,
    window: Window = None,
    step: Step = None,
    solr: Solr = None,
    cluster: Cluster = None,
    join: Join = None,
    lengths: Lengths = None,
    read: ReadOptions,
) -> None:
    """Add comment files to the library and the index."""
    with Terminal() as terminal:
        result = api.index(
            paths,
            labels=labels,
            join=join,
            window=window,
            step=step,
            solr=solr,
            cluster=cluster,
            reading=read.reading(),
            lengths=part_lengths(lengths, join),
            progress=terminal,
        )
    report(
        f"{len(result.added)} added, {len(result.changed)} changed, "
        f"{len(result.unchanged)} unchanged"
        + f", {len(result.labelled)} labelled" * bool(labels)
        + f", {len(result.failures)} failed" * bool(result.failures)
    )
    for failure in result.failures:
        tell(failure)
    if result.failures:
        raise Exit(1)


def list_videos(as_json: Json = False) -> None:
    """Show the library."""
    from gaoneng.timeline.spans import clock

    entries = api.videos()
    if not entries:
        tell("The library is empty; add comment files with gaoneng index PATH.")
    elif as_json:
        shown = ("comments", "seconds", "labels", "source", "media", "subtitles", "offset", "parts")
        for entry in entries:
            print_json({"video": entry.name, **{key: getattr(entry, key) for key in shown}})
    else:
        rows = (
            (
                e.name,
                f"{e.comments:,}",
                clock(e.seconds),
                e.labels or "",
                (e.media or "") + f" ({len(e.parts)} parts)" * (len(e.parts) > 1),
            )
            for e in entries
        )
        print_table(("video", "comments>", "length>", "labels>", "media"), rows)


def remove(video: Annotated[str, Argument(metavar="VIDEO")], solr: Solr = None) -> None:
    """Take a video and its labels out of the library. Its files stay."""
    with Terminal() as terminal:
        entry = api.remove(video, solr=solr, progress=terminal)
    report(f"Removed {entry.name if entry else video}.")


def reindex(
    window: Window = None, step: Step = None, solr: Solr = None, cluster: Cluster = None
) -> None:
    """Rebuild the index from the library."""
    with Terminal() as terminal:
        videos = api.reindex(
            window=window, step=step, solr=solr, cluster=cluster, progress=terminal
        )
    report(f"Reindexed {videos} video{'s' * (videos != 1)}.")


def export_windows(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", description="Where to write.")],
    window: Window = None,
    step: Step = None,
    overwrite: Overwrite = False,
) -> None:
    """Write the segmented windows as POS and NEG text files."""
    with Terminal() as terminal:
        sizes = api.export_windows(
            output, window=window, step=step, overwrite=overwrite, progress=terminal
        )
    for path, windows in sizes.items():
        report(f"{path}: {windows:,} windows")
