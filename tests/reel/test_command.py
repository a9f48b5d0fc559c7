"""`gaoneng cut` as users run it."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest

from gaoneng import api
from gaoneng.cli import run
from gaoneng.progress import Progress
from tests.download.bilibili import BV
from tests.download.conftest import bilibili as bilibili
from tests.download.conftest import media as media
from tests.download.conftest import web as web
from tests.reel.videos import (
    X264,
    assert_decodes,
    chapters_of,
    expected_numbers,
    make_video,
    numbers_of,
    write_comments,
)

GAONENG = [sys.executable, "-c", "from gaoneng.cli import main; main()"]
TWO_BEST = ["--method", "count", "--top", "2", "--length", "20"]


def chatter(seconds, bursts):
    """Small talk throughout, and at each burst's time that many viewers saying its words."""
    chance = random.Random(seconds)
    said = [(second, f"闲聊{chance.random():.4f}") for second in range(seconds)]
    for start, count, words in bursts:
        said += [(round(start + chance.uniform(0, 4), 2), words) for _ in range(count)]
    return said


@pytest.fixture(autouse=True)
def folder(video, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(video, "film.mp4")
    said = chatter(130, [(30, 40, "小强你不能死"), (95, 80, "我养你啊")])
    write_comments(tmp_path / "film.xml", said)
    Path("clips.txt").write_text("00:01:10 00:01:12 后/一段?\n5.4 7\n", "utf-8")


def cut(capsys, *arguments):
    assert run(["cut", "--json", *arguments]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def spans_of(reel):
    return [(clip["start"], clip["end"]) for clip in reel["clips"]]


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_highlights_are_cut_in_time_order_with_their_real_times(capsys):
    found = sorted(
        clip.span for clip in api.find("film.xml", method="count", top=2, length=20).clips
    )
    (loose,) = cut(capsys, "film.mp4", "-o", "loose.mp4", *TWO_BEST)
    (exact,) = cut(capsys, "film.mp4", "film.xml", "-o", "exact.mp4", "--exact", *TWO_BEST)

    assert spans_of(exact) == found
    assert sum(spans_of(loose), ()) == pytest.approx(sum(found, ()), abs=2)
    assert loose["copied"] == loose["frames"]
    for reel in (loose, exact):
        assert [clip["rank"] for clip in reel["clips"]] == [2, 1]
        assert numbers_of(reel["path"]) == expected_numbers(spans_of(reel))
        assert chapters_of(reel["path"]) == [
            (0, "小强你不能死"),
            (reel["clips"][1]["at"], "我养你啊"),
        ]


def test_a_plain_install_with_nothing_on_path_needs_only_the_video():
    done = subprocess.run(
        [*GAONENG, "cut", "film.mp4", "-o", "reel.mp4"],
        env={**os.environ, "PATH": ""},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "我养你啊" in done.stdout
    assert 25 * 96 in numbers_of("reel.mp4")


def test_split_names_files_by_rank_time_and_title(capsys):
    assert run(["cut", "film.mp4", "--clips", "clips.txt", "--split", "-o", "out"]) == 0
    names = ["01_000110_后／一段？.mp4", "02_000005.mp4"]
    assert sorted(os.listdir("out")) == names  # noqa: PTH208
    assert names[0] in capsys.readouterr().out
    for name, span in zip(names, [(70, 72), (5.4, 7)], strict=True):
        assert numbers_of(Path("out", name)) == expected_numbers([span])


def test_clips_are_clamped_to_the_real_length(capsys):
    Path("clips.txt").write_text("128 140\n200 210\n")
    assert run(["cut", "film.mp4", "--clips", "clips.txt", "-o", "reel.mp4"]) == 0
    notes = capsys.readouterr().err
    assert "00:02:08 is cut short" in notes
    assert "00:03:20 is left out" in notes
    assert numbers_of("reel.mp4") == expected_numbers([(128, 130)])


def test_parts_are_ranked_together_and_not_shifted_by_their_gaps(tmp_path, capsys):
    make_video(tmp_path / "P1.flv", 60, sound=None)
    make_video(tmp_path / "P2.flv", 60, f"{X264} -output_ts_offset 360", first=1500, sound=None)
    write_comments(tmp_path / "P1.xml", chatter(55, [(20, 40, "小强你不能死")]))
    write_comments(tmp_path / "P2.danmaku.xml", chatter(60, [(35, 80, "大鹅抢走奖杯")]))
    (reel,) = cut(capsys, "--join", "P1.flv", "P2.flv", "-o", "reel.mp4", *TWO_BEST)
    assert [(clip["rank"], clip["title"]) for clip in reel["clips"]] == [
        (2, "小强你不能死"),
        (1, "大鹅抢走奖杯"),
    ]
    assert numbers_of("reel.mp4") == expected_numbers(spans_of(reel))
    assert {25 * 22, 25 * 97} <= set(numbers_of("reel.mp4"))


def test_a_link_is_fetched_once(capsys, bilibili, web):
    cut(capsys, BV, "--clips", "clips.txt", "-o", "first.mp4", "--danmaku")
    asked = len(web.asked)
    (reel,) = cut(capsys, BV, "--clips", "clips.txt", "-o", "second.mp4")
    assert len(web.asked) == asked > 0
    assert spans_of(reel) == [(5, 7), (70, 72)]
    assert_decodes(Path("second.mp4"))


@pytest.mark.parametrize("name", ["concat:a|b.mp4", "100%d 'x' [1].mp4", "\udcff.mp4"])
def test_a_file_name_is_only_a_name(name):
    Path("film.mp4").rename(name)
    api.cut(name, clips="clips.txt", output=f"file:{name}")
    assert len(numbers_of(Path(f"file:{name}").rename("reel.mp4"))) == 90


def test_overwrite_replaces(capsys):
    Path("reel.mp4").write_text("old")
    cut(capsys, "film.mp4", "--clips", "clips.txt", "-o", "reel.mp4", "--overwrite")
    assert len(numbers_of("reel.mp4")) == 90


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("film.mp4 -o old.mp4", "old.mp4 exists already; add --overwrite"),
        ("film.mp4 --clips clips.txt --split -o .", "02_000005.mp4 exists already"),
        ("film.mp4 -o film.mp4 --overwrite", "one of the inputs"),
        ("film.mp4 -o link.mp4 --overwrite", "one of the inputs"),
        ("film.mp4 -o reel.gif", "end its name with .mp4"),
        ("film.mp4 -o .", "is a folder"),
        ("film.mp4 -o reel.mp4 --split", "give -o a folder"),
        ("film.mp4 --clips clips.txt -o film.xml/reel.mp4", "cannot be written"),
        ("gone.mp4 -o reel.mp4", "gone.mp4"),
        ("old.mp4 -o reel.mp4", "old.mp4: not a video"),
        ("link.mp4 -o reel.mp4", "no comments file such as link.xml"),
        ("film.mp4 gone.xml -o reel.mp4", "gone.xml"),
        ("film.mp4 empty.xml -o reel.mp4", "no highlights"),
        ("film.xml -o reel.mp4", "name the video too"),
        ("film.mp4 link.mp4 -o reel.mp4", "add --join"),
        ("film.mp4 film.xml empty.xml -o reel.mp4", "do not pair"),
        ("film.mp4 --clips late.txt -o reel.mp4", "ends at 00:02:10, before any of the clips"),
        ("film.mp4 --clips clips.txt --top 3 -o reel.mp4", "--clips names the clips"),
        ("film.mp4 --title= -o reel.mp4", "--title takes 1 to 200 characters"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(capsys, arguments, message):
    for name in ("old.mp4", "02_000005.mp4"):
        Path(name).write_text("old")
    Path("link.mp4").symlink_to("film.mp4")
    Path("late.txt").write_text("500 510\n")
    write_comments(Path("empty.xml"), [])
    before = contents()
    assert run(["cut", *arguments.split(), *["--method", "count"] * ("clips" not in arguments)])
    out, err = capsys.readouterr()
    assert message in err.splitlines()[-1]
    assert out == ""
    assert err.count("\n") == 1 or "empty.xml" in arguments
    assert contents() == before


@pytest.mark.parametrize("output", [["old.mp4"], ["old.mkv"], [".", "--split"]], ids=str)
def test_a_full_disk_leaves_no_partial_file(capsys, output):
    Path("clips.txt").write_text("1 2\n10 40\n")
    for name in ("old.mp4", "old.mkv"):
        Path(name).write_text("old")
    before, limits = contents(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
    try:
        status = run(["cut", "film.mp4", "--clips", "clips.txt", "--overwrite", "-o", *output])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == 1
    assert "cannot be written (File too large); make room" in capsys.readouterr().err
    assert contents() == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_stopping_midway_leaves_the_old_reel(stop):
    Path("clips.txt").write_text("0 130\n" * 20)
    Path("old.mp4").write_text("old")
    before = contents()
    arguments = ["cut", "film.mp4", "--clips", "clips.txt", "--reencode", "--overwrite", "-o"]
    # A test run that a shell put in the background would pass on its deafness to Ctrl-C.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    line = [*GAONENG, *arguments, "old.mp4"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, preexec_fn=hear) as process:
        while process.poll() is None and not any(d.stat().st_size for d in Path().glob(".gao*")):
            time.sleep(0.01)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate(timeout=100)[1]
    assert process.returncode in (130, -stop)
    # Nothing can tidy up after a kill, but the draft is hidden and never takes the reel's name.
    drafts = list(Path().glob(".gao*")) if stop == signal.SIGKILL else []
    assert {path: data for path, data in contents().items() if path not in drafts} == before


def test_progress_rises_to_the_end_and_can_cancel():
    class Watching(Progress):
        def __init__(self, limit):
            self.limit, self.shares = limit, []

        def update(self, task, done, total):
            if task == "cutting":
                self.shares.append(done / total)
                if done / total > self.limit:
                    raise KeyboardInterrupt

    before, threads = contents(), threading.active_count()
    options = {"clips": "clips.txt", "output": "out", "split": True}
    with pytest.raises(KeyboardInterrupt):
        api.cut("film.mp4", **options, progress=Watching(0.7))
    assert (contents(), threading.active_count()) == (before, threads)

    api.cut("film.mp4", **options, progress=(watching := Watching(1)))
    assert watching.shares == sorted(watching.shares)
    assert len(set(watching.shares)) > 2
    assert watching.shares[-1] == 1


def test_help_loads_no_video_library():
    code = "import sys, gaoneng.cli.cut, gaoneng.media.probe; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "gaoneng.cli.cut" in loaded.split()
    assert not {"av", "numpy", "PIL"} & set(loaded.split())
