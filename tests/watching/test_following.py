import json
import os
import subprocess
import sys
from collections import Counter
from datetime import datetime, timedelta
from random import Random

import pytest

import gaoneng
from gaoneng.api.following import Follower, Waits, live_method
from gaoneng.clips.choosing import Choice
from gaoneng.clips.live import LiveChooser
from gaoneng.comments import Comments, Reading, read_comments
from gaoneng.comments.growing import GrowingFile
from gaoneng.progress import QUIET
from gaoneng.recordings.finishing import Activity
from gaoneng.recordings.growing_night import GrowingNight
from tests.nights.recorder import EVENING, chat, write_part
from tests.shared import CHECKOUT
from tests.watching.stand_ins import BURSTS, PART, BililiveRecorder, Biliup, Blrec, append

ROWS = chat(seconds=300, bursts=(100,))
START = 1_709_308_200


def clock(time):
    return f"{int(time) // 3600}:{int(time) // 60 % 60:02}:{time % 60:05.2f}"


def of_day(time):
    return f"{datetime(2024, 3, 1, 23, 57) + timedelta(seconds=time):%H:%M:%S}"


def xml(header="", time_of=lambda time: time):
    records = (
        f'<d p="{time_of(t):.3f},1,25,16777215,{int((START + t) * 1000)},0,{s},0">{text}</d>'
        for t, text, s in ROWS
    )
    return f"<i>{header}{''.join(records)}</i>"


def lines(line, header=""):
    return header + "".join(f"{line(*row)}\n" for row in ROWS)


def message(time, text, sender):
    return {"time_in_seconds": time, "message": text, "author": {"id": sender}}


FILES = {
    "plain.xml": xml().encode(),
    "gbk.xml": xml().encode("gbk"),
    "utf-16.xml": xml().encode("utf-16"),
    # The stream is down from 150 s to 250 s, during which blrec's clock stands still.
    "blrec.xml": xml(
        "<record_start_time>2024-03-01T23:50:00+08:00</record_start_time>",
        lambda time: min(time, max(150, time - 100)),
    ).encode(),
    "go.ass": lines(
        lambda t, text, s: (
            f"Dialogue: 0,{clock(t)},{clock(t + 9)},Danmaku,,0,0,0,Banner;5,u{s}: {text}"
        ),
        "[Script Info]\nTitle: Bilibili Danmaku\nStyle: Danmaku,x\n[Events]\n",
    ).encode(),
    "danmu.txt": lines(lambda t, text, s: f"{int((START + t) * 1000)}:{text}").encode(),
    "midnight.log": lines(
        lambda t, text, s: f"[{of_day(t)}] u{s}: {text}\r",
        "# Start logging at 2024-03-01 23:57:00\r\n",
    ).encode(),
    "lines.jsonl": lines(lambda *row: json.dumps(message(*row), ensure_ascii=False)).encode(),
    "array.json": json.dumps([message(*row) for row in ROWS], indent=1).encode(),
}


def said(comments):
    return Counter(zip(comments.times.tolist(), comments.texts, comments.senders, strict=True))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("most", [300, 9000])
def test_a_file_that_grows_by_any_bytes_gives_each_comment_once(tmp_path, name, most):
    data, random, path = FILES[name], Random(most), tmp_path / name
    path.touch()
    reading = Reading(encoding="gbk" if "gbk" in name else None)
    growing, heard, at = GrowingFile(path, reading), Counter(), 0
    while at < len(data):
        append(path, data[at : (at := at + random.randrange(1, most))])
        for comments, from_start in growing.read(complete=at >= len(data)):
            heard = said(comments) + (Counter() if from_start else heard)
    assert heard == said(read_comments(path, reading))
    assert heard.total() > 150


def chosen(batches, *state):
    with live_method({}, QUIET) as method:
        chooser = LiveChooser(method, Choice(), *state)
        found = []
        for batch in batches:
            chooser.add(batch)
            found += [(clip, chooser.position) for clip in chooser.advance()]
        return found


def test_the_same_clips_however_the_comments_arrive_and_wherever_it_resumes():
    rows = chat(seconds=4300, bursts=(400, 1500, 3300, 4100))
    rows.insert(900, (90_000, "时间错了", "x"))
    random, batches = Random(0), []
    for at in range(0, len(rows), 50):
        cut = at + random.randrange(50)
        batches += (rows[at:cut], rows[cut : at + 50])
    batches = [Comments.of(*map(list, zip(*batch, strict=True))) for batch in batches if batch]
    found = chosen(batches)
    clips = [clip for clip, _ in found]
    assert [round(clip.start, -2) for clip in clips] == [400, 1500, 3300, 4100]
    assert all(position < clip.end + 100 for clip, position in found)
    whole = [Comments.of(*map(list, zip(*rows, strict=True)))]
    assert [clip for clip, _ in chosen(whole, found[1][1], clips[:2])] == clips[2:]


@pytest.mark.parametrize("kind", [BililiveRecorder, Blrec, Biliup])
def test_follow_prints_each_moment_through_the_parts_and_ends_with_the_night(tmp_path, kind):
    recorder = kind(tmp_path / "rec")
    recorder.record(100)
    options = ["--follow", "--json", "--wait", "3"]
    command = [sys.executable, "-m", "gaoneng", "find", recorder.chat, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            recorder.record(PART - 1)
            clips = [json.loads(process.stdout.readline())]  # before its file is closed
            recorder.record(3 * PART)
            clips += map(json.loads, process.stdout)
            assert process.wait() == 0
        finally:
            process.kill()
    assert len(clips) == len(BURSTS)
    for clip, burst in zip(clips, BURSTS, strict=True):
        assert clip["start"] < burst < clip["end"]
        assert clip["start_in_file"] == pytest.approx(clip["start"] % PART, abs=1.1)
    assert clips[0].keys() >= {"video", *gaoneng.find(recorder.top).as_dict()["clips"][0]}


def test_a_replaced_file_repeats_nothing_unless_it_is_another_stream(tmp_path):
    first = chat(0, bursts=(200, 700))
    path = write_part(tmp_path, EVENING, [row for row in first if row[0] < 500])
    night, activity = GrowingNight(path), Activity(Waits())
    with live_method({}, QUIET) as method:
        follower = Follower(method, Choice(), Reading())

        def starts():
            activity.look(night.parts())
            found = follower.update(night.parts(), activity, False)
            return [round(each.clip.start, -2) for each in found]

        assert starts() == [200]
        write_part(tmp_path, EVENING, first)
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())
        assert starts() == [700]
        write_part(tmp_path, EVENING, chat(1, bursts=(200, 500)))
        assert starts() == [200, 500]


def test_a_file_in_no_order_of_time_gives_its_moments_and_not_its_lottery():
    path = CHECKOUT / "data/sample-night-market.xml"
    best = gaoneng.find(path, kind="live", top=5).clips
    assert [each.clip.title for each in gaoneng.follow(path)] == [
        clip.title for clip in sorted(best, key=lambda clip: clip.start)
    ]


def test_a_file_that_is_never_closed_ends_by_its_silence(command, tmp_path):
    path = write_part(tmp_path, EVENING, chat(bursts=(200, 880)))
    path.write_bytes(path.read_bytes()[:-20])
    os.utime(path, (0, 0))
    printed = command("find", path, "--follow").out.splitlines()
    assert [line[:5] for line in printed] == ["00:02", "00:14"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--follow", "--total", "60"], "--total needs a whole video"),
        (["--follow", "--plot", "a.png"], "--follow takes one file"),
        (["--quiet", "5"], "go with --follow"),
    ],
)
def test_options_that_do_not_go_with_following(command, tmp_path, options, cause):
    assert cause in command("find", write_part(tmp_path, EVENING, ROWS), *options).refusal
