"""Timing whole processes and calls, and printing the results as a table."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

GAONENG = str(Path(sys.executable).with_name("gaoneng"))
ENOUGH_SECONDS = 4  # no more runs are made once they have taken this long

Result = TypeVar("Result")


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    """The peak of the largest process."""

    def __str__(self) -> str:
        return f"{shown(self.seconds)}, {self.mebibytes:.0f} MiB"


def shown(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def apart(call: Callable[..., Result], *arguments: object) -> Result:
    """Run in another process, because a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1) as worker:
        return worker.submit(call, *arguments).result()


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
        if sum(seconds) > ENOUGH_SECONDS:
            break
    return Cost(statistics.median(seconds), max(kibibytes) / 1024)


def time_call(
    call: Callable[[], object], *, runs: int = 5, before: Callable[[], object] = lambda: None
) -> float:
    """Median seconds of a call, after one that warms it, unless that is long."""
    seconds: list[float] = []
    while len(seconds) <= runs and sum(seconds) < ENOUGH_SECONDS:
        before()
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:] or seconds)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is measured."""
    print("| " + " | ".join(header) + " |")
    print("|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
