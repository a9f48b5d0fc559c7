"""Files of people's judgements: scored pairs of words, or triplets of phrases."""

import math
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from gaoneng.errors import GaonengError
from gaoneng.vectors.tables import TableRow, read_rows

WANTED = "two words and a score on each line, or a phrase, a related one and an unrelated one"
_HEADING = re.compile(
    r"(?i)(base|phrase|word|term|query|anchor|(un)?related|pos(itive)?|neg(ative)?|[abc]"
    r"|词语?|短语|不?相关|无关|[\W_\d])+"
)
_UNRELATED, _RELATED = (
    re.compile("(?i)unrelated|neg|不相关|无关"),
    re.compile("(?i)related|pos|相关"),
)
_BAD_SCORE = re.compile(r"(?i)|n/?a|nan|null|-?inf\w*|#.*|(.*\W)?\d+")


class Pair(NamedTuple):
    one: str
    other: str
    score: float


class Triplet(NamedTuple):
    base: str
    related: str
    unrelated: str


class Gold(NamedTuple):
    """One of the two lists is empty."""

    pairs: list[Pair]
    triplets: list[Triplet]


def read_gold(path: Path, encoding: str | None = None) -> Gold:
    """Of several columns of numbers after the words, the first is the score."""
    rows = read_rows(path, WANTED, "\t;,| ", encoding)
    rows = [row for row in rows if not row.cells[0].startswith("#")]
    words, numbers = _columns(rows)
    scores = [column for column in numbers if words[1:] and column > words[1]]
    if len(words) < 3 and not scores:
        raise GaonengError(f"{path} holds neither pairs nor triplets. Give {WANTED}.")
    columns = words[:3] if len(words) >= 3 else [*words, scores[0]]
    gold = Gold([], [])
    for line, cells in rows:
        one, other, last = (cells[at] if at < len(cells) else "" for at in columns)
        if one and other and last and len(words) >= 3:
            if gold.triplets or not all(map(_HEADING.fullmatch, (one, other, last))):
                gold.triplets.append(Triplet(one, other, last))
            else:
                columns = [at for _, at in sorted((_role(cells[at]), at) for at in columns)]
        elif one and other and (score := _number(last)) is not None:
            gold.pairs.append(Pair(one, other, score))
        # Before the first, a row is a title or a header, unless it is a pair with a bad score.
        elif any(gold) or (other and _BAD_SCORE.fullmatch(last) and not _HEADING.fullmatch(one)):
            raise GaonengError(f"{path}: line {line} is not like the others. Give {WANTED}.")
    return gold


def _role(heading: str) -> int:
    """A column's place in a Triplet."""
    return 2 if _UNRELATED.search(heading) else 1 if _RELATED.search(heading) else 0


def _columns(rows: list[TableRow]) -> tuple[list[int], list[int]]:
    """The columns of words, and the columns of numbers. SimLex's parts of speech are neither."""
    sample = [row.cells for row in rows[-500:]]
    words: list[int] = []
    numbers = []
    for at in range(min(max(map(len, sample), default=0), 50)):
        cells = [row[at] for row in sample if row[at:] and row[at]]
        if 2 * len(cells) <= len(sample):
            continue
        if 2 * sum(_number(cell) is not None for cell in cells) >= len(cells):
            numbers.append(at)
        elif len(words) < 2 or not all(re.fullmatch("[NVA]|POS", cell) for cell in cells):
            words.append(at)
    return words, numbers


def _number(cell: str) -> float | None:
    try:
        number = float(unicodedata.normalize("NFKC", cell).replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
