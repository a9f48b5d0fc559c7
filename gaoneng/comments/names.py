"""What comment files are called. A name only finds a file; its content tells the format."""

import os
import re
from pathlib import PurePath

# Of several files with one stem, the earliest here is read.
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
    ".xlsx",
    ".gz",
)
_ADDED = re.compile(r"(?i)(?<=.)\.(live_chat|danmaku|comments|rechat)$")


def video_name(path: PurePath | str) -> str:
    """The stem without what download tools add: 'Ep.1.live_chat.json.gz' → 'Ep.1'."""
    name, suffix = os.path.splitext(readable(os.path.basename(path)))  # noqa: PTH119, PTH122
    if suffix.lower() == ".gz" and name.lower().endswith(COMMENT_SUFFIXES):
        name = name.rpartition(".")[0] or name
    return _ADDED.sub("", name)


def readable(name: str) -> str:
    """One file's or folder's name as Unicode. An archive made on Chinese Windows has it in GBK."""
    if name.isascii() or not re.search("[\udc80-\udcff]", name):
        return name
    return os.fsencode(name).decode("gb18030", "backslashreplace")
