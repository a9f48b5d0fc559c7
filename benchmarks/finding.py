"""`find` beside autosv's finder, on a five-hour stream; and on a million comments."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.inputs import write_video
from benchmarks.timing import GAONENG, print_table, time_command
from gaoneng.comments import read_comments
from tests.shared import CHECKOUT, DATA

FIVE_HOURS = DATA / "formats/ass/danmaku2ass-5h.ass"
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


def peer_command(path: Path) -> list[str | Path]:
    if not PEER.exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--target", PEER, "autosv==0.0.3"], check=True)
    return [sys.executable, "-c", PEER_PROGRAM, path]


def row(path: Path) -> list[str]:
    ours, peer = time_command([GAONENG, "find", path], runs=11), ""
    if path.suffix == ".ass":
        theirs = time_command(peer_command(path))
        peer = f"{theirs} ({theirs.seconds / ours.seconds:.1f} times as long)"
    return [path.name, f"{len(read_comments(path)):,}", str(ours), peer]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "generated.json")
        write_video(large, 1_000_000, 12 * 3600)
        files = [FIVE_HOURS, large]
        print_table(["file", "comments", "`gaoneng find`", "autosv"], map(row, files))
    print(f"`gaoneng --help`: {time_command([GAONENG, '--help'], runs=21)}\n")
