"""Following live chat: python -m benchmarks.following replay|hours|rooms FOLDER

FOLDER holds real nights as JSON. `replay` writes each as a growing file, and checks what is
announced against the night's final ten. `hours` times the first and the tenth hour. `rooms` runs
`gaoneng watch` on twenty live rooms, in real time.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape, quoteattr

import numpy as np

import gaoneng
from benchmarks.timing import print_table
from gaoneng.api.following import Follower, Waits, live_method
from gaoneng.clips.choosing import Choice
from gaoneng.comments import Comments, Reading, read_comments
from gaoneng.comments.join import concatenated
from gaoneng.progress import QUIET
from gaoneng.recordings.finishing import Activity
from gaoneng.recordings.growing_night import GrowingNight
from gaoneng.timeline.clip import Clip

FLUSH = 10  # seconds between a recorder's writes, as biliup and biliLive-tools have it
ROOMS, WATCHED_SECONDS = 20, 180


def begin(folder: Path, room: int) -> Path:
    start = datetime.now() - timedelta(hours=5)
    path = folder / f"{room}-{room}" / f"录制-{room}-{start:%Y%m%d-%H%M%S}-000-live.xml"
    path.parent.mkdir(parents=True)
    path.write_text("<i>\n")
    return path


def write(path: Path, comments: Comments, start: float, end: float, shift: float = 0) -> None:
    rows = comments.rows_between(start, end)
    with path.open("a", encoding="utf-8") as file:
        for row in range(rows.start, rows.stop):
            raw = f' raw="[[{"0," * 9}1,0]]"' * bool(comments.automatic[row])
            sender = comments.senders[row].replace(",", "")
            p = quoteattr(f"{comments.times[row] + shift:.3f},1,25,16777215,0,0,{sender},0")
            file.write(f"<d p={p}{raw}>{escape(comments.texts[row])}</d>\n")


def followed(path: Path, writes: Iterator[float]) -> Iterator[tuple[float, list[Clip], float]]:
    """After each write: the stream's time, what was announced, and the processor time taken."""
    night, activity = GrowingNight(path), Activity(Waits())
    with live_method({}, QUIET) as method:
        follower, now = Follower(method, Choice(), Reading()), 0.0
        for now in writes:
            began = time.process_time()
            activity.look(night.parts())
            clips = [each.clip for each in follower.update(night.parts(), activity, False)]
            yield now, clips, time.process_time() - began
        yield now, [each.clip for each in follower.update(night.parts(), activity, True)], 0


def replayed(source: Path) -> tuple[int, int, int, float]:
    """Of the final ten, those announced within 120 s and within 45 s; all announced; and hours."""
    comments = read_comments(source)
    with TemporaryDirectory() as folder:
        path = begin(Path(folder), 1)

        def writes() -> Iterator[float]:
            for start in range(0, int(comments.times[-1]) + 1, FLUSH):
                write(path, comments, start, start + FLUSH)
                yield start + FLUSH

        said = [(now, clip) for now, clips, _ in followed(path, writes()) for clip in clips]
        final = gaoneng.find(path, progress=QUIET).clips

    def is_same(one: Clip, other: Clip) -> bool:
        shared = min(one.end, other.end) - max(one.start, other.start)
        return shared >= min(one.span.length, other.span.length) / 2

    delays = [
        min((now - best.end for now, clip in said if is_same(clip, best)), default=np.inf)
        for best in final
    ]
    within = [sum(delay <= most for delay in delays) for most in (120, 45)]
    return within[0], within[1], len(said), comments.times[-1] / 3600


def replay(nights: list[Path]) -> None:
    with ProcessPoolExecutor() as pool:
        late, soon, said, lengths = zip(*pool.map(replayed, nights), strict=True)
    figures = mean(late), mean(soon), sum(said) / sum(lengths)
    row = [len(nights), *(f"{figure:.2f}" for figure in figures)]
    print_table(["nights", "within 120 s", "within 45 s", "clips an hour"], [row])


def hours(nights: list[Path]) -> None:
    """One real hour is repeated ten times, so that only the night's length differs.

    Ten nights at once stand for a busy room.
    """
    rows = []
    for count in (1, 10):
        comments = concatenated(list(map(read_comments, nights[:count])))
        with TemporaryDirectory() as folder:
            path = begin(Path(folder), 1)

            def writes(path: Path = path, comments: Comments = comments) -> Iterator[float]:
                for now in range(0, 10 * 3600, FLUSH):
                    start = 1800 + now % 3600
                    write(path, comments, start, start + FLUSH, now - start)
                    yield now

            costs = np.array([cost for _, _, cost in followed(path, writes())][:-1])
        first, *_, tenth = 1000 * costs.reshape(10, -1).mean(1)
        size = len(comments.times[comments.rows_between(1800, 5400)])
        rows.append([f"{size:,}", f"{first:.1f}", f"{tenth:.1f}", f"{tenth / first:.2f}"])
    print_table(["comments an hour", "first hour, ms", "tenth hour, ms", "ratio"], rows)


def rooms(nights: list[Path]) -> None:
    """The busiest nights, each two hours in. They have no video, so nothing is encoded."""
    largest = sorted(nights, key=lambda path: -path.stat().st_size)[:ROOMS]
    chats = list(map(read_comments, largest))
    with TemporaryDirectory() as scratch:
        top = Path(scratch)
        paths = [begin(top / "rec", room) for room in range(1, len(chats) + 1)]
        command = [sys.executable, "-m", "gaoneng", "watch", top / "rec", "-o", top / "out"]
        for path, comments in zip(paths, chats, strict=True):
            write(path, comments, 0, 7200)
        with subprocess.Popen(command, env=os.environ | {"GAONENG_HOME": scratch}) as process:

            def used() -> float:
                fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
                return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

            before, began = 0.0, time.monotonic()
            for second in range(-30, WATCHED_SECONDS):
                before = before if second else used()
                for path, comments in zip(paths, chats, strict=True):
                    write(path, comments, 7230 + second, 7231 + second)
                time.sleep(max(began + 31 + second - time.monotonic(), 0))
            share = (used() - before) / WATCHED_SECONDS
            status = Path(f"/proc/{process.pid}/status").read_text()
            process.terminate()
    peak = int(status.partition("VmHWM:")[2].split()[0]) >> 10
    print_table(
        ["rooms", "of one core", "peak MiB"], [[str(len(paths)), f"{share:.1%}", str(peak)]]
    )


def main() -> None:
    measures = {"replay": replay, "hours": hours, "rooms": rooms}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("folder", type=Path)
    given = parser.parse_args()
    measures[given.measure](sorted(given.folder.glob("*.json*")))


if __name__ == "__main__":
    main()
