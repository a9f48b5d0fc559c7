"""Telling a night's parts by each recorder's names. The videos are only named here, never read."""

import pytest

from gaoneng.progress import QUIET
from gaoneng.recordings.kinds import files_below
from gaoneng.recordings.pairing import pair
from gaoneng.recordings.recording import nights_of

STARTS = [(1, 23, 30), (2, 0, 40), (2, 20, 0)]  # the day, hour and minute of each part
NAMES = {
    "BililiveRecorder": (
        "7-夜/录制-7-2024030{d}-{h:02}{m:02}00-123-聊",
        ".flv",
        ".xml",
        "夜 {} 聊",
    ),
    "blrec": ("7 - 夜/blive_7_2024-03-0{d}-{h:02}{m:02}00", ".flv", ".xml", "夜 {}"),
    "biliup": ("夜2024-03-0{d}T{h:02}_{m:02}_00", ".flv", ".xml", "夜 {}"),
    "biliLive-tools": ("斗鱼/夜/2024-03-0{d} {h:02}-{m:02}-00 聊", ".ts", ".xml", "夜 {} 聊"),
    "DDTV": (
        "7_夜/2024_03_0{d}/2024_03_0{d}_{h:02}_{m:02}_00_聊",
        "_original.mp4",
        "_1.xml",
        "夜 {} 聊",
    ),
    "bililive-go": (
        "哔哩哔哩/夜/[2024-03-0{d} {h:02}-{m:02}-00][夜][聊]",
        ".flv",
        ".ass",
        "夜 {} 聊",
    ),
    "DouyinLiveRecorder": ("夜_2024-03-0{d}_{h:02}-{m:02}-00", ".ts", None, "夜 {}"),
}
DANMAKU_ASS = (
    "[Script Info]\n[Events]\nDialogue: 0,0:00:01.00,0:00:06.00,A,,0,0,0,,{\\move(9,0,0,0)}Hi\n"
)


@pytest.mark.parametrize("recorder", NAMES)
def test_parts_are_grouped_across_midnight_and_byproducts_are_passed_over(tmp_path, recorder):
    pattern, video, chat, name = NAMES[recorder]
    for day, hour, minute in STARTS:
        stem = tmp_path / pattern.format(d=day, h=hour, m=minute)
        stem.parent.mkdir(parents=True, exist_ok=True)
        for suffix in filter(None, (video, chat, ".jpg", ".meta.json", "_礼物.csv")):
            stem.with_name(stem.name + suffix).write_text(
                DANMAKU_ASS if suffix == ".ass" else "<i>"
            )
    nights = nights_of(pair(files_below(tmp_path, QUIET), QUIET), None, QUIET, lambda _: 3600)
    assert [(night.name, len(night.parts)) for night in nights] == [
        (name.format("2024-03-01"), 2),
        (name.format("2024-03-02"), 1),
    ]
    for part in (part for night in nights for part in night.parts):
        assert (len(part.media), len(part.comments)) == (1, bool(chat))


def test_two_rooms_in_one_folder_are_two_nights(tmp_path):
    for room, time in (7, "200000"), (8, "201000"), (7, "210000"):
        (tmp_path / f"录制-{room}-20240301-{time}-000-聊.xml").write_text("<i>")
    nights = nights_of(pair(files_below(tmp_path, QUIET), QUIET), None, QUIET, lambda _: 3600)
    assert [len(night.parts) for night in nights] == [2, 1]
