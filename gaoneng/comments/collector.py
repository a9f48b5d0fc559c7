"""Gathers what a reader finds, a batch at a time, and counts what it has to leave out."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gaoneng.comments.limits import DAMAGE_ALLOWANCE, MAX_COMMENTS
from gaoneng.comments.model import SCROLLING, WHITE, Comments
from gaoneng.comments.source import Source
from gaoneng.numerics import in_threads, ranges

BOTTOM, TOP, REVERSE, POSITIONED, LAST_SCRIPTED = 4, 5, 6, 7, 9

Row = tuple[float, str, str, str, int, int, bool]
"""Seconds, text, sender, id, mode, colour, and whether the comment is automatic."""

MALFORMED = (LookupError, ValueError, TypeError, AttributeError, OverflowError)
"""What reading a field raises when the record is not as its format promises."""

_CONTROLS = bytes([*range(9), 11, 12, *range(14, 32)])
_FIT_IN_CACHE, _UNPACKED_AT_ONCE = 100_000, 10_000  # comments


class Collector:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.notes: list[str] = []
        self.started: float | None = None
        """Unix time at the file's second zero, if it records a live stream."""
        self.video = ""
        """The platform's id of the video, if the file names it."""
        self.is_segment = False
        """Whether the format cuts a video into files that keep the video's own times."""
        self.wall_clock = False
        """Whether the times are times of day, still to be counted from the video's start."""
        self.records = 0
        """Comments met so far, with the positioned ones."""
        self._damaged = self._positioned = self._garbled = 0
        self._columns: list[list[NDArray[Any]]] = [[] for _ in range(7)]

    def note(self, rest_of_sentence: str) -> None:
        self.notes.append(f"{self.source.path.name} {rest_of_sentence}")

    def skip_damaged(self, count: int = 1) -> None:
        self._damaged += count
        if self._damaged > self.records + DAMAGE_ALLOWANCE:
            raise self.source.error("has more damaged records than whole ones. Save it again.")

    def add[Record](self, records: Iterable[Record], row: Callable[[Record], Row | None]) -> None:
        """Add a batch. `row` gives None for what is no comment, and raises on a damaged record."""
        rows: list[Row] = []
        damaged, remaining = 0, iter(records)
        while True:
            try:
                rows.extend(filter(None, map(row, remaining)))
                break
            except MALFORMED:
                damaged += 1
        if rows:
            self.add_columns(*zip(*rows, strict=True))
        self.skip_damaged(damaged)

    def add_columns(
        self,
        times: ArrayLike,
        texts: Sequence[object],
        senders: Sequence[object] | None = None,
        ids: Sequence[object] | None = None,
        modes: ArrayLike = SCROLLING,
        colours: ArrayLike = WHITE,
        automatic: ArrayLike = False,
    ) -> None:
        size = len(texts)
        self.records += size
        if self.records > MAX_COMMENTS:
            raise self.source.error(f"is over the limit of {MAX_COMMENTS:,} comments. Split it.")
        seconds = np.asarray(times, np.float64)
        mode = _bounded(modes, size, LAST_SCRIPTED, SCROLLING)
        clean_texts, garbled = _strings(texts)
        timed, plain = np.isfinite(seconds), mode < POSITIONED
        keep = timed & plain
        # Many strings that are made in one order and read in another miss the cache at every pass.
        # So those of a large, unsorted file are packed, and made anew once they are sorted.
        shuffled = (
            self.records - size > _FIT_IN_CACHE and np.sum(seconds[1:] < seconds[:-1]) > size / 4
        )
        held = _packed if shuffled and keep.all() else _shared
        columns = (
            seconds,
            held(clean_texts),
            held(_strings(senders)[0]) if senders else np.full(size, "", object),
            np.array(_strings(ids)[0], object) if ids else np.full(size, "", object),
            np.maximum(mode, SCROLLING).astype(np.uint8),
            _bounded(colours, size, 0xFFFFFFFF, WHITE).astype(np.uint32) & WHITE,
            np.full(size, automatic, np.bool_),
        )
        for batches, column in zip(self._columns, columns, strict=True):
            batches.append(column if keep.all() else column[keep])
        self._garbled += garbled
        self._positioned += size - int(plain.sum())
        self.skip_damaged(int((plain & ~timed).sum()))

    @property
    def times(self) -> NDArray[np.float64]:
        """Of the comments so far, in the file's order."""
        return np.concatenate([np.zeros(0), *self._columns[0]])

    def first_texts(self, count: int) -> list[str]:
        return list(islice(chain.from_iterable(self._columns[1]), count))

    def retime(self, times: NDArray[np.float64]) -> None:
        """Replace `times`, as when their unit has become clear."""
        self._columns[0] = [times.round(6)]

    def finish(self) -> Comments:
        if self._damaged and not self._positioned and not any(map(len, self._columns[0])):
            raise self.source.error("has only damaged comments. Save it again.")
        self._note_losses()
        if not any(map(len, self._columns[0])):
            self.note("holds no comments.")
            return Comments.of([], [], notes=self.notes)
        order = np.argsort(np.concatenate(self._columns[0]), kind="stable")

        def next_column() -> Any:
            # Popped, so that only one column is ever held twice.
            if any(batch.dtype == np.uint16 for batch in self._columns[0]):
                return _unpacked(self._columns.pop(0), order)
            column = np.concatenate(self._columns.pop(0))[order]
            return column.tolist() if column.dtype == object else column

        times, texts, senders, ids, modes, colours, automatic = (next_column() for _ in range(7))
        if self.wall_clock:
            times = self._from_the_start(times)
        return Comments(times, texts, senders, modes, colours, ids, automatic, tuple(self.notes))

    def _from_the_start(self, times: NDArray[np.float64]) -> NDArray[np.float64]:
        from gaoneng.comments.wall_clock import is_dated, start_of

        start, is_stated = start_of(times, self.source)
        self.started = start if is_dated(start) else None
        if not is_stated:
            self.note(
                "has times of day only, so they count from its first comment; "
                "--offset lines them up with the video."
            )
        return (times - start).round(3)

    def _note_losses(self) -> None:
        if self.source.cut_short:
            self.note("is cut short; the whole comments before the cut were kept.")
        if self._damaged:
            self.note(f"has {counted(self._damaged, 'damaged or untimed record')}, skipped.")
        if self._positioned:
            self.note(f"has {counted(self._positioned, 'positioned or scripted item')}, left out.")
        if self._garbled:
            self.note(
                f"has unreadable characters in {counted(self._garbled, 'comment')}; "
                "if the text looks wrong, give --encoding."
            )


def counted(number: int, noun: str) -> str:
    """(1200, 'comment') → '1,200 comments'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def whole_number(value: Any, default: int) -> int:
    """For a field such as colour, whose loss is no reason to drop the comment."""
    try:
        return int(value)
    except MALFORMED:
        return default


def _bounded(numbers: ArrayLike, size: int, most: int, default: int) -> NDArray[np.int64]:
    try:
        column = np.asarray(numbers, np.int64)
    except OverflowError:
        column = np.asarray(numbers, object)
    return np.full(size, np.where((column >= 0) & (column <= most), column, default), np.int64)


def _strings(values: Sequence[Any]) -> tuple[Sequence[str], int]:
    """The values as encodable text without control characters, and how many are garbled."""
    try:
        joined = "".join(values)
        encoded = joined.encode()
        if "\ufffd" not in joined and len(encoded.translate(None, _CONTROLS)) == len(encoded):
            return values, 0
    except TypeError, UnicodeEncodeError:
        pass
    texts = list(map(_string, values))
    return texts, sum("\ufffd" in text for text in texts)


def _string(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if not isinstance(value, str):
        return str(value) if isinstance(value, int | float) else ""
    if value.isprintable():
        return value
    # Halves of an emoji that were escaped one by one are joined; a lone half is replaced.
    whole = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub(f"[{_CONTROLS.decode()}]", "", whole)


def _packed(strings: Iterable[str]) -> NDArray[np.uint16]:
    """As UTF-16, with a zero after each string."""
    return np.frombuffer("\0".join([*strings, ""]).encode("utf-16-le"), "<u2")


def _unpacked(batches: list[NDArray[Any]], order: NDArray[np.intp]) -> list[str]:
    """The strings of batches, some of which are packed, in this order. The list is used up."""
    units = np.concatenate([_packed(each) if each.dtype == object else each for each in batches])
    batches.clear()
    starts = np.append(0, np.flatnonzero(units == 0) + 1)

    def strings_from(first: int) -> list[str]:
        rows = order[first : first + _UNPACKED_AT_ONCE]
        text = units.take(ranges(starts[rows], starts[rows + 1])).tobytes().decode("utf-16-le")
        return text[:-1].split("\0")

    pieces = in_threads(strings_from, range(0, len(order), _UNPACKED_AT_ONCE))
    return list(chain.from_iterable(pieces))


def _shared(strings: Sequence[str]) -> NDArray[np.object_]:
    """Chat repeats itself, and equal strings need only be stored once."""
    first: dict[str, str] = {}
    return np.fromiter(map(first.setdefault, strings, strings), object, len(strings))
