"""Records from tools that have no reader of their own."""

import pytest

from gaoneng import find
from gaoneng.comments import Reading, read_comments
from gaoneng.comments.read import looks_like_chat, read_file
from gaoneng.errors import GaonengError
from gaoneng.files import decode_text
from gaoneng.timeline.labels import read_labels
from tests.comments import samples
from tests.comments.crowd import SHAPES, START, as_json, clock, crowd, date, table, workbook
from tests.shared import DATA, needs_shared

ROWS = crowd(1800)
TIMES, TEXTS, SENDERS = map(list, zip(*ROWS, strict=True))


@pytest.mark.parametrize("shape", SHAPES)
def test_time_text_and_sender_are_found(read, shape):
    comments = read(SHAPES[shape](ROWS))
    assert comments.times.tolist() == pytest.approx(TIMES, abs=1)
    assert (comments.texts, comments.senders) == (TEXTS, SENDERS)
    assert not [note for note in comments.notes if "damaged" in note or "cut short" in note]


@pytest.mark.parametrize("shape", ["bilibili segment", "live log", "xml children"])
def test_a_file_cut_short_keeps_its_whole_records(read, shape):
    comments = read(SHAPES[shape](ROWS)[:-20])
    assert (comments.texts, "cut short" in comments.notes[0]) == (TEXTS[:-1], True)


def test_unknown_names_are_listed_and_may_be_picked(read):
    text = as_json({"d": [{"zeit": t, "wort": text, "von": who} for t, text, who in ROWS]})
    with pytest.raises(GaonengError, match=r"1 \(zeit\), 2 \(wort\).*--time-column"):
        read(text)
    comments = read(text, time_column="zeit", text_column="wort")
    assert (comments.times.tolist(), comments.texts) == (TIMES, TEXTS)


def test_times_of_day_count_from_the_stated_start_or_else_the_first_comment(tmp_path):
    def first_time(name, document):
        (path := tmp_path / name).write_text(as_json(document), "utf-8")
        file = read_file(path, Reading())
        return file.comments.times[0], file.started, len(file.comments.notes)

    chat = [{"created_at": date(t + 20), "text": text} for t, text, _ in ROWS]
    assert first_time("a", {"start_time": START, "chat": chat}) == (20, START, 0)
    assert first_time("b", {"chat": chat, "started_at": date(0)}) == (20, START, 0)
    assert first_time("2026-01-01_20-00-00.json", chat) == (20, START, 0)
    assert first_time("c", chat) == (0, START + 20, 1)


def test_a_quoted_line_break_is_one_comment(read):
    comments = read(table(["text", "seconds", "sn"], [("第一行,5\n6,第二行", 3, 41), ("b", 4, 42)]))
    assert (comments.texts, comments.notes) == (["第一行,5\n6,第二行", "b"], ())


def test_a_column_of_other_kinds_drops_nothing(read):
    rows = [(1.5, "a", "center"), (2.5, "b", "member"), (3.5, "c", "guard")]
    assert read(table(["time", "text", "type"], rows)).texts == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("视频时间,送礼人昵称,礼物名称,礼物数量\n5.25,甲,气球,1\n", "a table of gifts"),
        (as_json([{"start": t, "end": t + 2, "text": x} for t, x, _ in ROWS]), "subtitles"),
        (as_json([{"timestamp": START + 9e3 * t, "text": x} for t, x, _ in ROWS]), "dates over"),
        ("\n".join(f"[{clock(t)} INF] wrote a tag" for t in TIMES), "not a comment file"),
        ("\n".join(f"{clock(t)} INFO wrote a tag" for t in TIMES), "a program's log"),
        ('{"name": "x", "needs": [{"name": "a", "version": "1.2"}]}', "JSON of another kind"),
        (workbook([["time", "text"], [1, "a"]])[:-40], "damaged workbook"),
    ],
    ids=range(7),
)
def test_what_is_no_chat_is_refused(read, content, cause):
    with pytest.raises(GaonengError, match=cause):
        read(content)


def test_a_folder_scan_tells_chat_logs_from_other_text(tmp_path):
    def is_chat(text):
        (path := tmp_path / "a.txt").write_text(text, "utf-8")
        return looks_like_chat(path)

    assert is_chat(SHAPES["chatterino"](ROWS))
    assert is_chat(f"{START}000:早\n")
    assert not is_chat("00:05:37 00:06:06 duel: the best bit\n")
    assert not is_chat("5:37 duel: the best bit\n9:00 end: sad\n")
    assert not is_chat("\n".join(f"[{clock(t)}] [INFO] flv: wrote a tag" for t in TIMES))


def test_labels_in_a_workbook(tmp_path):
    rows = [["序号", "开始", "结束", "标题"], [1, (337 / 86400,), 366, "决斗"]]
    (path := tmp_path / "a.xlsx").write_bytes(workbook(rows))
    assert read_labels(path) == ([(337, 366)], (), ["决斗"])


def test_a_long_hole_in_busy_chat_is_noted(read):
    def notes(times):
        return read(samples.bilibili_xml([(time, "a", "u") for time in times])).notes

    assert "no comments from 0:05:58 to 0:12:00" in notes([*range(0, 360, 2), *range(720, 999)])[0]
    assert not notes([*range(0, 360, 60), *range(720, 999, 60)])


@pytest.mark.parametrize(
    "text",
    [
        "\tsize\ttime\ttext\n"
        + "".join(f"{n}\t25\t{t}\t{x}\n" for n, (t, x, _) in enumerate(ROWS)),
        table(["sent", "text"], [(date(t, "%a, %d %b %Y %H:%M:%S GMT"), x) for t, x, _ in ROWS]),
        table(["sent", "text"], [(date(t, "%B %d, %Y %I:%M:%S %p"), x) for t, x, _ in ROWS]),
        table(["vpos", "text"], [(f"{int(t * 100):,}".replace(",", "."), x) for t, x, _ in ROWS]),
        SHAPES["bililive-go"](ROWS).replace("\n", "\r"),
        "[" + SHAPES["blrec raw"](ROWS).replace("\n", ",") + "]",
    ],
    ids=["an index with no name", "RFC dates", "US dates", "thousands", "CR", "as an array"],
)
def test_other_ways_to_save_the_same(read, text):
    comments = read(text)
    assert (comments.times.tolist(), comments.texts) == (pytest.approx(TIMES, abs=1), TEXTS)


def test_cantonese_subtitles_in_big5_hkscs(tmp_path):
    said = "佢哋喺嗰度食緊嘢，你唔好咁大聲。我們今天去看電影，這個故事很好看。" * 4
    (path := tmp_path / "a.srt").write_bytes(
        f"1\n00:00:01,000 --> 00:00:02,000\n{said}\n".encode("big5hkscs")
    )
    assert said in "".join(decode_text([path.read_bytes()], path))


@needs_shared
@pytest.mark.parametrize(
    ("name", "count", "seconds"),
    [
        *((name, 60, 590) for name in ("bililive-go.ass", "blrec-raw.jsonl", "chatterino.log")),
        ("shadowreplay-danmu.txt", 60, 590),
        *((name, 120, 288) for name in ("bilibili-segment.json", "live-log.jsonl")),
        *((name, 120, 288) for name in ("twitch-text-log.txt", "two-line-cell.csv")),
        *((name, 120, 288) for name in ("bahamut-tenths.csv", "mango-ms.csv")),
    ],
)
def test_files_that_were_refused_or_misread(name, count, seconds):
    comments = read_comments(DATA / "faults" / name)
    assert (len(comments), round(comments.times[-1] - comments.times[0])) == (count, seconds)
    assert not any("damaged" in note for note in comments.notes)
    if count == 120:
        best = find(DATA / "faults" / name).clips[0]
        assert best.start <= 150 <= best.end
