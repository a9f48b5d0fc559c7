"""A draft for 剪映 (Jianying): the clips end to end, and their captions as text."""

import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from uuid import uuid4

from gaoneng.export.clip_list import ClipList
from gaoneng.text.plain import one_line
from gaoneng.timeline.cues import Cue

DRAFT_FILES = ("draft_content.json", "draft_info.json")  # its names on Windows, and on macOS
META_FILE = "draft_meta_info.json"
MICROSECONDS = 1_000_000


def format_draft(edit: ClipList, captions: Sequence[Cue]) -> str:
    """`captions` are in the timeline's time."""
    import pyJianYingDraft as jianying

    materials = {}
    for part, path in enumerate(edit.media):
        if path:
            materials[part] = jianying.VideoMaterial(str(edit.drafts.get(path, path)), path.name)
            materials[part].path = str(path.resolve())
    first = next(iter(materials.values()))
    script = jianying.ScriptFile(first.width, first.height, round(edit.frame_rate), True)
    picture, at = script.append_track(jianying.TrackSpec(jianying.TrackType.video, "clips")), 0
    for _, clip in edit.in_time_order():
        for part, span in edit.time_map.pieces(clip.span):
            # The library measures a file to the millisecond, and refuses to pass its end.
            start, end = (min(round(t * MICROSECONDS), materials[part].duration) for t in span)
            if end - start > MICROSECONDS / edit.frame_rate / 2:
                placed, used = (jianying.Timerange(each, end - start) for each in (at, start))
                segment = jianying.VideoSegment(materials[part], placed, source_timerange=used)
                script.add_segment(segment, picture)
                at += end - start
    # A track shows one text at a time, so cues that overlap go on further tracks, higher up.
    ends: list[int] = []
    for cue in sorted(captions):
        start, end = (round(time * MICROSECONDS) for time in cue.span)
        row = next((row for row, taken in enumerate(ends) if taken <= start), len(ends))
        if row == len(ends):
            script.append_track(jianying.TrackSpec(jianying.TrackType.text, f"captions {row + 1}"))
        ends[row : row + 1] = [end]
        text = jianying.TextSegment(
            one_line(cue.text),
            jianying.Timerange(start, end - start),
            style=jianying.TextStyle(size=5, align=1, auto_wrapping=True),
            border=jianying.TextBorder(),
            clip_settings=jianying.ClipSettings(transform_y=-0.8 + 0.15 * row),
        )
        script.add_segment(text, f"captions {row + 1}")
    return str(script.dumps())


def format_meta(folder: Path) -> str:
    meta = json.loads((files("pyJianYingDraft.assets") / META_FILE).read_bytes())
    own = {"draft_id": str(uuid4()).upper(), "draft_name": one_line(folder.name)}
    return json.dumps(meta | own, ensure_ascii=False, indent=2)
