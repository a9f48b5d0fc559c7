"""The page in Chromium, and the requests that it makes while a video is reviewed."""

import shutil
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.inputs import write_video
from benchmarks.timing import print_table, shown, time_call
from tests.browser import NAMES
from tests.reel.videos import ffmpeg
from tests.shared import CHECKOUT, DATA
from tests.web.audiences import audience
from tests.web.pages import frame_gaps, open_at_best_clip
from tests.web.serving import Server

SAMPLE = CHECKOUT / "data" / "sample-night-market.xml"
FRAMES = 300


def row(server: Server, page: Page, file: Path) -> list[str]:
    video = server.add(file)
    best = video["clips"][0]
    timings = [
        time_call(lambda: server.change(video, best, verdict="kept"), runs=21),
        statistics.median(open_at_best_clip(page, server, video) for _ in range(5)),
    ]
    page.keyboard.press("Space")
    gaps = frame_gaps(page, FRAMES)
    playing = f"{1 / statistics.fmean(gaps):.0f} fps, worst frame {shown(max(gaps))}"
    page.goto("about:blank")
    return [f"{video['comments']:,}", *map(shown, timings), playing]


def media_rows(server: Server, folder: Path) -> Iterator[list[str]]:
    recording = folder / "recording.flv"
    sources = "-f lavfi -i testsrc2=s=1920x1080:r=30:d=20 -f lavfi -i sine=d=20"
    ffmpeg(sources, "-c:v libx264 -preset veryfast -g 120 -b:v 6M -c:a aac", recording)
    path = f"videos/{server.add(audience('recording'), video=recording)['id']}"
    for name, address in {"3.2 s of preview": "segments/3", "a thumbnail": "still?at=10"}.items():
        seconds = time_call(lambda end=address: server.ask("GET", f"{path}/{end}").content)
        yield [name, shown(seconds)]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        write_video(folder / "ten-times.json", 700_000, 9 * 3600)
        files = [SAMPLE, next((DATA / "sets/stream/data").glob("*")), folder / "ten-times.json"]
        chromium = next(filter(None, map(shutil.which, NAMES)))
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        with Server(folder / "home") as server:
            header = ["comments", "save a decision", "review page usable, cache empty", "playing"]
            print_table(header, (row(server, page, file) for file in files))
            print_table(["from a 1080p FLV", "time"], media_rows(server, folder))
