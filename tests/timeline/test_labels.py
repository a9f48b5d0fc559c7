import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaoneng.comments.clock import parse_time
from gaoneng.errors import GaonengError
from gaoneng.timeline.labels import format_labels, read_labels
from gaoneng.timeline.spans import Span


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("labels") / "film.txt"

    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return read_labels(path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "00:01:15 00:01:30.5\r\n\r\n",
        "\ufeffstart,end\n75,90.5",
        "1:15-1:30.5",
        "01：15 — 01：30.5",
        "1:15，1:30.5",
        '"1:15","1:30.5"',
        "75;90,5",
        "00:01:15,000 --> 00:01:30,500",
        "1. 1:15 ~ 1:30.5",
        "no,start,end\n1,75,90.5",
        "1分15秒到1分30.5秒",
    ],
)
def test_spans_as_people_type_them(read, text):
    assert read(text) == ([Span(75, 90.5)], (), [""])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
def test_titles(read, encoding):
    labels = read("开始 结束\n1:15 1:30 我养你啊，这一段太经典了\n5 9, 3 cheers", encoding)
    assert labels.titles == ["我养你啊，这一段太经典了", "3 cheers"]


def test_bad_lines_are_named_and_never_guessed(read):
    labels = read("0:30 0:20\n0:40 0:50\n0:61 0:70\n1:00\n")
    assert labels.spans == [Span(40, 50)]
    assert [note[:15] for note in labels.notes] == [f"film.txt line {n}" for n in (1, 3, 4)]


def test_a_file_of_something_else_is_refused(read):
    with pytest.raises(GaonengError, match="holds no labels"):
        read('{"comments": []}')


def test_parse_time():
    typed = ["1:02:03.5", "02:03", "75", "5m", "90s", "1h30m"]
    assert list(map(parse_time, typed)) == [3723.5, 123, 75, 300, 90, 5400]


@pytest.mark.parametrize("text", ["", "nan", "-5", "1:75", "1h30", "1,234", "1:2:3:4"])
def test_parse_time_refuses(text):
    with pytest.raises(ValueError, match="not a time"):
        parse_time(text)


@given(st.integers(0, 10**8), st.integers(1, 10**6), st.text('a1:-#,"好 ', max_size=12))
def test_formatted_labels_read_back(read, start, length, title):
    spans, titles = [Span(start / 1000, (start + length) / 1000)], [" ".join(title.split())]
    assert read(format_labels(spans, titles)) == (spans, (), titles)


@pytest.mark.parametrize(
    "text",
    [
        "序号 开始 结束\n1 337 366",
        "no,start,end\n1,337,366",
        "Start time End time\n337 366",
        "5'37\"-6'06\"",
        "开始,时长\n5:37,0:29",
        "start_ms,end_ms\n337000,366000",
        "第1段 05:37-06:06",
        "P1 05:37-06:06",
        "337 366 0.9",
    ],
)
def test_headers_tags_and_minute_marks(read, text):
    labels = read(text)
    assert (labels.spans, labels.notes) == ([(337, 366)], ())


def test_grouped_digits_in_a_spreadsheets_cell(read):
    assert read('"3,723.5","3,784.0"').spans == [(3723.5, 3784)]


@pytest.mark.parametrize(
    "line", ["1,337,366", "1 337 366", "NaN,366", "#N/A,366", "inf,366", "5分37-6分99"]
)
def test_an_unclear_first_line_is_named(read, line):
    labels = read(f"{line}\n10:00 10:30")
    assert labels.spans == [(600, 630)]
    assert "line 1" in labels.notes[0]


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("1.234,5;1.300", [(1234.5, 1300)]),
        ("1 234,5;1 300", [(1234.5, 1300)]),
        ("1\u202f234,5\t1\u202f300", [(1234.5, 1300)]),
        ("1 234 - 1 300", [(1234, 1300)]),
        ("1 234,5 1 300", [(1234.5, 1300)]),
        ("1'234.5;1'300", [(1234.5, 1300)]),
        ("1,234.5 1,300", [(1234.5, 1300)]),
        ('"1.234,5","1.300"', [(1234.5, 1300)]),
        ("1.100;1.200\n75;90,5", [(1100, 1200), (75, 90.5)]),
        ("start;end\n980,5;1.020", [(980.5, 1020)]),
        ("7.550e+01,1.3E+03", [(75.5, 1300)]),
        ("75.000,90.500", [(75, 90.5)]),
        ("75,000000\t90,500000", [(75, 90.5)]),
        ("start (min),end (min)\n5.5,6.25", [(330, 375)]),
        ("start (min),end\n5.5,6.25\n7m,8:00", [(330, 375), (420, 480)]),
        ("start (min) end (min)\n5.5 6.25", [(330, 375)]),
        ("开始（分钟）;结束（分钟）\n5,5;6,25", [(330, 375)]),
        ("start (min),duration (s)\n5.5,45", [(330, 375)]),
        ("# times in minutes\n5.5 6.25", [(330, 375)]),
        ("单位：分钟\n开始,结束\n5.5,6.25", [(330, 375)]),
        ('start_ms,end_ms\n"5,500","11,000"', [(5.5, 11)]),
        ("end,start\n366,337", [(337, 366)]),
        ("#,start,score,end\n1,337,400,366", [(337, 366)]),
        ("start,duration,end\n337,29,366", [(337, 366)]),
        ("序号,时间,内容\n1,5:37-6:06,x", [(337, 366)]),
        ("3 00:05:37 00:06:06 great", [(337, 366)]),
        ("45-1:30\n0 0:10", [(45, 90), (0, 10)]),
        ("start_time,end_time\n00:00:05:00,00:00:11:00", [(5, 11)]),
        ("00:00:25:15 00:00:33:00", [(25.5, 33)]),
        ("00:00:25:30 00:00:33:45", [(25.5, 33.75)]),
        ("00:00:25:500-00:00:33:250", [(25.5, 33.25)]),
        ("00:00:25:15;00:00:33:00", [(25.5, 33)]),
        ("00:00:25;00:00:33", [(25, 33)]),
        ("23:50,25:30:00", [(1430, 1530)]),
    ],
)
def test_numbers_units_and_columns(read, text, spans):
    labels = read(text)
    assert (labels.spans, labels.notes) == (spans, ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3 00:05:37 great", "one time and a number"),
        ("0:05 30 people laugh", "one time and a number"),
        ("3,5m37s", "one time and a number"),
        ("序号,时间,内容\n1,337,x", "no start and end"),
        ("序号 时间 内容\n1 337 2个人", "no end"),
        ("start,score\n5,98", "no start and end"),
        ("1,337,x\n2,400,y", "numbered"),
        ("1.234;1.300", "may mark thousands"),
        ("1,234;1,300", "unclear time"),
        ("0.0039,0.004236", "fractions of a day"),
        ("start_frame,end_frame\n125,275", "counts frames"),
    ],
)
def test_what_could_become_another_span_is_refused(read, text, cause):
    with pytest.raises(GaonengError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "video", "span"),
    [
        ("00:00:05:12 00:00:11:00", {"frame_rate": 24}, (5.5, 11)),
        ("00:50:00:00 00:50:10:00", {"frame_rate": 30 / 1.001}, (3003, 3013.01)),
        ("00;01;00;02\t00;10;00;00", {"frame_rate": 30 / 1.001}, (60.06, 599.9994)),
        ("start_frame,end_frame\n125,275", {"frame_rate": 25}, (5, 11)),
        ("01:00:05:00 01:00:11:00", {"length": 600}, (5, 11)),
        ("01:00:05:00 01:00:11:00", {"length": 7200}, (3605, 3611)),
        ("5:37:00,6:06:00", {"length": 600}, (337, 366)),
        ("5:37:00,6:06:00", {"length": 8 * 3600}, (20220, 21960)),
    ],
)
def test_the_video_settles_what_editors_and_excel_leave_open(tmp_path, text, video, span):
    (path := tmp_path / "a.csv").write_text(text)
    assert read_labels(path, **video).spans == [pytest.approx(span)]


def test_an_editors_marker_list(read):
    labels = read(
        "Marker Name\tDescription\tIn\tOut\tDuration\tMarker Type\n"
        "Duel 2\t\t00:00:05:00\t00:00:11:00\t00:00:06:00\tComment\n",
        "utf-16",
    )
    assert labels == ([(5, 11)], (), ["Duel 2"])
