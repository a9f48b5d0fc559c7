"""The targets of docs/speed.md, for this checkout and for an earlier one, in one run.

python -m benchmarks.beside EARLIER FOLDER [finding|indexing|learning|searching ...]

EARLIER is a checkout with ../shared beside it. Install in it any library that it needs in another
version, with `pip install --target`. FOLDER keeps the large inputs and indexes for the next run.
"""

import compileall
import os
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import features, finding, indexing, scale
from benchmarks.inputs import write_films, write_transcripts, write_video
from benchmarks.timing import GAONENG, Cost, print_table, time_command
from scripts import local_solr
from tests.shared import CHECKOUT

Rows = Iterator[list[object]]


class Version(NamedTuple):
    name: str
    checkout: Path

    def env(self, folder: Path, solr: str = "") -> dict[str, str]:
        home = str(folder / self.name)
        return {"PYTHONPATH": str(self.checkout), "GAONENG_HOME": home, "GAONENG_SOLR_URL": solr}

    def run(self, folder: Path, *arguments: str | Path, solr: str = "") -> Cost:
        return time_command([GAONENG, *arguments], runs=1, env=self.env(folder, solr))

    def solr(self, stack: ExitStack, folder: Path | None = None) -> str:
        configset = self.checkout / local_solr.CONFIGSET.relative_to(CHECKOUT)
        return stack.enter_context(local_solr.running(None, configset, folder)).core


def in_turn(rounds: int, *runs: Callable[[], Cost]) -> list[Cost]:
    """Each one's median. They take turns, so that a slow minute slows them all."""
    costs = [[run() for run in runs] for _ in range(rounds)]
    return list(map(statistics.median_low, zip(*costs, strict=True)))


def find_rows(versions: list[Version], folder: Path) -> Rows:
    if not (large := folder / "million.json").exists():
        write_video(large, 1_000_000, 12 * 3600)
    finds = [partial(version.run, folder, "find") for version in versions]
    yield ["`find`, a million comments", *in_turn(3, *(partial(find, large) for find in finds))]
    autosv = partial(time_command, finding.peer_command(finding.FIVE_HOURS), runs=1)
    *ours, peer = in_turn(5, *(partial(find, finding.FIVE_HOURS) for find in finds), autosv)
    yield ["`find`, five hours", *ours, peer]


def index_rows(versions: list[Version], folder: Path) -> Rows:
    for videos in (10, 100):
        if not (folder / str(videos)).exists():
            write_films(folder / str(videos), videos, videos // 2)
    with ExitStack() as stack:
        cores = [version.solr(stack) for version in versions]

        def index(version: Version, core: str, data: Path) -> Cost:
            indexing.empty(folder / "scratch" / version.name, core)
            return version.run(folder / "scratch", "index", data, solr=core)

        def plain(data: Path) -> Cost:
            indexing.empty(folder / "scratch", cores[0])
            return time_command(indexing.plain_command(data, cores[0]), runs=1)

        ours = [partial(index, *each) for each in zip(versions, cores, strict=True)]
        in_turn(indexing.WARMING, *(partial(run, folder / "100" / "data") for run in ours))
        for videos, rounds in ((10, 5), (100, 1)):
            runs = (partial(run, folder / str(videos) / "data") for run in (*ours, plain))
            yield [f"`index` into Solr, {videos} films", *in_turn(rounds, *runs)]


def learn_rows(versions: list[Version], folder: Path) -> Rows:
    shutil.rmtree(films := folder / "labelled", ignore_errors=True)
    features.prepare(films, size := features.SIZES["ten times"])
    commands = features.features(films, size)
    for version in versions:
        version.run(films, *commands["`index`"].arguments)

    def run(version: Version, name: str) -> Cost:
        shutil.rmtree(films / "out", ignore_errors=True)
        (films / "out").mkdir()
        return version.run(films, *commands[name].arguments)

    for name in ("`compare`, three methods", "`train --method reaction`"):
        yield [name, *(run(version, name) for version in versions)]


def search_rows(versions: list[Version], folder: Path) -> Rows:
    if not (films := folder / str(scale.VIDEOS)).exists():
        write_films(films, scale.VIDEOS)
        write_transcripts(films / "data")

    def measure(version: Version, core: str) -> dict[str, object]:
        run = partial(version.run, films, solr=core)
        run("index", films / "data", "--labels", films / "label")
        program = "from benchmarks.scale import in_python; print(in_python({}))"
        env = os.environ | version.env(films, core)
        searches = subprocess.check_output([sys.executable, "-Pc", program], env=env, text=True)
        # Other films each time, as one that was just added lies in a small segment.
        chosen = random.sample(sorted(films.glob("data/made-up-*[1-9].json")), 5)
        removal = statistics.median_low(run("remove", film.stem) for film in chosen)
        addition = statistics.median_low(run("index", film) for film in chosen)
        size = (
            scale.size_of(folder / f"solr-{version.name}", scale.SOLR_FILES)
            if core
            else scale.size_of(films / version.name, "index/*")
        )
        return {
            "search: median, 95th percentile": searches.strip(),
            "the index on disk": size,
            "`remove` a film": removal,
            "`index` one more": addition,
        }

    for engine in ("embedded", "Solr"):
        columns = []
        for version in versions:
            with ExitStack() as stack:
                kept = folder / f"solr-{version.name}"
                core = version.solr(stack, kept) if engine == "Solr" else ""
                columns.append(measure(version, core))
        yield from ([f"{engine}, {row}", *(each[row] for each in columns)] for row in columns[0])


PARTS = {
    "finding": find_rows,
    "indexing": index_rows,
    "learning": learn_rows,
    "searching": search_rows,
}


def main(earlier: Path, folder: Path, parts: list[str]) -> None:
    versions = [Version("release", earlier.resolve()), Version("now", CHECKOUT)]
    for version in versions:
        compileall.compile_dir(version.checkout / "gaoneng", quiet=1)  # as an install does
    folder.mkdir(exist_ok=True)
    rows = (row for part in parts for row in PARTS[part](versions, folder.resolve()))
    print_table(["work", "earlier", "now", "peer"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or list(PARTS))
