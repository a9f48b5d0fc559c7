"""`gaoneng recap`."""

import sys
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from gaoneng import api
from gaoneng.cli.options import Json, ReadOptions
from gaoneng.cli.parameters import Argument, BadParameter, Option
from gaoneng.cli.terminal import Terminal, harmless, print_json, report
from gaoneng.messages import localised

if TYPE_CHECKING:
    from gaoneng.api.recapping import Passage, Recap


def recap(
    file: Annotated[
        Path,
        Argument(metavar="FILE", description="A screenplay, subtitles, or a transcribed video."),
    ],
    *,
    words: Annotated[int, Option(metavar="N", description="The most words in the recap.")] = 700,
    rewrite: Annotated[
        bool,
        Option(
            "--rewrite",
            description="Let a model sum up dialogue. Its sentences are marked: check them.",
        ),
    ] = False,
    fast: Annotated[bool, Option("--fast", description="Use no model, as by default.")] = False,
    comments: Annotated[
        str | None,
        Option(metavar="FILE", description="Let the audience weigh the scenes: as for find."),
    ] = None,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME",
            description="Rewrite with this model: a Hugging Face name or a folder. "
            "[default: google/flan-t5-large]",
        ),
    ] = None,
    checker: Annotated[
        str | None,
        Option(
            metavar="NAME",
            description="For --rewrite: an entailment model, or none. [default: DeBERTa]",
        ),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME", description="For --rewrite: a BERT-family model. [default: MiniLM]"),
    ] = None,
    as_json: Json = False,
    editor_format: Annotated[
        str | None,
        Option(
            "--format", metavar="labels", description="Print the passages' spans, for cut --clips."
        ),
    ] = None,
    read: ReadOptions,
) -> None:
    """Tell the story of a screenplay or subtitles in a page, in its own words."""
    if editor_format not in (None, "labels"):
        raise BadParameter(f"--format is labels, not {editor_format}")
    if editor_format and as_json:
        raise BadParameter("give --format or --json, not both")
    if comments is None and (read.offset or read.time_column or read.text_column or read.time_unit):
        raise BadParameter("--offset and the options of a table go with --comments")
    with Terminal() as terminal:
        made = api.recap(
            file,
            words=words,
            comments=comments,
            rewrite=rewrite,
            fast=fast,
            model=model,
            checker=checker,
            encoder=encoder,
            timed=bool(editor_format),
            reading=read.reading(),
            progress=terminal,
        )
    if editor_format:
        sys.stdout.buffer.write(made.as_labels().encode())
    elif as_json:
        print_json(made.as_dict())
    else:
        _print_recap(made)


def _print_recap(made: Recap) -> None:
    for passage in made.passages:
        print(harmless(f"[{localised(_place(passage))}] {passage.text}"))
    print()
    for title, words in (("Main characters", made.characters), ("Topic words", made.topic_words)):
        if words:
            print(harmless(f"{localised(title)}: {', '.join(words)}"))
    if made.model:
        _print_sources(made)


def _print_sources(made: Recap) -> None:
    print()
    report(f"† {made.model} wrote these sentences, and some may be false.")
    for passage in made.passages:
        written = (each for each in passage.lines if each.source)
        for source, sentences in groupby(written, attrgetter("source")):
            marked = " ".join(f"†{each.line.text}" for each in sentences)
            print(f"\n[{localised(_place(passage))}] {harmless(marked)}")
            for text, speaker, _ in source:
                print("  >", harmless(f"{speaker}: {text}" if speaker else text))


def _place(passage: Passage) -> str:
    from gaoneng.timeline.spans import clock

    first, last, span = passage.first + 1, passage.last + 1, passage.span
    scenes = f"scene {first}" if first == last else f"scenes {first}-{last}"
    return f"{scenes}, {clock(span.start)}-{clock(span.end)}" if span else scenes
