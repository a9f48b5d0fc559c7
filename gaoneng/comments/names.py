"""What comment files are called. A name only finds a file; its content tells the format."""

import re
from pathlib import Path

from gaoneng.files import as_text

COMMENT_SUFFIXES = (
    ".xml",
    ".json",
    ".jsonl",
    ".ndjson",
    ".pb",
    ".bin",
    ".so",
    ".ass",
    ".csv",
    ".tsv",
    ".gz",
)


def video_name(path: Path) -> str:
    """The stem without what download tools add: 'Ep.1.live_chat.json.gz' → 'Ep.1'."""
    name = as_text(path.stem)
    if path.suffix.lower() == ".gz" and Path(name).suffix.lower() in COMMENT_SUFFIXES:
        name = Path(name).stem
    return re.sub(r"(?i)(?<=.)\.(live_chat|danmaku|comments|rechat)$", "", name)
