import gzip
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from gaoneng.comments import MAX_SECONDS, read_comments
from gaoneng.errors import GaonengError
from tests.comments.samples import ASS_HEAD, WRITERS, bilibili_xml

ROWS = [(n * 1.5, f"弹幕 {n}!", f"u{n}") for n in range(12)]
TEXTS = [row[1] for row in ROWS]
MARKS = [b"", b"\xff", b'"', b"<", b"]", b"{", b",", b"\n", b"\\ud800", b"9" * 30, b"e999", b"-"]
EDITS = st.tuples(
    st.floats(0, 1), st.integers(0, 9), st.sampled_from(MARKS) | st.binary(max_size=4)
)


def read_or_refuse(read, data):
    try:
        comments = read(data)
    except GaonengError as error:
        assert "♪.dat" in str(error) and "\n" not in str(error)
        return None
    assert np.all(np.abs(comments.times) <= MAX_SECONDS) and np.all(np.diff(comments.times) >= 0)
    "".join(comments.texts + comments.senders + comments.ids).encode()
    return comments


@pytest.mark.parametrize("name", WRITERS)
@given(edits=st.lists(EDITS, min_size=1, max_size=4))
def test_corruption_gives_comments_or_one_clear_line(read, name, edits):
    data = WRITERS[name](ROWS)
    for share, length, replacement in edits:
        at = int(share * len(data))
        data = data[:at] + replacement + data[at + length :]
    read_or_refuse(read, data)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=50)
@given(share=st.floats(0, 1))
def test_truncation_keeps_every_whole_comment(read, name, share):
    data = WRITERS[name](ROWS)
    data = data[: int(share * len(data))]
    comments = read_or_refuse(read, data)
    whole = max(data.count(b"!") - 1, 0) if "gzip" not in name else 0
    assert (comments.texts[:whole] if comments else []) == TEXTS[:whole]


@pytest.mark.parametrize("name", ["bilibili XML", "study JSON", "TwitchDownloader", "YouTube"])
def test_damage_in_the_middle_costs_one_comment_and_is_said(read, name):
    data = WRITERS[name](ROWS).replace(b'"u5"', b'"u5').replace(b"u5,", b'"')
    comments = read(data)
    assert comments.texts == TEXTS[:5] + TEXTS[6:]
    assert "1 damaged" in comments.notes[0]


@pytest.mark.parametrize("name", ["bilibili XML", "protobuf", "study JSON", "niconico flat", "CSV"])
def test_two_exports_in_one_file(read, name):
    assert read(WRITERS[name](ROWS[:6]) + WRITERS[name](ROWS[6:])).texts == TEXTS


@pytest.mark.parametrize("name", ["bilibili XML", "protobuf", "study JSON", "YouTube"])
def test_a_cut_is_said(read, name):
    assert "cut short" in read(WRITERS[name](ROWS)[:-9]).notes[0]


def test_protobuf_reads_on_after_a_hole(read):
    rows = [(n, f"弹幕 {n}", "u") for n in range(9000)]
    pieces = rows[:100], rows[100:101], rows[101:]
    before, lost, after = map(WRITERS["protobuf"], pieces)
    comments = read(before + bytes(len(lost)) + after)
    assert comments.texts == [row[1] for row in rows if row[0] != 100]
    assert "1 damaged" in comments.notes[0]


def test_bare_markup_and_control_characters(read):
    xml = '<i><d p="1,1">猫&鼠 >_< &amp;</d><d p="2,1">退\b格&#8;</d><d p="3,1"/></i>'
    assert read(xml).texts == ["猫&鼠 >_< &", "退格", ""]


@given(st.lists(st.text("<>&;#'\"]d/ p=弹\n\r-!", max_size=12), min_size=1, max_size=5))
def test_whole_xml_reads_as_lxml_reads_it(read, texts):
    data = bilibili_xml([(n, text, "u") for n, text in enumerate(texts)])
    assert read(data).texts == [element.text or "" for element in etree.fromstring(data)]


def test_entities_are_never_resolved(read, tmp_path):
    (secret := tmp_path / "secret").write_text("secret")
    entities = f'<!ENTITY a SYSTEM "{secret.as_uri()}"><!ENTITY b "&a;&a;">'
    assert read(f'<!DOCTYPE i [{entities}]><i><d p="1,1">&a;&b;</d></i>').texts == ["&a;&b;"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "a picture"),
        ("00:05:37 00:06:06\n", "a label file"),
        ("00:05,00:09\n00:15,00:19\n", "a label file"),
        ("1\n00:00:01,000 --> 00:00:02,000\nHi\n", "a subtitle file"),
        (ASS_HEAD + "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,Hi\n", "a subtitle file"),
        ('{"name": "x"}', "JSON of another kind"),
        ('{"comments": [{"body": "x"}]}', "JSON of another kind"),
        ("<svg/>", "XML of another kind"),
        ("[" * 100_000, "nested too deeply"),
        ('{"a":' * 100_000, "nested too deeply"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_wrong_files_are_named_for_what_they_are(read, content, cause):
    with pytest.raises(GaonengError, match=cause):
        read(content)


def test_missing_file_and_folder(tmp_path):
    for path, cause in [(tmp_path / "a.xml", "does not exist"), (tmp_path, "is a folder")]:
        with pytest.raises(GaonengError, match=cause):
            read_comments(path)


def test_too_many_comments(read, monkeypatch):
    monkeypatch.setattr("gaoneng.comments.collector.MAX_COMMENTS", 11)
    with pytest.raises(GaonengError, match="limit of 11 comments"):
        read(bilibili_xml(ROWS))


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_DATA and sparse files")
def test_a_bomb_and_a_huge_video_are_refused_under_a_memory_cap(tmp_path):
    bomb, video = tmp_path / "bomb.gz", tmp_path / "video.mp4"
    bomb.write_bytes(gzip.compress(b'{"comments": [') + gzip.compress(b" " * 2**24) * 256)
    with video.open("wb") as file:
        file.write(b"\0\0\0\x20ftypisom")
        file.truncate(8 << 30)
    code = (
        "import resource, sys, pathlib, gaoneng.comments as c;"
        "resource.setrlimit(resource.RLIMIT_DATA, (400 << 20,) * 2);"
        "c.read_comments(pathlib.Path(sys.argv[1]))"
    )
    for path, cause in [(bomb, "unpacks to over"), (video, "is a video")]:
        command = [sys.executable, "-c", code, path]
        done = subprocess.run(
            command, capture_output=True, timeout=200, env={"OMP_NUM_THREADS": "1"}
        )
        assert cause in done.stderr.decode().splitlines()[-1]
