"""Tables, logs and label files through the command line."""

import json

from gaoneng import api
from gaoneng.download import javascript
from tests.comments.crowd import START, crowd, table
from tests.reel.videos import make_video
from tests.sample import chatter, write_json


def test_the_unit_comes_from_the_option_or_the_video(command, tmp_path):
    rows = crowd(130, 90)
    burst = [t for t, text, _ in rows if text.startswith("哈哈")][10]
    chat = tmp_path / "night.csv"
    chat.write_text(
        table(["time", "text", "user"], [(round(t / 60, 4), *r) for t, *r in rows]), "utf-8"
    )

    def has_the_burst(*options):
        clips = json.loads(command("find", chat, "--json", "--all", *options).out)["clips"]
        return any(clip["start"] <= burst <= clip["end"] <= 131 for clip in clips)

    assert "--time-unit" in command("find", chat).err
    assert has_the_burst("--time-unit", "min")
    video = make_video(tmp_path / "night.mp4", 130)
    assert has_the_burst()

    (labels := tmp_path / "clips.txt").write_text("01:00:05:10 01:00:07:00")
    (reel,) = api.cut(video, output=tmp_path / "reel.mp4", clips=labels)
    assert reel.duration == 1.6


def test_a_folders_gift_tables_are_passed_over(command, tmp_path):
    write_json(tmp_path / "night.json", chatter(600))
    for name in ("night_礼物.csv", "presents.csv"):
        (tmp_path / name).write_text("视频时间,送礼人昵称,礼物名称\n5.25,甲,气球\n", "utf-8-sig")
    status, out, _ = command("find", tmp_path, "--json")
    assert (status, len(out.splitlines())) == (0, 1)


def test_a_part_with_seconds_of_chat_is_joined(tmp_path):
    paths = [tmp_path / "b.xml", tmp_path / "a.xml"]
    for path, start, times in zip(paths, (0, 600), (range(5, 600, 10), (2, 10, 20)), strict=True):
        said = (f'<d p="{t}.000,1,25,0,{START + start + t},0,0,0">好</d>' for t in times)
        path.write_text(f"<i>{''.join(said)}</i>", "utf-8")
    times = api.find(paths).video.comments.times
    assert (len(times), times[-1]) == (63, 620)


def test_json_escapes_what_could_drive_a_terminal_or_break_a_line(command, tmp_path):
    name = "假\x9b2J\u202e发\u2028!"
    out = command("find", write_json(tmp_path / f"{name}.json", chatter(600)), "--json").out
    assert "假\\u009b2J\\u202e发\\u2028!" in out
    assert not set("\x9b\u202e\u2028") & set(out)
    assert json.loads(out)["video"] == name


def test_doctor_names_the_javascript_install(monkeypatch):
    monkeypatch.setattr(javascript, "RUNTIMES", ())
    (check,) = (check for check in api.doctor() if check.part == "JavaScript")
    assert (check.state, "yt-dlp[default,deno]" in check.detail) == ("lacking", True)
