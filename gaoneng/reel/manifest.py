"""clips.json: what each clip is posted with. `cut --clips` reads it again."""

import json
from collections.abc import Sequence
from typing import Any

from gaoneng.export.clips_json import FORMAT
from gaoneng.reel.cutter import Reel
from gaoneng.text.plain import one_line


def format_manifest(video: str, reels: Sequence[Reel]) -> str:
    entries: dict[tuple[int, float, float], dict[str, Any]] = {}
    for reel in reels:
        for (rank, clip, at), post in zip(reel.clips, reel.posts, strict=True):
            entry = {
                "rank": rank,
                "start": round(clip.start, 3),
                "end": round(clip.end, 3),
                "title": post.listed_title,
                "description": post.description,
                "tags": post.tags,
                "at": at,
                "files": {},
                "score": clip.score,
                "reaction": clip.reaction,
                "keywords": clip.keywords,
                "quotes": list(map(one_line, clip.quotes)),
            }
            files = entries.setdefault((rank, *clip.span), entry)["files"]
            prefix = f"{reel.shape}_" if files else ""
            for kind, path in {"video": reel.path, **reel.beside}.items():
                if path.name not in files.values():
                    files[prefix + kind] = path.name
    clips = [entries[key] for key in sorted(entries)]
    manifest = {"format": FORMAT, "video": one_line(video), "clips": clips}
    return json.dumps(manifest, ensure_ascii=False, indent=2) + "\n"
