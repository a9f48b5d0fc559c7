"""`find` beside autosv's finder: python -m benchmarks.finding STREAM.ass [FILE ...]

Besides the files given, it times the sample and a generated stream of a million comments.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import orjson

import gaoneng
from benchmarks.timing import GAONENG, print_table, time_call, time_command
from gaoneng.comments import read_comments
from scripts.checkout import CHECKOUT

PEER = CHECKOUT / ".cache" / "autosv-0.0.3"
# Its own reader and its finder, as its slice_video_by_danmaku calls them.
PEER_PROGRAM = f"""
import sys
sys.path.insert(0, {str(PEER)!r})
sys.modules["numba"] = None  # only its GPU finder needs it
from autosv.autosv import extract_timestamps
from autosv.calculate.sliding_cpu import find_dense_periods_cpu
find_dense_periods_cpu(extract_timestamps(sys.argv[1]), 60, 10, 30, 1)
"""


def generate(path: Path, like: list[Path], size: int, hours: int = 12) -> None:
    """Real texts, half of them altered to be unique, in bursts over a steady rate."""
    random = np.random.default_rng(0)
    pool = [text for file in like for text in read_comments(file).texts]
    moments = random.uniform(0, hours * 3600, hours * 20)
    times = np.where(
        random.random(size) < 0.3,
        random.choice(moments, size) + random.gamma(3, 4, size),
        random.uniform(0, hours * 3600, size),
    )
    texts = (
        pool[one] + (pool[other][:3] if other % 2 else "")
        for one, other in random.integers(0, len(pool), (size, 2)).tolist()
    )
    senders = (f"{number:08x}" for number in random.integers(0, size // 10, size).tolist())
    rows = zip(times.round(3).tolist(), texts, senders, strict=True)
    comments = [{"time": time, "content": text, "hash": sender} for time, text, sender in rows]
    path.write_bytes(orjson.dumps({"comments": comments}))


def in_python(path: Path) -> tuple[int, float]:
    return len(read_comments(path)), time_call(lambda: gaoneng.find(path), runs=3)


def rows(paths: list[Path]) -> Iterator[list[str]]:
    for path in paths:
        # Apart, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as worker:
            comments, call = worker.submit(in_python, path).result()
        ours = time_command([GAONENG, "find", path], runs=3 if call > 1 else 11)
        peer = ""
        if path.suffix == ".ass":
            theirs = time_command([sys.executable, "-c", PEER_PROGRAM, path]).seconds
            peer = f"{theirs:.2f} s ({theirs / ours.seconds:.1f} times ours)"
        command = f"{ours.seconds:.2f} s, {ours.mebibytes:.0f} MiB"
        yield [path.name, f"{comments:,}", command, f"{call:.3f} s", peer]


def main() -> None:
    given = [Path(argument) for argument in sys.argv[1:]]
    small = CHECKOUT / "data" / "sample-noodle-master.xml"
    if not PEER.exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--target", PEER, "autosv==0.0.3"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "generated.json")
        with ProcessPoolExecutor(1) as worker:
            worker.submit(generate, large, [small, *given], 1_000_000).result()
        header = ["file", "comments", "`gaoneng find`", "`gaoneng.find()`", "autosv"]
        print_table(header, rows([small, *given, large]))
    print(f"gaoneng --help: {time_command([GAONENG, '--help'], runs=11).seconds:.3f} s")


if __name__ == "__main__":
    main()
