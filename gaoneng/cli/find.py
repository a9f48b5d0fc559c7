"""`gaoneng find`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from gaoneng import api
from gaoneng.cli.options import (
    Cookies,
    EditorFormat,
    FindOptions,
    Join,
    Json,
    Lengths,
    Overwrite,
    ReadOptions,
    WaitOptions,
    part_lengths,
)
from gaoneng.cli.parameters import Argument, BadParameter, Option
from gaoneng.cli.terminal import Terminal, for_each, print_json

if TYPE_CHECKING:
    from fractions import Fraction


def find(
    files: Annotated[
        list[str],
        Argument(
            metavar="FILE...", description="Comment files, folders, links, or library videos."
        ),
    ],
    *,
    options: FindOptions,
    as_json: Json = False,
    follow: Annotated[
        bool, Option("--follow", description="Read a growing file, and print moments as they end.")
    ] = False,
    waiting: WaitOptions,
    curve: Annotated[
        bool, Option("--curve", description="With --json: a score for each second.")
    ] = False,
    editor_format: EditorFormat = None,
    fps: Annotated[
        str | None,
        Option(metavar="RATE", description="For --format, with no video beside the comments."),
    ] = None,
    plot: Annotated[
        Path | None, Option(metavar="PNG", description="Draw the curve and clips.")
    ] = None,
    overwrite: Overwrite = False,
    join: Join = None,
    lengths: Lengths = None,
    cookies: Cookies = None,
    read: ReadOptions,
) -> None:
    """Find the highlights of each video."""
    from gaoneng.api.finding import Highlights, check_outputs
    from gaoneng.cli.highlights import print_highlights, tell_discounts

    if follow:
        if files[1:] or curve or editor_format or plot or lengths or join is not None:
            raise BadParameter("--follow takes one file or folder, and prints only lines or --json")
        _follow(files[0], options, waiting, read, as_json)
        return
    if waiting != WaitOptions():
        raise BadParameter("--quiet and --wait go with --follow")
    if editor_format and (as_json or curve):
        raise BadParameter("give --format or --json, not both")
    check_outputs(editor_format, plot, overwrite)
    frame_rate, parts = _frame_rate(fps), part_lengths(lengths, join)
    with Terminal() as terminal:
        sources = api.resolve(files, join=join, lengths=parts, cookies=cookies, progress=terminal)
    if len(sources) > 1 and (plot or editor_format):
        raise BadParameter("--plot and --format take one video; name one, or add --join")

    def work(source: Any, terminal: Terminal) -> Highlights:
        found = api.find(source, **asdict(options), reading=read.reading(), progress=terminal)
        if plot:
            found.plot(plot, terminal, overwrite)
        return found

    def show(found: Highlights) -> None:
        if editor_format:
            # A file for another program is UTF-8, whatever the console is.
            sys.stdout.buffer.write(found.as_text(editor_format, frame_rate, terminal).encode())
            tell_discounts(found)
        elif as_json or curve:
            print_json(found.as_dict(curve))
        else:
            print_highlights(found)

    for_each(sources, work, show)


def _follow(
    path: str, options: FindOptions, waiting: WaitOptions, read: ReadOptions, as_json: bool
) -> None:
    from gaoneng.api.following import FOLLOWING
    from gaoneng.cli.highlights import print_moment

    with Terminal() as terminal:
        waits, reading = waiting.changed(FOLLOWING), read.reading()
        for moment in api.follow(
            path, waits=waits, reading=reading, progress=terminal, **options.given()
        ):
            if as_json:
                print_json(moment.as_dict())
            else:
                print_moment(moment.clip)


def _frame_rate(text: str | None) -> Fraction | None:
    if text is None:
        return None
    from fractions import Fraction

    try:
        return Fraction(text)
    except ValueError, ZeroDivisionError:
        raise BadParameter(f"{text!r} is not a frame rate; write 25, 29.97 or 30000/1001") from None
