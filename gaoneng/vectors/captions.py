"""Caption files: a picture's file name and a sentence on each line."""

import re
from collections import Counter
from pathlib import Path

from gaoneng.comments.collector import counted
from gaoneng.errors import GaonengError
from gaoneng.progress import Progress
from gaoneng.vectors.tables import read_rows

WANTED = "a table with a picture's file name, a tab and a sentence on each line"
# Flickr8k's own file numbers each caption, as in name.jpg#0.
_PICTURE = re.compile(r"(?i)(.*\.(?:jpe?g|jfif|png|webp|avif|bmp|gif|tiff?|p[gp]m))(?:#\d+)?")


def read_captions(path: Path, encoding: str | None, progress: Progress) -> dict[str, list[str]]:
    """Each picture's captions. Headers and any further columns are ignored."""
    rows = read_rows(path, WANTED, "\t|;,", encoding)
    names = Counter(at for _, cells in rows for at, c in enumerate(cells) if _PICTURE.fullmatch(c))
    column = max(names, key=names.__getitem__, default=0)
    pictured, others = [], []
    for line, cells in rows:
        if found := _PICTURE.fullmatch("".join(cells[column : column + 1])):
            pictured.append((found[1].replace("\\", "/"), cells))
        elif pictured:
            others.append(line)
    # The captions are in the column with the most distinct text.
    letters: Counter[int] = Counter()
    for at, cell in {pair for _, cells in pictured[:1000] for pair in enumerate(cells)}:
        if at != column and "://" not in cell:
            letters[at] += sum(map(str.isalpha, cell))
    if not letters.total():
        raise GaonengError(f"{path} has no captions of pictures such as dog.jpg. Give {WANTED}.")
    if others:
        progress.note(
            f"{path}: skipped {counted(len(others), 'line')} with no picture's file name, "
            f"from line {others[0]}"
        )
    text = max(letters, key=letters.__getitem__)
    width = min((len(cells) for _, cells in pictured if len(cells) > text), default=0)
    captions: dict[str, list[str]] = {}
    for name, cells in pictured:
        # More cells than other rows have: the caption holds the delimiter, unquoted.
        extra = max(len(cells) - width, 0)
        captions.setdefault(name, []).append(" ".join(cells[text : text + 1 + extra]).strip())
    return captions
