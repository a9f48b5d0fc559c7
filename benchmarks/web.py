"""`gaoneng serve` over HTTP and in Chromium: python -m benchmarks.web [FILE ...]

Besides the files given, it times the sample and generated streams of 70,000 and 700,000 comments.
"""

import itertools
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.finding import generate
from benchmarks.timing import print_table, time_call
from tests.browser import NAMES
from tests.reel.videos import ffmpeg
from tests.shared import CHECKOUT
from tests.web.audiences import audience
from tests.web.pages import frame_gaps, open_at_best_clip
from tests.web.serving import Server, eventually

SAMPLES = sorted((CHECKOUT / "data").glob("sample-*"))
FRAMES = 300


def shown(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def row(server: Server, page: Page, file: Path) -> list[str]:
    # Each run needs a name of its own, or the comments would be known already.
    names, content = (f"{n}-{file.name}" for n in itertools.count()), file.read_bytes()
    numbers: list[int] = []
    until_clips = []

    def upload_to_done() -> None:
        start = time.perf_counter()
        numbers.append(server.upload((next(names), content)))
        eventually(lambda: server.get(f"videos/{numbers[-1]}")["clips"])
        until_clips.append(time.perf_counter() - start)
        server.settled(f"videos/{numbers[-1]}")

    done = time_call(upload_to_done, runs=3)
    for number in numbers[1:]:
        server.call("DELETE", f"videos/{number}")
    video = server.get(f"videos/{numbers[0]}")
    best = video["clips"][0]
    timings = [
        statistics.median(until_clips[1:]),
        done,
        time_call(lambda: server.ask("GET", "search", params={"q": best["title"]}), runs=21),
        time_call(lambda: server.change(video, best, verdict="kept"), runs=21),
        statistics.median(open_at_best_clip(page, server, video) for _ in range(5)),
    ]
    page.keyboard.press("Space")
    gaps = frame_gaps(page, FRAMES)
    playing = f"{1 / statistics.fmean(gaps):.0f} fps, worst frame {shown(max(gaps))}"
    page.goto("about:blank")
    return [file.name, f"{video['comments']:,}", *map(shown, timings), playing]


def media_rows(server: Server, folder: Path) -> Iterator[list[str]]:
    recording = folder / "recording.flv"
    sources = "-f lavfi -i testsrc2=s=1920x1080:r=30:d=20 -f lavfi -i sine=d=20"
    ffmpeg(sources, "-c:v libx264 -preset veryfast -g 120 -b:v 6M -c:a aac", recording)
    path = f"videos/{server.add(audience('recording'), video=recording)['id']}"
    for name, address in {"3.2 s of preview": "segments/3", "a thumbnail": "still?at=10"}.items():
        seconds = time_call(lambda end=address: server.ask("GET", f"{path}/{end}").content)
        yield [name, shown(seconds)]


def main() -> None:
    given = [Path(argument) for argument in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        streams = {folder / "stream.json": 70_000, folder / "ten-times.json": 700_000}
        for path, size in streams.items():
            generate(path, given or SAMPLES, size, hours=9)
        chromium = next(filter(None, map(shutil.which, NAMES)))
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        with Server(folder / "home") as server:
            header = ["file", "comments", "upload to clips", "to done", "search", "save a decision"]
            rows = (row(server, page, file) for file in [SAMPLES[0], *given, *streams])
            print_table([*header, "review page usable, cache empty", "playing"], rows)
            print_table(["from a 1080p FLV", "time"], media_rows(server, folder))


if __name__ == "__main__":
    main()
