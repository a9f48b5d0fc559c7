"""`gaoneng cut`."""

from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from gaoneng import api
from gaoneng.cli.options import Cluster, Cookies, FindOptions, Join, Json, ReadOptions
from gaoneng.cli.parameters import Argument, BadParameter, Option
from gaoneng.cli.post_options import PostOptions
from gaoneng.cli.terminal import Terminal, print_json, print_table, report

if TYPE_CHECKING:
    from gaoneng.api.cutting import Reel


@dataclass(frozen=True)
class CutOptions:
    """Named as the keywords of `api.cut`."""

    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="OUT",
            description="An .mp4, .mkv or .mov; or --split's folder.",
        ),
    ]
    clips: Annotated[
        Path | None,
        Option(
            metavar="FILE", description="Cut exactly these: a label file, a clips.json or --json's."
        ),
    ] = None
    kept: Annotated[bool, Option("--kept", description="Cut a library video's kept clips.")] = False
    search: Annotated[
        str | None, Option(metavar="TEXT", description="Cut a library video's scenes that match.")
    ] = None
    split: Annotated[bool, Option("--split", description="Write a file for each clip.")] = False
    editor: Annotated[
        str | None,
        Option(
            metavar="NAME",
            description="Write a timeline and its media: jianying, fcpxml, fcpx, otio or edl.",
        ),
    ] = None
    exact: Annotated[
        bool, Option("--exact", description="Never move a highlight's bounds to a keyframe.")
    ] = False
    reencode: Annotated[
        bool, Option("--reencode", description="Encode it all as H.264, which plays everywhere.")
    ] = False
    overwrite: Annotated[bool, Option("--overwrite", description="Replace what is at OUT.")] = False
    cookies: Cookies = None
    cluster: Cluster = None


def cut(
    files: Annotated[
        list[str],
        Argument(
            metavar="VIDEO [COMMENTS]",
            description="A file, folder, link or library video; and comments, if not beside it.",
        ),
    ],
    *,
    cutting: CutOptions,
    posting: PostOptions,
    join: Join = None,
    as_json: Json = False,
    options: FindOptions,
    read: ReadOptions,
) -> None:
    """Cut the highlights into a reel."""
    finding = options.given()
    videos, comments = _sorted_out(files, join)
    with Terminal() as terminal:
        reels = api.cut(
            videos,
            comments,
            join=join,
            **asdict(cutting),
            **asdict(posting),
            **finding,
            reading=read.reading(),
            progress=terminal,
        )
    if as_json:
        for reel in reels:
            print_json(reel.as_dict())
    else:
        in_folder = posting.post and cutting.output.is_dir()
        split = cutting.split or bool(cutting.editor) or in_folder
        for place, group in groupby(reels, lambda reel: reel.path.parent if split else reel.path):
            _print_reels(list(group), place, split)


def _sorted_out(files: list[str], join: bool | None) -> tuple[list[str], list[str]]:
    from gaoneng.api.cutting import sorted_out

    videos, comments = sorted_out(files)
    if not videos:
        raise BadParameter(f"{files[0]} holds comments; name the video too")
    if join is None and videos[1:] and not all(Path(each).is_dir() for each in videos):
        raise BadParameter("name one video or a folder, or add --join if these are parts of one")
    return videos, comments


def _print_reels(reels: list[Reel], place: Path, split: bool) -> None:
    from gaoneng.comments.collector import counted
    from gaoneng.timeline.spans import clock, precise_clock

    rows = [
        (rank, precise_clock(clip.start), precise_clock(clip.end))
        + ((reel.path.name,) if split else (clock(at), clip.title))
        for reel in reels
        for rank, clip, at in reel.clips
    ]
    last = ("file",) if split else ("in reel>", "title")
    print_table(("#>", "start>", "end>", *last), rows)
    length = clock(round(sum(reel.duration for reel in reels)))
    copied = sum(reel.copied for reel in reels) * 100 // sum(reel.frames for reel in reels)
    clips = counted(len({row[:3] for row in rows}), "clip")
    summary = f"{clips}, {length}, {copied}% of frames copied untouched"
    report(f"{place}: {summary}")
