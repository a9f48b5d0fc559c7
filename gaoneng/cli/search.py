"""`gaoneng search`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from gaoneng import api
from gaoneng.cli.options import EditorFormat, Json, Solr
from gaoneng.cli.parameters import Argument, BadParameter, Option
from gaoneng.cli.terminal import Terminal, print_json, print_table, tell
from gaoneng.messages import localised

MATCHES = {"whole": "whole", "sound": "by sound", "part": "in part"}


def search(
    text: Annotated[
        list[str],
        Argument(metavar="TEXT", description="What was said or commented, or its pinyin."),
    ],
    video: Annotated[
        str | None, Option(metavar="NAME", description="Search one video only.")
    ] = None,
    top: Annotated[int, Option(metavar="N", description="How many scenes.")] = 10,
    vectors: Annotated[
        Path | None,
        Option(metavar="FILE", description="Word vectors: search for the nearest words too."),
    ] = None,
    as_json: Json = False,
    editor_format: EditorFormat = None,
    solr: Solr = None,
) -> None:
    """Search the library's scenes by what was said or commented."""
    from gaoneng.timeline.spans import clock

    if editor_format:
        from gaoneng.api.finding import check_outputs

        if as_json:
            raise BadParameter("give --format or --json, not both")
        check_outputs(editor_format, None, False)
    with Terminal() as terminal:
        scenes = api.search(
            " ".join(text), video=video, top=top, vectors=vectors, solr=solr, progress=terminal
        )
    if not scenes:
        tell("No scene matches; try fewer or other words.")
    elif editor_format:
        from gaoneng.api.exporting import export_scenes

        sys.stdout.buffer.write(export_scenes(scenes, editor_format, terminal).encode())
    elif as_json:
        for scene in scenes:
            print_json(asdict(scene))
    else:
        rows = (
            (
                s.video,
                clock(s.start),
                clock(s.end),
                localised(MATCHES[s.match]),
                [*map(localised, s.sources)],
                [*s.quotes],
            )
            for s in scenes
        )
        print_table(("video", "start>", "end>", "match", "source", "quote"), rows)
