"""`gaoneng search`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gaoneng import api
from gaoneng.cli.options import Json, Solr
from gaoneng.cli.terminal import Terminal, print_json, print_table, tell


def search(
    text: Annotated[list[str], Argument(metavar="TEXT", help="What viewers said.")],
    video: Annotated[str | None, Option(metavar="NAME", help="Search one video only.")] = None,
    top: Annotated[int, Option(metavar="N", help="How many scenes.")] = 10,
    vectors: Annotated[
        Path | None, Option(metavar="FILE", help="Word vectors: search for the nearest words too.")
    ] = None,
    as_json: Json = False,
    solr: Solr = None,
) -> None:
    """Search the library's scenes by what viewers said."""
    from gaoneng.timeline.spans import clock

    with Terminal() as terminal:
        scenes = api.search(
            " ".join(text), video=video, top=top, vectors=vectors, solr=solr, progress=terminal
        )
    if not scenes:
        tell("No scene matches; try fewer or other words.")
    elif as_json:
        for scene in scenes:
            print_json(asdict(scene))
    else:
        rows = (
            (s.video, clock(s.start), clock(s.end), f"{s.score:.1f}", list(s.quotes))
            for s in scenes
        )
        print_table(("video", "start>", "end>", "score>", "what viewers said"), rows)
