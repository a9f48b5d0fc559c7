"""`gaoneng recap`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from gaoneng import api
from gaoneng.cli.options import Json, ReadOptions, with_groups
from gaoneng.cli.terminal import Terminal, harmless, print_json

if TYPE_CHECKING:
    from gaoneng.recap.result import Passage, Recap


@with_groups
def recap(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A screenplay (text, Fountain) or SRT, VTT or ASS.")
    ],
    *,
    words: Annotated[int, Option(metavar="N", help="The most words in the recap.")] = 700,
    fast: Annotated[bool, Option("--fast", help="Only extract: seconds, and no model.")] = False,
    comments: Annotated[
        str | None,
        Option(metavar="FILE", help="Let the audience weigh the scenes: as for find."),
    ] = None,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Summarises scenes: a Hugging Face name or a folder. "
            "[default: google/flan-t5-large]",
        ),
    ] = None,
    checker: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="An entailment model that drops untrue sentences, or none. [default: DeBERTa]",
        ),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME", help="A BERT-family model that weighs sentences. [default: MiniLM]"),
    ] = None,
    as_json: Json = False,
    editor_format: Annotated[
        str | None,
        Option("--format", metavar="labels", help="Print the passages' spans, for cut --clips."),
    ] = None,
    read: ReadOptions,
) -> None:
    """Tell the story of a screenplay or subtitles in a page."""
    if editor_format not in (None, "labels"):
        raise BadParameter(f"--format is labels, not {editor_format}")
    if editor_format and as_json:
        raise BadParameter("give --format or --json, not both")
    if comments is None and (read.offset or read.time_column or read.text_column):
        raise BadParameter("--offset, --time-column and --text-column go with --comments")
    with Terminal() as terminal:
        told = api.recap(
            file,
            words=words,
            comments=comments,
            fast=fast,
            model=model,
            checker=checker,
            encoder=encoder,
            timed=bool(editor_format),
            reading=read.reading(),
            progress=terminal,
        )
    if editor_format:
        sys.stdout.buffer.write(told.as_labels().encode())
    elif as_json:
        print_json(told.as_dict())
    else:
        _print_recap(told)


def _print_recap(told: "Recap") -> None:
    for passage in told.passages:
        print(harmless(f"[{_place(passage)}] {passage.text}"))
    print()
    for title, words in (("Main characters", told.characters), ("Topic words", told.topic_words)):
        if words:
            print(harmless(f"{title}: {', '.join(words)}"))


def _place(passage: "Passage") -> str:
    from gaoneng.timeline.spans import clock

    first, last, span = passage.first + 1, passage.last + 1, passage.span
    scenes = f"scene {first}" if first == last else f"scenes {first}-{last}"
    return f"{scenes}, {clock(span.start)}-{clock(span.end)}" if span else scenes
