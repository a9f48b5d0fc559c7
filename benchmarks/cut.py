"""Cutting four 30 s clips out of 720p H.264, against the usual tools.

The peers are installed in `.cache/cut-peers`, apart from the project.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
from imageio_ffmpeg import get_ffmpeg_exe

from benchmarks.timing import GAONENG, Cost, print_table, time_command
from gaoneng.media.probe import probe
from tests.shared import CHECKOUT, DATA

PEERS = ("smartcut==1.7", "moviepy==2.2.1")
CACHE = CHECKOUT / ".cache"
SINTEL = DATA / "video" / "sintel_clip.mp4"
FFMPEG = [get_ffmpeg_exe(), "-v", "error", "-y"]
FPS, LOOP, LENGTH = 30, 24, 30
STARTS = (11.3, 86.7, 162.1, 248.5)  # within the last five minutes
MOVIEPY = """
import json, sys, moviepy
video = moviepy.VideoFileClip(sys.argv[1])
clips = [video.subclipped(*span) for span in json.loads(sys.argv[3])]
moviepy.concatenate_videoclips(clips).write_videofile(
    sys.argv[2], audio_codec="aac", temp_audiofile=sys.argv[2] + ".m4a", logger=None)
"""

Command = list[str | Path]


def ffmpeg(*arguments: str | Path) -> str:
    """Strings are split at spaces, and paths are not."""
    words = [w for each in arguments for w in (each.split() if isinstance(each, str) else [each])]
    return subprocess.run([*FFMPEG, *words], check=True, stdout=subprocess.PIPE, text=True).stdout


def install_peers() -> Path:
    venv = CACHE / "cut-peers"
    if not venv.exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "-qq", *PEERS], check=True)
    return venv / "bin"


def make_loop(folder: Path) -> None:
    """`LOOP` seconds of picture, with keyframes at most 5 s apart, and of sound."""
    ffmpeg(
        "-stream_loop -1 -i",
        SINTEL,
        f"-t {LOOP} -an -s 1280x720 -r {FPS} -pix_fmt yuv420p -c:v libx264 -crf 21 -g {5 * FPS}",
        folder / "picture.mp4",
        f"-t {LOOP} -vn -ar 48000 -ac 2 -b:a 160k",
        folder / "sound.aac",
    )


def make_video(path: Path, minutes: int) -> list[tuple[float, float]]:
    """Write the loop over and over, and give the spans to cut, which also go in a label file."""
    loops = [("-stream_loop -1 -i", path.with_name(name)) for name in ("picture.mp4", "sound.aac")]
    ffmpeg(*loops[0], *loops[1], f"-t {60 * minutes} -c copy", path)
    skipped = (60 * minutes - 300) // LOOP * LOOP
    spans = [(skipped + start, skipped + start + LENGTH) for start in STARTS]
    path.with_suffix(".txt").write_text("".join(f"{a:.1f} {b:.1f}\n" for a, b in spans))
    return spans


def exact_cut(video: Path, reel: Path) -> Command:
    return [GAONENG, "cut", video, "--clips", video.with_suffix(".txt"), "-o", reel]


def contenders(
    video: Path, spans: Sequence[tuple[float, float]], reel: Path, peers: Path
) -> dict[str, Command]:
    crowd = [
        {"time": start + n / 10, "content": f"名场面{n}", "hash": str(n)}
        for start, _ in spans
        for n in range(10 * LENGTH)
    ]
    video.with_suffix(".json").write_text(json.dumps({"comments": crowd}))
    listed = video.with_name("list.txt")
    listed.write_text("".join(f"file {video.name}\ninpoint {a}\noutpoint {b}\n" for a, b in spans))
    inputs = [word for a, _ in spans for word in ("-ss", str(a), "-t", str(LENGTH), "-i", video)]
    concat = ["-filter_complex", f"concat=n={len(spans)}:v=1:a=1", "-preset", "veryfast"]
    kept = ",".join(f"{bound:.1f}" for span in spans for bound in span)
    finding = ["--method", "count", "--top", str(len(spans)), "--length", str(LENGTH)]
    return {
        "gaoneng, exact": exact_cut(video, reel),
        "smartcut": [peers / "smartcut", video, reel, "--keep", kept],
        "FFmpeg veryfast": [*FFMPEG, *inputs, *concat, reel],
        "moviepy": [peers / "python", "-c", MOVIEPY, video, reel, json.dumps(spans)],
        "gaoneng, finding its own bounds": [GAONENG, "cut", video, *finding, "-o", reel],
        "FFmpeg copy": [*FFMPEG, "-f", "concat", "-i", listed, "-c", "copy", reel],
    }


def measure(command: Command, reel: Path) -> Cost:
    return time_command(command, runs=3, before=lambda: reel.unlink(missing_ok=True))


def edge_ssim(reel: Path, video: Path, spans: Sequence[tuple[float, float]]) -> float:
    """The lowest, in brightness, of any frame in the first or last five seconds of a clip."""
    scores = []
    for number, (start, _) in enumerate(spans):
        for into in (0, LENGTH - 5):
            ours, theirs = (max(at + into - 0.5 / FPS, 0) for at in (number * LENGTH, start))
            graph = "[0]settb=1,setpts=N[a];[1]settb=1,setpts=N[b];[a][b]ssim=f=-:shortest=1"
            seen = [f"-ss {ours} -t 5 -i", reel, f"-ss {theirs} -t 5 -i", video]
            scores += re.findall(r" Y:([\d.]+)", ffmpeg(*seen, f"-lavfi {graph} -an -f null -"))
    return min(map(float, scores))


def against_peers(folder: Path) -> Iterator[Sequence[object]]:
    video, reel = folder / "video.mp4", folder / "reel.mp4"
    spans, ours = make_video(video, 5), None
    for name, command in contenders(video, spans, reel, install_peers()).items():
        seconds, memory = measure(command, reel)
        ours = ours or seconds
        with av.open(str(reel)) as file:
            frames = file.streams.video[0].frames
        is_exact = "own bounds" not in name and "copy" not in name
        ssim = f"{edge_ssim(reel, video, spans):.3f}" if is_exact else "not exact"
        size = f"{reel.stat().st_size / 1e6:.0f}"
        yield name, f"{seconds:.2f}", f"{seconds / ours:.1f}", f"{memory:.0f}", frames, ssim, size


def by_length(folder: Path) -> Iterator[Sequence[object]]:
    reel = folder / "reel.mp4"
    for kind in ("mp4", "mkv", "flv", "ts"):
        video, row = folder / f"long.{kind}", [kind]
        for minutes in (5, 50):
            make_video(video, minutes)
            row.append(f"{measure(exact_cut(video, reel), reel).seconds:.2f}")
            video.unlink()
        yield row


def clock_checks(folder: Path) -> Iterator[Sequence[object]]:
    """CPU seconds to open an hour of footage, at first and once its scan is remembered."""
    for kind in ("flv", "ts"):
        video, row = folder / f"hour.{kind}", [kind]
        for halves in (1, 2):
            make_video(video, 60 // halves)
            video.write_bytes(video.read_bytes() * halves)
            for _ in range(2):
                started = time.process_time()
                probe(video)
                row.append(f"{time.process_time() - started:.2f}")
            video.unlink()
        yield row


def main() -> None:
    CACHE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        os.environ["GAONENG_HOME"] = name
        make_loop(Path(name))
        print(f"{len(STARTS) * LENGTH * FPS} frames of {SINTEL.name}; {', '.join(PEERS)}\n")
        header = ("tool", "s", "× the first", "MiB", "frames", "edge SSIM", "MB")
        print_table(header, against_peers(Path(name)))
        print_table(("source", "5 minutes, s", "50 minutes, s"), by_length(Path(name)))
        columns = ("an hour of", "intact, s", "again, s", "clock restarts, s", "again, s")
        print_table(columns, clock_checks(Path(name)))
