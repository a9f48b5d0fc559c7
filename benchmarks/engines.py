"""`index`, `find --method tfidf` and `search` on both engines: python -m benchmarks.engines SET

SET has data/, in the study's JSON, and label/. It is timed as it is, and ten times as large.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import orjson
import pysolr

import gaoneng
from benchmarks.timing import GAONENG, Cost, print_table, time_call, time_command
from scripts import local_solr

QUERY = "我养你"
RUNS = 3


def enlarge(data: Path, larger: Path, times: int) -> None:
    """More videos, each with a film's times and a fresh draw of everyone's comments."""
    shutil.copytree(data, larger, copy_function=shutil.copyfile)
    larger.chmod(0o755)
    films = [orjson.loads(path.read_bytes())["comments"] for path in sorted(data.glob("*.json"))]
    pool, random = [c["content"] for film in films for c in film], np.random.default_rng(0)
    for number, film in enumerate(films * (times - 1)):
        draws = random.integers(0, len(pool), (len(film), 2)).tolist()
        comments = [
            comment | {"content": pool[one] + pool[other][:2]}
            for comment, (one, other) in zip(film, draws, strict=True)
        ]
        (larger / f"drawn-{number}.json").write_bytes(orjson.dumps({"comments": comments}))


def in_python(env: dict[str, str], film: str) -> list[float]:
    os.environ.update(env)
    calls = (
        lambda: gaoneng.find(film, method="tfidf"),
        lambda: gaoneng.find(film, method="nearest"),
        lambda: gaoneng.search(QUERY),
    )
    return [time_call(call, runs=RUNS) for call in calls]


def shown(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB"


def measure(data: Path, labels: Path, film: str, home: Path, url: str) -> list[str]:
    env = {"GAONENG_HOME": str(home), "GAONENG_SOLR_URL": url}

    def command(*arguments: str | Path) -> float:
        return time_command([GAONENG, *arguments], runs=RUNS, env=env).seconds

    def empty() -> None:
        shutil.rmtree(home, ignore_errors=True)
        if url:
            wipe(url)

    index = ["index", data, "--labels", labels]
    fresh = time_command([GAONENG, *index], runs=RUNS, env=env, before=empty)
    commands = [command("find", film, "--method", method) for method in ("tfidf", "nearest")]
    commands.append(command("search", QUERY))
    # Apart, because a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as worker:
        calls = worker.submit(in_python, env, film).result()
    both = (f"{line:.2f} s / {call:.3f} s" for line, call in zip(commands, calls, strict=True))
    return [shown(fresh), f"{command(*index):.2f} s", *both]


def wipe(url: str) -> None:
    pysolr.Solr(url).delete(q="*:*", commit=True)


def rows(folder: Path, scratch: Path, url: str) -> Iterator[list[str]]:
    with ProcessPoolExecutor(1) as worker:
        worker.submit(enlarge, folder / "data", scratch / "larger", 10).result()
    film = sorted((folder / "data").glob("*.json"))[-1].stem
    plain = Path(__file__).with_name("plain_indexer.py")
    for data in (folder / "data", scratch / "larger"):
        videos = str(len(list(data.glob("*.json"))))
        peer = time_command([sys.executable, plain, data, url], runs=RUNS, before=lambda: wipe(url))
        yield [videos, "plain script, Solr", shown(peer), "", "", "", ""]
        for engine, address in (("Solr", url), ("embedded", "")):
            yield [
                videos,
                engine,
                *measure(data, folder / "label", film, scratch / "home", address),
            ]


def main() -> None:
    header = ["videos", "engine", "`index`", "again", "`tfidf`", "`nearest`", "`search`"]
    with tempfile.TemporaryDirectory() as scratch, local_solr.running() as url:
        print_table(header, rows(Path(sys.argv[1]), Path(scratch), url))
    print("Where there are two times, they are of the command and of a warm Python call.")


if __name__ == "__main__":
    main()
