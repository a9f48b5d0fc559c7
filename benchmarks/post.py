"""Burning comments and captions into 720p, against FFmpeg with libass. Times are CPU seconds.

FFmpeg is given an ASS file in which the same rule places the same comments. Each tool's SSIM is
measured against its own lossless render, so that it judges the encoding and not the lettering.
"""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pysubs2

from benchmarks.cut import CACHE, FFMPEG, FPS, SINTEL, Command, ffmpeg
from benchmarks.timing import print_table
from gaoneng import api
from gaoneng.reel.danmaku import CROSSING, schedule
from gaoneng.reel.encoders import whole_encoder
from tests.shared import DATA

SECONDS = 24
X264 = "-c:v libx264 -preset veryfast -crf 21"
TITLE = "前方高能"
VERTICAL = (
    "crop=iw:ih*0.75,scale=720:-2,split[a][b];[a]scale=60:106:force_original_aspect_ratio=increase,"
    "crop=60:106,gblur=3,lutyuv=y=16+(val-16)*0.6,scale=720:1280:flags=bilinear[c];"
    "[c][b]overlay=0:(H-h)/2,ass=tall.ass"
)


def make_inputs() -> None:
    ffmpeg("-i", SINTEL, f"-t {SECONDS} -s 1280x720 -r {FPS} {X264} -g {5 * FPS} video.mp4")
    real = json.loads(min((DATA / "sets/films/data").iterdir()).read_bytes())["comments"]
    texts = [each["content"][:50] for each in real[: 5 * SECONDS]]
    said = [{"time": n / 5, "content": text, "hash": str(n)} for n, text in enumerate(texts)]
    Path("video.json").write_text(json.dumps({"comments": said}))
    Path("clips.txt").write_text(f"0 {SECONDS} {TITLE}\n", "utf-8")
    captions = pysubs2.SSAFile()
    for at in range(0, SECONDS * 1000, 3000):
        captions.append(pysubs2.SSAEvent(at, at + 2500, f"This is line {at // 3000} of the speech"))
    captions.save("video.srt")
    for name, width, height in (("wide", 1280, 720), ("tall", 720, 1280)):
        script = pysubs2.SSAFile()
        script.info.update(PlayResX=str(width), PlayResY=str(height))
        # libass sizes a font by its whole line, which in Noto Sans CJK is 1.45 letters.
        style = pysubs2.SSAStyle("Noto Sans CJK SC", 42 * 1.45, bold=True, outline=3, shadow=0)
        script.styles.update(Default=style, Comment=replace(style, fontsize=28 * 1.45, outline=2))
        script.extend(captions)
        waiting = [(n, n / 5, 28 * len(text)) for n, text in enumerate(texts)]
        for time, length, top, row, *_ in schedule(waiting, width, range(0, 180, 36), 14):
            path = rf"{{\an7\q2\alpha&H33&\move({width},{top},{-length},{top})}}"
            times = (round(1000 * each) for each in (time, time + CROSSING))
            script.append(pysubs2.SSAEvent(*times, path + texts[row], style="Comment"))
        if name == "tall":
            script.append(pysubs2.SSAEvent(0, SECONDS * 1000, r"{\pos(360,470)\fs94}" + TITLE))
        script.save(f"{name}.ass")


def cpu_seconds(*commands: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    for command in commands:
        subprocess.run(command, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def ssim(path: str, reference: str) -> float:
    graph = "[0]settb=1,setpts=N[a];[1]settb=1,setpts=N[b];[a][b]ssim=f=-"
    lines = ffmpeg(f"-i {path} -i {reference} -lavfi {graph} -an -f null -")
    scores = list(map(float, re.findall(r" All:([\d.]+)", lines)))
    return sum(scores) / len(scores)


def write_references() -> None:
    def lossless(*arguments: object, **keywords: object) -> object:
        encoder = whole_encoder(*arguments, **keywords)
        return replace(encoder, options={"preset": "ultrafast", "qp": "0"})

    with patch("gaoneng.reel.cutter.whole_encoder", lossless):
        api.cut("video.mp4", output="ours0.mp4", clips="clips.txt", danmaku=True, captions=True)
    ffmpeg("-i video.mp4 -vf ass=wide.ass -preset ultrafast -qp 0 -an theirs0.mp4")


def main() -> None:
    def by_ffmpeg(options: str) -> Command:
        return [*FFMPEG, *options.split()]

    cut = [sys.executable, "-m", "gaoneng", "cut", "video.mp4", "--clips", "clips.txt", "-o"]
    CACHE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as folder, chdir(folder):
        os.environ["GAONENG_HOME"] = str(Path("home").resolve())
        make_inputs()
        write_references()
        burns = {
            "ours": [*cut, "ours.mp4", "--danmaku", "--captions"],
            "theirs": by_ffmpeg(f"-i video.mp4 -vf ass=wide.ass {X264} -c:a copy theirs.mp4"),
        }
        rows = [
            (
                tool,
                f"{cpu_seconds(burns[name]):.1f}",
                f"{ssim(f'{name}.mp4', f'{name}0.mp4'):.4f}",
                f"{Path(f'{name}.mp4').stat().st_size / 1e6:.2f}",
            )
            for name, tool in (("ours", "gaoneng"), ("theirs", "FFmpeg"))
        ]
        print_table(("wide", "CPU s", "SSIM", "MB"), rows)
        sound = "-af loudnorm=I=-16 -ar 48000 -b:a 192k"
        still = "-ss 12 -i video.mp4 -frames:v 1 -vf"
        one_by_one = [
            f"-i video.mp4 -vf ass=wide.ass {X264} {sound} wide.mp4",
            f"-i video.mp4 -vf {VERTICAL} {X264} {sound} tall.mp4",
            f"{still} scale=1440:810,ass=wide.ass wide.jpg",
            f"{still} crop=ih*0.75:ih,scale=1080:1440,ass=tall.ass tall.jpg",
        ]
        both = {
            "gaoneng": cpu_seconds([*cut, "post", "--post", "--shape", "both"]),
            "FFmpeg, one by one": cpu_seconds(*map(by_ffmpeg, one_by_one)),
        }
        print_table(
            ("both shapes, with covers", "CPU s"), [(k, f"{v:.1f}") for k, v in both.items()]
        )
