"""The user's own style: reading it, saving it, and seeing it on a frame."""

import io
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Literal

from gaoneng.errors import Missing
from gaoneng.files import decode_text, write_text
from gaoneng.progress import QUIET
from gaoneng.reel.style import FORMAT, Style, own_style_path
from gaoneng.timeline.clip import Clip

Tables = Mapping[str, Mapping[str, Any]]
PreviewShape = Literal["wide", "vertical"]

_CALLED = "style.toml"


def own_style() -> dict[str, dict[str, Any]]:
    """Every setting, by table."""
    return asdict(Style.read())


def save_style(tables: Tables) -> dict[str, dict[str, Any]]:
    """Change these settings. The file keeps its comments, and gains only what differs."""
    import tomlkit

    old, path = own_style(), own_style_path()
    changed = {name: {**old.get(name, {}), **tables.get(name, {})} for name in {*old, *tables}}
    new = asdict(Style.of(changed, _CALLED))
    saved = "".join(decode_text([path.read_bytes()], path)) if path.exists() else ""
    document = tomlkit.parse(saved or f"format = {FORMAT}\n")
    for table, settings in new.items():
        for key, value in settings.items():
            if value != old[table][key]:
                document.setdefault(table, tomlkit.table())[key] = value
    write_text(path, tomlkit.dumps(document))
    return new


def preview(number: int, clip: Clip, shape: PreviewShape, tables: Tables) -> bytes:
    """A JPEG of a library video's clip as it would be posted, from the middle of its speech."""
    from gaoneng.api.workspace import open_library
    from gaoneng.media.footage import Footage
    from gaoneng.reel.dressing import Dresser
    from gaoneng.reel.lettering import Lettering
    from gaoneng.reel.posts import posts_of
    from gaoneng.reel.takes import takes_of
    from gaoneng.reel.treatment import Treatment

    treatment = Treatment(Style.of(tables, _CALLED), danmaku=True, captions=True)
    with open_library() as library, library.reading():
        video = library.video(library.entry(number))
    with Footage.of(video) as footage:
        if clip.span.length <= 0 or footage.lacks(clip.span):
            raise Missing("This clip has no picture")
        takes, (post,) = posts_of(takes_of(footage, [clip], 0, QUIET), 1, video, treatment, QUIET)
        spans = [cue.span for cue in video.speech.during(clip.span)] or [clip.span]
        dresser = Dresser(takes, [post.title], video, treatment, Lettering())
        image = dresser.preview(shape, sum(spans[len(spans) // 2]) / 2)
    image.save(written := io.BytesIO(), "JPEG", quality=85)
    return written.getvalue()
