"""Streaming the records of a JSON file that may be huge, cut short or damaged.

Records lie in a top-level array, one to a line, or in arrays under one key, such as "comments".
Runs of them go to orjson at once. What it refuses is read one record at a time by the standard
parser, which allows control characters and lone surrogates, and shows where the damage is.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import orjson

from gaoneng.comments.collector import Collector
from gaoneng.comments.limits import DAMAGE_ALLOWANCE, MAX_RECORD
from gaoneng.comments.source import CHUNK, Source
from gaoneng.errors import GaonengError

USUAL_KEY = r'"[cC]omments"\s*+:\s*+\['
LINE_BY_LINE = re.compile(r"\}\s*[\r\n]\{")
_LIST_END = re.compile(r'\]\s*+(?:\}|,\s*+"|\Z)')
_BETWEEN = re.compile(r"[\s,\0\ufeff]*+")
_OPENING = re.compile(r'\{\s*+"[^"]{0,80}"')
_OVERLAP = 256
"""Characters kept when searching on, in case a match lies across two chunks."""
_CUTS_TRIED = 8
_decode = json.JSONDecoder(strict=False).raw_decode


def too_deep(source: Source) -> GaonengError:
    return source.error(
        "is nested too deeply to be a comment file. Check that it is the right file."
    )


class Records:
    def __init__(
        self, source: Source, found: Collector, is_record: Callable[[Any], bool], key: str | None
    ) -> None:
        """`is_record` tells a record from an object inside one, to go on after damage.

        With no `key`, the records are at the top level or else under "comments".
        """
        self._key = key
        self._source, self._found, self._is_record = source, found, is_record
        self._texts = source.texts()
        self._text, self._at = "", 0
        self.met_array = False

    def batches(self) -> Iterator[list[Any]]:
        self._read_more()
        lists = re.compile(rf'"{re.escape(self._key)}"\s*+:\s*+\[' if self._key else USUAL_KEY)
        is_object = self._text.startswith("{")
        if self._key or (is_object and (lists.search(self._text) or not self._is_whole())):
            while opening := self._seek(lists):
                self._at = opening.end()
                yield from self._run(in_array=True)
            return
        while first := self._next_character():
            self._at += first in "[]"
            yield from self._run(in_array=first == "[")

    def _is_whole(self) -> bool:
        """Whether the text opens with a line of JSON Lines, rather than with a long header."""
        try:
            self._decode_here()
        except ValueError:
            return "\n{" in self._text
        return True

    def _run(self, in_array: bool) -> Iterator[list[Any]]:
        self.met_array |= in_array
        while self._next_character():
            if len(self._text) - self._at < CHUNK:
                self._read_more()
            if batch := self._many():
                yield batch
                continue
            batch, text = [], self._text
            while (first := self._next_character()) and self._text is text:
                if in_array and first == "]" and not self._is_stray_bracket():
                    self._at += 1
                    yield batch
                    return
                if ahead := self._peek():
                    record, self._at = ahead
                    batch.append(record)
                else:
                    yield batch
                    batch = []
                    if not self._skip_damage(in_array):
                        return
            yield batch
        self._source.cut_short |= in_array

    def _is_stray_bracket(self) -> bool:
        if len(self._text) - self._at < _OVERLAP:
            self._read_more()
        bare = not self._key and self._source.head.startswith("[")
        return not bare and not _LIST_END.match(self._text, self._at)

    def _many(self) -> list[Any]:
        """All records up to the last that opens like this one. A wrong cut never parses."""
        opening = _OPENING.match(self._text, self._at)
        if not opening:
            return []
        cut, tries = len(self._text), 0
        while tries < _CUTS_TRIED and (cut := self._text.rfind(opening[0], self._at + 1, cut)) > 0:
            before = self._text[max(cut - _OVERLAP, self._at) : cut].rstrip()
            if not before.removesuffix(",").rstrip().endswith("}"):
                continue
            run = self._text[self._at : cut].rstrip()
            run = run[:-1] if run.endswith(",") else run.replace("\n{", ",{")
            try:
                records: list[Any] = orjson.loads(f"[{run}]")
            except orjson.JSONDecodeError:
                tries += 1
                continue
            self._at = cut
            return records
        return []

    def _peek(self) -> tuple[dict[str, Any], int] | None:
        """The object that starts here and where it ends, unless it is damaged."""
        while True:
            try:
                record, end = self._decode_here()
            except ValueError:
                if len(self._text) - self._at > MAX_RECORD or not self._read_more():
                    return None
            else:
                return (record, end) if isinstance(record, dict) else None

    def _decode_here(self) -> tuple[Any, int]:
        try:
            return _decode(self._text, self._at)
        except RecursionError:
            raise too_deep(self._source) from None

    def _skip_damage(self, in_array: bool) -> bool:
        """Move to the next whole record, if there is one."""
        for _ in range(DAMAGE_ALLOWANCE):
            self._at += 1
            if not self._seek(_OPENING):
                closed = in_array and re.search(r"\]\s*\}?\s*\Z", self._text[-_OVERLAP:])
                self._found.skip_damaged(bool(closed))
                self._source.cut_short |= not closed
                return False
            if (ahead := self._peek()) and self._is_record(ahead[0]):
                self._found.skip_damaged()
                return True
        raise self._source.error("is too damaged to read. Save it again.")

    def _seek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        while not (match := pattern.search(self._text, self._at)):
            self._at = max(self._at, len(self._text) - _OVERLAP)
            if not self._read_more():
                self._at = len(self._text)
                return None
        self._at = match.start()
        return match

    def _next_character(self) -> str:
        while True:
            if between := _BETWEEN.match(self._text, self._at):
                self._at = between.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _read_more(self) -> bool:
        more = next(self._texts, None)
        if more is not None:
            self._text, self._at = self._text[self._at :] + more, 0
        return more is not None
