"""Lining comments up with speech, and what follows from having speech."""

from random import Random

import numpy as np
import pytest

from benchmarks.sync import PAIRS, comments, share_recovered, speech
from gaoneng import api
from gaoneng.comments import Reading
from gaoneng.speech.subtitles import format_srt
from gaoneng.speech.sync import line_up
from gaoneng.speech.wording import Script, cues_of, in_script, script_of
from gaoneng.timeline.cues import Cue, Word
from tests.nights.front_ends import keep, library_now
from tests.reel.videos import ffmpeg, make_video
from tests.sample import chatter, write_json
from tests.shared import DATA, needs_shared

SECONDS = 1800


def lines(seed=0):
    random = Random(seed)
    said = (
        "".join(chr(random.randrange(0x6000, 0x6800)) for _ in range(8)) for _ in range(SECONDS)
    )
    return [Cue(at, at + 3, text) for at, text in zip(range(5, SECONDS, 6), said, strict=False)]


def write_stream(folder, moved=lambda time: time, seed=0):
    """Comments, of which some quote the subtitles beside them a few seconds later."""
    random = Random(1)
    echoes = [(c.start + random.uniform(2, 7), c.text[2:6], f"e{c.start}") for c in lines()[::4]]
    rows = [(moved(time), *rest) for time, *rest in chatter(SECONDS, 0.3) + echoes]
    path = write_json(folder / "stream.json", sorted(rows))
    path.with_suffix(".srt").write_text(format_srt(lines(seed)), "utf-8")
    return path


def test_a_dropout_is_found_and_stored_and_decisions_stay(command, tmp_path):
    path = write_stream(tmp_path, lambda time: time + (40 if time < 900 else 130))
    api.index(path)
    keep("stream", 100, 120)
    ((first, second),) = (row["pieces"] for row in command("sync", path, "--json").rows)
    assert (first["offset"], second["offset"]) == pytest.approx((-40, -130), abs=2)
    assert (first["end"], second["start"]) == pytest.approx((940, 1030), abs=10)
    for source in "stream", path:
        moved = api.find(source).video.comments
        assert moved.times[moved.texts.index(lines()[-4].text[2:6])] == pytest.approx(
            lines()[-4].start + 4.5, abs=4.5
        )
    assert library_now()["stream"]["kept"] == [(100, 120)]
    assert api.sync("stream").pieces == api.sync(path).pieces
    api.index("stream", reading=Reading(offset=0))
    assert api.find("stream").video.comments.times[-1] > SECONDS + 100


def test_comments_that_are_right_stay_and_another_videos_are_not_moved(command, tmp_path):
    assert [piece.offset for piece in api.sync(write_stream(tmp_path / "right")).pieces] == [0]
    done = command(
        "sync", write_stream(tmp_path / "wrong", lambda time: time + 50, seed=1), "--json"
    )
    assert (done.rows[0]["pieces"], "none were moved" in done.err) == ([], True)


def test_find_with_sync_finds_what_it_would_in_comments_that_were_right(tmp_path):
    late = write_stream(tmp_path, lambda time: time + 200)
    assert api.find(late, sync=True).video.comments.times[0] == pytest.approx(
        min(chatter(SECONDS, 0.3))[0], abs=6
    )


@needs_shared
def test_real_streams_with_dropouts_and_real_wrong_pairs():
    part, other = (DATA / f"spoken/{name}.srt" for name in ("drawing-part1", "group-debut"))
    assert share_recovered(part, DATA / "spoken/drawing.xml", seed=101) > 0.95
    assert line_up(speech(other), *comments(DATA / "spoken/drawing.xml")) == []
    *_, film = PAIRS.items()
    offsets = [piece.offset for piece in line_up(speech(DATA / film[0]), *comments(DATA / film[1]))]
    assert offsets == pytest.approx([-4, -37, -450, -570], abs=5)


def test_an_echoed_line_becomes_the_title(tmp_path):
    cheers = [(104 + n / 4, ["哈哈哈哈", "假发飞了", "笑死"][n % 3], f"f{n}") for n in range(60)]
    path = write_json(tmp_path / "a.json", sorted(chatter(600, 0.4) + cheers))
    path.with_suffix(".srt").write_text(
        format_srt([Cue(100, 103, "我的假发飞了呀"), Cue(104, 106, "等一下")]), "utf-8"
    )
    best = api.find(path).clips[0]
    assert best.title == best.quotes[0] == "我的假发飞了呀"


def test_subtitles_alone_are_a_video_that_needs_comments_only_for_highlights(command, tmp_path):
    (path := tmp_path / "talk.srt").write_text(format_srt(lines()), "utf-8")
    assert api.index(tmp_path).added == ["talk"]
    assert "needs comments" in command("find", "talk").refusal
    assert command("recap", "talk").status == 0
    path.write_text(format_srt(lines(1)), "utf-8")
    assert api.index(path).changed == ["talk"]


@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "srt"), ("a.mp4", "mov_text")])
def test_subtitles_in_the_video_are_used_with_no_model(tmp_path, name, codec):
    cues = [Cue(1, 2, "你好"), Cue(2.5, 3.5, "two words")]
    (text := tmp_path / "text.srt").write_text(format_srt(cues), "utf-8")
    ffmpeg(
        "-i",
        make_video(tmp_path / "plain.mp4", 4),
        "-i",
        text,
        f"-c copy -c:s {codec}",
        tmp_path / name,
    )
    heard = api.transcribe(tmp_path / name, all=True, speech_model="no/such-model")
    assert [cue.text for cue in heard.cues] == ["你好", "two words"]
    assert np.allclose([cue.span for cue in heard.cues], [cue.span for cue in cues], atol=0.05)


def test_cues_are_short_and_in_the_viewers_script():
    said = "这个头发真的太长了,我们今天就来剪一剪看看效果怎么样.好"
    words = [Word(n / 5, (n + 1) / 5, char) for n, char in enumerate(said)]
    script = script_of(["這個頭髮", "哈哈", "說得對"])
    assert script == Script("zh", traditional=True)
    assert [cue.text for cue in cues_of(in_script(words, script), 9)] == [
        "這個頭髮真的太長了，",
        "我們今天就來剪一剪看看效果怎麼樣.",
        "好",
    ]
