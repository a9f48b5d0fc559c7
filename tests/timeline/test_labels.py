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


@pytest.mark.parametrize("line", ["1,337,366", "1 337 366", "NaN,366", "5分37-6分99"])
def test_an_unclear_first_line_is_named(read, line):
    labels = read(f"{line}\n10:00 10:30")
    assert labels.spans == [(600, 630)]
    assert "line 1" in labels.notes[0]
