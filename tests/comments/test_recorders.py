"""What live recorders and chat downloaders do to the files that they write."""

import json

import pytest

from gaoneng.comments import Reading
from gaoneng.comments.read import read_file
from tests.comments import samples

START = 1767268800  # 2026-01-01 20:00 in Shanghai


def blrec(rows):
    """Rows of video time, seconds from the start to the send time, and escaped text."""
    body = "".join(
        f'<d p="{time:.3f},1,25,0,{round((START + sent) * 1000)},0,a{n},{n}" user="甲">{text}</d>\n'
        for n, (time, sent, text) in enumerate(rows)
    )
    start = "<record_start_time>2026-01-01T20:00:00+08:00</record_start_time>"
    return f"<i><metadata>{start}<recorder>blrec v2</recorder></metadata>{body}</i>"


def saved(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return read_file(path, Reading())


@pytest.mark.parametrize("lost", [60, 6000], ids=["in one batch", "across batches"])
def test_blrec_outage_is_left_out_since_the_video_lacks_it(read, lost):
    before = [(5, 5, "a"), (5, 5, "same moment"), (400, 400, "卡了")]
    outage = [(400, 403 + 100 * n / lost, "卡了") for n in range(lost)]
    comments = read(blrec([*before, *outage, (401, 521, "b"), (401, 521, "c")]))
    assert comments.times.tolist() == [5, 5, 400, 401, 401]
    assert f"{lost:,} comments sent while the stream was down" in comments.notes[0]


def test_blrec_backlog_from_long_before_the_start_is_before_zero(read):
    comments = read(blrec([(0, -90, "old"), (0, -4, "new"), (3, 3, "c")]))
    assert comments.times.tolist() == [-90, 0, 3]


def test_blrec_escapes_twice_and_may_put_names_first(read):
    texts = ["&amp;gt;_&amp;lt; 紧张", "a: &amp;amp;lt; &amp;#x27;"]
    for name in ["", "甲: "]:
        comments = read(blrec([(n, n, name + text) for n, text in enumerate(texts, 1)]))
        assert comments.texts == [">_< 紧张", "a: &lt; '"]


def test_youtube_waiting_room_is_before_zero(read):
    def line(offset, shown):
        text = json.dumps(samples.youtube_line(offset, "hi", "u"))
        return text.replace('"message"', f'"timestampText": {{"simpleText": "{shown}"}}, "message"')

    lines = [line(0, "-1:05:00"), line(0, "-0:46"), line(0, "0:00"), line(7.5, "0:07")]
    assert read("\n".join(lines)).times.tolist() == [-3900, -46, 0, 7.5]


@pytest.mark.parametrize("times", [[2.0, 2.98, 10.22, 20.0], [7.5]])
@pytest.mark.parametrize(("first_id", "recorded"), [(0, True), (1, True), (10**15, False)])
def test_a_part_with_seconds_of_chat_knows_its_start(tmp_path, times, first_id, recorded):
    body = "".join(f'<d p="{t},1,25,0,{START + int(t)},0,0,{first_id}">好</d>' for t in times)
    started = saved(tmp_path / "a.xml", f"<i>{body}</i>").started
    assert started == (pytest.approx(START, abs=1) if recorded else None)


def test_shadowreplay_counts_from_its_folders_name(tmp_path):
    text = f"{START}000:早\n{START + 5}250:a: b\n".replace(f"{START}000", f"{START + 1}000")
    file = saved(tmp_path / f"{START}000" / "danmu.txt", text)
    assert (file.started, file.comments.times.tolist()) == (START, [1, 5.25])
    assert (file.comments.texts, file.comments.notes) == (["早", "a: b"], ())
    assert saved(tmp_path / "danmu.txt", text).comments.times.tolist() == [0, 4.25]
