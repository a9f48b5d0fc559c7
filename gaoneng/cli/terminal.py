"""Results on standard output; notes and progress on standard error."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest
from types import TracebackType
from typing import TYPE_CHECKING, Self
from unicodedata import combining, east_asian_width

from gaoneng.cli.parameters import Exit
from gaoneng.errors import GaonengError
from gaoneng.messages import localised
from gaoneng.progress import Progress

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

# Quick work shows no bar, and so never pays for importing one.
QUIET_SECONDS = 0.7
LOG_EVERY_SECONDS = 10
# Comments and file names must not be able to drive the terminal.
# These are the controls, line and paragraph breaks, and overrides of the writing direction.
_HARMFUL = [*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_HARMLESS = dict.fromkeys(_HARMFUL, " ")
_ESCAPED = {code: f"\\u{code:04x}" for code in _HARMFUL}


def harmless(text: str) -> str:
    return text.translate(_HARMLESS)


def tell(message: str) -> None:
    print(harmless(localised(message)), file=sys.stderr, flush=True)


def report(sentence: str) -> None:
    """A result that is for people to read."""
    print(harmless(localised(sentence)), flush=True)


def print_json(row: Mapping[str, object]) -> None:
    """One object a line. Escapes keep it whole where the console is not UTF-8."""
    line = json.dumps(row, ensure_ascii=sys.stdout.encoding.lower() != "utf-8", allow_nan=False)
    print(line.translate(_ESCAPED), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns whose heading ends in '>' are set to the right. A list is a cell of several lines.

    Importing Rich's tables would add a sixth to the time of a `find`.
    """
    lines = [[localised(heading.rstrip(">")) for heading in header]]
    for row in rows:
        cells = (cell if isinstance(cell, list) else [cell] for cell in row)
        lines += ([harmless(str(x)) for x in line] for line in zip_longest(*cells, fillvalue=""))
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = (" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True))
        text = "  ".join(
            gap + cell if heading.endswith(">") else cell + gap
            for heading, cell, gap in zip(header, line, gaps, strict=True)
        ).rstrip()
        print(f"\x1b[1m{text}\x1b[0m" if line is lines[0] and _styled() else text)


def _width(text: str) -> int:
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def _styled() -> bool:
    return os.name == "posix" and sys.stdout.isatty() and "NO_COLOR" not in os.environ


class Terminal(Progress):
    """Use in a `with` block, and print results after it, when the bar is gone."""

    def __init__(self) -> None:
        self._began = self._logged = time.monotonic()
        self._bar: Bar | None = None
        self._said: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._bar:
            self._bar.stop()

    def note(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            tell(message)

    def status(self, message: str) -> None:
        self.note(message)

    def update(self, task: str, done: float, total: float | None) -> None:
        now = time.monotonic()
        if now - self._began < QUIET_SECONDS:
            return
        if sys.stderr.isatty():
            bar = self._bar = self._bar or _start_bar()
            bar.update(
                bar.task_ids[0], description=harmless(localised(task)), completed=done, total=total
            )
        elif now - self._logged >= LOG_EVERY_SECONDS:
            self._logged = now
            tell(f"{localised(task)}: {done / total:.0%}" if total else task)


def for_each[Source, Result](
    sources: Iterable[Source],
    work: Callable[[Source, Terminal], Result],
    show: Callable[[Result], None],
) -> None:
    """One bad night stops no other."""
    failed = False
    for source in sources:
        try:
            with Terminal() as terminal:
                result = work(source, terminal)
            show(result)
        except GaonengError as error:
            tell(str(error))
            failed = True
    if failed:
        raise Exit(1)


def _start_bar() -> Bar:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar
