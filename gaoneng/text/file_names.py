"""Any text as the name of one file, on every system."""

import os
import re

from gaoneng.text.plain import visible_line, within_bytes

STEM_BYTES = 180  # of a file name's 255

_UNFIT = re.compile(r'[<>:"/\\|?*]|^[. ]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.I)


def fit_name(name: str) -> str:
    """'../a?.xml' → '_._a_.xml'."""
    stem, suffix = os.path.splitext(visible_line(name))  # noqa: PTH122  (it is not a path yet)
    short = within_bytes(stem, STEM_BYTES) + suffix[:12]
    return _UNFIT.sub("_", short) or "_"
