"""A library of 2,500 films, a million windows, on each engine."""

import logging
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import gaoneng
from benchmarks.inputs import searches, write_films, write_transcripts
from benchmarks.timing import GAONENG, apart, print_table, shown, time_command
from scripts import local_solr
from tests.web.serving import Server

VIDEOS, SEARCHES, FILM = 2500, 200, "逃學威龍3"
SOLR_FILES = "data/windows/data/index/*"


def percentiles(search: Callable[[str], object]) -> str:
    """Warmed by other searches, so that no answer is one that was cached."""
    texts, seconds = searches(3 * SEARCHES), []
    for text in texts[SEARCHES:]:
        search(text)
    for text in texts[:SEARCHES]:
        start = time.perf_counter()
        search(text)
        seconds.append(time.perf_counter() - start)
    return f"{shown(statistics.median(seconds))}, {shown(statistics.quantiles(seconds, n=20)[-1])}"


def in_python(env: dict[str, str]) -> str:
    os.environ.update(env)
    logging.disable()
    return percentiles(gaoneng.search)


def over_http(env: dict[str, str]) -> str:
    with Server(env["GAONENG_HOME"], **env) as server:
        return percentiles(
            lambda text: server.ask(
                "GET", "search", params={"q": text, "top": 10}
            ).raise_for_status()
        )


def size_of(folder: Path, pattern: str) -> str:
    return f"{sum(file.stat().st_size for file in folder.glob(pattern)) >> 20:,} MiB"


def measure(films: Path, url: str, index: Path, files: str) -> Iterator[tuple[str, object]]:
    env = {"GAONENG_HOME": str(films / "home"), "GAONENG_SOLR_URL": url}

    def command(*arguments: str | Path, runs: int = 5) -> object:
        return time_command([GAONENG, *arguments], runs=runs, env=env)

    yield "`index`", command("index", films / "data", "--labels", films / "label", runs=1)
    yield "`index` again", command("index", films / "data", "--labels", films / "label")
    yield "the library on disk", size_of(films / "home", "library.sqlite")
    yield "the index on disk", size_of(index, files)
    yield "`gaoneng.search()`: median, 95th percentile", apart(in_python, env)
    yield "search over HTTP: the same", apart(over_http, env)
    yield "`search`", command("search", "我养你")
    for method in ("tfidf", "nearest"):
        yield f"`find --method {method}`", command("find", FILM, "--method", method)
    yield "`remove` a film", command("remove", "made-up-0", runs=1)
    yield "`index` one more", command("index", films / "data" / "made-up-0.json", runs=1)
    shutil.rmtree(films / "home")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        films = Path(scratch)
        write_films(films, VIDEOS)
        write_transcripts(films / "data")
        embedded = dict(measure(films, "", films / "home", "index/*"))
        with local_solr.running() as solr:
            theirs = dict(measure(films, solr.core, solr.log.parent, SOLR_FILES))
        print_table(["", "embedded", "Solr"], ([row, embedded[row], theirs[row]] for row in theirs))
