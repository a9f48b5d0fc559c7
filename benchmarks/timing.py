"""Timing whole processes and calls, and printing the results as a table."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

GAONENG = str(Path(sys.executable).with_name("gaoneng"))


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def time_command(
    command: Sequence[str | Path],
    *,
    runs: int = 5,
    env: Mapping[str, str] | None = None,
    before: Callable[[], object] = lambda: None,
) -> Cost:
    """Median wall time and peak memory of a process; `before` runs untimed ahead of each run."""
    seconds, kibibytes = [], []
    for _ in range(runs):
        before()
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **(env or {})},
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds.append(time.perf_counter() - start)
        kibibytes.append(usage.ru_maxrss)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(statistics.median(seconds), max(kibibytes) / 1024)


def time_call(call: Callable[[], object], *, runs: int = 5) -> float:
    """Median seconds of a call, after one that warms it."""
    call()
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is measured."""
    print("| " + " | ".join(header) + " |")
    print("|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
