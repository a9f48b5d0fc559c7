"""`gaoneng cut`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from gaoneng import api
from gaoneng.cli.options import Cookies, FindOptions, Join, Json, ReadOptions, with_groups
from gaoneng.cli.terminal import Terminal, harmless, print_json, print_table

if TYPE_CHECKING:
    from gaoneng.reel.cutter import Reel


@dataclass(frozen=True)
class CutOptions:
    """Named as the keywords of `api.cut`."""

    output: Annotated[
        Path,
        Option("--output", "-o", metavar="OUT", help="An .mp4, .mkv or .mov; or --split's folder."),
    ]
    clips: Annotated[
        Path | None, Option(metavar="FILE", help="Cut exactly the spans of this label file.")
    ] = None
    split: Annotated[bool, Option("--split", help="Write a file for each clip.")] = False
    title: Annotated[str | None, Option(metavar="TEXT", help="Open with this title.")] = None
    danmaku: Annotated[bool, Option("--danmaku", help="Burn the comments in.")] = False
    vertical: Annotated[bool, Option("--vertical", help="Make it 9:16.")] = False
    exact: Annotated[
        bool, Option("--exact", help="Never move a highlight's bounds to a keyframe.")
    ] = False
    reencode: Annotated[
        bool, Option("--reencode", help="Encode it all as H.264, which plays everywhere.")
    ] = False
    overwrite: Annotated[bool, Option("--overwrite", help="Replace what is at OUT.")] = False
    cookies: Cookies = None


@with_groups
def cut(
    files: Annotated[
        list[str],
        Argument(
            metavar="VIDEO [COMMENTS]",
            help="A video file or a link, and its comments unless they lie beside it.",
        ),
    ],
    *,
    cutting: CutOptions,
    join: Join = False,
    as_json: Json = False,
    options: FindOptions,
    read: ReadOptions,
) -> None:
    """Cut the highlights into a reel."""
    finding = dict(asdict(options).items() - asdict(FindOptions()).items())
    videos, comments = _sorted_out(files, join)
    with Terminal() as terminal:
        reels = api.cut(
            videos if videos[1:] else videos[0],
            comments,
            **asdict(cutting),
            **finding,
            reading=read.reading(),
            progress=terminal,
        )
    if as_json:
        for reel in reels:
            print_json(reel.as_dict())
    else:
        _print_reels(reels, cutting)


def _sorted_out(files: list[str], join: bool) -> tuple[list[str], list[str]]:
    """The videos and the comment files."""
    from gaoneng.comments import COMMENT_SUFFIXES
    from gaoneng.indexing.sources import MEDIA_SUFFIXES

    comments = [file for file in files if file.lower().endswith(COMMENT_SUFFIXES)]
    videos = [file for file in files if file not in comments]
    if not videos:
        raise BadParameter(f"{files[0]} holds comments; name the video too")
    if not join and len(files) == 2 and not files[1].lower().endswith(MEDIA_SUFFIXES):
        return files[:1], files[1:]
    if not join and videos[1:]:
        raise BadParameter("name one video, or add --join if these are parts of one")
    return videos, comments


def _print_reels(reels: "list[Reel]", cutting: CutOptions) -> None:
    from gaoneng.comments.collector import counted
    from gaoneng.timeline.spans import clock, precise_clock

    rows = [
        (rank, precise_clock(clip.start), precise_clock(clip.end))
        + ((reel.path.name,) if cutting.split else (clock(at), clip.title))
        for reel in reels
        for rank, clip, at in reel.clips
    ]
    last = ("file",) if cutting.split else ("in reel>", "title")
    print_table(("#>", "start>", "end>", *last), rows)
    length = clock(round(sum(reel.duration for reel in reels)))
    copied = sum(reel.copied for reel in reels) * 100 // sum(reel.frames for reel in reels)
    summary = f"{counted(len(rows), 'clip')}, {length}, {copied}% of frames copied untouched"
    print(harmless(f"{cutting.output}: {summary}"))
