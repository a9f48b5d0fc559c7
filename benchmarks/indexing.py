"""`index` into Solr beside a plain script, on the ten real films and on a hundred."""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import pysolr

from benchmarks.inputs import write_films
from benchmarks.timing import GAONENG, Cost, print_table, time_command
from scripts import local_solr

WARMING, ROUNDS = 3, 3


def empty(home: Path, core: str) -> None:
    shutil.rmtree(home, ignore_errors=True)
    pysolr.Solr(core).delete(q="*:*", commit=True)


def plain_command(data: Path, core: str) -> list[str | Path]:
    return [sys.executable, Path(__file__).with_name("plain_indexer.py"), data, core]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, local_solr.running() as solr:
        home = Path(scratch, "home")
        env = {"GAONENG_HOME": str(home), "GAONENG_SOLR_URL": solr.core}

        def once(*command: str | Path) -> Cost:
            return time_command(command, runs=1, env=env, before=lambda: empty(home, solr.core))

        def row(videos: int) -> list[object]:
            data = Path(scratch, str(videos), "data")
            plain = plain_command(data, solr.core)
            rounds = [(once(GAONENG, "index", data), once(*plain)) for _ in range(ROUNDS)]
            ours, theirs = map(statistics.median_low, zip(*rounds, strict=True))
            return [videos, ours, theirs, f"{theirs.seconds / ours.seconds:.1f}"]

        for videos in (10, 100):
            write_films(Path(scratch, str(videos)), videos)
        # A new Solr spends its first minute compiling itself.
        first, *_ = [once(GAONENG, "index", Path(scratch, "100", "data")) for _ in range(WARMING)]
        print_table(
            ["films", "`gaoneng index`", "plain script", "times as long"], map(row, (10, 100))
        )
        print(f"100 films, into a Solr that has just started: {first}\n")
