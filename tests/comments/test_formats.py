import csv
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from gaoneng.comments import read_comments, video_name
from gaoneng.errors import GaonengError
from tests.comments import samples
from tests.comments.samples import WRITERS
from tests.shared import DATA, needs_shared

TEXTS = ["前方高能", 'a, "b" & <c>', '},{"comments":[', "😂\\N", "233"]
ROWS = [(n / 4, TEXTS[n % 5], f"u{n % 7}") for n in range(6000)]


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_comments_across_chunks(read, name):
    comments = read(WRITERS[name](ROWS[::-1]))
    assert list(zip(comments.times, comments.texts, strict=True)) == [row[:2] for row in ROWS]
    assert comments.senders == ["" if name == "ASS" else row[2] for row in ROWS]
    assert comments.notes == ()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("name", ["bilibili XML", "ASS", "TwitchDownloader", "YouTube", "CSV"])
def test_files_saved_again_on_windows(read, name, encoding):
    texts = ["这一段真是太经典了", "前方高能，非战斗人员请迅速撤离", "哈哈哈哈笑死我了"] * 3
    text = WRITERS[name]([(n, text, "u") for n, text in enumerate(texts)]).decode()
    assert read(text.replace("\n", "\r\n").encode(encoding)).texts == texts


@needs_shared
def test_real_files_match_their_true_counts_and_ranges():
    lines = (DATA / "formats/expected.tsv").read_text("utf-8").splitlines()
    for row in csv.DictReader(lines, delimiter="\t"):
        comments = read_comments(DATA / "formats" / row["path"])
        assert len(comments) == int(row["comments"]), row["path"]
        assert comments.texts.count("") == int(row["blank_among_them"]), row["path"]
        if len(comments):
            span = [float(row["first_s"]), float(row["last_s"])]
            if row["path"].startswith("youtube"):
                span[0] = -62  # the table gives the waiting room's offset, not its true time
            assert comments.times[[0, -1]] == pytest.approx(span), row["path"]


@needs_shared
def test_one_stream_reads_alike_from_xml_and_ass():
    xml = read_comments(DATA / "formats/recorder-xml/bililiverecorder-5h.xml")
    ass = read_comments(DATA / "formats/ass/danmaku2ass-5h.ass")
    assert Counter(xml.texts) == Counter(ass.texts)


def test_reading_ass_imports_no_heavy_parser(tmp_path):
    (path := tmp_path / "a.ass").write_bytes(samples.ass(ROWS[:5]))
    code = (
        "import sys, pathlib, gaoneng.comments as c; c.read_comments(pathlib.Path(sys.argv[1]));"
        "assert not {'lxml', 'charset_normalizer', 'google.protobuf'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 0


def test_recorder_lottery_is_marked_and_gifts_and_art_are_left_out(read):
    comments = read(
        '<i><!-- <d p="9,1">no</d> --><sc ts="1">paid</sc><gift ts="1"/>'
        '<d p="1,5,25,255,0,0,7,0" user="a>b" raw="[[0,1,25,255,1,0,0,&quot;x&quot;,0,2,0]]">抽</d>'
        "<d user='b' p='2,1,25,0,0,0,8,0' raw='[[0,1,25,255,1,9,0,1,0,0,0]]'><![CDATA[&lt;]]></d>"
        '<d p="3,7,25,0,0,0,9,0">[0,0]</d></i>'
    )
    assert comments.texts == ["抽", "&lt;"]
    assert comments.automatic.tolist() == [True, False]
    assert (comments.modes[0], comments.colours[0]) == (5, 255)


@pytest.mark.parametrize(
    ("header", "count", "capped"),
    [
        ("<chatid>5</chatid>", 12, True),
        ("<chatid>5</chatid>", 9, False),
        ("<chatid>0</chatid>", 12, False),
    ],
)
def test_capped_xml_is_noted_but_a_recording_is_not(read, header, count, capped):
    comments = read(samples.bilibili_xml(ROWS[:count], header + "<maxlimit>10</maxlimit>"))
    assert any("capped" in note for note in comments.notes) == capped


def test_niconico_log_with_namespace_and_system_lines(read):
    comments = read(
        '<Log xmlns="urn:x"><chat vpos="100" premium="3">/hb ifseetno 1</chat>'
        '<chat vpos="200" mail="ue red">/////</chat><chat vpos="300" premium="3">告知</chat></Log>'
    )
    assert comments.texts == ["/////", "告知"]
    assert comments.automatic.tolist() == [False, True]


def test_youtube_live_capture_with_emoji(read):
    line = samples.youtube_line(0, "gg", "u") | {"videoOffsetTimeMsec": "7500", "isLive": True}
    emoji = {"emoji": {"emojiId": "UC/x", "shortcuts": [":cat:"], "isCustomEmoji": True}}
    text = json.dumps(line).replace('"gg"}', '"gg"}, ' + json.dumps(emoji))
    comments = read(text)
    assert (comments.times.tolist(), comments.texts) == ([7.5], ["gg:cat:"])


def test_twitch_bots_and_notices_are_marked(read):
    records = [
        samples.twitch_comment(1, "follow us", "a", "bot-badge"),
        samples.twitch_comment(2, "ann subscribed at Tier 1.", "b"),
        samples.twitch_comment(3, "I subscribed lol", "c"),
    ]
    comments = read(json.dumps({"comments": records}, indent=2))
    assert comments.automatic.tolist() == [True, True, False]


def test_old_chat_downloader_file(read):
    old = [{"author": "a", "message": "x"}, {"author": "b", "message": "y", "time_in_seconds": 4}]
    comments = read(json.dumps(old))
    assert (comments.texts, comments.senders) == (["y"], ["b"])
    assert "1 damaged or untimed" in comments.notes[0]


@pytest.mark.parametrize(
    "table",
    [
        "导出\n\n时间;弹幕\n1,5;a,b\n;\n62,25;c\n",
        "time;text\n1,5;a,b\nn/a;d\n62,25;c\n",
        "progress\tcontent\n1500\ta,b\n62250\tc\n",
        "a,b,1.5,2019-02-06 21:27:27\nc,62.25,2019-02-06 21:27:28\n" + "d,99,2019-02-06\n" * 2,
        'timestamp,text\n00:01.5,"a,b"\ntimestamp,text\n0:01:02.25,c\n',
        "time,offset,text\n1700000000,1.5,a,b\n1700000061,62.25,c\n",
    ],
)
def test_tables_as_crawlers_and_spreadsheets_write_them(read, table):
    comments = read(table)
    assert (comments.times[:2].tolist(), comments.texts[:2]) == ([1.5, 62.25], ["a,b", "c"])


@pytest.mark.parametrize("typed", ["1.234,5", "1 234,5", "1,234.5", "20:34.5"])
def test_times_as_spreadsheets_show_them(read, typed):
    assert read(f"time;text\n{typed};a\n").times.tolist() == [1234.5]


def test_quotes_that_were_never_escaped_swallow_no_rows(read):
    assert read('time,text\n1,"a\n2,b\n3,c"\n4,"d\ne"\n').texts == ['"a', "b", 'c"', "d\ne"]


def test_unclear_table_names_its_columns_and_the_option(read):
    table = "a,b,says\n5,70,hi\n9,20,yo\n"
    with pytest.raises(GaonengError, match=r"1 \(a\), 2 \(b\), 3 \(says\).*--time-column"):
        read(table)
    assert read(table, time_column="b", text_column="3").texts == ["yo", "hi"]


@pytest.mark.parametrize("name", ["a.1.live_chat.json", "a.1.danmaku.xml", "a.1.json.gz", "a.1.pb"])
def test_video_name(name):
    assert video_name(Path(name)) == "a.1"
