"""The page in Chromium, and the requests that it makes while a video is reviewed."""

import shutil
import statistics
import tempfile
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.inputs import write_video
from benchmarks.timing import print_table, shown, time_call
from tests.browser import NAMES
from tests.nights.recorder import EVENING, chat, write_part
from tests.reel.videos import ffmpeg
from tests.shared import CHECKOUT, DATA
from tests.web.audiences import audience
from tests.web.pages import frame_gaps, frame_shown, open_at_best_clip, state_of, until_playing_past
from tests.web.serving import BEARER, Server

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


def night_rows(server: Server, page: Page, folder: Path) -> Iterator[list[str]]:
    """Ten hours in twenty parts, each a link to the same half hour of 1080p."""
    half_hour = folder / "half-hour.flv"
    ffmpeg("-stream_loop 89 -i", folder / "recording.flv", "-c copy", half_hour)
    for part in range(20):
        rows = chat(part, 1800, (600, 1300)) * 4
        start = EVENING + timedelta(seconds=1830 * part)
        write_part(folder / "night", start, sorted(rows)).with_suffix(".flv").hardlink_to(half_hour)
    server.command("index", folder / "night")
    path = f"videos/{server.get('videos?top=1')[0]['id']}"
    server.finish(server.post(f"{path}/analysis"))
    video = server.get(path)
    assert len(video["parts"]) == 20
    opening = statistics.median(open_at_best_clip(page, server, video) for _ in range(5))
    yield ["review page usable, cache empty", shown(opening)]
    picture, stalls = page.locator(".screen video"), []
    for part in video["parts"][1::6]:
        page.goto(f"{server.url}/#/{path}?t={part['start'] - 4}")
        page.reload()
        frame_shown(picture)
        picture.evaluate("v => { v.stalls = 0; v.onwaiting = () => v.stalls++; v.play(); }")
        until_playing_past(picture, part["start"] + 4)
        stalls.append(state_of(picture, "stalls"))
    yield [f"stalls in playing across {len(stalls)} joins", str(sum(stalls))]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        write_video(folder / "ten-times.json", 700_000, 9 * 3600)
        files = [SAMPLE, next((DATA / "sets/stream/data").glob("*")), folder / "ten-times.json"]
        chromium = next(filter(None, map(shutil.which, NAMES)))
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            extra_http_headers=BEARER
        )
        with Server(folder / "home") as server:
            header = ["comments", "save a decision", "review page usable, cache empty", "playing"]
            print_table(header, (row(server, page, file) for file in files))
            print_table(["from a 1080p FLV", "time"], media_rows(server, folder))
            print_table(["a ten-hour night in twenty parts", ""], night_rows(server, page, folder))
