"""Word vectors, and word2vec's text format: two counts, then a word and its numbers a line."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments.source import Reading, Source
from gaoneng.files import opened, replacing
from gaoneng.progress import LOGGED, Progress
from gaoneng.text.folding import fold

Table = NDArray[np.float32]

MOST_DIMENSIONS = 4096
MOST_NUMBERS = 150_000_000  # 500,000 words of 300; such files list the commonest first

_COUNTS = re.compile(r"([0-9]{1,12})\s+([0-9]{1,12})")
_REMEDY = "Give vectors in word2vec's text format, as gaoneng embed train writes."


@dataclass(frozen=True, eq=False)
class WordVectors:
    words: list[str]
    """Folded, and each given once."""
    table: Table
    """A row for each word."""

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def digest(self) -> bytes:
        digest = hashlib.sha256(" ".join(self.words).encode())
        digest.update(np.ascontiguousarray(self.table).data)
        return digest.digest()

    @cached_property
    def _lengths(self) -> Table:
        lengths: Table = np.sqrt(np.einsum("ij,ij->i", self.table, self.table))
        return np.maximum(lengths, np.float32(1e-12))

    def direction(self, words: Sequence[str]) -> Table:
        """The mean of known words' vectors, at length one."""
        mean: Table = self.table[[self.rows[word] for word in words]].mean(0)
        return mean / np.float32(np.linalg.norm(mean) or 1)

    def nearest(self, words: Sequence[str], top: int) -> list[tuple[str, float]]:
        """The other words nearest to these known ones, each with its cosine, nearest first."""
        cosines = self.table @ self.direction(words) / self._lengths
        wanted = min(top + len(words), len(cosines))
        rows = np.sort(np.argpartition(-cosines, wanted - 1)[:wanted])
        found = [(self.words[row], float(cosines[row])) for row in rows]
        return sorted((pair for pair in found if pair[0] not in words), key=lambda p: -p[1])[:top]

    def write(self, path: Path) -> None:
        numbers = " %.6g" * self.table.shape[1] + "\n"
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            file.write(f"{len(self.words)} {self.table.shape[1]}\n")
            for word, row in zip(self.words, self.table, strict=True):
                file.write(word + numbers % tuple(row.tolist()))


def read_vectors(
    path: Path, encoding: str | None = None, progress: Progress = LOGGED
) -> WordVectors:
    """As word2vec, fastText and GloVe save them in text, or gzipped.

    Words are folded as comments are. Of two spellings that then agree, the first is kept.
    """
    with opened(path, "a file of word vectors") as file:
        source = Source(path, file, Reading(encoding=encoding))
        if source.is_binary:
            raise source.error(f"is not text. {_REMEDY}")
        blocks = _blocks(source)
        first = next(blocks, [""])
        counts = _COUNTS.fullmatch(first[0])
        stated, width = map(int, counts.groups()) if counts else (None, len(first[0].split()) - 1)
        if width < 2:
            raise source.error(f"does not start with two counts, or a word's vector. {_REMEDY}")
        if width > MOST_DIMENSIONS:
            raise source.error(f"has {width:,} numbers a word. The limit is {MOST_DIMENSIONS:,}.")
        words: list[str] = []
        tables, most = [], MOST_NUMBERS // width
        for lines in filter(None, chain([first[bool(counts) :]], blocks)):
            progress.update(f"Reading {path.name}", len(words), stated and min(stated, most))
            tables.append(_parsed(lines, width, words, source))
            if len(words) > most:
                progress.note(f"{path}: only its first {most:,} words are used")
                break
        else:
            if source.cut_short or not words or stated not in (None, len(words)):
                raise source.error(
                    f"holds {len(words):,} words{f' but states {stated:,}' if stated else ''}. "
                    "If it was cut short, get it again; if you edited it, mend its first line."
                )
    rows: dict[str, int] = {}
    for row, word in enumerate(fold(words[:most])):
        if word and " " not in word:  # no comment's word could match any other
            rows.setdefault(word, row)
    if not rows:
        raise source.error(f"has no single words. {_REMEDY}")
    table = np.concatenate(tables)
    del tables
    return WordVectors(list(rows), table if len(rows) == len(table) else table[list(rows.values())])


def _blocks(source: Source) -> Iterator[list[str]]:
    for block in source.blocks("\n"):
        # Not strip(): fastText has vectors for the other kinds of space.
        if lines := [bare for line in block.split("\n") if (bare := line.strip(" \t\x1a"))]:
            yield lines


def _parsed(lines: list[str], width: int, words: list[str], source: Source) -> Table:
    """The lines' numbers. Their words are added to `words`."""
    split = [line.replace("\t", " ").partition(" ") for line in lines]
    if (table := _numbers([numbers for _, _, numbers in split], width)) is not None:
        words += (word for word, _, _ in split)
        return table
    rows = []
    for line in lines:  # GloVe has a few words with spaces in them
        cells = re.split("[ \t]+", line)
        word, row = " ".join(cells[:-width]), _numbers([" ".join(cells[1:][-width:])], width)
        if row is None or re.search(r"\s[-\d.]*\d$", word):
            raise source.error(
                f"lacks exactly {width} finite numbers after word {len(words) + 1:,}, "
                f"{line.partition(' ')[0][:30]!r}. {_REMEDY}"
            )
        words.append(word)
        rows.append(row)
    return np.concatenate(rows)


def _numbers(lines: list[str], width: int) -> Table | None:
    if not all(map(str.strip, lines)):
        return None
    try:
        table = np.loadtxt(lines, np.float32, comments=None, ndmin=2)
    except ValueError:
        return None
    # Beyond this, squares overflow. NaN fails the test too.
    return table if table.shape == (len(lines), width) and np.abs(table).max() < 1e15 else None
