"""`gaoneng transcribe` and `sync`."""

import sys
from pathlib import Path
from typing import Annotated, Any

from gaoneng import api
from gaoneng.cli.options import (
    Cluster,
    Join,
    Json,
    Language,
    Overwrite,
    ReadOptions,
    Solr,
    SpeechModel,
    duration,
)
from gaoneng.cli.parameters import Argument, Option
from gaoneng.cli.terminal import Terminal, for_each, print_json, print_table, report
from gaoneng.errors import GaonengError

Videos = Annotated[
    list[str],
    Argument(metavar="VIDEO...", description="Video or comment files, folders, or library videos."),
]


def transcribe(
    files: Videos,
    *,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="OUT", description="An .srt, or a folder for several videos."
        ),
    ] = None,
    everything: Annotated[
        bool, Option("--all", description="The whole video, not its highlights.")
    ] = False,
    top: Annotated[
        int | None, Option(ge=1, metavar="N", description="How many highlights.")
    ] = None,
    length: Annotated[float | None, duration("--length", "The longest highlight.")] = None,
    total: Annotated[
        float | None, duration("--total", "Highlights to fill this much time.")
    ] = None,
    speech_model: SpeechModel = None,
    language: Language = None,
    overwrite: Overwrite = False,
    join: Join = None,
    as_json: Json = False,
    solr: Solr = None,
    cluster: Cluster = None,
    read: ReadOptions,
) -> None:
    """Write down what is said around the highlights, as subtitles."""
    from gaoneng.api.transcribing import srt_paths

    with Terminal() as terminal:
        sources = api.resolve(files, join=join, wanted="video", progress=terminal)
    outputs = iter(srt_paths(sources, output))

    def work(source: Any, terminal: Terminal) -> Any:
        return api.transcribe(
            source,
            output=next(outputs),
            all=everything,
            speech_model=speech_model,
            language=language,
            overwrite=overwrite,
            solr=solr,
            cluster=cluster,
            reading=read.reading(),
            progress=terminal,
            top=top,
            length=length,
            total=total,
        )

    def show(transcript: Any) -> None:
        if as_json:
            print_json(transcript.as_dict())
        elif transcript.path:
            report(f"{transcript.path}: {len(transcript.cues):,} cues")
        else:
            sys.stdout.buffer.write(transcript.as_srt().encode())

    for_each(sources, work, show)


def sync(
    files: Videos,
    *,
    subtitles: Annotated[
        Path | None, Option(metavar="FILE", description="The video's subtitles, if not beside it.")
    ] = None,
    speech_model: SpeechModel = None,
    language: Language = None,
    join: Join = None,
    as_json: Json = False,
    solr: Solr = None,
    cluster: Cluster = None,
    read: ReadOptions,
) -> None:
    """Line the comments up with what is said, and remember it."""
    from gaoneng.timeline.spans import clock

    with Terminal() as terminal:
        sources = api.resolve(files, join=join, progress=terminal)
    if subtitles and sources[1:]:
        raise GaonengError("--subtitles are of one video; name one, or add --join")

    def work(source: Any, terminal: Terminal) -> Any:
        options = {
            "speech_model": speech_model,
            "language": language,
            "solr": solr,
            "cluster": cluster,
        }
        return api.sync(
            source, subtitles=subtitles, reading=read.reading(), progress=terminal, **options
        )

    def show(synced: Any) -> None:
        if as_json:
            print_json(synced.as_dict())
        elif synced.pieces:
            report(synced.video.name)
            rows = (
                (clock(max(a, 0)), clock(max(b, 0)), f"{by:+g} s") for a, b, by in synced.pieces
            )
            print_table(("comments from>", "to>", "moved by>"), rows)

    for_each(sources, work, show)
