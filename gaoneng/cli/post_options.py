"""The options of `gaoneng cut` that dress clips for posting."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from gaoneng.cli.parameters import Option


def _option(metavar: str, help_text: str) -> Any:
    return Option(metavar=metavar, description=help_text)


def _switch(name: str, help_text: str) -> Any:
    return Option(f"--{name}/--no-{name}", description=help_text)


@dataclass(frozen=True)
class PostOptions:
    """Named as the fields of `api.treating.TreatmentOptions`."""

    post: Annotated[
        bool, Option("--post", description="Ready to upload: turn on the next seven options.")
    ] = False
    danmaku: Annotated[bool | None, _switch("danmaku", "Burn the comments in.")] = None
    captions: Annotated[bool | None, _switch("captions", "Burn the speech in.")] = None
    srt: Annotated[bool | None, _switch("srt", "Write the captions beside each file.")] = None
    xml: Annotated[bool | None, _switch("xml", "Write the comments beside each file.")] = None
    cover: Annotated[bool | None, _switch("cover", "Write a cover beside each file.")] = None
    manifest: Annotated[bool | None, _switch("manifest", "Write clips.json.")] = None
    even_loudness: Annotated[
        bool | None, _switch("even-loudness", "Make every clip equally loud.")
    ] = None
    title: Annotated[
        str | None, _option("TEXT", "With {title}, {rank}, {streamer}, {date}, {room}, or none.")
    ] = None
    card: Annotated[
        bool | None, _switch("card", "Open with the title, as --title does without --post.")
    ] = None
    name: Annotated[
        str | None, _option("TEXT", "Of each clip's files, as in {rank}_{time}_{title}.")
    ] = None
    shape: Annotated[str | None, _option("NAME", "wide, vertical or both.")] = None
    vertical: Annotated[bool, Option("--vertical", description="Make it 9:16.")] = False
    crop: Annotated[
        str | None,
        _option("PLACE", "What vertical shows, in %: its centre, or LEFT,TOP,WIDTH,HEIGHT."),
    ] = None
    face: Annotated[
        str | None, _option("PLACE", "A face-cam to stack on top, in %: LEFT,TOP,WIDTH,HEIGHT.")
    ] = None
    danmaku_size: Annotated[float | None, _option("N", "0.5 to 3. [default: 1]")] = None
    danmaku_opacity: Annotated[float | None, _option("N", "0.1 to 1. [default: 0.8]")] = None
    danmaku_area: Annotated[float | None, _option("N", "Of the height. [default: 0.25]")] = None
    danmaku_speed: Annotated[float | None, _option("N", "0.25 to 4. [default: 1]")] = None
    block: Annotated[list[str] | None, _option("WORD,...", "Leave out comments with these.")] = None
    style: Annotated[
        Path | None, _option("FILE", "A style. [default: style.toml in GAONENG_HOME]")
    ] = None
    encoder: Annotated[str, _option("NAME", "x264, auto, nvenc, qsv, amf or videotoolbox.")] = (
        "x264"
    )
    writer: Annotated[
        str | None, _option("URL", "Have this OpenAI-compatible server write the titles.")
    ] = None
    writer_model: Annotated[str | None, _option("NAME", "[default: the server's first]")] = None
