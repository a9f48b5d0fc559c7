"""Timing whole processes and calls, and printing the results as a table."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

GAONENG = str(Path(sys.executable).with_name("gaoneng"))
ENOUGH_SECONDS = 4  # no more runs are made once they have taken this long
# A child's peak memory starts from its parent's, so the parent must be small.
LAUNCHER = """
import os, sys, time
silenced = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
start = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=silenced)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    """The peak of the largest process."""

    def __str__(self) -> str:
        return f"{shown(self.seconds)}, {self.mebibytes:.0f} MiB"


def shown(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def apart[Result](call: Callable[..., Result], *arguments: object) -> Result:
    """Run in another process, so that nothing is warm from an earlier call."""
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
        launch = [sys.executable, "-S", "-c", LAUNCHER, *command]
        printed = subprocess.check_output(launch, env={**os.environ, **(env or {})}).split()
        seconds.append(float(printed[0]))
        kibibytes.append(int(printed[1]))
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
